"""The bot's processes, and the watch that is kept on them for the referee."""

import asyncio
import math
from collections import defaultdict
from collections.abc import AsyncIterator, Coroutine, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from random import Random
from typing import Any

import aiohttp

from bot.devtools.simulation.gateway import Session
from bot.devtools.simulation.host import START_SECONDS, BotProcess, Host, free_port, until
from bot.devtools.simulation.players import read_board
from bot.devtools.soak.proxy import Proxy
from bot.devtools.soak.referee import ALL, BEAT, HOST, PROBE, Referee, Trouble

SHARDS = (0, 1)
READY_REAL_SECONDS = 2.5
"""After a login, discord.py waits two seconds for more servers."""
PROBE_REAL_SECONDS = 3
_NAP, _STALL = 0.25, 0.45
"""Between two questions to a process, and between two answers when it has stalled."""


@dataclass(slots=True, eq=False)
class Process:
    bot: BotProcess
    port: int
    shards: tuple[int, ...]
    down_at: float
    """The latest time at which it surely had not started."""
    is_up: bool = False
    is_frozen: bool = False


class Stage:
    def __init__(self, host: Host, http: aiohttp.ClientSession, random: Random) -> None:
        self.host, self.discord, self.http = host, host.discord, http
        self.clock = self.discord.clock
        self.referee = Referee(self.clock.now)
        self.proxy = Proxy(self.referee, self._ports)
        self.processes: list[Process] = []
        self.problems: list[str] = []
        self.shown: defaultdict[tuple[int, int, int | None], list[float]] = defaultdict(list)
        """When Discord showed a board, by its channel, match and position."""
        self._random = random
        self._group, self._tasks = asyncio.TaskGroup(), list[asyncio.Task[None]]()
        self.discord.watchers.append(self._note_board)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self.proxy.serving(), self._group:
            yield
            for task in self._tasks:
                task.cancel()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.append(self._group.create_task(work))
        return self._tasks[-1]

    async def start(self, shards: tuple[int, ...]) -> Process:
        port, before = free_port(), self.discord.sessions
        bot = await self.host.launch(
            PUBLIC_URL=self.proxy.address,
            PORT=str(port),
            SHARD_COUNT=str(len(SHARDS)),
            SHARD_IDS=",".join(map(str, shards)),
        )
        self.processes.append(process := Process(bot, port, shards, self.clock.now()))
        self.spawn(self._witness(process))

        def has_started() -> bool:
            return process.is_up and all({*self.sessions(shard)} - {*before} for shard in shards)

        await until(lambda: has_started() or bot.process.returncode is not None, START_SECONDS)
        if not has_started():
            raise RuntimeError(f"The bot did not start: {self.host.log[-1:]}")
        return process

    def sessions(self, shard: int) -> list[Session]:
        """Those to which anything gets through."""
        is_held = self.discord.network.is_stalled or shard in self.discord.gateway.held
        return [each for each in self.discord.sessions if each.shard[0] == shard and not is_held]

    def served_by(self, process: Process, since: float = math.inf) -> list[str]:
        """Its shards and its pages, or only the pages that have been open since then."""
        if self.processes == [process]:
            return [HOST, ALL]
        pages = self.proxy.pages.items()
        elsewhere = {other.port for other in self.processes if other is not process}
        names = [name for name, (port, at) in pages if port not in elsewhere and at <= since]
        return [HOST, *(f"shard {shard}" for shard in process.shards), *names]

    @contextmanager
    def hiding(self, place: str, notice: float = math.inf) -> Iterator[None]:
        """A bot that cannot hear of it at once goes back to when the board last worked."""
        with self.referee.trouble(place, notice=notice, needs_redraw=True) as trouble:
            yield
        ways = [HOST, *(f"shard {shard}" for shard in SHARDS)]
        if not self.referee.is_calm(ways, (trouble.since, trouble.since + PROBE)):
            trouble.before = math.inf

    async def watch_shard(self, shard: int) -> None:
        ready = READY_REAL_SECONDS * self.clock.speed + 1
        while await until(
            lambda: all(each.shard[0] != shard for each in self.discord.sessions), math.inf
        ):
            with self.referee.trouble(f"shard {shard}", notice=1, after=ready):
                await until(lambda: self.sessions(shard), math.inf)

    def _note_board(self, event: str, payload: Mapping[str, Any]) -> None:
        if event in ("MESSAGE_CREATE", "MESSAGE_UPDATE") and (board := read_board(payload)):
            place = self.discord.env.backend.get_channel(board.channel_id)
            key = (place.parent_id or place.id, board.match_id, board.position)
            self.shown[key].append(self.clock.now())

    def _ports(self) -> list[int]:
        shuffled = self._random.sample(self.processes, len(self.processes))
        return [process.port for process in sorted(shuffled, key=lambda each: each.is_frozen)]

    async def _witness(self, process: Process) -> None:
        """A busy machine stalls the bot too, which then rightly stops the clocks."""
        answered_at = math.inf
        while process.bot.process.returncode is None:
            asked_at = self.clock.now()
            try:
                async with self.http.get(f"http://127.0.0.1:{process.port}/health") as answer:
                    await answer.read()
            except aiohttp.ClientError:
                process.down_at = process.down_at if process.is_up else asked_at
            else:
                process.is_up, now = True, self.clock.now()
                if now - answered_at > _STALL:
                    fails_probes = now - answered_at >= (PROBE_REAL_SECONDS - 1) * self.clock.speed
                    stall = Trouble(self.served_by(process), answered_at, now, is_injected=False)
                    stall.after = 2  # A heartbeat asks more of the database, so it takes longer.
                    stall.before = PROBE if fails_probes and not self._was_frozen(stall) else BEAT
                    self.referee.troubles.append(stall)
                answered_at = now
            await self.clock.sleep(_NAP)

    def _was_frozen(self, stall: Trouble) -> bool:
        own = (t for t in self.referee.troubles if HOST in t.touches and not t.notice)
        return any(stall.since <= trouble.since <= stall.since + 1 for trouble in own)
