"""Which shards are connected, and whether traffic really gets through on them."""

import asyncio
import logging
from functools import partial

import discord

from bot.chat.common.failures import DISCORD_FAILURES
from bot.chat.common.request_limits import RequestLimits
from bot.clocks import scopes
from bot.places import Share
from bot.services import Services

log = logging.getLogger(__name__)

_SHARD_STEP = 1 << 22
"""Discord divides a server's id by this to find its shard. Direct messages are on shard 0."""
_PROBE_SECONDS = 3
"""What Discord allows for the answer to a tap. Anything slower is of no use to a player."""


def shard_scope(shard_id: int, shard_count: int | None) -> str:
    return scopes.of_share(shard_id, shard_count or 1, _SHARD_STEP)


class Connection:
    def __init__(
        self, client: discord.AutoShardedClient, services: Services, limits: RequestLimits
    ) -> None:
        self._limits = limits
        self._client = client
        self._services = services
        self._connected: set[int] = set()

    def up(self, shard_id: int) -> None:
        self._connected.add(shard_id)
        self._services.heartbeat.probes.serve(self._scope(shard_id), partial(self._works, shard_id))
        self._share()

    def down(self, shard_id: int) -> None:
        self._connected.discard(shard_id)
        self._services.heartbeat.probes.broke(self._scope(shard_id))
        self._share()

    def _scope(self, shard_id: int) -> str:
        return shard_scope(shard_id, self._client.shard_count)

    def _share(self) -> None:
        connected, count = tuple(sorted(self._connected)), self._client.shard_count or 1
        self._services.scheduler.share = Share(connected, count, _SHARD_STEP)

    async def _works(self, shard_id: int, thorough: bool) -> bool:
        """A dead gateway looks connected for a heartbeat or two, so it is asked a question."""
        if shard_id not in self._connected or not thorough:
            return shard_id in self._connected
        try:
            await self._limits.within(_PROBE_SECONDS, self._ask(shard_id))
        except (*DISCORD_FAILURES, discord.ConnectionClosed, TimeoutError) as error:
            log.warning("shard %s does not answer, so its clocks wait: %r", shard_id, error)
            return False
        return True

    async def _ask(self, shard_id: int) -> None:
        await asyncio.gather(self._ask_the_gateway(shard_id), self._ask_the_api())

    async def _ask_the_gateway(self, shard_id: int) -> None:
        """Asking for members by id needs no privileged intent."""
        guilds = (g for g in self._client.guilds if g.shard_id == shard_id and not g.unavailable)
        if (guild := next(guilds, None)) and self._client.user:
            await guild.query_members(user_ids=[self._client.user.id], cache=False)

    async def _ask_the_api(self) -> None:
        if self._client.user:
            await self._client.fetch_user(self._client.user.id)
