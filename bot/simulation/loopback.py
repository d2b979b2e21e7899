"""The simulated Discord behind real sockets on loopback, for bots in processes of their own.

So a bot can be killed while its boards live on, two can overlap, discord.py's own retries run,
and the bot's time and memory are measured apart from the simulator's.
"""

import asyncio
import json
import re
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatch
from http import HTTPStatus
from io import BytesIO
from itertools import count
from typing import Any, Self

import discord
from aiohttp import web
from simcord.results import InteractionResult

from bot.simulation import interactions

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
UPDATE_MESSAGE = discord.InteractionResponseType.message_update.value
HEARTBEAT_MILLISECONDS = 41_250
RETRY_AFTER_SECONDS = 0.2
LARGEST_REQUEST_BYTES = 10 * 2**20
EVENTS_SENT = ("INTERACTION_CREATE", "MESSAGE_CREATE", "MESSAGE_UPDATE", "MESSAGE_DELETE")


@dataclass(slots=True)
class Failure:
    """An error with which to answer the next requests that match `pattern`, as in `POST /x/*`."""

    pattern: str
    status: int
    code: int = 0
    times: int = 1
    carried_out: bool = False
    """The request takes effect, and only its answer is lost."""


@dataclass(slots=True)
class _Session:
    shard: tuple[int, int]
    outbox: asyncio.Queue[str] = field(default_factory=asyncio.Queue)
    sequence: "count[int]" = field(default_factory=lambda: count(1))

    def send(self, event: str, payload: Mapping[str, Any]) -> None:
        message = {"op": DISPATCH, "t": event, "s": next(self.sequence), "d": payload}
        self.outbox.put_nowait(json.dumps(message))

    def serves(self, guild_id: str | None) -> bool:
        return (int(guild_id or 0) >> 22) % self.shard[1] == self.shard[0]


