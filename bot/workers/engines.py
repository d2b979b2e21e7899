"""Runs the host's engines: one process each, few at once, and none for longer than it is wanted.

They are served by a thread with an event loop of its own. So nothing that one writes holds up the
bot, and no stall of the bot counts against one.
"""

import asyncio
import logging
import threading
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Hashable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass
from random import Random
from tempfile import TemporaryDirectory
from weakref import WeakValueDictionary

from bot.engine_list import EngineEntry
from bot.workers.confinement import command_of, confined_to, is_installed
from engine.game import Move, Setup, State
from engine.record import Record
from engine.registry import all_setups
from engine.search.levels import Level, SearchOptions
from engine.tools.client import EngineClient, EngineFaultError, Fault
from engine.tools.selfplay import random_opening

log = logging.getLogger(__name__)

MOVE_SECONDS = 2.0
"""What an engine is asked to take."""
PATIENCE_SECONDS = 20.0
FIRST_PATIENCE_SECONDS = 60.0
"""For a process's first answer, since it may have much to load."""
IDLE_SECONDS = 300.0
_TRIAL = SearchOptions(Level.CHALLENGER, seconds=0.1)
_TRIAL_MOVES = 9
"""Past the first moves, which one game's engine can get right in another by chance."""


@dataclass(slots=True)
class _Process:
    client: EngineClient
    folder: TemporaryDirectory[str]
    idle_since: float | None = None


