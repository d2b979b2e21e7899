"""Brings one board up to date, and keeps the mover's clock in step with what they can see."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.boards import board_rows, sent_news
from bot.boards.access import Access, as_seen
from bot.boards.model import Board, Trouble
from bot.boards.store import BoardStore
from bot.boards.surface import (
    BoardAsleep,
    BoardBarred,
    BoardFailed,
    BoardGone,
    BoardMissing,
    BoardUnusable,
    Surface,
)
from bot.matches import reminders, timing
from bot.matches.model import Match
from bot.matches.store import MatchStore
from bot.places import Place
from bot.storage.hot_statement import Row

log = logging.getLogger(__name__)

Show = Callable[[Board, Match], Awaitable[int]]
"""Shows a board and returns its message. The answer to a tap is one way to."""

_NEWS_TRIES = 3
_DRIFT_SECONDS = 2
"""A countdown that is off by less is not worth an edit."""


class Presenter:
    def __init__(
        self, store: MatchStore, boards: BoardStore, access: Access, surface: Surface
    ) -> None:
        self._store = store
        self._boards = boards
        self._access = access
        self.surface = surface

    async def present(
        self, board: Board, others: Sequence[Board], match: Match, show: Show | None = None
    ) -> bool:
        """False if more has come up meanwhile, which is to be done at once."""
        if match.seek and match.result and (match.sequel_id or board.message_id is None):
            await self._clear_away(board)
            return True
        is_seen, was = False, board.shown
        try:
            if board.trouble is Trouble.BARRED and show is None:
                with suppress(BoardMissing):
                    await self.surface.check(board)
            if show or board.is_behind:
                board, match, is_seen = await self._show(board, match, show or self.surface.show)
            if board.wants_thread and match.turn:
                board = await self._move_into_thread(board, match)
                board, match, is_seen = await self._show(board, match, self.surface.show)
            for message_id in await sent_news.take_spent(self._store.db, board, match):
                await self.surface.remove(board, message_id)
            if board.place.parent_id and match.has_just_ended:
                await self.surface.sign_off(board, match)
            told_all = await self._announce(board, match)
        except BoardFailed as failure:
            await self.failed(board, failure, board.worked_at or 0)
            return True
        board = replace(board, settled=match.revision if told_all else board.settled, trouble=None)
        is_done = await self._settle(board, was, match, is_seen)
        if match.mover and match.clock.seen_at is None and not board.serves_mover(match):
            theirs = [other for other in others if other.serves_mover(match)]
            if all(other.trouble for other in theirs):
                await self._access.review(match.id, 0)
        return is_done

    async def failed(self, board: Board, failure: BoardFailed, since: float) -> None:
        """Try again later, and stop the clock of a mover who has had no way to move since then."""
        level = logging.DEBUG if isinstance(failure, BoardAsleep) else logging.WARNING
        log.log(level, "a board of match %s cannot be reached: %s", board.match_id, failure)
        trouble = Trouble.FAILING
        if isinstance(failure, BoardGone):
            trouble = Trouble.GONE
        elif isinstance(failure, BoardBarred) or board.trouble is Trouble.BARRED:
            trouble = Trouble.BARRED
        elif isinstance(failure, BoardAsleep):
            trouble = Trouble.ASLEEP
        position = 0 if isinstance(failure, BoardUnusable) else board.position
        await self._boards.owe(board, anew=False, trouble=trouble, shown=0, position=position)
        await self._access.review(board.match_id, since)

    async def _clear_away(self, board: Board) -> None:
        """A seek that led to a match gives way to that match's board."""
        if board.message_id:
            await self.surface.remove(board, board.message_id)
        await self._boards.save(board, trouble=Trouble.GONE)

    async def _show(self, board: Board, match: Match, show: Show) -> tuple[Board, Match, bool]:
        """Also returns whether the person to move can see this turn for the first time."""
        stop, starts = match.clock.stop, board.serves_mover(match)
        if starts and stop and stop.is_lost and match.mover and match.mover.user_id:
            starts = await self.surface.lets_in(board, match.mover.user_id)
        drawn = as_seen(match, self._store.now()) if starts else match
        board = await self._follow_message(board, await show(board, drawn))
        now = self._store.now()
        if starts and stop:
            started = await self._access.start(match, now)
            # A quick player's move may have come first, and made that revision in place of ours.
            if started == replace(as_seen(match, now), revision=match.revision + 1):
                match = started
        deadline = timing.shown_deadline(drawn)
        board = replace(
            board, shown=match.revision, position=match.position, deadline=deadline, worked_at=now
        )
        return board, match, starts and (stop is not None or match.clock.seen_at is None)

    async def _settle(self, board: Board, was: int, match: Match, is_seen: bool) -> bool:
        """Whether nothing is left to do. Should this be lost, it is only shown once more."""
        names = ("settled", "position", "deadline", "worked_at", "trouble")
        values, rows = {name: getattr(board, name) for name in names}, list[Row]()
        values |= {"was": was, "revision": board.shown}
        # In the order in which a move takes these rows, or the two could wait for each other.
        queries = []
        if is_seen and board.worked_at:
            queries.append(self._store.marking_seen(match, board.worked_at))
            if is_out_of_date(board, as_seen(match, board.worked_at)):
                queries.append(self._store.owing_look(match, board.worked_at))
        queries += board_rows.settling(match.id, board.id, values, rows.extend)
        await self._store.db.commit(*queries, durable=False)
        return all(row["owed"] <= match.revision and row["shown"] >= 0 for row in rows)

    async def _follow_message(self, board: Board, message_id: int) -> Board:
        """Of two that post the same board anew, the first to record it keeps its message."""
        if message_id == board.message_id:
            return board
        async with self._store.db.write() as conn:
            moved = await board_rows.swap(
                conn, board.id, "message_id", board.message_id, message_id=message_id
            )
        current: int | None = message_id
        if not moved:
            stored = await self._boards.of_match(board.match_id)
            current = next((b.message_id for b in stored if b.id == board.id), message_id)
        spare = board.message_id if moved else message_id
        if spare and spare != current:
            await self.surface.remove(board, spare)
        if not moved and current != message_id:
            # What the surviving message shows is the other's doing, so draw it once more.
            await self.surface.show(replace(board, message_id=current), await self._load(board))
        return replace(board, message_id=current)

    async def _load(self, board: Board) -> Match:
        return await self._store.load(board.match_id)

    async def _move_into_thread(self, board: Board, match: Match) -> Board:
        thread_id = await self.surface.open_thread(board, match)
        place = Place(board.place.club_id, thread_id, board.place.id) if thread_id else board.place
        return await self._boards.save(board, wants_thread=False, shown=0, position=0, place=place)

    async def _announce(self, board: Board, match: Match) -> bool:
        """News is struck off before it is sent: better lost to a crash than told twice."""
        told = board.told
        for news in [news for news in match.feed.news if news.serial > told and not board.is_copy]:
            struck = await self._store.db.commit(board_rows.telling(board.id, told, news.serial))
            if not struck:
                return True
            try:
                if not reminders.is_spent(news, match.position, match) and (
                    message_id := await self.surface.announce(board, match, news)
                ):
                    await sent_news.keep(self._store.db, board, match, news, message_id)
            except BoardBarred:
                raise
            except BoardFailed as failure:
                log.warning("match %s: news was refused: %s", match.id, failure)
                tries = (board.news_tries + 1) % _NEWS_TRIES
                await self._boards.save(
                    board, news_tries=tries, told=told if tries else news.serial
                )
                return False
            told = news.serial
        return True


def is_out_of_date(board: Board, match: Match) -> bool:
    """Whether the countdown on the board is wrong, as after a pause."""
    deadline = timing.shown_deadline(match)
    return deadline is not None and abs(deadline - (board.deadline or 0)) > _DRIFT_SECONDS
