"""The loopback's gateway: sessions by shard, heartbeats, resumes and requests for members."""

import asyncio
import json
import secrets
import time
from collections import deque
from collections.abc import Callable, Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import discord
from aiohttp import web
from simcord.backend import serializers
from simcord.intents import prune_guild_create, required_intent

from bot.devtools.simulation.network import Network
from bot.devtools.simulation.world import World

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, REQUEST_MEMBERS = 0, 1, 2, 6, 8
INVALID_SESSION, HELLO, HEARTBEAT_ACK = 9, 10, 11
HEARTBEAT_MILLISECONDS = 41_250
UNKNOWN_ERROR = 4000
EVENTS_KEPT = 500
"""For a resume. A bot that has missed more must log in again."""
_HELD_SECONDS = 0.02


@dataclass(frozen=True, slots=True)
class _Frame:
    text: str
    interaction: int | None = None


class _Line:
    """One socket. What is sent keeps its order, however long each frame takes."""

    def __init__(self, socket: web.WebSocketResponse, network: Network) -> None:
        self.socket = socket
        self.shard: int | None = None
        self._network = network
        self._outbox: asyncio.Queue[tuple[float, _Frame]] = asyncio.Queue()

    def send(self, frame: _Frame) -> None:
        self._outbox.put_nowait((time.perf_counter() + self._network.gateway_delay(), frame))

    def say(self, op: int, data: object = None) -> None:
        self.send(_Frame(json.dumps({"op": op, "d": data})))

    async def write(self, delivering: Callable[[int], None], held: Container[int | None]) -> None:
        with suppress(ConnectionError):
            while True:
                due, frame = await self._outbox.get()
                await self._network.cross(due - time.perf_counter())
                while self.shard in held:  # noqa: ASYNC110
                    await asyncio.sleep(_HELD_SECONDS)
                if frame.interaction:
                    delivering(frame.interaction)
                await self.socket.send_str(frame.text)


@dataclass(slots=True, eq=False)
class Session:
    shard: tuple[int, int]
    intents: discord.Intents
    line: _Line | None
    sequence: int = 0
    kept: deque[_Frame] = field(default_factory=lambda: deque(maxlen=EVENTS_KEPT))

    def send(self, event: str, payload: Mapping[str, Any]) -> None:
        self.sequence += 1
        text = json.dumps({"op": DISPATCH, "t": event, "s": self.sequence, "d": payload})
        self.kept.append(
            _Frame(text, int(payload["id"]) if event == "INTERACTION_CREATE" else None)
        )
        if self.line:
            self.line.shard = self.shard[0]
            self.line.send(self.kept[-1])

    def serves(self, guild_id: str | int | None) -> bool:
        return (int(guild_id or 0) >> 22) % self.shard[1] == self.shard[0]


