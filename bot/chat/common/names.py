"""The names that players choose, and the names of servers."""

from bot.accounts.names import cleaned
from bot.chat.common import wording
from bot.chat.common.context import Context
from bot.i18n import _
from bot.matches.parts.seats import Player


async def shown_name(ctx: Context, player: Player) -> str:
    """In Markdown: the display name if the player chose one."""
    chosen = (await ctx.services.preferences.of_player(player.user_id)).display_name
    return wording.name(player.named(chosen))


def server_name(ctx: Context, guild_id: int) -> str:
    """In Markdown. Another process may hold the server, or the bot may have left it."""
    guild = ctx.interaction.client.get_guild(guild_id)
    return wording.as_text(cleaned(guild.name or "") if guild else "") or _("Another server")
