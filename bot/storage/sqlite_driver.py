"""aiosqlite, with fewer trips to its thread.

A trip costs more than most statements, and waits behind everything else on the event loop. A plain
write would make seven, all under the only write lock. Here a call makes one only if it has to wait:
for another process's lock, for the disk to confirm a commit, or for a long query.
"""

import os
import sqlite3
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import aiosqlite

_ROWS_IN_A_CHUNK = 64
_LONGEST_QUERY_SECONDS = 0.001
_STEPS_BETWEEN_CHECKS = 1000
_CHECKPOINT_PAGES = 1000
_CAN_REPEAT = ("SELECT", "BEGIN", "PRAGMA synchronous", "PRAGMA wal_autocheckpoint")
_WOULD_WAIT = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_INTERRUPT)


def flush_log(log_file: str) -> None:
    """Put every commit so far on the disk. SQLite keeps no lock on its log, so this drops none."""
    # Few system calls: after each, this thread waits for the event loop to let go of Python's lock.
    log = os.open(log_file, os.O_RDWR)
    try:
        getattr(os, "fdatasync", os.fsync)(log)
    finally:
        os.close(log)


class QuickConnection(aiosqlite.Connection):
    def __init__(self, file: str, *, timeout: float, **options: Any) -> None:
        super().__init__(partial(sqlite3.connect, file, timeout=0, **options), _ROWS_IN_A_CHUNK)
        # A connection that was never closed must not keep the process alive.
        self._thread.daemon = True
        self._lock_milliseconds = int(timeout * 1000)
        self._thread_may_be_busy = False
        self._thorough: bool | None = None

    async def begin(self, *, thorough: bool) -> None:
        """Take the write lock. Only a thorough commit waits for the disk, or tidies the log."""
        if thorough != self._thorough:
            self._thorough = None
            await self.execute_fetchall(f"PRAGMA synchronous={'FULL' if thorough else 'NORMAL'}")
            await self.execute_fetchall(f"PRAGMA wal_autocheckpoint={_CHECKPOINT_PAGES * thorough}")
            self._thorough = thorough
        await self.execute_fetchall("BEGIN IMMEDIATE")

    async def _execute(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        call = partial(fn, *args, **kwargs)
        if fn.__name__ == "close" and fn == self._conn.close:
            return await super()._execute(call)  # type: ignore[no-untyped-call]
        if not self._thread_may_be_busy:
            if self._never_waits(fn.__name__):
                return call()
            if fn.__name__ in ("execute", "_execute_fetchall") and args[0].startswith(_CAN_REPEAT):
                try:
                    return self._briefly(call) if args[0].startswith("SELECT") else call()
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode & 0xFF not in _WOULD_WAIT:
                        raise
        # This stays set if the caller is cancelled, so that later calls keep their order.
        self._thread_may_be_busy = True
        result = await super()._execute(self._patiently, call)  # type: ignore[no-untyped-call]
        self._thread_may_be_busy = False
        return result

    def _never_waits(self, name: str) -> bool:
        if name == "commit":
            return self._thorough is False
        # A transaction has its lock already, and writes to memory until it commits.
        return name in ("cursor", "fetchall", "close", "rollback") or (
            name in ("execute", "executemany") and self.in_transaction
        )

    def _briefly(self, call: Callable[[], Any]) -> Any:
        """For queries only: a BEGIN may report the interruption though it has taken effect."""
        deadline = time.perf_counter() + _LONGEST_QUERY_SECONDS
        connection = self._conn
        connection.set_progress_handler(
            lambda: time.perf_counter() > deadline, _STEPS_BETWEEN_CHECKS
        )
        try:
            return call()
        finally:
            connection.set_progress_handler(None, 0)

    def _patiently(self, call: Callable[[], Any]) -> Any:
        self._conn.execute(f"PRAGMA busy_timeout={self._lock_milliseconds}")
        try:
            return call()
        finally:
            self._conn.execute("PRAGMA busy_timeout=0")