class Gateway:
    def __init__(self, world: World, network: Network, delivering: Callable[[int], None]) -> None:
        """`delivering` is told the id of each interaction as it reaches a bot."""
        self.url = ""
        self.close_code: int | None = None
        """Set, it turns every bot away with this code."""
        self.held: set[int | None] = set()
        """The shards whose sockets stay open while nothing reaches the bot on them."""
        self.logins = 0
        self.resumes = 0
        self._world = world
        self._network = network
        self._delivering = delivering
        self._sessions: dict[str, Session] = {}
        self._dropped: set[Session] = set()
        world.backend.subscribers.append(self._relay)

    @property
    def sessions(self) -> list[Session]:
        return [session for session in self._sessions.values() if session.line]

    async def drop(self, *, resumable: bool = True, shard: int | None = None) -> None:
        """Close a shard's sockets, or all. A bot that resumes gets the events that it missed."""
        for session in [each for each in self.sessions if shard in (None, each.shard[0])]:
            line, session.line = session.line, None
            if resumable:
                self._dropped.add(session)
            if line:
                await line.socket.close(code=UNKNOWN_ERROR)

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        await self._network.cross()
        socket = web.WebSocketResponse(compress=False, timeout=1)
        await socket.prepare(request)
        line = _Line(socket, self._network)
        writer = asyncio.create_task(line.write(self._delivering, self.held))
        line.say(HELLO, {"heartbeat_interval": HEARTBEAT_MILLISECONDS})
        try:
            async for message in socket:
                if message.type is web.WSMsgType.TEXT:
                    await self._network.cross(0)
                    sent = message.json()
                    await self._hear(line, sent["op"], sent["d"])
        finally:
            writer.cancel()
            self._forget(line)
        return socket

    def _forget(self, line: _Line) -> None:
        for session in self.sessions:
            if session.line is line:
                session.line = None
                # discord.py closes with this code when it means to come back.
                if line.socket.close_code == UNKNOWN_ERROR:
                    self._dropped.add(session)
        self._sessions = {
            name: each
            for name, each in self._sessions.items()
            if each.line or each in self._dropped
        }

    async def _hear(self, line: _Line, op: int, data: Any) -> None:
        if op == HEARTBEAT:
            line.say(HEARTBEAT_ACK)
        elif op == IDENTIFY and self.close_code:
            await line.socket.close(code=self.close_code)
        elif op == IDENTIFY:
            intents = discord.Intents.none()
            intents.value = data["intents"]
            self._welcome(Session(tuple(data.get("shard", (0, 1))), intents, line))
        elif op == RESUME:
            self._resume(line, data["session_id"], data["seq"])
        elif op == REQUEST_MEMBERS:
            for session in self.sessions:
                if session.line is line:
                    self._send_members(session, data)

    def _welcome(self, session: Session) -> None:
        world, backend, name = self._world, self._world.backend, secrets.token_hex(8)
        guilds = [g for g in backend.guilds if session.serves(g) and g not in world.without_bot]
        ready = {
            "user": serializers.user_payload(backend.bot_user),
            "guilds": [{"id": str(guild_id), "unavailable": True} for guild_id in guilds],
            "session_id": name,
            "resume_gateway_url": self.url,
            "shard": session.shard,
            "application": {"id": str(backend.application_id), "flags": 0},
        }
        session.send("READY", ready)
        for guild_id in guilds:
            if guild_id not in world.unavailable:
                self._send(session, "GUILD_CREATE", world.describe(guild_id))
        self._sessions[name] = session
        self.logins += 1

    def _resume(self, line: _Line, name: str, last_seen: int) -> None:
        session = self._sessions.get(name)
        if session:
            self._dropped.discard(session)
        if session is None or session.sequence - last_seen > len(session.kept):
            line.say(INVALID_SESSION, False)
            return
        session.line = line
        for frame in list(session.kept)[len(session.kept) - (session.sequence - last_seen) :]:
            line.send(frame)
        session.send("RESUMED", {})
        self.resumes += 1

    def _send_members(self, session: Session, asked: Mapping[str, Any]) -> None:
        """Discord says nothing at all about a server that it cannot serve."""
        world = self._world
        guild = world.backend.guilds.get(int(asked["guild_id"]))
        if guild is None or guild.id in world.unavailable | world.without_bot:
            return
        wanted = [int(user_id) for user_id in asked.get("user_ids") or ()]
        found = [guild.members[user_id] for user_id in wanted if user_id in guild.members]
        chunk = {
            "guild_id": str(guild.id),
            "members": [serializers.member_payload(world.backend, guild, each) for each in found],
            "not_found": [str(user_id) for user_id in wanted if user_id not in guild.members],
            "chunk_index": 0,
            "chunk_count": 1,
            "nonce": asked.get("nonce"),
        }
        session.send("GUILD_MEMBERS_CHUNK", chunk)

    def _relay(self, event: str, payload: Mapping[str, Any]) -> None:
        is_about_guild = event in ("GUILD_CREATE", "GUILD_UPDATE", "GUILD_DELETE")
        guild_id = payload.get("id" if is_about_guild else "guild_id")
        intent = required_intent(event, payload)
        for session in self._sessions.values():
            if session.serves(guild_id) and (intent is None or getattr(session.intents, intent)):
                self._send(session, event, payload)

    def _send(self, session: Session, event: str, payload: Mapping[str, Any]) -> None:
        if event == "GUILD_CREATE":
            payload = dict(payload)
            prune_guild_create(payload, session.intents, self._world.backend.bot_user.id)
        session.send(event, payload)
