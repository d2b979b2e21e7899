"""Brings one board up to date, and keeps the mover's clock in step with what they can see."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.boards import board_rows, notices
from bot.boards.model import Board, Trouble
from bot.boards.store import BoardStore
from bot.boards.surface import (
    BoardAsleep,
    BoardBarred,
    BoardFailed,
    BoardGone,
    BoardMissing,
    Surface,
)
from bot.boards.watchers import Watchers
from bot.matches import clocks, reminders, results
from bot.matches.model import Match, MatchEnding
from bot.matches.store import MatchStore
from bot.places import Place
from bot.times import MINUTE

log = logging.getLogger(__name__)

Show = Callable[[Board, Match], Awaitable[int]]
"""Shows a board and returns its message. The answer to a tap is one way to."""

_LONGEST_RETRY_SECONDS = 10 * MINUTE
_NEWS_TRIES = 3
_NEWS_RETRY_SECONDS = 20
_DELAY_WORTH_GIVING_BACK = 2
_DELAY_WORTH_GIVING_BACK_TO_A_BANK = 0.2
_DELAY_WORTH_A_REDRAW = 5


class Presenter:
    def __init__(
        self, store: MatchStore, boards: BoardStore, watchers: Watchers, surface: Surface
    ) -> None:
        self._store = store
        self._boards = boards
        self._watchers = watchers
        self.surface = surface

    async def present(
        self, board: Board, others: Sequence[Board], match: Match, show: Show | None = None
    ) -> bool:
        """False if the match has moved on meanwhile, so that there is more to do at once."""
        if match.seek and match.result and (match.sequel_id or board.message_id is None):
            await self._clear_away(board)
            return True
        try:
            if board.trouble is Trouble.BARRED and show is None:
                with suppress(BoardMissing):
                    await self.surface.check(board)
            if show or board.is_behind:
                board, match = await self._show(board, others, match, show or self.surface.show)
            if board.wants_thread and match.turn:
                board = await self._move_into_thread(board, match)
                board, match = await self._show(board, others, match, self.surface.show)
            for message_id in await notices.take_spent(self._store.db, board, match):
                await self.surface.remove(board, message_id)
            if board.place.parent_id and match.has_just_ended:
                await self.surface.sign_off(board, match)
            told_all = await self._announce(board, match)
        except BoardFailed as failure:
            await self.failed(board, failure, since=self._store.now())
            return True
        now = self._store.now()
        values = {"shown": board.shown, "position": board.position, "worked_at": board.worked_at}
        values |= {"trouble": None, "trouble_since": None}
        # Should this be lost, the sweep only shows the board once more.
        settling = board_rows.settling(board.id, match.revision, now, values)
        if told_all:
            [rows] = await self._store.db.commit(settling, durable=False)
            return all(row["due_at"] is None for row in rows)
        async with self._store.db.write(durable=False) as conn:
            await settling.rows(conn)
            await board_rows.save(conn, board.id, due_at=now + _NEWS_RETRY_SECONDS)
        return True

    async def failed(self, board: Board, failure: BoardFailed, since: float) -> None:
        """Try again later, and stop the clock of a mover who has had no way to move since then."""
        asleep = isinstance(failure, BoardAsleep)
        level = logging.DEBUG if asleep else logging.WARNING
        log.log(level, "a board of match %s cannot be reached: %s", board.match_id, failure)
        now, was = self._store.now(), board.trouble
        began = now if board.trouble_since is None else min(now, board.trouble_since)
        barred = isinstance(failure, BoardBarred)
        trouble = Trouble.BARRED if barred else was or Trouble.FAILING
        due_at: float | None = now + min((now - began) / 2, _LONGEST_RETRY_SECONDS)
        if isinstance(failure, BoardGone):
            trouble, due_at = Trouble.GONE, None
        elif asleep or now - began > 2 * clocks.ABANDONED_AFTER:
            due_at = None
        seen = board.position
        position = 0 if barred else seen
        board = await self._boards.save(
            board, trouble=trouble, trouble_since=began, due_at=due_at, shown=0, position=position
        )
        boards = await self._boards.of_match(board.match_id)

        def spare_the_players(match: Match, now: float) -> Match:
            if _is_lost(match, boards):
                return results.close(match, MatchEnding.UNREACHABLE, now)
            if not board.serves_mover(match) or self._has_a_way(match, boards):
                return match
            return clocks.stop(match, since if seen == match.position else 0, now)

        match = await self._store.change(board.match_id, spare_the_players)
        is_new = barred and trouble is not was and not isinstance(failure, BoardMissing)
        if is_new and match.turn and not board.is_copy:
            await self.surface.point_elsewhere(board, match)

    async def _clear_away(self, board: Board) -> None:
        """A seek that led to a match gives way to that match's board."""
        if board.message_id:
            await self.surface.remove(board, board.message_id)
        await self._boards.save(board, trouble=Trouble.GONE, due_at=None)

    async def _show(
        self, board: Board, others: Sequence[Board], match: Match, show: Show
    ) -> tuple[Board, Match]:
        """The mover's time counts from when they can move, so a slow board costs them nothing."""
        waits = board.serves_mover(match) and (
            match.stopped_at is not None or not self._has_a_way(match, [board, *others])
        )
        began = self._store.now()
        message_id = await show(board, _started(match, began) if waits else match)
        board = await self._follow_message(board, message_id)
        now = self._store.now()
        board = replace(board, shown=match.revision, position=match.position, worked_at=now)
        if not waits or _started(match, now) is match:
            return board, match
        drawn = match

        def start(stored: Match, _now: float) -> Match:
            return _started(stored, now) if stored.position == drawn.position else stored

        small = match.stopped_at is None and now - match.turn_started_at < _DELAY_WORTH_A_REDRAW
        match = await self._store.change(match.id, start, quietly=small)
        # A quick player's move may have come first, and made that revision in place of ours.
        only_started = match == replace(_started(drawn, now), revision=drawn.revision + 1)
        if only_started and now - began < _DELAY_WORTH_A_REDRAW:
            return replace(board, shown=match.revision), match
        return board, drawn

    def _has_a_way(self, match: Match, boards: Sequence[Board]) -> bool:
        user_id = match.mover.user_id if match.mover else None
        watching = self._watchers.is_watching(match.id, user_id)
        return watching or any(board.lets_move(match) for board in boards)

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
        for news in [news for news in match.news if news.serial > told and not board.is_copy]:
            [struck] = await self._store.db.commit(board_rows.telling(board.id, told, news.serial))
            if not struck:
                return True
            try:
                if not reminders.is_spent(news, match.position, match) and (
                    message_id := await self.surface.announce(board, match, news)
                ):
                    await notices.keep(self._store.db, board, match, news, message_id)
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


def _started(match: Match, now: float) -> Match:
    """The match as it stands if its mover can move from now on, and could not before."""
    if match.stopped_at is not None:
        return clocks.resume(match, now)
    least = _DELAY_WORTH_GIVING_BACK_TO_A_BANK if match.banks else _DELAY_WORTH_GIVING_BACK
    late = match.options.clock is not None and now - match.turn_started_at >= least
    return clocks.restart(match, now) if late else match


def _is_lost(match: Match, boards: Sequence[Board]) -> bool:
    """Whether every player had a board, and nothing is left of any."""
    users = [match.player(seat).user_id for seat in match.people]
    all_had_one = all(any(board.serves(user) for board in boards) for user in users)
    return all_had_one and all(board.trouble is Trouble.GONE for board in boards)
