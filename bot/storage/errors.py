"""The one error that storage raises."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import asyncpg
from sqlalchemy import exc

_FAILURES = (
    exc.DBAPIError,
    exc.TimeoutError,
    exc.DisconnectionError,
    exc.PendingRollbackError,
    sqlite3.Error,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    OSError,
)


class StorageError(Exception):
    """The database cannot be opened, read or written. The message is one line, with no password."""


@contextmanager
def reported(action: str) -> Iterator[None]:
    """Turns any failure of the driver, the connection or the disk into a StorageError."""
    try:
        yield
    except _FAILURES as error:
        cause = getattr(error, "orig", None) or error
        detail = str(cause).partition("\n")[0].rstrip(".")
        if not detail:
            detail = "no answer" if isinstance(cause, TimeoutError) else type(cause).__name__
        raise StorageError(f"{action}: {detail}.") from error
