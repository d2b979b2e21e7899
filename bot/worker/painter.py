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

from bot.worker.process import Child, ChildLostError, Patience
from bot.worker.wire import Reply, encode

log = logging.getLogger(__name__)

T = TypeVar("T")

BUSY_WAITS = 50
BUSY_SECONDS = 5.0
"""The bot is busy when that many pictures had to wait within this time: about 40 taps a second."""
PATIENCE = Patience(stalled_seconds=1, job_seconds=5)


class Painter:
    def __init__(self) -> None:
        self._lane = ThreadPoolExecutor(1, "boards")
        # The process ends with the thread that started it, and this one lasts as long as the bot.
        self._starter = ThreadPoolExecutor(1, "painter")
        self._in_lane = 0
        self._waits: deque[float] = deque(maxlen=BUSY_WAITS)
        self._may_start = (os.cpu_count() or 1) > 1
        self.child: Child | None = None

    @property
    def is_busy(self) -> bool:
        return (
            len(self._waits) == BUSY_WAITS and time.perf_counter() - self._waits[0] < BUSY_SECONDS
        )

    async def draw(self, function: Callable[..., T], *args: object) -> T:
        if self._in_lane:
            self._waits.append(time.perf_counter())
        if self._may_start and self.is_busy:
            self._may_start = False
            self._starter.submit(self._start, encode((function, args)))
        self._in_lane += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._lane, self._draw, function, args
            )
        finally:
            self._in_lane -= 1

    def warm_up(self, function: Callable[..., object], *args: object) -> None:
        self._lane.submit(function, *args)

    def _start(self, rehearsal: bytes) -> None:
        """No player waits for the new process's imports or its first picture."""
        child = Child("painter", PATIENCE)
        try:
            child.call(rehearsal)
            self.child = child
        except ChildLostError as loss:
            log.warning("The process for pictures %s at its start, so a thread draws them", loss)
            child.kill()

    def _draw(self, function: Callable[..., T], args: tuple[object, ...]) -> T:
        if child := self.child:
            try:
                picture: T
                kind, picture = child.call(encode((function, args)))
                if kind is Reply.RESULT:
                    return picture
            except ChildLostError as loss:
                log.warning("The process for pictures %s, so a thread draws them for now", loss)
                child.kill()
                self.child, self._may_start = None, True
        return function(*args)
