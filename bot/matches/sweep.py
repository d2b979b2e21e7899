"""The periodic sweep: give downtime back to the clocks, then take up every match that is due."""

import asyncio

from bot.matches.clocks import HOUR
from bot.matches.service import Steward
from bot.matches.store import LEASE_SECONDS, MatchStore
from bot.storage import schedule
from bot.storage.schedule import Shards

# Small enough that taps get their turn at the database while a backlog is worked off.
_BATCH = 20
_BATCH_SECONDS = 2
_LATE_TICK_SECONDS = 10


class Sweep:
    def __init__(self, store: MatchStore, steward: Steward, interval: float) -> None:
        self._store = store
        self._steward = steward
        self._interval = interval
        self._running: set[int] = set()

    async def run(self, connected: Shards) -> None:
        """One pass over the shards that are connected. The others count as down."""
        self._running &= set(connected.ids)
        if not connected.ids:
            return
        while claimed := await self._claim(connected):
            tasks = [self._steward.attend(match_id) for match_id in claimed]
            if len(claimed) < _BATCH:
                return
            # One slow channel must not hold up the rest.
            await asyncio.wait(tasks, timeout=_BATCH_SECONDS)

    async def _claim(self, shards: Shards) -> list[int]:
        db, now = self._store.db, self._store.now()
        async with db.write() as conn:
            for shard_id, silence in (await schedule.beat(db, conn, shards, now)).items():
                shard = Shards((shard_id,), shards.count)
                starting = shard_id not in self._running
                if starting:
                    await schedule.wake_owed(conn, shard, now)
                if silence > (0 if starting else self._interval + _LATE_TICK_SECONDS):
                    await schedule.give_back(conn, shard, silence, now, redraw_under=HOUR)
            claimed = await schedule.claim_due(conn, shards, now, now + LEASE_SECONDS, _BATCH)
        self._running.update(shards.ids)
        return list(claimed)
