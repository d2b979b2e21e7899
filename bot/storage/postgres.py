"""Replaces the connections to PostgreSQL that the network has dropped unseen."""

from typing import Any

from sqlalchemy import event, exc
from sqlalchemy.ext.asyncio import AsyncEngine
from sqlalchemy.pool import ConnectionPoolEntry

from bot.storage.errors import StorageError, reported

PING_SECONDS = 1.0


class DeadConnections:
    """Tries each connection before it is used, as `pool_pre_ping` does, but with little patience.

    Connections die together, so the first that is silent retires all the others untried.
    """

    def __init__(self) -> None:
        self._generation = 0

    def watch(self, engine: AsyncEngine) -> None:
        event.listen(engine.sync_engine, "checkout", self._check)
        event.listen(engine.sync_engine, "close", _hang_up)

    def _check(self, connection: Any, entry: ConnectionPoolEntry, _proxy: object) -> None:
        generation = entry.info.get("generation")
        if generation is None:
            entry.info["generation"] = self._generation
        elif generation != self._generation or not self._answers(connection, generation):
            raise exc.DisconnectionError  # The pool then connects afresh.

    def _answers(self, connection: Any, generation: int) -> bool:
        try:
            with reported("No answer"):
                connection.run_async(lambda it: it.execute("SELECT", timeout=PING_SECONDS))
        except StorageError:
            self._generation = max(self._generation, generation + 1)
            return False
        return True


def _hang_up(connection: Any, _entry: object) -> None:
    """A polite close waits for the server's answer, which on a dead connection never comes."""
    connection.driver_connection.terminate()
