"""The permissions that the bot asks for, and the check that it has them."""

import discord

from bot.chat.context import Context
from bot.chat.errors import Denied
from bot.i18n import N_, _

_NAMES = {
    "view_channel": N_("View Channel"),
    "send_messages": N_("Send Messages"),
    "send_messages_in_threads": N_("Send Messages in Threads"),
    "attach_files": N_("Attach Files"),
    "create_public_threads": N_("Create Public Threads"),
    "read_message_history": N_("Read Message History"),
}
INVITE_PERMISSIONS = discord.Permissions(**dict.fromkeys(_NAMES, True))


def check_can_play(ctx: Context, *, new_thread: bool = False) -> None:
    interaction = ctx.interaction
    if interaction.guild_id is None:
        return
    in_thread = isinstance(interaction.channel, discord.Thread)
    needed = [
        "view_channel",
        "send_messages_in_threads" if in_thread else "send_messages",
        "attach_files",
    ]
    if new_thread:
        needed += ["create_public_threads", "send_messages_in_threads", "read_message_history"]
    missing = [_(_NAMES[name]) for name in needed if not getattr(interaction.app_permissions, name)]
    if missing:
        raise Denied(
            _(
                "I cannot run a match here, because I lack these permissions: **{permissions}**. "
                "Someone who manages this channel can grant them."
            ).format(permissions=", ".join(missing))
        )
