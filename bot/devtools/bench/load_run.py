"""Many live matches on one real bot process, tapped at a steady rate while the AI thinks."""

import asyncio
import gc
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, cycle
from pathlib import Path
from random import Random

import psutil

from bot.devtools.bench.midgame import PATIENCE_SECONDS, open_midgame
from bot.devtools.simulation.host import BotProcess, Host, until
from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.devtools.simulation.players import Crowd, Table, Tap
from engine.registry import GAMES
from engine.search.levels import NAMED_LEVELS

SET_UP_PACE = 1000
"""The matches are opened with next to no delay. The taps meet Discord's own."""
TABLES_IN_A_SERVER = 10
AI_SHARE = 0.1
PLAIN_TAPS = 100
ONSET_SECONDS = 5
SAMPLE_SECONDS = 0.1
SAMPLES_BETWEEN_SEARCHES = 20


@dataclass(slots=True)
class LoadReport:
    tap_seconds: list[float] = field(default_factory=list)
    """Our own time, from a tap's arrival until its answer leaves, but for the moves below."""
    ai_tap_seconds: list[float] = field(default_factory=list)
    """The same for moves against the AI, whose answer may wait to show the reply too."""
    total_seconds: list[float] = field(default_factory=list)
    """Of every tap, with the way from Discord and back."""
    onset_tap_seconds: list[float] = field(default_factory=list)
    """While the bot, which was quiet a moment ago, fills its caches and notices the rush."""
    unanswered: int = 0
    late: int = 0
    rate_limited: int = 0
    requests: int = 0
    requests_per_plain_tap: float = 0
    finished: int = 0
    bot_cpu_seconds: float = 0
    simulator_cpu_seconds: float = 0
    peak_bytes: int = 0
    """Of all the bot's processes together, from the start of the process."""
    worker_peak_bytes: int = 0
    bot_bytes: list[int] = field(default_factory=list)
    """Without the AI worker's, sampled evenly while the taps go on."""
    log: list[str] = field(default_factory=list)


async def run_load(
    database_url: str,
    checkout: Path | None = None,
    /,
    *,
    matches: int,
    rate: float,
    seconds: float,
    steady: bool = False,
    **settings: str,
) -> LoadReport:
    async with (
        LoopbackDiscord(pace=SET_UP_PACE, check_edits=False) as discord,
        Host(discord, database_url, checkout) as host,
    ):
        load = _Load(discord, matches)
        bot = await host.start(**settings)
        sampling = asyncio.create_task(load.sample_memory(bot))
        await load.open_matches()
        discord.set_pace(1)
        discord.network.steady_gateway = steady
        # The simulator's own collections would count as the bot's delays.
        gc.disable()
        try:
            await load.tap_steadily(rate, min(ONSET_SECONDS, seconds))
            load.end_onset()
            used_before, own_before = load.processor_seconds(), time.process_time()
            await load.tap_steadily(rate, seconds)
        finally:
            gc.enable()
            sampling.cancel()
        load.report.bot_cpu_seconds = load.processor_seconds() - used_before
        load.report.simulator_cpu_seconds = time.process_time() - own_before
        load.report.rate_limited = discord.rate_limits.refused.total()
        load.report.log = host.log
        return load.report


