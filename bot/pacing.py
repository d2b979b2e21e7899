"""Many short pieces of work that arrive together must not add up to one long turn of the loop."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from weakref import WeakKeyDictionary, WeakValueDictionary

SLICE_SECONDS = 0.005
_URGENT_SECONDS = 0.01
_LONGEST_WAIT_SECONDS = 0.05

asker: ContextVar[int] = ContextVar("asker", default=0)
"""The account, or else the address, whose request this task serves."""


class OneEach:
    """Lets one piece of each asker into a queue, so a hundred from one delay another's by one."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[int | None, asyncio.Lock] = WeakValueDictionary()

    def own(self) -> asyncio.Lock:
        return self._locks.setdefault(asker.get(), asyncio.Lock())

    def shared(self) -> asyncio.Lock:
        return self._locks.setdefault(None, asyncio.Lock())


class _Pace:
    def __init__(self) -> None:
        self.began: float | None = None
        """When the first piece of this turn did."""
        self.queue = OneEach()
        self.urgent: dict[object, tuple[float, asyncio.Future[None]]] = {}
        """By the task that has the right of way: since when, and its end."""

    def is_held_up(self) -> bool:
        """Whether urgent work is taking longer than it would if left alone, and is not stuck."""
        now = time.perf_counter()
        ages = (now - since for since, _end in self.urgent.values())
        return any(_URGENT_SECONDS < age < _URGENT_SECONDS + _LONGEST_WAIT_SECONDS for age in ages)

    def has_room(self) -> bool:
        if self.began is None:
            self.began = time.perf_counter()
            asyncio.get_running_loop().call_soon(setattr, self, "began", None)
            return True
        return time.perf_counter() - self.began < SLICE_SECONDS


_paces: WeakKeyDictionary[asyncio.AbstractEventLoop, _Pace] = WeakKeyDictionary()


def _pace() -> _Pace:
    loop = asyncio.get_running_loop()
    return _paces.get(loop) or _paces.setdefault(loop, _Pace())


async def give_way() -> None:
    """Call it before each piece. It returns at once, unless this turn has had its share."""
    pace = _pace()
    if asyncio.current_task() in pace.urgent or (not pace.is_held_up() and pace.has_room()):
        return
    async with pace.queue.own(), pace.queue.shared():
        if ends := [end for _since, end in pace.urgent.values()]:
            await asyncio.wait(ends, timeout=_LONGEST_WAIT_SECONDS)
        while not pace.has_room():  # noqa: ASYNC110
            await asyncio.sleep(0)


@contextmanager
def right_of_way() -> Iterator[None]:
    """For work that holds a lock over many turns, each of which a rush would fill."""
    urgent, task = _pace().urgent, asyncio.current_task()
    urgent[task] = time.perf_counter(), asyncio.get_running_loop().create_future()
    try:
        yield
    finally:
        urgent.pop(task)[1].set_result(None)
