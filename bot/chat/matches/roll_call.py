"""The button with which a player at a tournament's table says that they are there."""

from bot.chat.common.context import Context
from bot.chat.common.routes import route
from bot.chat.matches.actions import boards_here
from bot.i18n import _


@route("here")
async def here(ctx: Context, match_id: int) -> None:
    await boards_here(ctx, match_id)
    await answer(ctx, match_id)


async def answer(ctx: Context, match_id: int) -> None:
    match = await ctx.services.matches.be_here(ctx.caller, match_id)
    if match.result:
        await ctx.tell(_("Noted. This game counts for you in the tournament."))
    elif match.is_turn_of(ctx.user_id):
        await ctx.tell(_("Noted. It is your turn, so make your move."))
    else:
        await ctx.tell(_("Noted. If an opponent does not come, you score."))