class _Load:
    def __init__(self, discord: LoopbackDiscord, matches: int) -> None:
        self.report = LoadReport()
        self._discord = discord
        self._random = Random(1)
        self._options: dict[Table, dict[str, object]] = {}
        self._busy: set[Table] = set()
        self._family: list[psutil.Process] = []
        self._worker: psutil.Process | None = None
        crowd = Crowd(discord)
        kinds = cycle([(game, level) for level in NAMED_LEVELS for game in GAMES])
        for number in range(matches):
            if number % TABLES_IN_A_SERVER == 0:
                guild = discord.env.create_guild()
            game, level = next(kinds)
            has_ai = number >= matches * (1 - AI_SHARE)
            table = crowd.add_table(crowd.add_people(guild, 1 if has_ai else 2), game)
            self._options[table] = {"ai": level.value} if has_ai else {}

    async def open_matches(self) -> None:
        between_people = [table for table, options in self._options.items() if not options]
        for table in between_people:
            await self._open(table)
        await self._count_requests(between_people)
        for table in self._options:
            if not table.commands:
                await self._open(table)

    async def tap_steadily(self, rate: float, seconds: float) -> None:
        """Taps arrive at random, as a Poisson process, whether or not the bot keeps up."""
        tables = list(self._options)
        due = started = time.perf_counter()
        requests_before = self._discord.requests.total()
        async with asyncio.TaskGroup() as group:
            while (due := due + self._random.expovariate(rate)) < started + seconds:
                await asyncio.sleep(due - time.perf_counter())
                for table in (self._random.choice(tables) for _ in tables):
                    if table in self._busy:
                        continue
                    if not table.boards:
                        self.report.finished += 1
                        self._busy.add(table)
                        group.create_task(self._open(table))
                    elif tap := table.choose(self._random):
                        self._busy.add(table)
                        group.create_task(self._tap(table, tap))
                        break
        self.report.requests = self._discord.requests.total() - requests_before

    def end_onset(self) -> None:
        report = self.report
        report.onset_tap_seconds, report.tap_seconds, report.finished = report.tap_seconds, [], 0
        for samples in (report.ai_tap_seconds, report.total_seconds, report.bot_bytes):
            samples.clear()
        self._discord.rate_limits.refused.clear()

    async def sample_memory(self, bot: BotProcess) -> None:
        report, process = self.report, psutil.Process(bot.process.pid)
        for sample in count():
            with suppress(psutil.NoSuchProcess):
                # Looking for children reads all of /proc, which delays the taps.
                if sample % SAMPLES_BETWEEN_SEARCHES == 0:
                    self._family, self._worker = [process, *process.children()], bot.worker
                sizes = {each: each.memory_info().rss for each in self._family if each.is_running()}
                worker = sizes.get(self._worker, 0) if self._worker else 0
                report.bot_bytes.append(sum(sizes.values()) - worker)
                report.peak_bytes = max(report.peak_bytes, sum(sizes.values()))
                report.worker_peak_bytes = max(report.worker_peak_bytes, worker)
            await asyncio.sleep(SAMPLE_SECONDS)

    def processor_seconds(self) -> float:
        """Used by all the bot's processes but the AI's."""
        ours = (each for each in self._family if each != self._worker and each.is_running())
        return sum(sum(each.cpu_times()[:2]) for each in ours)

    async def _open(self, table: Table) -> None:
        await open_midgame(self._discord, table, self._random, **self._options[table])
        self._busy.discard(table)

    async def _tap(self, table: Table, tap: Tap) -> None:
        report, timing = self.report, await self._discord.timing(table.send(tap), PATIENCE_SECONDS)
        self._busy.discard(table)
        if timing is None:
            report.unanswered += 1
            return
        against_ai = tap.move and self._options[table]
        (report.ai_tap_seconds if against_ai else report.tap_seconds).append(timing.own)
        report.total_seconds.append(timing.total)
        report.late += timing.late

    async def _count_requests(self, tables: Sequence[Table]) -> None:
        """Before any AI game is open, every request that the bot makes is for one of these taps."""
        await until(lambda: all(b.position for t in tables for b in t.boards.values()))
        before, taps = self._discord.requests.total(), 0
        for table in tables[-PLAIN_TAPS:]:
            if tap := table.choose(self._random):
                await self._discord.answer_time(table.send(tap), PATIENCE_SECONDS)
                taps += 1
        await asyncio.sleep(SAMPLE_SECONDS)
        self.report.requests_per_plain_tap = (self._discord.requests.total() - before) / taps
