"""The clocks' own sweep. Nobody loses on time without evidence that they had a way to move."""

import asyncio
import logging
from enum import Enum, auto
from typing import Protocol

from bot.background import Background
from bot.matches import clocks, deadlines, match_rows, reminders, results
from bot.matches.ai_seats import AiSeats
from bot.matches.changes import Changed
from bot.matches.errors import UnreadableMatch
from bot.matches.model import Match, MatchEnding
from bot.matches.outages import Outages
from bot.matches.store import MatchStore
from bot.times import HOUR, MINUTE

log = logging.getLogger(__name__)

# Small enough that taps get their turn at the database while a backlog is worked off.
BATCH = 20
BATCH_SECONDS = 2
_LONGEST_PAUSE = 10 * MINUTE


class Evidence(Enum):
    COULD_MOVE = auto()
    COULD_NOT = auto()
    UNKNOWN = auto()


class Witness(Protocol):
    async def could_move(self, match: Match, at: float) -> tuple[Evidence, float]:
        """Whether the person to move had a way to at that time, and when they last surely did."""

    async def needs_no_board(self, match: Match) -> bool:
        """Whether the person to move can do so now, without waiting for a board to be drawn."""


class ClockSweep:
    def __init__(
        self,
        store: MatchStore,
        outages: Outages,
        witness: Witness,
        ai_seats: AiSeats,
        background: Background,
        interval: float,
    ) -> None:
        self._store = store
        self._outages = outages
        self._witness = witness
        self._ai_seats = ai_seats
        self._background = background
        self._interval = interval
        self._started_at = store.now()
        self._timers: dict[int, asyncio.Task[None]] = {}

    async def run(self) -> None:
        await self._outages.beat()
        beat_at = self._store.now()
        while claimed := await self._claim():
            tasks = [self.attend(match_id) for match_id in claimed]
            if len(claimed) < BATCH:
                break
            # One slow channel must not hold up the rest.
            await asyncio.wait(tasks, timeout=BATCH_SECONDS)
            if self._store.now() - beat_at >= self._interval:
                # A long backlog would otherwise pass for an outage, and stop every clock again.
                await self._outages.beat()
                beat_at = self._store.now()
        async with self._store.db.read() as conn:
            soon = await match_rows.due_soon(conn, self._store.now(), self._interval, HOUR)
        for match_id, due_at in soon:
            self._attend_at(match_id, due_at)

    def on_change(self, changed: Changed) -> None:
        """The last seconds of a whole-game clock are too few to leave to the next sweep."""
        if timer := self._timers.pop(changed.match_id, None):
            timer.cancel()
        deadline = clocks.deadline(changed.match) if changed.match else None
        if deadline is not None and 0 < deadline - self._store.now() < self._interval < MINUTE:
            self._attend_at(changed.match_id, deadline)

    def attend(self, match_id: int) -> asyncio.Task[None]:
        """Do, in the background, whatever the match is owed or its clock calls for."""
        return self._background.spawn(f"match {match_id}", self._attend(match_id))

    def _attend_at(self, match_id: int, moment: float) -> None:
        async def wait() -> None:
            await self._background.sleep(moment - self._store.now())
            del self._timers[match_id]
            self.attend(match_id)

        if match_id not in self._timers:
            self._timers[match_id] = self._background.spawn(f"match {match_id}", wait())

    async def _claim(self) -> list[int]:
        now = self._store.now()
        async with self._store.db.write(durable=False) as conn:
            return await match_rows.claim_due(conn, now, now + deadlines.LEASE_SECONDS, BATCH)

    async def _attend(self, match_id: int) -> None:
        try:
            match = await self._store.load(match_id)
        except UnreadableMatch as error:
            log.error("%s, and is set aside until the next start", error)
            async with self._store.db.write() as conn:
                await match_rows.set_aside(conn, match_id)
            return
        self._ai_seats.think(match)
        now, deadline = self._store.now(), clocks.deadline(match)
        if match.mover and match.stopped_at is not None:
            await self._look_at_stopped(match, match.stopped_at)
        elif deadline is not None and deadline <= now:
            await self._look_at_overdue(match, deadline)
        elif clocks.has_passed(reminders.notice_time(match), now):
            await self._store.change(match.id, reminders.give_notice, quietly=True)
        else:
            await self._look_again(match, deadlines.next_look(match, now))

    async def _look_at_stopped(self, match: Match, since: float) -> None:
        if await self._witness.needs_no_board(match):
            await self._store.change(match.id, clocks.resume)
        else:
            # Its board starts the clock, and many of these looks would only hold the boards up.
            await self._wait_or_give_up(match, since, deadlines.LEASE_SECONDS)

    async def _look_at_overdue(self, match: Match, deadline: float) -> None:
        if match.turn is None:
            await self._store.change(match.id, deadlines.enforce)
            return
        evidence, sure_at = await self._witness.could_move(match, deadline)
        if evidence is Evidence.UNKNOWN:
            await self._wait_or_give_up(match, deadline)
            return

        def judge(stored: Match, now: float) -> Match:
            # The evidence says nothing of another turn, or of time that was given back meanwhile.
            if (stored.position, clocks.deadline(stored)) != (match.position, deadline):
                return stored
            if evidence is Evidence.COULD_MOVE:
                return deadlines.enforce(stored, now)
            return clocks.stop(stored, sure_at, now)

        judged = await self._store.change(match.id, judge)
        await self._look_again(judged, deadlines.next_look(judged, self._store.now()))

    async def _wait_or_give_up(self, match: Match, since: float, least: float = 0) -> None:
        now = self._store.now()
        # After long downtime, the first failures say nothing about the boards.
        if now - since < clocks.ABANDONED_AFTER or now < self._started_at + HOUR:
            pause = min(max(abs(now - since) / 2, least), _LONGEST_PAUSE)
            await self._look_again(match, now + pause)
            return

        def close(stored: Match, now: float) -> Match:
            unchanged = stored.revision == match.revision
            return results.close(stored, MatchEnding.UNREACHABLE, now) if unchanged else stored

        await self._store.change(match.id, close)

    async def _look_again(self, match: Match, moment: float | None) -> None:
        values = {"due_at": moment, "owed": match.ai_to_move}
        query = match_rows.replacing(match.id, match.revision, values)
        await self._store.db.commit(query, durable=False)
