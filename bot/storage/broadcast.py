"""Tells the other processes on one PostgreSQL database that something has changed.

It only ever saves time. A message may be lost, and a transaction pooler passes none on, so
whoever listens must also look at the rows now and then.
"""

import asyncio
import json
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress

import asyncpg

from bot.storage.database import Database
from bot.storage.errors import StorageError, reported

log = logging.getLogger(__name__)

CHANNEL = "wallgo"
ANSWER_SECONDS = 3.0

_NOTIFY = f"SELECT pg_notify('{CHANNEL}', message) FROM unnest($1::text[]) AS message"


class Broadcast:
    def __init__(self, db: Database) -> None:
        self._address = db.address
        self._sender = secrets.token_hex(8)
        self._on_message: Callable[[str, str], object] | None = None
        self._unsent: list[str] = []
        self._connection: asyncpg.Connection | None = None
        self._flushing: asyncio.Task[None] | None = None

    async def start(self, on_message: Callable[[str, str], object]) -> None:
        """Hands `on_message` the topic and payload of what other processes send, if it can."""
        if not self._address.file:
            self._on_message = on_message
            self._flushing = asyncio.create_task(self._flush())
            await self._flushing

    def send(self, topic: str, payload: str) -> None:
        """Never raises and never waits. Call it after the commit that it tells of."""
        if self._on_message:
            self._unsent.append(json.dumps([self._sender, topic, payload]))
            self.keep_connected()

    def keep_connected(self) -> None:
        """Call it every few seconds, since a dead connection looks just like a quiet one."""
        if self._on_message and (self._flushing is None or self._flushing.done()):
            self._flushing = asyncio.create_task(self._flush())

    async def close(self) -> None:
        """Sends what is waiting first."""
        self._on_message = None
        if self._flushing:
            await asyncio.wait([self._flushing], timeout=ANSWER_SECONDS)
            self._flushing.cancel()
        self._hang_up()

    async def _flush(self) -> None:
        try:
            with reported("Other processes' changes will be noticed later"):
                if self._connection is None or self._connection.is_closed():
                    self._connection = await self._address.connect_directly(patience=ANSWER_SECONDS)
                    await self._connection.add_listener(CHANNEL, self._hear)
                while connection := self._connection:
                    batch, self._unsent = self._unsent, []
                    await connection.execute(_NOTIFY, batch)
                    if not self._unsent:
                        break
        except StorageError as error:
            log.debug("%s", error)
            self._unsent.clear()
            self._hang_up()

    def _hang_up(self) -> None:
        if self._connection:
            self._connection.terminate()
            self._connection = None

    def _hear(self, _connection: object, _pid: int, _channel: str, message: str) -> None:
        with suppress(ValueError):  # Whatever else shares the database may use the channel too.
            match json.loads(message):
                case [sender, str(topic), str(payload)] if sender != self._sender:
                    if self._on_message:
                        self._on_message(topic, payload)
