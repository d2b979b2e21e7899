"""Showing the whole channel what the caller was looking at."""

import hashlib
from collections.abc import Awaitable, Callable

from bot.boards.model import Reach
from bot.chat.common.context import Context, Denied
from bot.chat.common.layout import Screen
from bot.i18n import _, speaking
from bot.matches.limits import POSTS_PER_HOUR
from bot.times import HOUR


async def share(ctx: Context, make_screen: Callable[[], Awaitable[Screen]]) -> None:
    """The screen is made in the server's language, as a board is. A repeat is not posted."""
    services, posted = ctx.services, ctx.surface.shared
    if ctx.reach is Reach.PRIVATE_TOKEN:
        raise Denied(_("In this server only you can see my answers, so I cannot post that."))
    if not services.posts.spend(ctx.user_id):
        raise Denied(
            _("You can post {limit} of these in an hour. Try again in a few minutes.").format(
                limit=POSTS_PER_HOUR
            )
        )
    server = await services.preferences.of_server(ctx.interaction.guild_id)
    with speaking(server.language or ctx.public_language):
        screen = await make_screen()
    key = hashlib.sha256(repr((ctx.channel_id, screen)).encode()).digest()
    if services.now() < posted.get(key, 0) + HOUR:
        raise Denied(_("That is posted here already."))
    posted[key] = services.now()
    try:
        await ctx.post(screen)
    except BaseException:
        posted.pop(key, None)
        raise
