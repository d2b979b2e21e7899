"""Writes down, again and again, what works. A gap between two heartbeats becomes a pause.

Downtime, a stall of the process or the database, a failed probe and a host's clock that jumps
forward all look like such a gap. Clocks and pauses are stored in *steady time*: the host's clock,
plus all that it was ever set back by. That never runs backwards, and all processes agree on it.
"""

import asyncio
import math
import secrets
from collections.abc import Callable, Coroutine
from dataclasses import replace
from typing import Any, Protocol

from bot.background import Alarm, Background
from bot.clocks import beat_rows, scopes
from bot.clocks.outages import Beat, Outages, Pause
from bot.clocks.pauses import Span
from bot.clocks.presence import Presence
from bot.clocks.probes import Probes
from bot.storage.database import Database
from bot.times import HOUR, MINUTE

QUICK_SECONDS = 0.5
"""Between two heartbeats while a live clock runs. One that is this late again has stalled."""
COME_BACK_SECONDS = 10
"""What open pages get after a restart."""
_WAIT_FOR_A_PROCESS = 10 * MINUTE
"""One that is silent for longer while others work is taken to be gone, and not frozen."""
_WORTH_A_NEW_LOOK = 3
_BETWEEN_COUNTS = 5


class Turns(Protocol):
    """What the heartbeat has to know about the running matches."""

    async def any_live(self) -> bool: ...

    async def oldest(self) -> float | None:
        """When the oldest running turn began, in steady time."""


