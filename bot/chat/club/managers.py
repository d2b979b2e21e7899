"""What the managers' screens share."""

import discord

from bot.accounts.id_ranges import is_former
from bot.chat.common.context import Context, Denied
from bot.chat.common.dialogs import confirm
from bot.chat.common.layout import Button, Part, address
from bot.club.managing import Manager
from bot.i18n import _

_LARGEST_ID = 2**63 - 1


def manages_server(ctx: Context) -> bool:
    return ctx.club_id is not None and ctx.interaction.permissions.manage_guild


def manager(ctx: Context) -> Manager:
    """Asked at every tap, since the permission may have gone while the screen was open."""
    if ctx.club_id is None or not manages_server(ctx):
        raise Denied(_("The server's settings need the Manage Server permission."))
    return Manager(ctx.club_id, ctx.user_id)


def server_of(ctx: Context) -> discord.Guild:
    guild = ctx.interaction.client.get_guild(manager(ctx).club_id)
    if not isinstance(guild, discord.Guild) or guild.unavailable:
        raise Denied(_("Discord has not told me about this server yet. Try again in a minute."))
    return guild


def is_id(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) < 20 and 0 < int(text) <= _LARGEST_ID


def back() -> Button:
    return Button(_("Back"), address("manage"))


async def ask_first(ctx: Context, question: str, *about: Part, yes: Button) -> None:
    await confirm(ctx, f"### {question}", *about, yes=yes, otherwise=address("manage"))


def person(user_id: int | None) -> str:
    """A mention shows the present name, and the client's default lets none ping."""
    return f"<@{user_id}>" if user_id and not is_former(user_id) else _("Former player")