class Engines:
    def __init__(self, entries: Sequence[EngineEntry], at_once: int) -> None:
        self._entries = {entry.name: entry for entry in entries}
        self._plays = {
            entry.name: set(entry.plays or all_setups()) if is_installed(entry) else set()
            for entry in entries
        }
        self._understood: dict[Hashable, bool] = {}
        self._trying: defaultdict[Hashable, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._at_once = at_once
        self._asked: Counter[str] = Counter()
        self._thread: threading.Thread | None = None
        self._pool: Future[_Pool] = Future()

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def playing(self, *setups: Setup) -> list[str]:
        """The names of those that play any of these."""
        usual = {setup.usual for setup in setups}
        return [name for name, plays in self._plays.items() if plays & usual]

    def keeps_waiting(self, name: str) -> bool:
        """Whether a move that it was asked for has others to wait for."""
        return self._asked[name] > 2

    async def move(
        self, name: str, record: str, state: State, options: SearchOptions, owner: int
    ) -> Move:
        """A legal one, or `EngineFaultError`."""
        if self._thread is None:
            self._thread = threading.Thread(target=self._serve, name="engines", daemon=True)
            self._thread.start()
        self._asked[name] += 1
        try:
            pool = self._pool.result()
            work = pool.move(self._entries[name], record, state, options, owner)
            # The caller's context would bring a simulated Discord's clock along.
            answer = Context().run(asyncio.run_coroutine_threadsafe, work, pool.loop)
            return await asyncio.wrap_future(answer)
        finally:
            self._asked[name] -= 1

    async def trials(self, name: str) -> AsyncIterator[tuple[Setup, EngineFaultError | None]]:
        """Ask for a move in each set-up. One that has hung is not waited for again."""
        entry, hung = self._entries[name], None
        for setup in (each for each in all_setups() if each in (entry.plays or [each])):
            fault = hung or await self._trial(name, setup, owner=0)
            hung = fault if fault and fault.fault is Fault.SILENT else None
            yield setup, fault

    async def understands(self, name: str, setup: Setup, owner: int) -> bool:
        """Its handicap or position, if it has one. That is tried when it is first wanted."""
        kind = name, setup.usual, bool(setup.handicap), bool(setup.position)
        if setup == setup.usual:
            return True
        async with self._trying[kind]:
            if kind in self._understood:
                return self._understood[kind]
            if fault := await self._trial(name, setup, owner):
                log.info("The engine %s is not seated for %s: it %s", name, setup, fault)
            # A quick refusal may be of this position alone. A hang holds up all its matches.
            if fault is None or fault.fault is Fault.SILENT:
                self._understood[kind] = fault is None
            return fault is None

    async def learn_setups(self) -> None:
        """Of the engines for which the host has named none."""
        for name, entry in self._entries.items():
            if not is_installed(entry):
                log.warning("The engine %s is not offered: its program was not found", name)
            elif entry.plays is None:
                async for setup, fault in self.trials(name):
                    if fault:
                        self._plays[name].discard(setup)
                        log.info("The engine %s is not offered for %s: it %s", name, setup, fault)

    async def close(self) -> None:
        if self._thread and self._thread.is_alive():
            pool = self._pool.result()
            with suppress(RuntimeError):  # It is closing already.
                pool.loop.call_soon_threadsafe(pool.closing.set, context=Context())
            await asyncio.to_thread(self._thread.join)

    async def _trial(self, name: str, setup: Setup, owner: int) -> EngineFaultError | None:
        record = Record(setup, random_opening(setup, _TRIAL_MOVES, Random(0)))
        try:
            await self.move(name, str(record), record.final_state(), _TRIAL, owner)
        except EngineFaultError as error:
            return error
        return None

    def _serve(self) -> None:
        async def serve() -> None:
            self._pool.set_result(pool := _Pool(self._at_once))
            await pool.tend()

        asyncio.run(serve())


class _Pool:
    """All of it runs in the engines' thread."""

    def __init__(self, at_once: int) -> None:
        self.loop = asyncio.get_running_loop()
        self.closing = asyncio.Event()
        self._at_once = at_once
        self._room = asyncio.Semaphore(at_once)
        self._turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self._processes: dict[str, _Process] = {}

    async def move(
        self, entry: EngineEntry, record: str, state: State, options: SearchOptions, owner: int
    ) -> Move:
        # So an owner's matches hold one place in an engine's queue, and an engine one in ours.
        async with self._turn((entry.name, owner)), self._turn(entry.name), self._room:
            try:
                return await self._ask(entry, record, state, options)
            except EngineFaultError as error:
                if error.fault is not Fault.STOPPED:
                    raise
            # It may have ended after its last answer, or by the signal that is stopping the bot.
            return await self._ask(entry, record, state, options)

    async def tend(self) -> None:
        while not self.closing.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self.closing.wait(), IDLE_SECONDS / 10)
            while idle := self._idle(IDLE_SECONDS):
                await self._end(idle[0])
        if asking := asyncio.all_tasks() - {asyncio.current_task()}:
            for task in asking:
                task.cancel()
            await asyncio.wait(asking)
        for name in list(self._processes):
            await self._end(name)

    def _turn(self, key: Hashable) -> asyncio.Lock:
        return self._turns.setdefault(key, asyncio.Lock())

    async def _ask(
        self, entry: EngineEntry, record: str, state: State, options: SearchOptions
    ) -> Move:
        is_new = entry.name not in self._processes
        process = await self._start(entry) if is_new else self._processes[entry.name]
        patience = FIRST_PATIENCE_SECONDS if is_new else PATIENCE_SECONDS
        process.idle_since, is_wanted = None, True
        try:
            return await process.client.move(record, state, options, patience)
        except asyncio.CancelledError:
            is_wanted = False  # Its answer would be taken for the next.
            raise
        finally:
            process.idle_since = self.loop.time()
            if not (is_wanted and process.client.is_usable):
                await self._end(entry.name)

    async def _start(self, entry: EngineEntry) -> _Process:
        async with self._turn(None):
            while len(self._processes) >= self._at_once:
                await self._end(self._idle(0)[0])
            folder = TemporaryDirectory(prefix="wallgo-engine-", ignore_cleanup_errors=True)
            try:
                client = await EngineClient.start(command_of(entry), confined_to(folder.name))
            except BaseException:
                folder.cleanup()
                raise
            self._processes[entry.name] = process = _Process(client, folder)
            return process

    def _idle(self, seconds: float) -> list[str]:
        """Those that have not been asked for so long, the longest first."""
        times = [(it.idle_since, name) for name, it in self._processes.items() if it.idle_since]
        return [name for since, name in sorted(times) if self.loop.time() - since >= seconds]

    async def _end(self, name: str) -> None:
        process = self._processes.pop(name)
        with process.folder:
            await process.client.close()
