"""The scorecard's button for the next level."""

from bot.chat.common.context import Context
from bot.chat.common.permissions import check_can_play
from bot.chat.common.routes import route
from bot.chat.matches.actions import act


@route("climb")
async def climb(ctx: Context, match_id: int) -> None:
    await check_can_play(ctx)
    await act(ctx, match_id, ctx.services.matches.climb)
