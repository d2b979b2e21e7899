"""The worker process: calls the functions that arrive on standard input, one at a time."""

import ctypes
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache, partial
from typing import BinaryIO

from bot.workers.wire import Reply, encode_reply

NICENESS = 5
PR_SET_PDEATHSIG = 1
FRAMES_REPORTED = 4


def main() -> None:
    _live_by_the_parent()
    if sys.platform != "win32":
        os.nice(NICENESS)
    # Where SciPy is installed, numba would load it: 12 MB that no kernel uses.
    sys.modules["scipy"] = None  # type: ignore[assignment]
    # A stray print must not end up among the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # A thread of its own, since a lowered priority cannot be raised again.
    in_idle_time = ThreadPoolExecutor(1, initializer=_run_only_when_idle)
    with suppress(EOFError, BrokenPipeError):
        while True:
            call, loads_kernels, yielding = pickle.load(sys.stdin.buffer)
            answer = partial(_answer, call, loads_kernels, replies)
            if yielding:
                in_idle_time.submit(answer).result()
            else:
                answer()
    os._exit(0)


def _live_by_the_parent() -> None:
    """Hosts signal every process at once; the parent decides when this one ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform == "linux":
        # Elsewhere the closed pipe ends this process, once the call in hand returns.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _run_only_when_idle() -> None:
    """Niceness is not enough: a waking bot would still wait out this thread's time slice."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def _answer(call: bytes, loads_kernels: bool, replies: BinaryIO) -> None:
    announce = cache(partial(_send, replies, Reply.COMPILING, None))
    try:
        with _on_compile(announce) if loads_kernels or "numba" in sys.modules else nullcontext():
            function, args = pickle.loads(call)
            result = function(*args)
        # Looked up, not imported: not every call needs numba.
        if getattr(sys.modules.get("engine.search.kernel_cache"), "unsaved", None):
            _send(replies, Reply.UNSAVED, None)
        _send(replies, Reply.RESULT, result)
    except Exception as error:
        frames = traceback.format_tb(error.__traceback__, -FRAMES_REPORTED)
        error.add_note(f"In the worker:\n{''.join(frames)}")
        try:
            _send(replies, Reply.ERROR, error)
        except (pickle.PicklingError, TypeError, AttributeError):
            _send(replies, Reply.ERROR, RuntimeError(repr(error)))


def _on_compile(callback: Callable[[], None]) -> AbstractContextManager[object]:
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _event: object) -> None:
            callback()

        def on_end(self, _event: object) -> None:
            pass

    listening: AbstractContextManager[object] = event.install_listener("numba:compile", Listener())
    return listening


def _send(replies: BinaryIO, kind: Reply, value: object) -> None:
    replies.write(encode_reply(kind, value))
    replies.flush()


if __name__ == "__main__":
    main()
