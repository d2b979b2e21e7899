"""Connections and transactions, alike on SQLite and PostgreSQL."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from typing import Any, Self

from sqlalchemy import Table, event, exc
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.storage.address import Address
from bot.storage.errors import StorageError, reported
from bot.storage.migrations import migrate
from bot.storage.sqlite_driver import flush_log

__all__ = ["Database", "StorageError"]

LOCKED_FILE_SECONDS = 1.0
"""How long a write waits for another process, leaving time to tell the player within 3 seconds."""
STATEMENT_SECONDS = 20.0
POOL_SIZE = 4
"""For reads, and again for writes. Two overlapping processes stay under a small plan's 20."""
LOG_LIMIT_BYTES = 16 * 2**20
WRITES_BETWEEN_TIDYING = 50


class Database:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._on_sqlite = address.file is not None
        self._reader = self._engine(
            POOL_SIZE, isolation_level="AUTOCOMMIT", skip_autocommit_rollback=True
        )
        self._writer = self._engine(1 if self._on_sqlite else POOL_SIZE)
        self._log_file = f"{address.file.resolve()}-wal" if address.file else None
        self._nobody_writes = asyncio.Event()
        self._nobody_writes.set()
        self._writes = count()
        self._lockouts = 0
        self._closed = False

    @classmethod
    async def open(cls, url: str) -> Self:
        """Open the database, and create or update its tables."""
        address = Address.parse(url)
        with reported(f"Cannot open the database {address}"):
            await migrate(address)
        return cls(address)

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        """No transaction: each statement sees what was committed when it began."""
        with reported("Cannot read the database"):
            async with self._connect(self._reader) as connection:
                yield connection

    @asynccontextmanager
    async def write(self, *, durable: bool = True) -> AsyncIterator[AsyncConnection]:
        """One transaction, on disk when the block ends. Writes must not be nested.

        One that is not `durable` is spared the wait for SQLite's disk, and a power cut may undo it.
        """
        with reported("Cannot write to the database"):
            if self._log_file:
                # Waiting for the disk under the only write lock would queue every tap behind it.
                thorough = next(self._writes) % WRITES_BETWEEN_TIDYING == 0
                async with self._file_turn(), self._connect(self._writer) as connection:
                    driver: Any = (await connection.get_raw_connection()).driver_connection
                    await connection.begin()
                    await driver.begin(thorough=thorough)
                    yield connection
                    await connection.commit()
                if durable and not thorough:
                    await asyncio.to_thread(flush_log, self._log_file)
            else:
                async with self._connect(self._writer) as connection:
                    yield connection
                    await connection.commit()

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that offers `on_conflict_do_nothing` and `on_conflict_do_update`."""
        return sqlite.insert(table) if self._on_sqlite else postgresql.insert(table)

    async def close(self) -> None:
        self._closed = True
        await self._reader.dispose()
        await self._writer.dispose()

    @asynccontextmanager
    async def _connect(self, engine: AsyncEngine) -> AsyncIterator[AsyncConnection]:
        if self._closed:
            raise StorageError("The database is closed.")
        # `async with` would close it in a task of its own, two turns of the event loop later.
        connection = await engine.connect()
        try:
            yield connection
        except BaseException:
            await asyncio.shield(connection.close())
            raise
        await connection.close()

    @asynccontextmanager
    async def _file_turn(self) -> AsyncIterator[None]:
        """Writers queue here. When one finds the file locked, those behind it give up too."""
        lockouts = self._lockouts
        # Most writes never pause, so a whole queue can pass in one turn of the event loop.
        # asyncio.Lock lets one through a turn, which on a busy loop is slower than they arrive.
        while not self._nobody_writes.is_set():
            await self._nobody_writes.wait()
        if lockouts != self._lockouts:
            raise sqlite3.OperationalError("database is locked")
        self._nobody_writes.clear()
        try:
            yield
        except sqlite3.OperationalError as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                self._lockouts += 1
            raise
        finally:
            self._nobody_writes.set()

    def _engine(self, size: int, **options: Any) -> AsyncEngine:
        engine = self.address.engine(
            patience=LOCKED_FILE_SECONDS if self._on_sqlite else STATEMENT_SECONDS,
            pool_size=size,
            max_overflow=0,
            pool_timeout=STATEMENT_SECONDS,
            pool_use_lifo=True,
            **options,
        )
        if self._on_sqlite:
            event.listen(engine.sync_engine, "connect", _configure_sqlite)
        else:
            event.listen(engine.sync_engine, "checkout", _discard_if_closed)
        return engine


def _configure_sqlite(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    for pragma in ("foreign_keys=ON", f"journal_size_limit={LOG_LIMIT_BYTES}"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _discard_if_closed(connection: Any, _record: object, _proxy: object) -> None:
    """After a server restart the pool reconnects, without the round trip that a ping costs."""
    if connection.driver_connection.is_closed():
        raise exc.DisconnectionError
