"""`DATABASE_URL` as hosts write it, turned into engines."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import asyncpg
from sqlalchemy import URL, NullPool, make_url
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.storage.errors import StorageError
from bot.storage.postgres import UNPREPARED
from bot.storage.sqlite_driver import QuickConnection

CONNECT_SECONDS = 5
LONG_WORK_SECONDS = 600
FORMS = "sqlite:///path/to/file.db or postgres://user:password@host/name"

# asyncpg would send any other (pgbouncer, channel_binding, schema) to the server, which refuses it.
ASYNCPG_OPTIONS = frozenset(
    {"host", "port", "user", "password", "dbname", "passfile", "options", "application_name"}
    | {"sslmode", "sslcert", "sslkey", "sslrootcert", "sslcrl", "sslpassword", "sslnegotiation"}
    | {"target_session_attrs"}
)
SSL_SWITCH = {"true": "require", "1": "require", "false": "disable", "0": "disable"}


@dataclass(frozen=True, slots=True)
class Address:
    url: URL

    @classmethod
    def parse(cls, text: str) -> "Address":
        scheme, separator, rest = text.strip().partition("://")
        dialect = scheme.lower().removeprefix("jdbc:").partition("+")[0]
        if separator and dialect in ("sqlite", "sqlite3"):
            return cls(_sqlite_url(rest))
        if separator and dialect in ("postgres", "postgresql"):
            return cls(_postgres_url(rest))
        raise StorageError(f"The database address must look like {FORMS}.")

    @property
    def file(self) -> Path | None:
        """None for PostgreSQL."""
        return Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None

    def __str__(self) -> str:
        return str(self.file or self.url.set(query={}).render_as_string(hide_password=True))

    def engine(self, *, patience: float, **options: Any) -> AsyncEngine:
        """`patience` bounds, in seconds, a wait for SQLite's lock or for PostgreSQL's answer."""
        arguments: dict[str, object]
        if self.file:
            # With no isolation level, sqlite3 leaves it to us to begin transactions.
            arguments = {"isolation_level": None, "timeout": patience}
            url, arguments["async_creator_fn"] = self.url, QuickConnection
        else:
            # asyncpg reads `sslmode` and its kin from a DSN, though not as keywords.
            url = URL.create("postgresql+asyncpg")
            arguments = {
                "dsn": self.url.render_as_string(hide_password=False),
                "timeout": CONNECT_SECONDS,
                "command_timeout": patience,
            }
        return create_async_engine(url, connect_args=arguments, hide_parameters=True, **options)

    def connect(self) -> AsyncConnection:
        """A connection of its own, for long work such as a migration or a backup."""
        return self.engine(patience=LONG_WORK_SECONDS, poolclass=NullPool).connect()

    async def connect_directly(self, *, patience: float) -> asyncpg.Connection:
        """PostgreSQL's own connection, for what SQLAlchemy does not offer."""
        dsn = self.url.render_as_string(hide_password=False)
        return await asyncpg.connect(
            dsn, timeout=CONNECT_SECONDS, command_timeout=patience, **UNPREPARED
        )


def _sqlite_url(rest: str) -> URL:
    name = rest.removeprefix("/").partition("?")[0]
    if name in ("", ":memory:"):
        raise StorageError("SQLite needs a file, as in sqlite:///wallgo.db.")
    if not rest.startswith("/"):
        raise StorageError(f"SQLite's address takes three slashes, as in sqlite:///{name}.")
    file = Path(name).expanduser().absolute()
    # Not created: a volume that failed to mount must not be taken for a first start.
    if not file.parent.is_dir():
        raise StorageError(f"Cannot open the database {file}: its folder does not exist.")
    return URL.create("sqlite+aiosqlite", database=str(file))


def _postgres_url(rest: str) -> URL:
    # A password pasted without escaping may hold an @ of its own.
    rest = re.sub(r"@(?=[^?]*@)", "%40", rest)
    try:
        url = make_url(f"postgresql://{rest}")
    except (ArgumentError, ValueError):
        raise StorageError(f"The database address must look like {FORMS}.") from None
    kept = {name: value for name, value in url.query.items() if name in ASYNCPG_OPTIONS}
    if isinstance(ssl := url.query.get("ssl"), str):
        kept.setdefault("sslmode", SSL_SWITCH.get(ssl.lower(), ssl))
    return url.set(query=kept)
