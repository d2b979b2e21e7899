"""Showing the whole channel what the caller was looking at in private."""

from collections.abc import Awaitable, Callable

from bot.chat.context import Context
from bot.chat.errors import Denied
from bot.chat.layout import Screen
from bot.i18n import _, speaking
from bot.matches.limits import POSTS_PER_HOUR


async def share(ctx: Context, make_screen: Callable[[], Awaitable[Screen]]) -> None:
    """The screen is made in the server's language, as a board is."""
    if not ctx.services.posts.spend(ctx.user_id):
        raise Denied(
            _("You can post {limit} of these in an hour. Try again in a few minutes.").format(
                limit=POSTS_PER_HOUR
            )
        )
    server = await ctx.services.preferences.of_server(ctx.interaction.guild_id)
    with speaking(server.language or ctx.public_language):
        screen = await make_screen()
    await ctx.post(screen)
