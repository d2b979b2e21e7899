"""The permissions that the bot asks for, and the checks that a match can be played in a place."""

from collections.abc import Iterable
from contextlib import suppress

import discord

from bot.chat.common import wording
from bot.chat.common.context import Context, Denied
from bot.chat.common.failures import DISCORD_FAILURES, UNKNOWN_MEMBER, code_of
from bot.i18n import N_, _
from bot.matches.parts.seats import Player

NAMES = {
    "view_channel": N_("View Channel"),
    "send_messages": N_("Send Messages"),
    "send_messages_in_threads": N_("Send Messages in Threads"),
    "attach_files": N_("Attach Files"),
    "create_public_threads": N_("Create Public Threads"),
    "read_message_history": N_("Read Message History"),
}
INVITE_PERMISSIONS = discord.Permissions(**dict.fromkeys(NAMES, True))


def needed_to_play(*, in_thread: bool, new_thread: bool) -> list[str]:
    send = "send_messages_in_threads" if in_thread else "send_messages"
    for_threads = ["create_public_threads", "send_messages_in_threads", "read_message_history"]
    return ["view_channel", send, "attach_files", *(for_threads if new_thread else ())]


async def check_can_play(ctx: Context, *, new_game: bool = True, new_thread: bool = False) -> None:
    """A match that exists already is no `new_game`, and may go on where none may start."""
    interaction = ctx.interaction
    if ctx.club_id is None:
        return
    if new_game:
        await _check_channel_is_allowed(ctx)
    in_thread = isinstance(interaction.channel, discord.Thread)
    needed = needed_to_play(in_thread=in_thread, new_thread=new_thread)
    missing = [_(NAMES[name]) for name in needed if not getattr(interaction.app_permissions, name)]
    if missing:
        raise Denied(
            _(
                "I cannot run a match here, because I lack these permissions: **{permissions}**. "
                "Someone who manages this channel can grant them."
            ).format(permissions=", ".join(missing))
        )
    if isinstance(interaction.channel, discord.Thread):
        await _check_thread(interaction.client, interaction.channel, interaction.app_permissions)


async def check_can_be_challenged(ctx: Context, member: discord.Member) -> None:
    """Refuse a challenge that its target could never accept."""
    permissions, channel = member.resolved_permissions, ctx.interaction.channel
    name = wording.name(Player.person(member.id, member.display_name))
    if permissions is not None and not permissions.view_channel:
        text = _("{player} cannot see this channel. Challenge them in one that you both can see.")
        raise Denied(text.format(player=name))
    if member.is_timed_out():
        raise Denied(
            _("{player} is timed out in this server, and cannot play.").format(player=name)
        )
    sees_all_threads = permissions is not None and permissions.manage_threads
    if isinstance(channel, discord.Thread) and channel.is_private() and not sees_all_threads:
        try:
            await channel.fetch_member(member.id)
        except DISCORD_FAILURES as error:
            if code_of(error) == UNKNOWN_MEMBER:
                text = _(
                    "{player} is not in this private thread. "
                    "Mention them here to add them, then try again."
                )
                raise Denied(text.format(player=name)) from None


def channels_instead(
    guild: discord.Guild, channel: discord.abc.Snowflake, listed: Iterable[int]
) -> list[int]:
    """Where the server's list lets games start, or nothing if they may start in this channel."""
    # Once all of them are deleted, the list must not keep games out of the whole server.
    allowed = [id_ for id_ in listed if guild.get_channel(id_)]
    parent = channel.parent if isinstance(channel, discord.Thread) else channel
    here = {channel.id, parent and parent.id, getattr(parent, "category_id", None)}
    return allowed if here.isdisjoint(allowed) else []


async def _check_channel_is_allowed(ctx: Context) -> None:
    guild, channel = ctx.interaction.guild, ctx.interaction.channel
    listed = (await ctx.services.preferences.of_server(ctx.club_id)).places
    here = channel or discord.Object(ctx.channel_id)
    if guild and (allowed := channels_instead(guild, here, listed)):
        text = _("In this server, games start only in {channels}.")
        raise Denied(text.format(channels=" ".join(f"<#{id_}>" for id_ in allowed)))


async def _check_thread(
    client: discord.Client, thread: discord.Thread, permissions: discord.Permissions
) -> None:
    """Commands arrive from threads in which the bot can neither post nor edit."""
    if thread.locked:
        raise Denied(_("This thread is locked, so no match can be played in it."))
    # The gateway tells only of those private threads that the bot can enter.
    if not thread.is_private() or permissions.manage_threads or client.get_channel(thread.id):
        return
    with suppress(*DISCORD_FAILURES):
        try:
            await client.fetch_channel(thread.id)
        except discord.Forbidden:
            text = _(
                "I am not in this private thread. Mention {bot} here to add me, then try again."
            )
            raise Denied(text.format(bot=thread.guild.me.mention)) from None