class Heartbeat:
    def __init__(self, db: Database, background: Background, turns: Turns, sweep: float) -> None:
        self._db = db
        self._background = background
        self._turns = turns
        self._sweep = sweep
        self.process = f"{scopes.PROCESS}{secrets.token_hex(8)}"
        self._outages = Outages()
        self._alarm = Alarm(background, "the heartbeat", self.beat, self._period)
        self._beating = asyncio.Lock()
        self._served_before: set[str] = set()
        self._is_live = False
        self._tidied_at = 0.0
        self._latest = self._counted_at = self._stalled_at = self._announced_ahead = 0.0
        self._ahead = 0.0
        self.presence = Presence(db, self.process)
        self.probes = Probes(
            background, self.steady, self._has_stalled_since, lambda: self._alarm.ring_in(0)
        )
        self.on_pause: list[Callable[[], object]] = []
        """Called when one has begun or ended."""
        self.after_outage: list[Callable[[bool], Coroutine[Any, Any, None]]] = []
        """Called when deadlines have moved, with whether the host's clock was set back."""

    def steady(self) -> float:
        now = self._background.now() + self._ahead
        if now < self._latest:
            self._ahead += self._latest - now
        self._latest = max(now, self._latest)
        return self._latest

    @property
    def ahead(self) -> float:
        """How far steady time is ahead of the host's clock, which may just have been set back."""
        self.steady()
        return self._ahead

    def poll_seconds(self) -> float:
        """How often to look for what other processes have written."""
        return self._sweep / 5 if self.presence.others else self._sweep

    def pauses(self, way: int | None, user_id: int | None, since: float) -> tuple[Span, ...]:
        """Those that touch a player from then on. Both are by the host's clock."""
        now, ahead = self.steady(), self._ahead
        found = list(self._outages.touching(way, user_id, Span(since + ahead, now)))
        for scope, served in self.probes.served.items():
            if served.is_broken and scopes.carries(scope, way):
                found.append(Span(served.worked_at))
        return tuple(Span(p.since - ahead, p.until - ahead) for p in found)

    async def has_worked(self, way: int | None, since: float) -> bool:
        """Whether a probe of that way got through, and began no earlier than that."""
        since += self.ahead
        for scope in self.probes.served:
            if scopes.carries(scope, way):
                return await self.probes.has_worked_since(scope, since)
        beats = self._outages.beats.values()
        return way is None or any(
            scopes.carries(b.scope, way) and b.worked_at >= since for b in beats
        )

    def quicken(self) -> None:
        """A live clock has started."""
        if not self._is_live:
            self._is_live, self._counted_at = True, self.steady()
            self._alarm.ring_in(0)

    async def look_back(self) -> None:
        """Learn the steady time and the pauses, since a move can come before the first beat."""
        self._outages = await self._with_pauses(await self._read(), self._outages)

    async def start(self) -> None:
        await self.beat()
        self._alarm.start(self._period())

    async def close(self) -> None:
        """From here on everything that this process served is paused, unless another serves it."""
        async with self._beating:
            self._alarm.stop()
            if not self._served_before:
                return
            self._served_before, now = set(), self.steady()
            if self._outages.good_until >= now:
                until = {"now": now, "expires_at": now + QUICK_SECONDS * bool(self.presence.others)}
                await self._db.commit(beat_rows.beating(self._working())(until))
                await self._retire_process(self.process, Span(now, now + COME_BACK_SECONDS))

    async def beat(self) -> None:
        async with self._beating:
            before = self._outages
            if self.steady() - self._counted_at >= _BETWEEN_COUNTS or not self._is_live:
                self._is_live, self._counted_at = await self._turns.any_live(), self.steady()
            found, working = await self._read(), self._working()
            if has_stalled := found.found_at > before.good_until:
                self._stalled_at = found.found_at
            if longest := await self._write(found, working):
                found = replace(found, beats=await self._beats())
            self._outages = await self._with_pauses(found, before)
            self._served_before.update(working)
            await self.presence.write()
        # From its start, or a slow heartbeat would make the next one late, and so begin a pause.
        self._alarm.ring_in(found.found_at + self._period() - self.steady())
        self.probes.ask_all(self._sweep, thorough=self._is_live)
        was_set_back = self.ahead - self._announced_ahead >= _WORTH_A_NEW_LOOK
        if was_set_back or longest >= _WORTH_A_NEW_LOOK:
            self._announced_ahead = self.ahead
            for listener in self.after_outage:
                self._background.spawn("the end of an outage", listener(was_set_back))
        if was_set_back or has_stalled or self._outages.state != before.state:
            for callback in self.on_pause:
                callback()

    def _period(self) -> float:
        if self._is_live:
            return min(QUICK_SECONDS, self._sweep)
        is_broken = any(served.is_broken for served in self.probes.served.values())
        return self._sweep / 5 if is_broken else self.poll_seconds()

    def _working(self) -> tuple[str, ...]:
        served = (scope for scope, it in self.probes.served.items() if not it.is_broken)
        return (scopes.EVERYTHING, self.process, *served)

    def _has_stalled_since(self, moment: float) -> bool:
        return self._stalled_at > moment or self.steady() > self._outages.good_until

    async def _beats(self) -> dict[str, Beat]:
        return {row["scope"]: Beat(**row) for row in await self._db.fetch(beat_rows.ALL({}))}

    async def _read(self) -> Outages:
        """Dated from before the read, or rows that aged while we froze would look expired."""
        found_at = self.steady()
        beats = await self._beats()
        if everything := beats.get(scopes.EVERYTHING):
            if not self._outages.beats:
                self._ahead = self._announced_ahead = max(self.ahead, everything.ahead)
                found_at = self.steady()
            behind = max(0.0, everything.beat_at - self.steady())
            self._ahead += behind
            found_at = max(found_at, everything.beat_at)
        found = Outages(found_at, beats=beats)
        self.presence.others = [
            b.scope for b in found.processes(silent=False) if b.scope != self.process
        ]
        for scope, served in self.probes.served.items():
            if not self._outages.beats:  # Until now, this process did not know the steady time.
                served.worked_at = found.found_at
            if scope in beats and served.address and beats[scope].address == served.address:
                served.reached = served.address
        late = QUICK_SECONDS if self._is_live else 2 * QUICK_SECONDS
        return replace(found, good_until=found.found_at + self._period() + late)

    async def _write(self, found: Outages, working: tuple[str, ...]) -> float:
        """Returns the length of the longest pause that this heartbeat has ended."""
        now, gaps = found.found_at, {}
        for scope in working:
            if (since := found.silent_since(scope)) is not None:
                is_restart = scope == scopes.WEB and since and scope not in self._served_before
                gaps[scope] = Span(since, now + COME_BACK_SECONDS * bool(is_restart))
        beat = {"expires_at": found.good_until, "ahead": self.ahead}
        if gaps:
            await self._resume(found, gaps, beat | {"worked_at": now, "resumed_at": now})
        await self._db.commit(beat_rows.beating(working)(beat | {"now": now}), durable=False)
        for scope, served in list(self.probes.served.items()):
            if served.is_news:
                served.is_news = False
                worked = {
                    "of_scope": scope,
                    "worked_at": served.worked_at,
                    "address": served.reached,
                }
                await self._db.commit(beat_rows.WORKED(worked), durable=False)
                if served.is_broken:
                    await self._db.commit(beat_rows.BROKE({"of_scope": scope}), durable=False)
        has_begun_web = scopes.WEB in working and scopes.WEB not in self._served_before
        for silent in found.processes(silent=True):
            if silent.scope != self.process and (
                has_begun_web or now - silent.beat_at > _WAIT_FOR_A_PROCESS
            ):
                gaps[silent.scope] = gap = Span(silent.beat_at, now + COME_BACK_SECONDS)
                is_covered = _covers(gaps.get(scopes.WEB), Span(gap.since, now))
                await self._retire_process(silent.scope, None if is_covered else gap)
        return max((gap.until - gap.since for gap in gaps.values()), default=0)

    async def _resume(self, found: Outages, gaps: dict[str, Span], beat: dict[str, float]) -> None:
        """Each pause comes before its heartbeat. After a crash it is only written twice."""
        whole, now = gaps.get(scopes.EVERYTHING), found.found_at
        for scope, gap in gaps.items():
            if scope == self.process:
                await self.presence.start_over(None if _covers(gaps.get(scopes.WEB), gap) else gap)
            elif gap is whole or not _covers(whole, gap):
                pause = beat_rows.ADD_PAUSE({"scope": scope, **gap._asdict()})
                await self._db.commit(pause, durable=False)
        await self._db.commit(beat_rows.beating(tuple(gaps))(beat | {"now": now}), durable=False)
        for scope in gaps.keys() - found.beats.keys():
            first = beat_rows.FIRST({"scope": scope, "beat_at": now, **beat})
            await self._db.commit(first, durable=False)

    async def _retire_process(self, process: str, pause: Span | None) -> None:
        async with self._db.write() as conn:
            await beat_rows.close_pages(conn, process, pause)
            await beat_rows.remove(conn, process)

    async def _with_pauses(self, found: Outages, before: Outages) -> Outages:
        """The pauses are read again only if there can be a new one."""
        cut_off: dict[int, float] = {}
        for silent in found.processes(silent=True):
            users = await self.presence.users_of(silent.scope)
            if back := users & self.presence.users_here():
                async with self._db.write() as conn:
                    pause = Span(silent.beat_at, found.found_at)
                    await beat_rows.close_pages(conn, silent.scope, pause, back)
            cut_off |= dict.fromkeys(users - back, silent.beat_at)
            before = Outages() if back else before
        pauses = before.pauses
        if _resumptions(found) != _resumptions(before) or cut_off != before.cut_off:
            pauses = await self._pauses(found)
        return replace(found, pauses=pauses, cut_off=cut_off)

    async def _pauses(self, found: Outages) -> list[Pause]:
        """On a host that often stalls there are thousands, so mostly only the latest are read."""
        known, since = self._outages, 0.0
        if found.found_at - self._tidied_at >= HOUR:
            self._tidied_at = found.found_at
            # A puzzle rush is no turn, and needs its pauses too.
            before = min(await self._turns.oldest() or math.inf, found.found_at - HOUR)
            await self._db.commit(beat_rows.DROP_PAUSES({"before": before}), durable=False)
        else:
            new = _resumptions(found).items() - _resumptions(known).items()
            since = min([known.found_at, *(at for _scope, at in new)]) - MINUTE
        rows = await self._db.fetch(beat_rows.PAUSES({"since": since}))
        return [
            *(pause for pause in known.pauses if pause.span.until < since),
            *(Pause(r["scope"], r["user_id"], Span(r["since"], r["until"])) for r in rows),
        ]


def _covers(pause: Span | None, other: Span) -> bool:
    return pause is not None and pause.since <= other.since and other.until <= pause.until


def _resumptions(outages: Outages) -> dict[str, float]:
    return {scope: beat.resumed_at for scope, beat in outages.beats.items()}
