"""Work that runs beside the requests. What is cut short stays in rows, for the scheduler."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextvars import copy_context
from typing import Any

from bot.storage.documents import DocumentError
from bot.storage.errors import StorageError
from bot.times import Now
from bot.workers.ai_worker import WorkerError

log = logging.getLogger(__name__)

Sleep = Callable[[float], Awaitable[None]]
"""Waits that many seconds on a monotonic timer, which a change of the host's clock cannot stop."""


class Background:
    def __init__(self, now: Now = time.time, sleep: Sleep = asyncio.sleep) -> None:
        self.now = now
        self.sleep = sleep
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False

    def spawn(self, what: str, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(logged(what, work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        # A task that is cancelled before it starts would leave its work never awaited.
        task.add_done_callback(lambda _task: work.close())
        if self._closed:
            task.cancel()
        return task

    async def close(self) -> None:
        self._closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)


class Alarm:
    """Runs a job again and again, and sooner when asked to, but never twice at once."""

    def __init__(
        self,
        background: Background,
        what: str,
        job: Callable[[], Awaitable[None]],
        period: Callable[[], float],
    ) -> None:
        self._background, self._what, self._job, self._period = background, what, job, period
        self._task: asyncio.Task[None] | None = None
        self._rings_at = math.inf
        self._is_started = self._is_running = False
        self._context = copy_context()
        """Or the job would speak the language of whoever rang last."""

    def start(self, seconds: float = 0) -> None:
        self._is_started = True
        self.ring_in(seconds)

    def stop(self) -> None:
        self._is_started = False
        if self._task:
            self._task.cancel()

    def ring_in(self, seconds: float) -> None:
        """At the latest."""
        at = self._background.now() + seconds
        if not self._is_started or (seconds > 0 and at >= self._rings_at):
            return
        self._rings_at = at
        if not self._is_running:
            if self._task:
                self._task.cancel()
            self._task = self._context.run(self._background.spawn, self._what, self._ring(seconds))

    async def _ring(self, seconds: float) -> None:
        if seconds > 0:
            await self._background.sleep(seconds)
        self._is_running, self._rings_at = True, math.inf
        await logged(self._what, self._job())
        wanted = self._rings_at - self._background.now()
        self._is_running, self._rings_at, self._task = False, math.inf, None
        self.ring_in(min(wanted, self._period()))


async def logged(what: str, work: Awaitable[object]) -> None:
    try:
        await work
    except (StorageError, WorkerError, DocumentError) as error:
        log.warning("%s failed: %s", what, error)
    except Exception:
        log.exception("%s failed", what)
