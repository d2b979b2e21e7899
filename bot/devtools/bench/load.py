"""`wallgo bench load`: the time from tap to answer, and the memory, with many live matches."""

import argparse
import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, cycle
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from bot.devtools.bench.midgame import PATIENCE_SECONDS, open_midgame
from bot.devtools.bench.under_load import (
    MEGABYTE,
    Measured,
    compare,
    no_collections,
    percentiles,
    rush,
    spread,
)
from bot.devtools.simulation.host import BotProcess, Host, until
from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.devtools.simulation.players import Crowd, Table, Tap
from bot.settings import SettingsError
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
MEMORY_PARTS = 5


@dataclass(slots=True)
class _Tally:
    own: list[float] = field(default_factory=list)
    """Our own time, from a tap's arrival until its answer leaves, but for the moves below."""
    against_ai: list[float] = field(default_factory=list)
    """The same for moves against the AI, whose answer may wait to show the reply too."""
    total: list[float] = field(default_factory=list)
    """Of every tap, with the way from Discord and back."""
    bot_bytes: list[int] = field(default_factory=list)
    """Without the AI worker's, sampled evenly while the taps go on."""
    unanswered: int = 0
    late: int = 0
    finished: int = 0


async def measure(args: argparse.Namespace) -> int:
    return await compare(args, _run)


