"""The parent's hold on one worker process. Everything here blocks."""

import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from io import BufferedReader
from typing import IO, Any, cast

import psutil

from bot.workers.wire import Reply, Role, encode, take_replies

POLL_SECONDS = 0.05
# Idle BLAS threads and spare malloc arenas only cost memory here.
LEAN_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}


@dataclass(frozen=True, slots=True)
class Patience:
    """When a worker counts as hung. Counting processor time lets a busy host be slow."""

    stalled_seconds: float = 5
    """On the clock, without using the processor at all."""
    job_seconds: float = 30
    compile_seconds: float = 900


class ChildLostError(Exception):
    """The process died or hung."""


def command(role: Role) -> list[str]:
    return [sys.executable, "-P", "-m", "bot.workers.child", role]


def environment() -> dict[str, str]:
    return {**LEAN_ENVIRONMENT, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}


class Child:
    def __init__(self, role: Role, patience: Patience) -> None:
        self._patience = patience
        try:
            self._process = subprocess.Popen(
                command(role), stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment()
            )
        except OSError as error:
            raise ChildLostError(f"could not start ({error})") from error
        self.pid = self._process.pid
        self.unsaved = False
        """Whether it has compiled something that it could not keep on disk."""
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies: queue.SimpleQueue[tuple[Reply, Any] | None] = queue.SimpleQueue()
        threading.Thread(target=self._read_replies, name=f"{role}-replies", daemon=True).start()

    def call(
        self,
        call: bytes,
        *,
        loads_kernels: bool = False,
        yielding: bool = False,
        on_compile: Callable[[], None] = lambda: None,
        give_up: Callable[[], bool] = lambda: False,
    ) -> tuple[Reply, Any]:
        """Make a pickled call. `give_up` is asked all along.

        A `yielding` call gets only the processor time that nothing else wants.
        """
        try:
            self._requests.write(encode((call, loads_kernels, yielding)))
            self._requests.flush()
            return self._await_answer(loads_kernels, on_compile, give_up)
        except (OSError, psutil.Error) as error:
            raise ChildLostError("died") from error

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._requests.close()

    def _await_answer(
        self, loading: bool, on_compile: Callable[[], None], give_up: Callable[[], bool]
    ) -> tuple[Reply, Any]:
        limit = self._patience.compile_seconds if loading else self._patience.job_seconds
        # Read only once the answer is late.
        first_used = used = 0.0
        progress_at = time.perf_counter()
        while not give_up():
            with suppress(queue.Empty):
                reply = self._replies.get(timeout=POLL_SECONDS)
                if reply is None:
                    raise ChildLostError("died")
                if reply[0] is Reply.COMPILING:
                    limit = self._patience.compile_seconds
                    on_compile()
                elif reply[0] is Reply.UNSAVED:
                    self.unsaved = True
                else:
                    return reply
            if (now_used := self._processor_seconds()) > used:
                first_used = first_used or now_used
                used, progress_at = now_used, time.perf_counter()
            stalled = time.perf_counter() - progress_at > self._patience.stalled_seconds
            if stalled or used - first_used > limit:
                raise ChildLostError("hung")
        raise ChildLostError("was stopped")

    def _processor_seconds(self) -> float:
        process = psutil.Process(self.pid)
        # On Windows a virtual environment's python.exe only launches the real one.
        family = [process, *process.children()] if sys.platform == "win32" else [process]
        return sum(times.user + times.system for times in (each.cpu_times() for each in family))

    def _read_replies(self) -> None:
        # However the stream ends or breaks, the process is of no more use.
        with cast(BufferedReader, self._process.stdout) as stream, suppress(Exception):
            unread = bytearray()
            while arrived := stream.read1():
                unread += arrived
                for reply in take_replies(unread):
                    self._replies.put(reply)
        self._replies.put(None)
