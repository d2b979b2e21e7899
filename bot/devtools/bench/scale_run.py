"""Times the same requests on a small database and a large one, turn and turn about."""

import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from itertools import count, islice
from random import Random

from simcord.results import InteractionResult

from bot.devtools.bench.filler import PLAYERS_IN_A_SERVER, Server, fill
from bot.devtools.bench.midgame import PATIENCE_SECONDS, open_midgame
from bot.devtools.simulation import interactions
from bot.devtools.simulation.host import Host
from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.devtools.simulation.players import Crowd
from bot.places import Share
from bot.services import Services
from bot.settings import Settings
from bot.storage.database import Database
from engine.registry import GAMES

PACE = 1000
"""Only the bot's own time is compared, so the way to Discord may take next to none."""
MATCHES_IN_A_SERVER = 10
SAMPLED_SHARE = 0.1
"""Of the small database's live matches: as many are played through Discord in each."""

Timings = dict[str, list[float]]


@dataclass(frozen=True, slots=True)
class Size:
    database_url: str
    live: int
    finished: int


async def compare(sizes: Sequence[Size], rounds: int) -> list[Timings]:
    sampled = max(1, int(sizes[0].live * SAMPLED_SHARE))
    async with AsyncExitStack() as stack:
        sites = [
            _Site(await stack.enter_async_context(LoopbackDiscord(pace=PACE)), sampled)
            for _ in sizes
        ]
        for site, size in zip(sites, sizes, strict=True):
            await site.open(size, stack)
        for _ in range(rounds):
            for site in sites:
                await site.time_one_round()
    return [site.timings for site in sites]


class _Site:
    def __init__(self, discord: LoopbackDiscord, sampled: int) -> None:
        self.timings: Timings = defaultdict(list)
        self._discord = discord
        self._random = Random(1)
        self._servers: list[Server] = []
        self._strangers = count(10**6)
        crowd = Crowd(discord)
        for _ in range(sampled):
            guild = discord.env.create_guild()
            people = crowd.add_people(guild, 2)
            crowd.add_table(people, self._random.choice(list(GAMES)))
            self._add_server(guild.id, [person.id for person in people])
        self._tables = list(crowd)

    async def open(self, size: Size, stack: AsyncExitStack) -> None:
        while len(self._servers) * MATCHES_IN_A_SERVER < size.live:
            self._add_server(next(self._strangers), [])
        db = await Database.open(size.database_url)
        stack.push_async_callback(db.close)
        await fill(db, self._servers, live=size.live - len(self._tables), finished=size.finished)
        host = Host(self._discord, size.database_url, WARM_UP="false")
        await (await stack.enter_async_context(host)).start()
        for table in self._tables:
            await open_midgame(self._discord, table, self._random, clock="1d")
        # The bot's own heartbeat and scheduler cannot be timed from outside, so these run beside.
        self._services = Services(Settings.model_validate({"sweep_seconds": PATIENCE_SECONDS}), db)
        self._services.scheduler.share = Share((0,))

    async def time_one_round(self) -> None:
        table = self._random.choice(self._tables)
        if tap := table.choose(self._random):
            await self._time("tap", table.send(tap))
        for command in ("games", "leaderboard"):
            asked = interactions.slash(self._discord.env, table.people[0], table.channel, command)
            await self._time(f"/{command}", asked)
        started = time.perf_counter()
        await self._services.heartbeat.beat()
        await self._services.scheduler.look()
        self.timings["sweep"].append(time.perf_counter() - started)

    async def _time(self, name: str, sent: InteractionResult) -> None:
        timing = await self._discord.timing(sent, PATIENCE_SECONDS)
        self.timings[name].append(timing.own if timing else PATIENCE_SECONDS)

    def _add_server(self, guild_id: int, known: list[int]) -> None:
        others = islice(self._strangers, PLAYERS_IN_A_SERVER - len(known))
        self._servers.append((guild_id, [*known, *others]))
