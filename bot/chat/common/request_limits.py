"""Keeps a request from waiting long behind one of Discord's rate limits.

discord.py's own `max_ratelimit_timeout` will not do. It refuses every request to a bucket with a
long window, such as that for threads, even while the bucket has requests left.
"""

import asyncio
import time
from collections.abc import Coroutine
from http import HTTPStatus
from typing import Any, TypeVar

import aiohttp
import discord

T = TypeVar("T")

LONGEST_WAIT_SECONDS = 30
_PAUSE_MARGIN_SECONDS = 1


class RequestLimits:
    def __init__(self) -> None:
        self.trace = aiohttp.TraceConfig()
        """The client's `http_trace`, which sees each answer before discord.py does."""
        self.trace.on_request_end.append(self._look_at_answer)
        self._all_paused_until = 0.0
        self._next_answer: asyncio.Future[None] | None = None

    def next_answer(self) -> asyncio.Future[None]:
        """Done once Discord has carried out any request. It is shared, so never cancel it."""
        if self._next_answer is None or self._next_answer.done():
            self._next_answer = asyncio.get_running_loop().create_future()
        return self._next_answer

    async def within(self, seconds: float, request: Coroutine[Any, Any, T]) -> T:
        """Raise `TimeoutError` after that long, though the request may have taken effect.

        Use this in place of `asyncio.timeout`. If a request is cancelled while it waits out the
        global limit, discord.py never lifts the pause, and sends nothing ever again.
        """
        task = asyncio.create_task(request)
        try:
            while seconds > 0:
                if (await asyncio.wait([task], timeout=seconds))[0]:
                    return task.result()
                seconds = self._all_paused_until - time.perf_counter()
            raise TimeoutError("Discord did not answer in time")
        finally:
            task.cancel()

    async def _look_at_answer(
        self, _session: aiohttp.ClientSession, _context: Any, end: aiohttp.TraceRequestEndParams
    ) -> None:
        if end.response.ok and self._next_answer and not self._next_answer.done():
            self._next_answer.set_result(None)
        if end.response.status != HTTPStatus.TOO_MANY_REQUESTS:
            return
        wait = float(end.response.headers.get("Retry-After", 0))
        if end.response.headers.get("X-RateLimit-Global"):
            self._all_paused_until = time.perf_counter() + wait + _PAUSE_MARGIN_SECONDS
        elif wait > LONGEST_WAIT_SECONDS:
            end.response.close()
            raise discord.RateLimited(wait)
