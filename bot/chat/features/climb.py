"""The scorecard's button for the next level."""

from bot.chat.context import Context
from bot.chat.match_actions import act
from bot.chat.permissions import check_can_play
from bot.chat.routes import route


@route("climb")
async def climb(ctx: Context, match_id: int) -> None:
    await check_can_play(ctx)
    await act(ctx, match_id, ctx.services.matches.climb)
