"""The role that is pinged for seeks. Members take it themselves, so it must grant nothing."""

import discord

from bot.chat.common.context import Context, Denied
from bot.chat.common.routes import route
from bot.i18n import N_, _

CANNOT_HAND_OUT = N_(
    "To hand out that role, I need the Manage Roles permission, and my own role must "
    "stand above it."
)


@route("seek-role")
async def toggle(ctx: Context) -> None:
    """One button takes the role, and gives it back."""
    guild, member = ctx.interaction.guild, ctx.interaction.user
    role_id = (await ctx.services.preferences.of_server(ctx.club_id)).seek_role_id
    role = guild.get_role(role_id) if guild and role_id else None
    if role is None or not isinstance(member, discord.Member):
        raise Denied(_("This server has no role for seeks."))
    # It may have been given powers since it was chosen.
    check_is_harmless(role)
    try:
        if member.get_role(role.id):
            await member.remove_roles(role)
            await ctx.tell(_("You will not be pinged for games any more."))
        else:
            await member.add_roles(role)
            await ctx.tell(
                _("You will be pinged when someone looks for a game, at most twice an hour.")
            )
    except discord.Forbidden:
        raise Denied(_(CANNOT_HAND_OUT)) from None


def is_harmless(role: discord.Role) -> bool:
    grants = role.permissions.value & ~role.guild.default_role.permissions.value
    # A role that only denies may be a mute, which its holder could then give back.
    has_channels = any(not each.overwrites_for(role).is_empty() for each in role.guild.channels)
    return not (role.is_default() or role.managed or grants or has_channels)


def check_is_harmless(role: discord.Role) -> None:
    if not is_harmless(role):
        raise Denied(
            _(
                "Anyone can take the role for seeks, so it must be an ordinary role with no "
                "permissions or channels of its own."
            )
        )


def cannot_hand_out(role: discord.Role) -> str | None:
    me = role.guild.me
    return None if me.guild_permissions.manage_roles and role < me.top_role else _(CANNOT_HAND_OUT)


def shortcoming(role: discord.Role) -> str | None:
    """What a manager has yet to change before the role works."""
    if hindrance := cannot_hand_out(role):
        return hindrance
    if not (role.mentionable or role.guild.me.guild_permissions.mention_everyone):
        return _("Let anyone mention that role, or my pings will reach nobody.")
    return None
