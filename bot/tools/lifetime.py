"""What the hosting commands share: one clear line when they cannot start, and a prompt stop."""

import asyncio
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from bot.settings import SettingsError
from bot.storage.errors import StorageError

log = logging.getLogger(__name__)

STOP_SECONDS = 9.0
"""Docker kills a container 10 seconds after asking it to stop."""


def run_to_end(
    main: Coroutine[Any, Any, int], loop: Callable[[], asyncio.AbstractEventLoop] | None = None
) -> int:
    """Run a command and return its exit status."""
    try:
        with asyncio.Runner(loop_factory=loop) as runner:
            return runner.run(main)
    except (SettingsError, StorageError) as error:
        return fail(error)


def fail(error: Exception) -> int:
    print(error, file=sys.stderr)
    return 1


async def until_stopped(service: Coroutine[Any, Any, int]) -> int:
    """Await a service. SIGTERM or Ctrl-C cancels it, which counts as success."""
    task = asyncio.create_task(service)
    # Every move is committed before it is shown, so giving up on a tidy stop loses nothing.
    last_resort = threading.Timer(STOP_SECONDS, os._exit, [1])
    last_resort.daemon = True

    def stop() -> None:
        if not last_resort.is_alive():
            log.info("Stopping")
            last_resort.start()
            task.cancel()

    with suppress(NotImplementedError):  # On Windows, asyncio.run cancels on Ctrl-C by itself.
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop)
    try:
        return await task
    except asyncio.CancelledError:
        return 0
