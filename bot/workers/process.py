"""The parent's hold on one child process, which answers calls in the order that they were made.

Calls are written without waiting for earlier answers, so a busy child never stands idle.
"""

import os
import pickle
import sys
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import psutil

from bot.workers.wire import Reply, take_replies
from engine.tools.child_process import ChildProcess

POLL_SECONDS = 0.05
# Idle BLAS threads and spare malloc arenas only cost memory here. Without a fixed threshold, malloc
# would hold on to every search's freed tree, and huge pages would round each one up.
LEAN_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(1 << 20),
    "NUMPY_MADVISE_HUGEPAGE": "0",
}


@dataclass(frozen=True, slots=True)
class Patience:
    """When a child counts as hung. Counting processor time lets a busy host be slow."""

    stalled_seconds: float = 5
    """On the clock, without using the processor at all."""
    job_seconds: float = 30
    compile_seconds: float = 900


class ChildLostError(Exception):
    """The process died or hung."""


class _Call(NamedTuple):
    loads_kernels: bool
    on_compile: Callable[[], None]


class Child(ChildProcess[tuple[Reply, Any]]):
    """It holds no task or timer while idle."""

    def __init__(self, patience: Patience, give_up: Callable[[], bool]) -> None:
        super().__init__()
        self.patience, self._give_up = patience, give_up
        self.unsaved = False
        """Whether it has compiled something that it could not keep on disk."""
        self._calls: deque[_Call] = deque()
        self._is_watched = False
        self._await_next_answer()

    @classmethod
    async def start(cls, patience: Patience, give_up: Callable[[], bool] = lambda: False) -> Self:
        """`give_up` is asked all through each call."""
        child = cls(patience, give_up)
        try:
            await child._spawn(
                *(sys.executable, "-P", "-m", "bot.workers.child"),
                env={**LEAN_ENVIRONMENT, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                stderr=None,
            )
        except OSError as error:
            raise ChildLostError(f"could not start ({error})") from error
        return child

    async def call(
        self,
        call: bytes,
        *,
        loads_kernels: bool = False,
        yielding: bool = False,
        on_compile: Callable[[], None] = lambda: None,
    ) -> tuple[Reply, Any]:
        """Make a pickled call. A `yielding` one gets only the time that nothing else wants."""
        if not self.is_usable:
            raise ChildLostError("died")
        if not self._calls:
            self._await_next_answer()
        self._calls.append(_Call(loads_kernels, on_compile))
        answer = self._send(pickle.dumps((call, loads_kernels, yielding)))
        if not self._is_watched:
            self._is_watched = True
            self._loop.call_later(POLL_SECONDS, self._watch)
        return await answer

    def kill(self, why: str = "was stopped") -> None:
        self._calls.clear()
        self._end(ChildLostError(why))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._unread += data
        try:
            for kind, value in take_replies(self._unread):
                self._take(kind, value)
        except Exception:  # Later answers would go to the wrong calls.
            self.kill("sent what cannot be read")

    def process_exited(self) -> None:
        self.kill("died")
        super().process_exited()

    def _take(self, kind: Reply, value: Any) -> None:
        if kind is Reply.COMPILING:
            self._is_compiling = True
            self._calls[0].on_compile()
        elif kind is Reply.UNSAVED:
            self.unsaved = True
        else:
            self._await_next_answer()
            self._calls.popleft()
            self._answer((kind, value))

    def _await_next_answer(self) -> None:
        self._is_compiling = False
        self._first_used = self._used = 0.0
        self._progress_at = time.perf_counter()

    def _watch(self) -> None:
        if self._calls and self._give_up():
            self.kill()
        elif self._calls and self._has_hung():
            self.kill("hung")
        self._is_watched = bool(self._calls)
        if self._is_watched:
            self._loop.call_later(POLL_SECONDS, self._watch)

    def _has_hung(self) -> bool:
        if (used := self._processor_seconds()) > self._used:
            self._first_used = self._first_used or used
            self._used, self._progress_at = used, time.perf_counter()
        may_compile = self._is_compiling or self._calls[0].loads_kernels
        limit = self.patience.compile_seconds if may_compile else self.patience.job_seconds
        stalled = time.perf_counter() - self._progress_at > self.patience.stalled_seconds
        return stalled or self._used - self._first_used > limit

    def _processor_seconds(self) -> float:
        try:
            process = psutil.Process(self.pid)
            # On Windows a virtual environment's python.exe only launches the real one.
            family = [process, *process.children()] if sys.platform == "win32" else [process]
            return sum(times.user + times.system for times in (one.cpu_times() for one in family))
        except psutil.Error:  # It has just died.
            return 0.0
