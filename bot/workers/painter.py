"""The lane in which boards are drawn: a thread, and once the bot is busy a process of its own.

Pillow hands Python's lock back and forth with the event loop for every sprite, which caps a
busy bot at about one core. A quiet bot is spared the second process and its memory.
"""

import asyncio
import logging
import os
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.workers.process import Child, ChildLostError, Patience
from bot.workers.wire import Reply, encode

log = logging.getLogger(__name__)

T = TypeVar("T")

BUSY_WAITS = 50
BUSY_SECONDS = 5.0
"""The bot is busy when that many pictures had to wait within this time: about 40 taps a second."""
AT_THE_START = Patience(stalled_seconds=60)
FOR_A_PICTURE = Patience(stalled_seconds=1, job_seconds=1)


class Painter:
    def __init__(self) -> None:
        self._lane = ThreadPoolExecutor(1, "boards")
        self._in_lane = 0
        self._waits: deque[float] = deque(maxlen=BUSY_WAITS)
        self._starting: asyncio.Task[None] | None = None
        self.child: Child | None = None

    @property
    def is_busy(self) -> bool:
        return (
            len(self._waits) == BUSY_WAITS and time.perf_counter() - self._waits[0] < BUSY_SECONDS
        )

    async def draw(self, function: Callable[..., T], *args: object) -> T:
        if self._in_lane:
            self._waits.append(time.perf_counter())
        if self._starting is None and self.is_busy and (os.cpu_count() or 1) > 1:
            self._starting = asyncio.create_task(self._start(encode((function, args))))
        self._in_lane += 1
        try:
            return await self._draw(function, args)
        finally:
            self._in_lane -= 1

    def warm_up(self, function: Callable[..., object], *args: object) -> None:
        self._lane.submit(function, *args)

    def stop_process(self) -> None:
        """The thread draws from now on, until the bot is busy again."""
        if self._starting:
            self._starting.cancel()
        if self.child:
            self.child.kill()
        self.child = self._starting = None

    async def _start(self, rehearsal: bytes) -> None:
        """No player waits for the new process's imports or its first picture."""
        child = None
        try:
            child = await Child.start("painter", AT_THE_START)
            await child.call(rehearsal)
            self.child, child.patience = child, FOR_A_PICTURE
        except ChildLostError as loss:
            log.warning("The process for pictures %s at its start, so a thread draws them", loss)
        finally:
            if child and child is not self.child:
                child.kill()

    async def _draw(self, function: Callable[..., T], args: tuple[object, ...]) -> T:
        if child := self.child:
            try:
                picture: T
                kind, picture = await child.call(encode((function, args)))
                if kind is Reply.RESULT:
                    return picture
            except ChildLostError as loss:
                if child is self.child:
                    log.warning("The process for pictures %s, so a thread draws them", loss)
                    self.stop_process()
        return await asyncio.get_running_loop().run_in_executor(self._lane, function, *args)
