"""`/forget`."""

from typing import Any

import discord
from discord import app_commands

from bot.chat.common.context import Context, serve
from bot.chat.common.layout import Button, Screen, Style, address
from bot.chat.common.routes import route
from bot.i18n import N_, _


@app_commands.command(
    name="forget", description=N_("Remove your id and name from everything stored")
)
async def forget_command(interaction: discord.Interaction[Any]) -> None:
    async with serve(interaction) as ctx:
        warning = _(
            "This cannot be undone. In every server:\n"
            "- You resign your running matches and leave your lobbies.\n"
            "- Your history, ratings, puzzle results and settings are erased.\n"
            "- Your opponents keep their matches, with “Former player” in your seat.\n"
            "- Messages already posted in Discord stay."
        )
        answers = [
            Button(_("Yes, forget me"), address("forget"), Style.danger),
            Button(_("Cancel"), address("never-mind")),
        ]
        await ctx.tell(Screen([f"### {_('Remove your data?')}\n{warning}", answers]))


@route("forget")
async def confirm(ctx: Context) -> None:
    services = ctx.services
    await services.forgetting.forget(ctx.user_id)
    await ctx.show_privately(_("Done. Your id and name are no longer stored."))
