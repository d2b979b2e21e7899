"""Tells the other processes on one PostgreSQL database that something has changed.

A notice may be lost, so it only ever saves time: the rows hold the truth. The connection lives in
a thread with an event loop of its own, so that the bot's loop holds no idle task or timer for it.
"""

import asyncio
import json
import logging
import secrets
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

import asyncpg

from bot.storage.database import Database
from bot.storage.errors import StorageError, reported
from bot.storage.postgres import is_behind_proxy

log = logging.getLogger(__name__)

CHANNEL = "wallgo"
LONGEST_BYTES = 7999
"""PostgreSQL's limit."""
MOST_UNSENT = 1000
ANSWER_SECONDS = 3.0
ECHO_SECONDS = 1.0
IDLE_SECONDS = 10.0
"""An idle connection is tried this often, since a dead one looks just the same."""
FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 10.0

_NOTIFY = f"SELECT pg_notify('{CHANNEL}', notice) FROM unnest($1::text[]) AS notice"


class Notices:
    def __init__(self, db: Database) -> None:
        self._address = db.address
        self._sender = secrets.token_hex(8)
        self._unsent: deque[str] = deque(maxlen=MOST_UNSENT)
        self._listening = False
        self._closing = False
        self._thread: threading.Thread | None = None
        self._tried: Future[None] = Future()
        self._woken = asyncio.Event()
        self._own_loop: asyncio.AbstractEventLoop | None = None

    @property
    def listening(self) -> bool:
        """False on SQLite, behind a transaction pooler, and while the connection is lost."""
        return self._listening

    async def start(self, on_notice: Callable[[str, str], object]) -> None:
        """`on_notice(topic, payload)` is called on this loop, for other processes' notices only.

        Returns after the first try to connect, whether or not that worked.
        """
        if self._address.file or self._thread or self._closing:
            return
        self._on_notice, self._bot_loop = on_notice, asyncio.get_running_loop()
        self._tried.set_running_or_notify_cancel()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._run()), name="notices", daemon=True
        )
        self._thread.start()
        await asyncio.wrap_future(self._tried)

    def send(self, topic: str, payload: str) -> None:
        """Never raises and never waits. Call it after the commit that it tells of."""
        if self._thread is None or self._closing:
            return
        notice = json.dumps([self._sender, topic, payload])
        if len(notice) > LONGEST_BYTES:
            log.warning("A notice about %s is too long to send", topic)
            return
        self._unsent.append(notice)
        self._wake()

    async def close(self) -> None:
        """Sends what is waiting first, if it is connected."""
        self._closing = True
        self._wake()
        if self._thread is not None:
            await asyncio.to_thread(self._thread.join, ANSWER_SECONDS)
        self._listening = False

    def _wake(self) -> None:
        if self._own_loop is not None:
            with suppress(RuntimeError):  # That loop has ended.
                self._own_loop.call_soon_threadsafe(self._woken.set)

    def _deliver(self, topic: str, payload: str) -> None:
        if not self._closing:
            try:
                self._on_notice(topic, payload)
            except Exception:
                log.exception("A notice about %s was not handled", topic)

    # The rest runs in the thread.

    async def _run(self) -> None:
        self._own_loop = asyncio.get_running_loop()
        self._pause = FIRST_PAUSE_SECONDS
        while not self._closing:
            try:
                with reported("Other processes' changes cannot be heard, and are polled for"):
                    await self._serve()
            except (StorageError, ValueError) as error:
                if self._pause == FIRST_PAUSE_SECONDS:
                    log.warning("%s", error)
            finally:
                self._has_tried()
            with suppress(TimeoutError):
                async with asyncio.timeout(self._pause):
                    while not self._closing:
                        await self._woken.wait()
                        self._woken.clear()
            self._pause = min(self._pause * 2, LONGEST_PAUSE_SECONDS)
        self._has_tried()

    async def _serve(self) -> None:
        connection = await self._address.connect_directly(patience=ANSWER_SECONDS)
        try:
            connection.add_termination_listener(lambda _connection: self._woken.set())
            if await self._can_listen(connection):
                await connection.add_listener(CHANNEL, self._hear)
                self._listening = True
            else:
                log.info("The database is behind a pooler, so changes are polled for")
            self._pause = FIRST_PAUSE_SECONDS
            self._has_tried()
            while self._unsent or not self._closing:
                if not self._unsent:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._woken.wait(), IDLE_SECONDS)
                self._woken.clear()
                batch = [self._unsent.popleft() for _ in range(len(self._unsent))]
                await connection.execute(_NOTIFY, batch)
        finally:
            self._listening = False
            connection.terminate()

    async def _can_listen(self, connection: asyncpg.Connection) -> bool:
        """A transaction pooler takes LISTEN without complaint, and then passes nothing on."""
        if not await is_behind_proxy(connection):
            return True
        echo, channel = asyncio.Event(), f"{CHANNEL}_{self._sender}"

        def hear(*_notice: object) -> None:
            echo.set()

        await connection.add_listener(channel, hear)
        other = await self._address.connect_directly(patience=ANSWER_SECONDS)
        try:
            await other.execute(f"NOTIFY {channel}")
            with suppress(TimeoutError):
                await asyncio.wait_for(echo.wait(), ECHO_SECONDS)
        finally:
            other.terminate()
        heard = echo.is_set()
        await connection.remove_listener(channel, hear)
        return heard

    def _hear(self, _connection: object, _pid: int, _channel: str, notice: str) -> None:
        # Whatever else shares the database may use the channel too, and the bot's loop may be gone.
        with suppress(ValueError, TypeError, RuntimeError):
            match json.loads(notice):
                case [str(sender), str(topic), str(payload)] if sender != self._sender:
                    self._bot_loop.call_soon_threadsafe(self._deliver, topic, payload)

    def _has_tried(self) -> None:
        if not self._tried.done():
            self._tried.set_result(None)
