"""What a player may do where a board is. Asking for one member needs no privileged intent."""

import discord

from bot.chat.common.failures import UNKNOWN_MEMBER
from bot.places import Place

_POWERS = discord.Permissions(
    manage_guild=True,
    manage_channels=True,
    manage_roles=True,
    manage_threads=True,
    kick_members=True,
    ban_members=True,
    moderate_members=True,
)


async def find_channel(guild: discord.Guild, id_: int) -> discord.abc.GuildChannel | discord.Thread:
    """An archived thread is not in the cache."""
    return guild.get_channel_or_thread(id_) or await guild.fetch_channel(id_)


async def can_play_in(client: discord.Client, place: Place, user_id: int) -> bool:
    guild = client.get_guild(place.club_id or 0)
    if guild is None:
        return True
    channel = await find_channel(guild, place.id)
    try:
        member = await guild.fetch_member(user_id)
        permissions = channel.permissions_for(member)
        if (
            isinstance(channel, discord.Thread)
            and channel.is_private()
            and not permissions.manage_threads
        ):
            await channel.fetch_member(user_id)
    except discord.NotFound as error:
        if error.code != UNKNOWN_MEMBER:
            raise
        return False
    return permissions.view_channel and not member.is_timed_out()


async def can_take_away(client: discord.Client, place: Place, user_id: int) -> bool | None:
    """None for a server that the bot is not in."""
    guild = client.get_guild(place.club_id or 0)
    if guild is None:
        return None if place.club_id else False
    try:
        member = await guild.fetch_member(user_id)
    except discord.NotFound:
        return False
    channel = guild.get_channel_or_thread(place.id)
    here = channel.permissions_for(member) if channel else member.guild_permissions
    return bool((member.guild_permissions | here).value & _POWERS.value)