class LoopbackDiscord:
    def __init__(self, *, check_edits: bool = True) -> None:
        """simcord's checks of an edit cost about as much as the bot's making it."""
        self._check_edits = check_edits
        self.env = interactions.world_in_real_time()
        self.failures: list[Failure] = []
        self.close_code: int | None = None
        """Set, the gateway turns every bot away with it."""
        self.requests: Counter[str] = Counter()
        """By what they were about: `interactions`, `channels` and so on."""
        self.sessions: list[_Session] = []
        self.logins = 0
        self.watchers: list[Callable[[str, Mapping[str, Any]], None]] = []
        self._awaited: dict[int, asyncio.Future[float]] = {}
        self._by_nonce: dict[tuple[str, object], Any] = {}
        self.env.backend.subscribers.append(self._relay)

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=LARGEST_REQUEST_BYTES)
        app.router.add_get("/gateway", self._gateway)
        app.router.add_route("*", "/api/v10{path:/.*}", self._api)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port: int = self._runner.addresses[0][1]
        self._gateway_url = f"ws://127.0.0.1:{self.port}/gateway"
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self._runner.cleanup()

    async def answer_time(self, sent: InteractionResult, patience: float) -> float | None:
        """The seconds until a bot answers what was just sent, or None if none does in time."""
        started, key = time.perf_counter(), interactions.interaction_id(sent)
        self._awaited[key] = asyncio.get_running_loop().create_future()
        try:
            return await asyncio.wait_for(self._awaited[key], patience) - started
        except TimeoutError:
            return None
        finally:
            del self._awaited[key]

    def _relay(self, event: str, payload: Mapping[str, Any]) -> None:
        if event in EVENTS_SENT:
            for watcher in self.watchers:
                watcher(event, payload)
            for session in self.sessions:
                if session.serves(payload.get("guild_id")):
                    session.send(event, payload)

    async def _api(self, request: web.Request) -> web.Response:
        path = request.match_info["path"]
        try:
            body, files = await _read(request)
        except (ConnectionError, ValueError):  # The bot was killed in mid-sentence.
            return web.Response(status=HTTPStatus.BAD_REQUEST)
        arrived = time.perf_counter()
        subject, *rest = path.strip("/").split("/")
        self.requests[subject] += 1
        failure = self._take_failure(f"{request.method} {path}")
        if failure is None or failure.carried_out:
            status, answer = self._carry_out(request, path, body, files)
            awaited = self._awaited.get(int(rest[0])) if subject == "interactions" else None
            if awaited and not awaited.done():
                awaited.set_result(arrived)
        if failure:
            status = failure.status
            answer = {"code": failure.code, "message": "Injected"}
            answer["retry_after"] = RETRY_AFTER_SECONDS
        if answer is None:
            return web.Response(status=status)
        # discord.py takes a 429 without `Via` for a ban, and reads JSON only without a charset.
        headers = {"Via": "1.1 loopback", "Content-Type": "application/json"}
        return web.Response(status=status, body=json.dumps(answer).encode(), headers=headers)

    def _take_failure(self, request_line: str) -> Failure | None:
        for failure in self.failures:
            if failure.times and fnmatch(request_line, failure.pattern):
                failure.times -= 1
                return failure
        return None

    def _carry_out(
        self, request: web.Request, path: str, body: Any, files: list[discord.File]
    ) -> tuple[int, Any]:
        if path == "/gateway/bot":
            return HTTPStatus.OK, {"url": self._gateway_url, "shards": 1, "session_start_limit": {}}
        if path == "/users/@me":
            return HTTPStatus.OK, interactions.bot_user(self.env)
        is_edit = path.endswith("/callback") and body["type"] == UPDATE_MESSAGE
        if is_edit and not self._check_edits:
            return HTTPStatus.OK, interactions.update_unchecked(
                self.env, int(path.split("/")[2]), body
            )
        # Discord answers a repeated nonce with the first message, which simcord leaves out.
        nonce = body.get("nonce") if isinstance(body, dict) and body.get("enforce_nonce") else None
        if (path, nonce) in self._by_nonce:
            return HTTPStatus.OK, self._by_nonce[path, nonce]
        status, answer = interactions.call_api(
            self.env, request.method, path, body, dict(request.query), files
        )
        interactions.forget_history(self.env)
        if nonce is not None and status == HTTPStatus.OK:
            self._by_nonce[path, nonce] = answer
        return status, answer

    async def _gateway(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        session = _Session((0, 1))
        writer = asyncio.create_task(_write(session.outbox, socket))
        hello = {"op": HELLO, "d": {"heartbeat_interval": HEARTBEAT_MILLISECONDS}}
        session.outbox.put_nowait(json.dumps(hello))
        try:
            async for message in socket:
                sent: Any = message.json() if message.type is web.WSMsgType.TEXT else {"op": None}
                if sent["op"] == HEARTBEAT:
                    session.outbox.put_nowait(json.dumps({"op": HEARTBEAT_ACK}))
                elif sent["op"] == RESUME:
                    session.outbox.put_nowait(json.dumps({"op": INVALID_SESSION, "d": False}))
                elif sent["op"] == IDENTIFY and self.close_code:
                    await socket.close(code=self.close_code)
                elif sent["op"] == IDENTIFY:
                    session.shard = tuple(sent["d"]["shard"])
                    self._welcome(session)
        finally:
            writer.cancel()
            self.sessions = [each for each in self.sessions if each is not session]
        return socket

    def _welcome(self, session: _Session) -> None:
        guilds = [guild for guild in interactions.guilds(self.env) if session.serves(guild["id"])]
        ready = {
            "user": interactions.bot_user(self.env),
            "guilds": [{"id": guild["id"], "unavailable": True} for guild in guilds],
            "session_id": "loopback",
            "resume_gateway_url": self._gateway_url,
            "shard": session.shard,
            "application": {"id": str(self.env.backend.application_id), "flags": 0},
        }
        session.send("READY", ready)
        for guild in guilds:
            session.send("GUILD_CREATE", {**guild, "unavailable": False})
        self.sessions.append(session)
        self.logins += 1


async def _write(outbox: asyncio.Queue[str], socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            await socket.send_str(await outbox.get())


async def _read(request: web.Request) -> tuple[Any, list[discord.File]]:
    """aiohttp's own multipart reader would take a tenth of a core from the bot under load."""
    data = await request.read()
    boundary = request.headers.get("Content-Type", "").partition("boundary=")[2]
    if not boundary:
        return json.loads(data or "null"), []
    parts = [part.partition(b"\r\n\r\n") for part in data.split(f"--{boundary}".encode())[1:-1]]
    files = [
        discord.File(BytesIO(content[:-2]), name[1].decode())
        for head, _, content in parts
        if (name := re.search(b'filename="([^"]*)"', head))
    ]
    return json.loads(parts[0][2]), files
