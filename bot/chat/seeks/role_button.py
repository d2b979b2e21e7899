"""Members take the role that is pinged for seeks, and give it back, with one button."""

import discord

from bot.chat.common.context import Context
from bot.chat.common.errors import Denied
from bot.chat.common.routes import route
from bot.chat.seeks import seek_role
from bot.i18n import _


@route("seek-role")
async def toggle(ctx: Context) -> None:
    guild, member = ctx.interaction.guild, ctx.interaction.user
    role_id = (await ctx.services.preferences.of_server(ctx.club_id)).seek_role_id
    role = guild.get_role(role_id) if guild and role_id else None
    if role is None or not isinstance(member, discord.Member):
        raise Denied(_("This server has no role for seeks."))
    # It may have been given powers since it was chosen.
    seek_role.check_is_harmless(role)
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
        raise Denied(_(seek_role.CANNOT_HAND_OUT)) from None
