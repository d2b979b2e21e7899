"""Notes when each way of reaching the bot worked, and gives the gaps back to the clocks.

A *link* is one such way: a shard of Discord by its number, or `WEB`. A gap may be downtime, stalled
traffic or a jump of the host's clock. All three are treated alike.
"""

import asyncio
from collections.abc import Awaitable, Callable

from bot.matches import outage_rows
from bot.matches.outage_rows import WEB
from bot.matches.store import MatchStore
from bot.times import HOUR, MINUTE

__all__ = ["WEB", "Outages"]

Probe = Callable[[bool], Awaitable[bool]]
"""Whether the link works. Told to be thorough, it makes sure by a round trip."""

_LATE_BEAT_SECONDS = 5
_WORTH_A_REDRAW_SECONDS = 20
"""After a shorter gap, a board merely shows a deadline that is a little too early."""
_NEAR_DEADLINE = 5 * MINUTE
_BETWEEN_BEATS_SECONDS = 1


class Outages:
    def __init__(self, store: MatchStore, interval: float) -> None:
        self._store = store
        self._longest_gap = interval + _LATE_BEAT_SECONDS
        self._probes: dict[int, Probe] = {}
        self._beat_at: dict[int, float] = {}
        self._broken: set[int] = set()
        self._beating = asyncio.Lock()
        self._tried_at = 0.0
        self.shard_count = 1

    def vouch_for(self, link: int, probe: Probe | None = None) -> None:
        """This process serves that link. With no probe, it works as long as the process does."""
        self._probes[link] = probe or _always

    def broke(self, link: int) -> None:
        """The link is in doubt until its next beat."""
        self._broken.add(link)

    def in_doubt_since(self) -> float | None:
        """The start of a gap that may not have been given back yet."""
        now = self._store.now()
        # Until a link's first beat, this process does not know how long it was down.
        beats = {link: self._beat_at.get(link, 0) for link in self._probes.keys() | self._broken}
        doubtful = [
            at
            for link, at in beats.items()
            if link in self._broken or not 0 <= now - at <= self._longest_gap
        ]
        return min(doubtful, default=None)

    async def worked_since(self, link: int, moment: float) -> bool:
        """If so, every gap before that moment has been given back."""
        if link in self._probes and self._beat_at.get(link, 0) < moment:
            async with self._beating:
                if abs(self._store.now() - self._tried_at) >= _BETWEEN_BEATS_SECONDS:
                    await self._beat()
        async with self._store.db.read() as conn:
            beat_at = await outage_rows.last_beat(conn, link)
        return beat_at is not None and moment <= beat_at <= self._store.now() + _LATE_BEAT_SECONDS

    async def beat(self) -> None:
        async with self._beating:
            await self._beat()

    async def _beat(self) -> None:
        db, probes = self._store.db, dict(self._probes)
        self._tried_at = self._store.now()
        if not probes:
            return
        async with db.read() as conn:
            thorough = await outage_rows.any_clock_matters(
                conn, live_under=HOUR, due_by=self._tried_at + _NEAR_DEADLINE
            )
        answers = await asyncio.gather(*(probe(thorough) for probe in probes.values()))
        working = [link for link, works in zip(probes, answers, strict=True) if works]
        self._broken |= probes.keys() - working
        if not working:
            return
        async with db.write() as conn:
            now = self._store.now()
            for link, gap in (await outage_rows.beat(db, conn, working, now)).items():
                starting = link not in self._beat_at
                if starting:
                    await outage_rows.wake_owed(conn, link, self.shard_count, now)
                is_usual = -_LATE_BEAT_SECONDS <= gap <= self._longest_gap
                if gap and (starting or link in self._broken or not is_usual):
                    redraw = starting or abs(gap) >= _WORTH_A_REDRAW_SECONDS
                    await outage_rows.give_back(
                        conn, link, self.shard_count, gap, now, stop_under=HOUR if redraw else 0
                    )
        self._beat_at |= dict.fromkeys(working, now)
        self._broken -= set(working)


async def _always(_thorough: bool) -> bool:
    return True
