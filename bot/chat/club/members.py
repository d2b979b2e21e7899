"""Asking Discord who is still in a server. By id, that needs no privileged intent."""

import asyncio
from collections.abc import Sequence

import discord

from bot.chat.failures import DISCORD_FAILURES
from bot.club import roll
from bot.club.pools import Pool
from bot.matches.limits import Allowance
from bot.matches.time_controls import MINUTE
from bot.storage.database import Database

_PATIENCE_SECONDS = 1.5
_FOR_A_SERVER = Allowance(10, MINUTE)
_FOR_A_SHARD = Allowance(40, MINUTE)
"""A shard may send 120 requests a minute, and the clocks need some of them."""


async def call_the_roll(client: discord.Client, db: Database, pool: Pool, offset: int = 0) -> bool:
    """False if Discord could not be asked. The table then stays as it was last found."""
    guild = client.get_guild(pool.guild_id)

    async def ask(user_ids: Sequence[int]) -> dict[int, str] | None:
        if guild is None or guild.unavailable:
            return None
        if not (_FOR_A_SERVER.spend(guild.id) and _FOR_A_SHARD.spend(guild.shard_id)):
            return None
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                found = await guild.query_members(
                    user_ids=list(user_ids), limit=len(user_ids), cache=False
                )
        except (*DISCORD_FAILURES, discord.ClientException, TimeoutError):
            return None
        return {member.id: member.display_name for member in found}

    return await roll.call(db, pool, offset, ask)
