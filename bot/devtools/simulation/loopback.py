"""The simulated Discord behind real sockets on loopback, for bots in processes of their own.

So a bot can be killed while its boards live on, two can overlap, discord.py's own retries run,
and the bot's time and memory are measured apart from the simulator's. To the rules that every
test has, it adds those that take time: latency, stalls, rate limits and the three seconds.
"""

import asyncio
import json
import re
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from fnmatch import fnmatch
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import discord
from aiohttp import web
from simcord.backend import errors
from simcord.results import InteractionResult

from bot.devtools.simulation import interactions
from bot.devtools.simulation.gateway import Gateway, Session
from bot.devtools.simulation.network import Network
from bot.devtools.simulation.rate_limits import RateLimits
from bot.devtools.simulation.rules import Rules
from bot.devtools.simulation.shared_clock import SharedClock
from bot.devtools.simulation.world import World

UPDATE_MESSAGE = discord.InteractionResponseType.message_update.value
ANSWER_SECONDS = 3
RETRY_AFTER_SECONDS = 0.2
LARGEST_REQUEST_BYTES = 25 * 2**20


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
class Timing:
    """Of one interaction, in real seconds."""

    sent_at: float
    delivered_at: float = 0
    own: float = 0
    """From its reaching the bot until the bot's answer left."""
    total: float = 0
    """With the way there and back."""
    late: bool = False
    """Discord refused the answer, and showed the player an error."""
    answered: asyncio.Event = field(default_factory=asyncio.Event)


class LoopbackDiscord:
    def __init__(
        self, *, pace: float = 10, check_edits: bool = True, history: bool = False
    ) -> None:
        """Latency and rate-limit windows pass `pace` times as quickly as on the real Discord.

        simcord's checks of an edit cost about as much as the bot's making it. With `history`,
        it keeps every request and picture, which a long run cannot afford.
        """
        self._check_edits = check_edits
        self._history = history
        self._cleanup = ExitStack()
        folder = self._cleanup.enter_context(TemporaryDirectory(prefix="wallgo-"))
        self.clock = SharedClock(Path(folder) / "clock")
        self._cleanup.callback(self.clock.close)
        self.env = interactions.world_on_clock(self.clock.now)
        self.world = World(self.env)
        self.network = Network(pace)
        self.rate_limits = RateLimits(pace)
        self.failures: list[Failure] = []
        self.requests: Counter[str] = Counter()
        """By what they were about: `interactions`, `channels` and so on."""
        self.answer_seconds: float = ANSWER_SECONDS
        self.late_answers = 0
        self.watchers: list[Callable[[str, Mapping[str, Any]], None]] = []
        self._timings: dict[int, Timing] = {}
        self._rules = Rules(self.world)
        self.env.backend.subscribers.append(self._watch)
        self.gateway = Gateway(self.world, self.network, self._delivering)

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=LARGEST_REQUEST_BYTES)
        app.router.add_get("/gateway", self.gateway.serve)
        app.router.add_route("*", "/api/v10{path:/.*}", self._api)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port: int = self._runner.addresses[0][1]
        self.gateway.url = f"ws://127.0.0.1:{self.port}/gateway"
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self._runner.cleanup()
        self._cleanup.close()

    def set_pace(self, pace: float) -> None:
        self.network.set_pace(pace)
        self.rate_limits.speed = pace

    @property
    def sessions(self) -> list[Session]:
        return self.gateway.sessions

    async def timing(self, sent: InteractionResult, patience: float) -> Timing | None:
        """Wait for the first answer to what was sent. None if none comes."""
        timing = self._timings.get(interactions.interaction_id(sent))
        if timing is None:
            return None
        try:
            await asyncio.wait_for(timing.answered.wait(), patience)
        except TimeoutError:
            return None
        return timing

    async def answer_time(self, sent: InteractionResult, patience: float) -> float | None:
        timing = await self.timing(sent, patience)
        return timing.total if timing else None

    def _watch(self, event: str, payload: Mapping[str, Any]) -> None:
        if event == "INTERACTION_CREATE":
            # The three seconds are real ones, however the clock races.
            self.env.backend.interactions[int(payload["id"])].initial_response_deadline = None
            self._timings[int(payload["id"])] = Timing(time.perf_counter())
        for watcher in self.watchers:
            watcher(event, payload)

    def _delivering(self, interaction: int) -> None:
        self._timings[interaction].delivered_at = time.perf_counter()

    async def _api(self, request: web.Request) -> web.Response:
        path = request.match_info["path"]
        try:
            body, files = await _read(request)
        except (ConnectionError, ValueError):  # The bot was killed in mid-sentence.
            return web.Response(status=HTTPStatus.BAD_REQUEST)
        left_at, line = time.perf_counter(), f"{request.method} {path}"
        await self.network.cross(self.network.one_way(len(await request.read())))
        self.requests[path.split("/")[1]] += 1
        verdict = self.rate_limits.spend(line)
        failure = None if verdict.refusal else self._take_failure(line)
        status, answer = int(HTTPStatus.TOO_MANY_REQUESTS), verdict.refusal
        if not verdict.refusal and (failure is None or failure.carried_out):
            try:
                answer = self._carry_out(request, body, files, left_at)
                status = HTTPStatus.NO_CONTENT if answer is None else HTTPStatus.OK
            except errors.BackendError as error:
                status, answer = error.status, error.to_json()
        if failure:
            status = failure.status
            answer = {"code": failure.code, "message": "Injected"}
            answer["retry_after"] = RETRY_AFTER_SECONDS
        data = None if answer is None else json.dumps(answer).encode()
        await self.network.cross()
        # discord.py takes a 429 without `Via` for a ban, and reads JSON only without a charset.
        kind = {"Content-Type": "application/json"} if data else {}
        headers = {"Via": "1.1 loopback", **kind, **verdict.headers}
        return web.Response(status=status, body=data, headers=headers)

    def _take_failure(self, request_line: str) -> Failure | None:
        for failure in self.failures:
            if failure.times and fnmatch(request_line, failure.pattern):
                failure.times -= 1
                return failure
        return None

    def _carry_out(
        self, request: web.Request, body: Any, files: list[discord.File], left_at: float
    ) -> Any:
        path = request.match_info["path"]
        if path == "/gateway/bot":
            starts = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
            return {"url": self.gateway.url, "shards": 1, "session_start_limit": starts}
        number = int(path.split("/")[2]) if path.endswith("/callback") else 0
        timing, now = self._timings.get(number), time.perf_counter()
        if timing is None or (timing.answered.is_set() and not timing.late):
            return self._apply(request, body, files)
        timing.own, timing.total = left_at - timing.delivered_at, now - timing.sent_at
        if timing.total > self.answer_seconds:
            self.late_answers += not timing.late
            timing.late = True
            timing.answered.set()
            raise errors.unknown_interaction()
        if body["type"] == UPDATE_MESSAGE and not self._check_edits:
            self._rules.check(request.method, path, body, files)
            answer = interactions.update_unchecked(self.env, number, body)
        else:
            answer = self._apply(request, body, files)
        timing.answered.set()
        return answer

    def _apply(self, request: web.Request, body: Any, files: list[discord.File]) -> Any:
        if not self._history:
            interactions.forget_history(self.env)
        path, query = request.match_info["path"], dict(request.query)
        return self._rules.carry_out(request.method, path, json=body, params=query, files=files)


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
