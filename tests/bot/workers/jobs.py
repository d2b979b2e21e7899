"""Functions for the worker to run. The module stays light, since the worker imports it."""

import os
import signal
import sys
import time
from pathlib import Path

from engine.errors import IllegalMoveError, Refusal


def load_nothing(setup):
    pass


def compile_once(setup):
    """Stands in for numba: compiles until told to finish, unless the cache has the family."""
    compile_named(f"{setup.game}{setup.players}")


def compile_named(name):
    from numba.core import event

    cache = Path(os.environ["FAKE_CACHE"])
    if not (cache / f"{name}.cached").exists():
        with event.trigger_event("numba:compile"):
            with (cache / f"{name}.compiling").open("a") as compilers:
                print(os.getpid(), file=compilers)
            while not (cache / f"{name}.finish").exists():
                sum(range(20_000))
                time.sleep(0.002)
        if (cache / "read-only").exists():
            from engine.search import kernel_cache

            kernel_cache.unsaved.append(name)
        else:
            (cache / f"{name}.cached").touch()
    (cache / f"{name}.loaded").write_text(str(os.getpid()))


def refuse():
    raise IllegalMoveError(Refusal.OFF_BOARD, square="c9")


def chatter():
    print("noise", flush=True)
    return "answer"


def imported():
    return set(sys.modules)


def fail_once(marker, how):
    if not marker.exists():
        marker.touch()
        if how == "spin":
            while True:
                pass
        os.kill(os.getpid(), signal.SIGKILL if how == "die" else signal.SIGSTOP)
    return "done"


def wait_for(marker):
    marker.with_suffix(".waiting").touch()
    while not marker.exists():
        time.sleep(0.005)
