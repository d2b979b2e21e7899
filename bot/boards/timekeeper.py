"""Looks at a match when it is due. Nobody loses on time without proof that they could move."""

import logging
import math
from collections.abc import Sequence
from contextlib import suppress

from cachetools import LRUCache

from bot.boards.access import Access
from bot.boards.delivery import Delivery
from bot.boards.model import Board
from bot.boards.presenter import is_out_of_date
from bot.boards.store import BoardStore
from bot.boards.surface import BoardDeleted, BoardFailed, BoardUnusable
from bot.clocks.heartbeat import Heartbeat
from bot.matches import claims, deadlines, reminders, results, timing
from bot.matches.ai_seats import AiSeats
from bot.matches.errors import UnreadableMatch
from bot.matches.model import Match, Status
from bot.matches.parts.result import MatchEnding
from bot.matches.store import MatchStore
from bot.scheduler.service import LEASE_SECONDS, LONGEST_PAUSE, Job, TryLater
from bot.times import HOUR

log = logging.getLogger(__name__)

_MISLEADING_SECONDS = 20
"""After an outage this long, a live board's countdown has run out, and so it waits for a redraw."""
_PROOFS_REMEMBERED = 5000


class Timekeeper:
    def __init__(
        self,
        store: MatchStore,
        boards: BoardStore,
        access: Access,
        delivery: Delivery,
        heartbeat: Heartbeat,
        ai_seats: AiSeats,
    ) -> None:
        self._store = store
        self._boards = boards
        self._access = access
        self._delivery = delivery
        self._heartbeat = heartbeat
        self._ai_seats = ai_seats
        self._started_at = store.now()
        self._proved: LRUCache[tuple[int, int], float] = LRUCache(_PROOFS_REMEMBERED)
        """By match and position: the latest time at which the person to move surely could."""

    async def look(self, job: Job) -> float | None:
        try:
            match = await self._store.load(int(job.key))
        except UnreadableMatch as error:
            log.log(logging.DEBUG if job.waited else logging.ERROR, "%s, and is left alone", error)
            raise TryLater from error
        self._ai_seats.think(match)
        if not (match.mover or match.status is Status.LOBBY):
            return await self._give_notice(match)
        boards = await self._boards.of_match(match.id)
        if match.mover:
            match = await self._follow_boards(match, boards)
        if until := match.clock.paused_until:
            return await self._wait(match, boards) if until == math.inf else until
        for board in boards:
            if not (board.trouble or board.has_work) and is_out_of_date(board, match):
                await self._delivery.redraw(board)
        if timing.has_passed(timing.deadline(match), self._store.now()):
            return await self._judge(match, boards)
        return await self._give_notice(match)

    async def recheck(self, board: Board) -> None:
        """Something happened where the board is: it may be barred or hidden, or usable again."""
        with suppress(UnreadableMatch):
            match = await self._store.load(board.match_id)
            now = self._store.now()
            if board.trouble or (await self._is_usable(board, match, now) and match.clock.stop):
                await self._delivery.redraw(board)

    async def _give_notice(self, match: Match) -> float | None:
        if timing.has_passed(reminders.notice_time(match), self._store.now()):
            match = await self._store.change(match.id, reminders.give_notice, quietly=True)
        return deadlines.next_look(match, self._store.now())

    async def _follow_boards(self, match: Match, boards: Sequence[Board]) -> Match:
        """Start or stop the clock, if it is out of step with what the person to move can see."""
        clock, own = match.clock, [board for board in boards if board.serves_mover(match)]
        if await self._access.needs_no_board(match, match.chair_to_move or 1, boards):
            return await self._access.start(match, self._store.now() if boards else clock.began_at)
        if clock.stop or clock.seen_at is None:
            for board in own:
                if not (board.trouble or board.has_work) and await self._is_usable(board, match, 0):
                    await self._delivery.redraw(board)
            if not clock.stop or all(board.trouble for board in own):
                await self._access.review(match.id, 0)
        elif timing.is_live(match) and not clock.paused_until:
            long = [p.until for p in clock.outages if p.until - p.since >= _MISLEADING_SECONDS]
            drawn = [b.worked_at or 0 for b in own if b.can_be_reached(clock.as_of)]
            if long and drawn and max(drawn) < max(long):
                # Every match comes here at once, so the scheduler paces their boards.
                await self._access.stop(match, max(long), quietly=True)
                for board in own:
                    await self._delivery.redraw(board)
        return await self._store.load(match.id)

    async def _wait(self, match: Match, boards: Sequence[Board]) -> float | None:
        """For a clock that stands still. If nobody goes on for three days, the match is closed."""
        now, clock = self._store.now(), match.clock
        if clock.stop is None:
            waited = now - min((p.since for p in clock.outages if p.until > now), default=now)
            # After long downtime, a process's first hour says nothing of what will come back.
            left = max(timing.ABANDONED_AFTER - waited, self._started_at + HOUR - now)
            pause = max(waited / 2, 1)
        else:
            waited = clock.stopped_for(now)
            left, pause = timing.ABANDONED_AFTER - waited, max(waited / 2, LEASE_SECONDS)
            if clock.stop.is_lost and await self._keeps_someone_waiting(match, boards):
                patience = claims.patience_left(match, now)
                left = timing.ABANDONED_AFTER + patience
                pause = min(pause, patience) if patience > 0 else pause
                opened = await self._store.change(match.id, claims.open_if_due)
                if opened.position != match.position:  # A partner has taken the turn over.
                    return deadlines.next_look(opened, now)
        if left > 0:
            # A board in trouble is tried by its own job, which starts the clock.
            is_polled = not (clock.stop and all(b.trouble for b in boards if b.serves_mover(match)))
            return now + max(min(pause, left, LONGEST_PAUSE if is_polled else left), 1)

        def close(stored: Match, now: float) -> Match:
            is_same = stored.revision == match.revision
            return results.close(stored, MatchEnding.UNREACHABLE, now) if is_same else stored

        return deadlines.next_look(await self._store.change(match.id, close), now)

    async def _keeps_someone_waiting(self, match: Match, boards: Sequence[Board]) -> bool:
        for chair in claims.waiting(match):
            has_one = any(b.serves(match.member(chair).user_id) and b.position for b in boards)
            if has_one or await self._access.needs_no_board(match, chair, boards):
                return True
        return False

    async def _judge(self, match: Match, boards: Sequence[Board]) -> float | None:
        """The proof is gathered as the time runs out, so that the loss can follow at once."""
        allowance = timing.lag_allowance(match)
        extra = allowance + timing.ON_ITS_WAY_SECONDS * (match.mover is not None)
        over_at, turn = timing.deadline(match, allowance) or 0, (match.id, match.position)
        if over_at > self._store.now():
            return over_at
        if match.mover and self._proved.get(turn, 0) < over_at:
            if not await self._could_move(match, boards, over_at):
                raise TryLater
            self._proved[turn] = over_at

        def judge(stored: Match, now: float) -> Match:
            # The proof says nothing of another turn, or of a pause that has come to light since.
            is_same = (
                stored.position == match.position and timing.deadline(stored, allowance) == over_at
            )
            is_over = is_same and timing.has_passed(timing.deadline(stored, extra), now)
            return deadlines.time_is_up(stored, now) if is_over else stored

        # A crowd's votes are counted next, and only that has something new to show.
        is_counting = match.crowd is not None and not timing.awaits_a_vote(match)
        judged = await self._store.change(match.id, judge, quietly=is_counting)
        is_same = (
            judged.revision == match.revision and timing.deadline(judged, allowance) == over_at
        )
        return timing.deadline(judged, extra) if is_same else self._store.now()

    async def _could_move(self, match: Match, boards: Sequence[Board], at: float) -> bool:
        assert match.chair_to_move and match.mover
        if not await self._heartbeat.has_worked(match.mover.way, at):
            return False
        if await self._access.needs_no_board(match, match.chair_to_move, boards):
            return True
        for board in boards:
            if board.lets_move(match) and await self._is_usable(board, match, board.worked_at or 0):
                return True
        await self._access.review(match.id, max((b.worked_at or 0 for b in boards), default=0))
        return False

    async def _is_usable(self, board: Board, match: Match, since: float) -> bool:
        """Asks. If the person to move cannot use it, they are taken not to have since then."""
        presenter, user_id = self._delivery.presenter, match.mover and match.mover.user_id
        if presenter is None:
            return False
        try:
            await presenter.surface.check(board)
            if not (user_id and board.serves(user_id)) or await presenter.surface.lets_in(
                board, user_id
            ):
                return True
            await self._access.review(match.id, since, hidden=[board.id])
        except BoardUnusable as failure:
            # A deleted board is posted again as we hear of it, which only an outage prevents.
            if isinstance(failure, BoardDeleted) and not any(
                p.until > since for p in match.clock.outages
            ):
                await self._delivery.redraw(board)
                return True
            await presenter.failed(board, failure, since)
        except BoardFailed:
            pass  # That proves nothing either way.
        return False
