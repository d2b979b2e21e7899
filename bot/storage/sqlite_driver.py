"""aiosqlite, with fewer trips to its thread.

Each trip waits behind everything else on the event loop, and a plain write makes seven, all while
it holds the only write lock. Here just the calls that may wait for a lock or the disk make one.
"""

import sqlite3
from collections.abc import Callable
from functools import partial
from typing import Any

import aiosqlite

_ROWS_IN_A_CHUNK = 64


class QuickConnection(aiosqlite.Connection):
    def __init__(self, file: str, **options: Any) -> None:
        super().__init__(partial(sqlite3.connect, file, **options), _ROWS_IN_A_CHUNK)
        # A connection that was never closed must not keep the process alive.
        self._thread.daemon = True
        self._thread_may_be_busy = False

    async def _execute(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if not self._thread_may_be_busy and self._is_quick(fn, args):
            return fn(*args, **kwargs)
        # This stays set if the caller is cancelled, so that later calls keep their order.
        self._thread_may_be_busy = True
        result = await super()._execute(fn, *args, **kwargs)  # type: ignore[no-untyped-call]
        self._thread_may_be_busy = False
        return result

    def _is_quick(self, fn: Callable[..., Any], args: tuple[Any, ...]) -> bool:
        on_cursor = isinstance(getattr(fn, "__self__", None), sqlite3.Cursor)
        if on_cursor and fn.__name__ in ("execute", "executemany"):
            # A transaction has its lock already, and writes to memory until it commits.
            return self.in_transaction or args[0].startswith("PRAGMA synchronous")
        return fn.__name__ in (("fetchall", "close") if on_cursor else ("cursor",))