async def _run(args: argparse.Namespace, url: str, checkout: Path | None) -> Measured:
    settings = {name.upper(): value for name, _, value in (it.partition("=") for it in args.set)}
    if settings.keys() & {"DATABASE_URL", "DISCORD_TOKEN"}:
        raise SettingsError("The benchmark keeps to its own database and token.")
    with TemporaryDirectory() as empty:
        async with (
            LoopbackDiscord(pace=SET_UP_PACE, check_edits=False) as discord,
            Host(discord, url, checkout) as host,
        ):
            load = _Load(discord, args.matches)
            bot = await host.start(**({"NUMBA_CACHE_DIR": empty} if args.cold else {}) | settings)
            sampling = asyncio.create_task(load.sample_memory(bot))
            for_a_plain_tap = await load.open_matches()
            discord.set_pace(1)
            discord.network.steady_gateway = args.steady
            with no_collections():
                # The bot, which was quiet a moment ago, fills its caches and notices the rush.
                onset = await load.tap_steadily(args.rate, min(ONSET_SECONDS, args.duration))
                discord.rate_limits.refused.clear()
                discord.requests.clear()
                used, own_used = load.processor_seconds(), time.process_time()
                tally = await load.tap_steadily(args.rate, args.duration)
                used, own_used = load.processor_seconds() - used, time.process_time() - own_used
            sampling.cancel()
            requests, refused = discord.requests.total(), discord.rate_limits.refused.total()
    taps, samples, unanswered = (
        len(tally.total),
        tally.bot_bytes,
        onset.unanswered + tally.unanswered,
    )
    step = max(1, len(samples) // MEMORY_PARTS)
    course = [median(samples[at : at + step]) for at in range(0, len(samples) - step + 1, step)]
    lines = [
        f"{args.matches} matches, {taps} taps in {args.duration:g} s, {unanswered} unanswered, "
        f"{onset.late + tally.late} too late, {tally.finished} finished",
        f"{requests} requests to Discord, {refused} refused by a rate limit",
        f"our own time from tap to answer: {spread(tally.own)}",
        f"the same for {len(tally.against_ai)} moves against the AI, which may wait for its "
        f"reply: {spread(tally.against_ai)}",
        f"all taps, with Discord's latency: {spread(tally.total)}",
        f"slowest in the sudden onset before that: {1000 * max(onset.own, default=0):.0f} ms",
        f"processor time a tap, without the AI: {1000 * used / taps:.1f} ms"
        f" (the simulator's own: {1000 * own_used / taps:.1f} ms)",
        f"requests for a plain tap: {for_a_plain_tap:.2f}",
        f"peak memory: {load.peak_bytes / MEGABYTE:.0f} MB in all, "
        f"{load.worker_peak_bytes / MEGABYTE:.0f} MB in the AI worker",
        f"without it, over the run: {', '.join(f'{at / MEGABYTE:.0f}' for at in course)} MB",
        *(line for line in host.log if " ERROR " in line or "Compiled" in line),
    ]
    figures = {"processor time a tap": used / taps, **percentiles(tally.own)}
    return Measured(lines, figures | {"peak memory": load.peak_bytes}, failed=unanswered > 0)


class _Load:
    def __init__(self, discord: LoopbackDiscord, matches: int) -> None:
        self.peak_bytes = self.worker_peak_bytes = 0
        """Of all the bot's processes together, and of the AI's, from their start."""
        self._tally = _Tally()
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

    async def open_matches(self) -> float:
        """Returns how many requests a plain tap takes."""
        between_people = [table for table, options in self._options.items() if not options]
        for table in between_people:
            await self._open(table)
        requests = await self._count_requests(between_people)
        for table in self._options:
            if not table.commands:
                await self._open(table)
        return requests

    async def tap_steadily(self, rate: float, seconds: float) -> _Tally:
        tables, self._tally = list(self._options), _Tally()
        async with asyncio.TaskGroup() as group:
            async for _arrival in rush(rate, seconds, self._random):
                for table in (self._random.choice(tables) for _ in tables):
                    if table in self._busy:
                        continue
                    if not table.boards:
                        self._tally.finished += 1
                        self._busy.add(table)
                        group.create_task(self._open(table))
                    elif tap := table.choose(self._random):
                        self._busy.add(table)
                        group.create_task(self._tap(table, tap))
                        break
        return self._tally

    async def sample_memory(self, bot: BotProcess) -> None:
        process = psutil.Process(bot.process.pid)
        for sample in count():
            with suppress(psutil.NoSuchProcess):
                # Looking for children reads all of /proc, which delays the taps.
                if sample % SAMPLES_BETWEEN_SEARCHES == 0:
                    self._family, self._worker = [process, *process.children()], bot.worker
                sizes = {each: each.memory_info().rss for each in self._family if each.is_running()}
                worker = sizes.get(self._worker, 0) if self._worker else 0
                self._tally.bot_bytes.append(sum(sizes.values()) - worker)
                self.peak_bytes = max(self.peak_bytes, sum(sizes.values()))
                self.worker_peak_bytes = max(self.worker_peak_bytes, worker)
            await asyncio.sleep(SAMPLE_SECONDS)

    def processor_seconds(self) -> float:
        """Used by all the bot's processes but the AI's."""
        ours = (each for each in self._family if each != self._worker and each.is_running())
        return sum(sum(each.cpu_times()[:2]) for each in ours)

    async def _open(self, table: Table) -> None:
        await open_midgame(self._discord, table, self._random, **self._options[table])
        self._busy.discard(table)

    async def _tap(self, table: Table, tap: Tap) -> None:
        tally, timing = self._tally, await self._discord.timing(table.send(tap), PATIENCE_SECONDS)
        self._busy.discard(table)
        if timing is None:
            tally.unanswered += 1
            return
        against_ai = tap.move and self._options[table]
        (tally.against_ai if against_ai else tally.own).append(timing.own)
        tally.total.append(timing.total)
        tally.late += timing.late

    async def _count_requests(self, tables: Sequence[Table]) -> float:
        """Before any AI game is open, every request that the bot makes is for one of these taps."""
        await until(lambda: all(b.position for t in tables for b in t.boards.values()))
        before, taps = self._discord.requests.total(), 0
        for table in tables[-PLAIN_TAPS:]:
            if tap := table.choose(self._random):
                await self._discord.answer_time(table.send(tap), PATIENCE_SECONDS)
                taps += 1
        await asyncio.sleep(SAMPLE_SECONDS)
        return (self._discord.requests.total() - before) / taps
