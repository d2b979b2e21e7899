"""Who plays in the arena: one of our players, or a program that speaks the engine protocol."""

import asyncio
import shlex
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec

import psutil

from engine.game import Move, Setup, State
from engine.record import Record
from engine.registry import start
from engine.search.levels import Level, SearchOptions
from engine.search.player import choose_move, warm_up
from engine.tools.client import EngineClient
from engine.tools.processor_clock import command_for

_OTHER_MINDS = ("baseline", "casual")
"""For each, `engine.<game>.ai.<name>` offers `choose`."""
_STEADY = "steady"
"""Challenger without its variety."""
YARDSTICKS = (*_OTHER_MINDS, _STEADY)
"""Players that only measure the levels."""

_WARM_UP_SECONDS = 0.01


@dataclass(frozen=True, slots=True)
class Contestant:
    name: str
    """A level or a yardstick. For a command, the level that it is asked for."""
    seconds: float | None = None
    command: tuple[str, ...] = ()
    checkout: str = ""
    """The folder of another version of this project, which plays in place of a command."""

    def __str__(self) -> str:
        name = f"{self.name} of {self.checkout}" if self.checkout else str(self.name)
        name = shlex.join(self.command) or name
        return f"{name} ({self.seconds:g} s)" if self.seconds else name

    @property
    def is_ours(self) -> bool:
        return not (self.command or self.checkout)

    def plays(self, setup: Setup) -> bool:
        return self.name not in _OTHER_MINDS or bool(find_spec(self._module(setup)))

    def options(self, seed: int = 0) -> SearchOptions:
        level = Level.CHALLENGER if self.name in YARDSTICKS else Level(self.name)
        return SearchOptions(level, self.seconds, seed, varied=self.name != _STEADY)

    def choose(self, state: State, options: SearchOptions) -> Move:
        choose = choose_move
        if self.name in _OTHER_MINDS:
            choose = import_module(self._module(state.setup)).choose
        return choose(state, options).move

    def _module(self, setup: Setup) -> str:
        return f"engine.{setup.game}.ai.{self.name}"


class OwnPlayer:
    def __init__(self, contestant: Contestant, setup: Setup) -> None:
        self._choose = contestant.choose
        if contestant.name not in _OTHER_MINDS:
            warm_up(setup)
        self._choose(start(setup), replace(contestant.options(), seconds=_WARM_UP_SECONDS))

    def move(self, record: Record, state: State, options: SearchOptions) -> Move:
        return self._choose(state, options)

    def worked(self) -> float:
        return time.process_time()

    def close(self) -> None:
        """Nothing to end: it runs in this process."""


class ProtocolPlayer:
    def __init__(self, contestant: Contestant, setup: Setup, timeout: float) -> None:
        self._loop, self._timeout = asyncio.Runner(), timeout
        command = contestant.command or command_for(contestant.checkout)
        with ExitStack() as ending:
            ending.enter_context(self._loop)
            self._client = client = self._loop.run(EngineClient.start(command))
            ending.callback(lambda: self._loop.run(client.close()))
            # The first answer may have to wait for a compiler, so it is asked for outside any game.
            self.move(Record(setup), start(setup), contestant.options())
            self.close = ending.pop_all().close
        self._processes: list[psutil.Process] = []
        with suppress(psutil.Error):
            self._processes = psutil.Process(client.pid).children(recursive=True)

    def move(self, record: Record, state: State, options: SearchOptions) -> Move:
        timeout = self._timeout + (options.seconds or 0)
        return self._loop.run(self._client.move(str(record), state, options, timeout))

    def worked(self) -> float:
        """The processor time so far of the processes that it had after its first move."""
        with suppress(psutil.Error):
            return float(sum(sum(each.cpu_times()[:2]) for each in self._processes))
        return 0.0
