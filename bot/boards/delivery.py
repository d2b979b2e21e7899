"""Each board catches up by itself: a slow one delays no move, no tap and no other board."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from cachetools import TTLCache

from bot.background import Background
from bot.boards import board_rows
from bot.boards.board_rows import Shards
from bot.boards.model import Board, Trouble
from bot.boards.presenter import Presenter, Show
from bot.boards.store import BoardStore
from bot.boards.surface import BoardBarred, BoardFailed, BoardGone, Surface
from bot.boards.watchers import Watchers
from bot.matches.changes import Changed
from bot.matches.errors import UnreadableMatch
from bot.matches.model import Match
from bot.matches.store import MatchStore
from bot.matches.sweep import BATCH, BATCH_SECONDS
from bot.storage.errors import StorageError

log = logging.getLogger(__name__)

BETWEEN_EDITS_SECONDS = 2
"""For a match that is played on the web, where moves come faster than a channel takes edits."""
_BOARDS_PACED = 10_000


class Delivery:
    def __init__(
        self, store: MatchStore, boards: BoardStore, watchers: Watchers, background: Background
    ) -> None:
        self._store = store
        self._boards = boards
        self._watchers = watchers
        self._background = background
        self.presenter: Presenter | None = None
        """None in a process that shows no boards."""
        self.shards = Shards()
        """Those that are connected. Boards elsewhere are another process's, or have to wait."""
        self._running: dict[int, asyncio.Task[None]] = {}
        self._answering: Counter[int] = Counter()
        self._called: dict[int, int] = {}
        """For a board that was busy: the latest revision that asked for it meanwhile."""
        self._edited_at: TTLCache[int, float, float] = TTLCache(
            _BOARDS_PACED, BETWEEN_EDITS_SECONDS, time.perf_counter
        )

    def attach(self, surface: Surface) -> None:
        self.presenter = Presenter(self._store, self._boards, self._watchers, surface)

    def on_change(self, changed: Changed) -> None:
        if changed.match is None and self.shards.ids:
            self.catch_up(changed.match_id)
        for board_id, club_id in changed.boards:
            if self.shards.own(club_id):
                self._start(changed.match_id, board_id, changed.revision)

    def catch_up(self, match_id: int) -> None:
        """Take up this process's boards of the match, if they have anything to do."""

        async def look() -> None:
            soon = self._store.now() + board_rows.HEAD_START_SECONDS
            for board in await self._boards.of_match(match_id):
                if board.due_at is not None and board.due_at <= soon and self._owns(board):
                    self._start(match_id, board.id, board.owed)

        self._background.spawn(f"the boards of match {match_id}", look())

    async def redraw(self, board: Board) -> None:
        """Draw it again though the match is the same, as after a change of settings."""
        if board.trouble is not Trouble.GONE:
            await self._boards.save(board, shown=0, due_at=self._store.now())
            if self._owns(board):
                self._start(board.match_id, board.id)

    async def sweep(self) -> None:
        while self.shards.ids:
            async with self._store.db.write(durable=False) as conn:
                claimed = await board_rows.claim_due(conn, self.shards, self._store.now(), BATCH)
            tasks = [self._start(match_id, board_id) for board_id, match_id in claimed]
            if len(claimed) < BATCH:
                return
            if started := [task for task in tasks if task]:
                await asyncio.wait(started, timeout=BATCH_SECONDS)

    @contextmanager
    def answering(self, board: Board) -> Iterator[None]:
        """Leave this board to the caller, who will show it in the answer to a tap."""
        self._answering[board.id] += 1
        try:
            yield
        finally:
            self._answering -= Counter([board.id])
            if board.id in self._called and board.id not in self._running:
                self._start(board.match_id, board.id, self._called.pop(board.id))

    def is_answering(self, board: Board) -> bool:
        return board.id in self._answering

    async def answer(self, board: Board, others: Sequence[Board], match: Match, show: Show) -> None:
        """Show the board at once, inside `answering`, whatever else is on its way there."""
        assert self.presenter
        try:
            if not await self.presenter.present(board, others, match, show):
                self._called[board.id] = match.revision + 1
            elif 0 < self._called.get(board.id, 0) <= match.revision:
                del self._called[board.id]
        except StorageError as error:
            # The change itself is safe, so its author must not be told that it failed.
            log.warning("match %s: left to the next sweep: %s", match.id, error)

    async def recheck(self, board: Board) -> None:
        """Something happened where the board is: it may have been barred, or be usable again."""
        assert self.presenter
        if board.trouble:
            await self.redraw(board)
            return
        # Any other failure shows at the next edit, or at the deadline.
        with suppress(BoardFailed):
            try:
                await self.presenter.surface.check(board)
            except BoardBarred as barred:
                await self.presenter.failed(board, barred, since=self._store.now())

    async def lose(self, board: Board) -> None:
        assert self.presenter
        with suppress(UnreadableMatch):
            await self.presenter.failed(board, BoardGone("its place is gone"), self._store.now())

    def _owns(self, board: Board) -> bool:
        return self.shards.own(board.place.club_id)

    def _start(self, match_id: int, board_id: int, revision: int = 0) -> asyncio.Task[None] | None:
        if board_id in self._running or board_id in self._answering:
            self._called[board_id] = max(revision, self._called.get(board_id, 0))
            return None
        task = self._background.spawn(f"a board of match {match_id}", self._run(match_id, board_id))
        self._running[board_id] = task
        return task

    async def _run(self, match_id: int, board_id: int) -> None:
        try:
            while board_id not in self._answering:
                if edited_at := self._edited_at.get(board_id):
                    await asyncio.sleep(edited_at + BETWEEN_EDITS_SECONDS - time.perf_counter())
                self._called.pop(board_id, None)
                if await self._present(match_id, board_id) and board_id not in self._called:
                    return
            self._called.setdefault(board_id, 0)
        finally:
            del self._running[board_id]

    async def _present(self, match_id: int, board_id: int) -> bool:
        boards = {board.id: board for board in await self._boards.of_match(match_id)}
        board = boards.pop(board_id, None)
        if self.presenter is None or board is None or board.due_at is None:
            return True
        try:
            match = await self._store.load(match_id)
        except UnreadableMatch as error:
            log.error("%s, so its board stays as it is", error)
            await self._boards.save(board, due_at=None)
            return True
        if board_id in self._answering:
            return False
        settled = await self.presenter.present(board, list(boards.values()), match)
        if board.is_behind and self._watchers.is_watched(match_id):
            self._edited_at[board_id] = time.perf_counter()
        return settled
