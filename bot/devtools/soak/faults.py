"""The faults of the soak. Each says whether it struck: one that met nothing does not count."""

import asyncio
import sqlite3
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from random import Random

import psutil

from bot.devtools.simulation.host import BotProcess, Host, until
from bot.devtools.simulation.loopback import Failure
from bot.devtools.simulation.postgres import ThrowawayPostgres
from bot.storage.address import Address
from bot.storage.database import LOCKED_FILE_SECONDS
from bot.times import HOUR

STOP_SECONDS = 10
STRIKE_SECONDS = 5
REPLACE_SECONDS = 60
OUTAGE_SECONDS = 0.6
OVERLAP_SECONDS = 4

ANY, CHANNEL, EDIT, ANSWER = "* /[ciw]*", "* /channels/*", "PATCH /channels/*", "* /interactions/*"


@dataclass(frozen=True, slots=True)
class Fault:
    name: str
    weight: float
    strike: Callable[[], Awaitable[bool]]
    answers_go_on: bool = False
    """Whether every tap must be answered all the same."""
    saves_nothing: bool = False
    """Whether the database takes no move while it lasts."""


class Saboteur:
    def __init__(
        self, host: Host, bot: BotProcess, postgres: ThrowawayPostgres | None, random: Random
    ) -> None:
        self.bot = bot
        self.problems: list[str] = []
        self.slowest_stop = 0.0
        self._host = host
        self._postgres = postgres
        self._random = random

    def faults(self) -> list[Fault]:
        discord = self._fail_requests
        faults = [
            Fault("kill -9", 5, self._kill),
            Fault("SIGTERM", 2, self._terminate),
            Fault("an hour's downtime", 2, partial(self._kill, HOUR)),
            Fault("overlapping deploy", 2, self._overlap),
            Fault("AI worker killed", 5, partial(self._hit_worker, psutil.Process.kill), True),
            Fault("AI worker hung", 1, partial(self._hit_worker, psutil.Process.suspend), True),
            Fault("Discord 429", 12, partial(discord, ANY, 429, 0)),
            Fault("Discord 500", 6, partial(discord, ANY, 500, 0)),
            Fault("Discord 502, carried out", 6, partial(discord, ANY, 502, 0, carried_out=True)),
            Fault("Discord 503", 8, partial(discord, CHANNEL, 503, 0)),
            Fault("Discord 403", 10, partial(discord, CHANNEL, 403, 50013)),
            Fault("Discord 404, message", 10, partial(discord, EDIT, 404, 10008)),
            Fault("Discord 404, interaction", 10, partial(discord, ANSWER, 404, 10062)),
            Fault("Discord 30046", 10, partial(discord, EDIT, 400, 30046)),
        ]
        if self._postgres:
            return [*faults, Fault("PostgreSQL restart", 10, self._restart_postgres, True, True)]
        faults.append(Fault("SQLite locked", 5, self._lock_file, True, True))
        if sys.platform == "linux":
            faults.append(Fault("SQLite full", 8, self._fill_disk, True, True))
        return faults

    async def _kill(self, downtime: float = 0) -> bool:
        await self.bot.stop(kill=True)
        self._host.discord.clock.skip(downtime)
        self.bot = await self._host.start()
        return True

    async def _terminate(self) -> bool:
        await self._stop_politely(self.bot)
        self.bot = await self._host.start()
        return True

    async def _overlap(self) -> bool:
        old, self.bot = self.bot, await self._host.start()
        await asyncio.sleep(OVERLAP_SECONDS)
        await self._stop_politely(old)
        return True

    async def _stop_politely(self, bot: BotProcess) -> None:
        started = time.perf_counter()
        if worker := bot.worker:  # Heroku signals every process.
            with suppress(psutil.NoSuchProcess):
                worker.terminate()
        status = await bot.stop()
        seconds = time.perf_counter() - started
        self.slowest_stop = max(self.slowest_stop, seconds)
        if status or seconds > STOP_SECONDS:
            self.problems.append(f"slow stop: status {status}, {seconds:.1f} s after SIGTERM")

    async def _hit_worker(self, hit: Callable[[psutil.Process], None]) -> bool:
        await until(lambda: self.bot.worker, STRIKE_SECONDS)
        worker = self.bot.worker
        if worker is None:
            return False
        with suppress(psutil.NoSuchProcess):
            hit(worker)
        return await until(lambda: self.bot.worker not in (None, worker), REPLACE_SECONDS)

    async def _fail_requests(
        self, pattern: str, status: int, code: int, *, carried_out: bool = False
    ) -> bool:
        times = self._random.randint(1, 3)
        failure = Failure(pattern, status, code, times, carried_out)
        self._host.discord.failures.append(failure)
        await until(lambda: not failure.times, STRIKE_SECONDS)
        self._host.discord.failures.remove(failure)
        return failure.times < times

    async def _lock_file(self) -> bool:
        file = str(Address.parse(self._host.database_url).file)
        with closing(sqlite3.connect(file, timeout=REPLACE_SECONDS, check_same_thread=False)) as db:
            await asyncio.to_thread(db.execute, "BEGIN IMMEDIATE")
            await asyncio.sleep(LOCKED_FILE_SECONDS + OUTAGE_SECONDS)
        return True

    async def _fill_disk(self) -> bool:
        """With a limit of no bytes on its files, every write of the process fails."""
        process = psutil.Process(self.bot.process.pid)
        usual = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (0, usual[1]))
        await asyncio.sleep(OUTAGE_SECONDS)
        for each in (process, *process.children()):
            with suppress(psutil.NoSuchProcess):
                each.rlimit(psutil.RLIMIT_FSIZE, usual)
        return True

    async def _restart_postgres(self) -> bool:
        if self._postgres is None:
            return False
        await asyncio.to_thread(self._postgres.stop, crash=self._random.choice((True, False)))
        await asyncio.sleep(OUTAGE_SECONDS)
        await asyncio.to_thread(self._postgres.start)
        return True
