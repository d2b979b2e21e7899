"""Asking Discord who is still in a server. By id, that needs no privileged intent."""

import asyncio
from collections.abc import Sequence
from functools import partial

import discord

from bot.chat.common.failures import DISCORD_FAILURES
from bot.club.pools import Pool
from bot.matches.limits import Allowance
from bot.services import Services
from bot.times import MINUTE

_PATIENCE_SECONDS = 1.5


class Members:
    def __init__(self, client: discord.Client, services: Services) -> None:
        self._client = client
        self.services = services
        # A shard may send 120 requests a minute, and the clocks need some of them.
        self._for_a_shard = Allowance(40, MINUTE)
        self._for_a_server = Allowance(20, MINUTE)

    async def check(self, pool: Pool, offset: int = 0) -> bool:
        """False if Discord could not be asked. The table then stays as it was last found."""
        return await self.services.standings.check_members(
            pool, offset, partial(self._ask, pool.club_id)
        )

    async def _ask(self, guild_id: int, user_ids: Sequence[int]) -> dict[int, str] | None:
        guild = self._client.get_guild(guild_id)
        if guild is None or guild.unavailable:
            return None
        if not (self._for_a_server.spend(guild.id) and self._for_a_shard.spend(guild.shard_id)):
            return None
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                found = await guild.query_members(
                    user_ids=list(user_ids), limit=len(user_ids), cache=False
                )
        except (*DISCORD_FAILURES, discord.ClientException, TimeoutError):
            return None
        return {member.id: member.display_name for member in found}
