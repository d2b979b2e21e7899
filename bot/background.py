"""Work that runs beside the requests. What is cut short stays in rows, for a sweep to find."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from bot.storage.errors import StorageError
from bot.workers.ai_worker import WorkerError

log = logging.getLogger(__name__)

Sleep = Callable[[float], Awaitable[None]]
"""Waits that many seconds on a monotonic timer, which a change of the host's clock cannot stop."""


class Background:
    def __init__(self, sleep: Sleep = asyncio.sleep) -> None:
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

    def every(self, seconds: float, what: str, job: Callable[[], Awaitable[None]]) -> None:
        async def repeat() -> None:
            while not self._closed:
                await logged(what, job())
                await self.sleep(seconds)

        self.spawn(what, repeat())

    async def close(self) -> None:
        self._closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)


async def logged(what: str, work: Awaitable[None]) -> None:
    try:
        await work
    except (StorageError, WorkerError) as error:
        log.warning("%s: left to the next sweep: %s", what, error)
    except Exception:
        log.exception("%s: left to the next sweep", what)
