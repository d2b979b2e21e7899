"""Starting threads, whose rate limit has a window of minutes, and the words for a failure."""

import asyncio
import re
import time
from contextvars import ContextVar
from typing import Any, Final

import aiohttp
import discord
from cachetools import TLRUCache

from bot.chat.common import failures
from bot.chat.common.failures import DISCORD_FAILURES, code_of
from bot.chat.common.request_limits import RequestLimits
from bot.i18n import _

_LONGEST_NAME = 100
_ARCHIVE_MINUTES: Final = 4320
_PATIENCE_SECONDS = 15
_CHANNELS_REMEMBERED = 1000
_REQUEST = re.compile(r"/channels/(\d+)/(?:messages/\d+/)?threads$")

_made: ContextVar[asyncio.Future[int] | None] = ContextVar("made", default=None)


class NoThread(Exception):
    """Its text gives the cause, as a sentence in the current language."""


class Threads:
    """Reads Discord's answer itself: discord.py sleeps out the window after its last request."""

    def __init__(self, limits: RequestLimits) -> None:
        self._limits = limits
        self._used_up_until: TLRUCache[int, float] = TLRUCache(
            _CHANNELS_REMEMBERED, lambda _channel, until, _now: until, time.perf_counter
        )
        limits.trace.on_request_end.append(self._look_at_answer)

    async def start(self, on: discord.PartialMessage | discord.TextChannel, name: str) -> int:
        """Returns the id of a new public thread. A message that has one already keeps it."""
        is_channel = isinstance(on, discord.TextChannel)
        channel_id = on.id if isinstance(on, discord.TextChannel) else on.channel.id
        wait = self._used_up_until.get(channel_id, 0) - time.perf_counter()
        if wait > _PATIENCE_SECONDS:
            raise NoThread(_cause(discord.RateLimited(wait)))
        if wait > 0:
            await asyncio.sleep(wait)
        kind: dict[str, Any] = {"type": discord.ChannelType.public_thread} if is_channel else {}
        made = asyncio.get_running_loop().create_future()

        async def ask() -> int:
            _made.set(made)
            thread = await on.create_thread(
                name=name[:_LONGEST_NAME], auto_archive_duration=_ARCHIVE_MINUTES, **kind
            )
            return thread.id

        asking = asyncio.create_task(self._limits.within(_PATIENCE_SECONDS, ask()))
        try:
            await asyncio.wait([made, asking], return_when=asyncio.FIRST_COMPLETED)
            return int((made if made.done() else asking).result())
        except DISCORD_FAILURES as error:
            if code_of(error) == failures.THREAD_EXISTS:
                return on.id
            raise NoThread(_cause(error)) from error
        finally:
            asking.cancel()

    async def _look_at_answer(
        self, _session: aiohttp.ClientSession, _context: Any, end: aiohttp.TraceRequestEndParams
    ) -> None:
        made, headers = _made.get(), end.response.headers
        if made is None or not (found := _REQUEST.search(end.url.path)):
            return
        if headers.get("X-RateLimit-Remaining") == "0":
            wait = float(headers.get("X-RateLimit-Reset-After", 0))
            self._used_up_until[int(found[1])] = time.perf_counter() + wait
        if end.response.ok:
            made.set_result(int((await end.response.json())["id"]))


def _cause(error: Exception) -> str:
    if isinstance(error, discord.RateLimited):
        return _("Discord allows no more new threads here for a few minutes.")
    if code_of(error) == failures.TOO_MANY_THREADS:
        return _("This server has as many active threads as Discord allows.")
    if isinstance(error, discord.Forbidden):
        return _("I lack the permission to create threads here.")
    return _("Discord would not create it.")
