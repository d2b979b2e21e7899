"""Databases that last for one soak or benchmark."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.devtools.simulation.postgres import ThrowawayPostgres


@contextmanager
def scratch_database(*, postgres: bool = False) -> Iterator[tuple[str, ThrowawayPostgres | None]]:
    """The address of a new database, and its server if it has one."""
    if postgres:
        with ThrowawayPostgres(durable=True) as server:
            yield server.create_database(), server
    else:
        with TemporaryDirectory(prefix="wallgo-") as folder:
            yield f"sqlite:///{Path(folder) / 'wallgo.db'}", None
