"""Each board catches up by itself: a slow one delays no move, no tap and no other board."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress

from cachetools import TTLCache

from bot.background import Background
from bot.boards import board_rows
from bot.boards.access import Access
from bot.boards.model import Board, Trouble
from bot.boards.presenter import Presenter, Show
from bot.boards.store import BoardStore
from bot.boards.surface import BoardGone, Surface
from bot.clocks.presence import Presence
from bot.matches.changes import Changed
from bot.matches.errors import UnreadableMatch
from bot.matches.model import Match
from bot.matches.store import MatchStore
from bot.scheduler.service import Job, Scheduler, TryLater
from bot.storage.errors import StorageError
from bot.storage.hot_statement import Query, Row

log = logging.getLogger(__name__)

BETWEEN_EDITS_SECONDS = 2
"""For a match that is played on the web, where moves come faster than a channel takes edits."""
_BOARDS_PACED = 10_000


_NEWS_RETRY_SECONDS = 20


class Delivery:
    def __init__(
        self,
        store: MatchStore,
        boards: BoardStore,
        access: Access,
        presence: Presence,
        scheduler: Scheduler,
        background: Background,
    ) -> None:
        self._store = store
        self._boards = boards
        self._access = access
        self._presence = presence
        self._scheduler = scheduler
        self._background = background
        self.presenter: Presenter | None = None
        """None in a process that shows no boards."""
        self._running: dict[int, asyncio.Task[None]] = {}
        self._answering: Counter[int] = Counter()
        self._called: dict[int, int] = {}
        """For a board that was busy: the latest revision that asked for it meanwhile."""
        self._edited_at: TTLCache[int, float, float] = TTLCache(
            _BOARDS_PACED, BETWEEN_EDITS_SECONDS, time.perf_counter
        )

    def attach(self, surface: Surface) -> None:
        self._access.surface = surface
        self.presenter = Presenter(self._store, self._boards, self._access, surface)
        self._scheduler.register(board_rows.SHOW, self._do_job)

    def follow(self, old: Match | None, new: Match, quietly: bool) -> Iterator[Query]:
        """A change leaves a job for each board, which this process begins on without a claim."""

        def begin(rows: Sequence[Row]) -> None:
            for row in rows:
                # One with no message may be leased to a caller who is about to post it.
                if row["message_id"] and self._scheduler.share.has(row["club_id"]):
                    self._start(new.id, row["id"], new.revision)

        if old is None:
            return
        now, expect = self._store.now(), self._scheduler.expect
        if not quietly or new.feed.news != old.feed.news:
            yield board_rows.owing(new.id, new.revision, not quietly, begin)
            yield board_rows.owing_jobs(new.id, now, expect)
        if new.sequel_id and not (old.sequel_id or new.seek):
            yield board_rows.copying(new.id, new.sequel_id)
            yield board_rows.owing_jobs(new.sequel_id, now, expect)

    def on_change(self, changed: Changed) -> None:
        async def catch_up() -> None:
            for board in await self._boards.of_match(changed.match_id):
                if board.has_work and self._scheduler.share.has(board.place.club_id):
                    if board.message_id:
                        self._start(board.match_id, board.id, board.owed)
                    else:
                        self._scheduler.alarm.ring_in(0)

        if changed.match is None and self.presenter:
            self._background.spawn(f"the boards of match {changed.match_id}", catch_up())

    async def redraw(self, board: Board) -> None:
        """Draw it again though the match is the same, as after a change of settings."""
        if board.trouble is not Trouble.GONE:
            await self._boards.spoil(board)

    async def _do_job(self, job: Job) -> float | None:
        match_id, board_id = map(int, job.key.split(":"))
        if board_id not in self._running and (task := self._start(match_id, board_id)):
            await asyncio.wait([task])
        for board in await self._boards.of_match(match_id):
            if board.id == board_id and board.has_work and board.trouble is not Trouble.ASLEEP:
                if board.news_tries and not board.is_behind:
                    return self._store.now() + _NEWS_RETRY_SECONDS
                raise TryLater
        return None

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
            log.warning("match %s: left to the scheduler: %s", match.id, error)

    async def repost(self, place_id: int, deleted: Collection[int]) -> None:
        """Post again the boards of running matches among these messages. That stops no clock."""
        for message_id in deleted:
            for board in await self._boards.with_message(place_id, message_id):
                if (await self._store.load(board.match_id)).turn:
                    await self.redraw(board)

    async def lose(self, board: Board) -> None:
        assert self.presenter
        with suppress(UnreadableMatch):
            await self.presenter.failed(board, BoardGone("its place is gone"), self._store.now())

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
        if self.presenter is None or board is None or not board.has_work:
            return True
        try:
            match = await self._store.load(match_id)
        except UnreadableMatch as error:
            log.error("%s, so its board stays as it is", error)
            await self._boards.save(board, shown=board.wanted, settled=board.owed)
            return True
        if board_id in self._answering:
            return False
        settled = await self.presenter.present(board, list(boards.values()), match)
        if board.is_behind and await self._presence.is_there(match_id, *match.seats.user_ids):
            self._edited_at[board_id] = time.perf_counter()
        return settled
