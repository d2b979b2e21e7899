"""The one offer, to a regular player, of the board without legal-move marks."""

from bot.chat.accounts.settings import save_choice
from bot.chat.common.context import Context
from bot.chat.common.layout import Button, Screen, Style, address
from bot.chat.common.routes import route
from bot.i18n import _
from bot.matches.model import Match
from engine.registry import WALLGO

_REGULAR_AFTER_MATCHES = 3


async def offer_once(ctx: Context, match: Match) -> None:
    """In a match's first round, so that no other move pays for the question."""
    if len(match.moves) - len(match.options.opening) > len(match.seats.members):
        return
    chosen = ctx.preferences
    if chosen.faster_board_offered or not chosen.marks:
        return
    if match.setup.game != WALLGO.name or match.turn is None:
        return
    if await ctx.services.history.count_past_matches(ctx.user_id) < _REGULAR_AFTER_MATCHES:
        return
    await save_choice(ctx, "faster_board_offered", True)
    question = _(
        "**Want a faster board?** Without legal-move marks, a move loads one picture "
        "instead of two or three. The buttons stay the same."
    )
    answers = [
        Button(_("Turn marks off"), address("faster-board", 1), Style.primary),
        Button(_("Keep marks"), address("faster-board", 0)),
    ]
    await ctx.tell(Screen([question, answers]))


@route("faster-board")
async def answer(ctx: Context, agrees: int) -> None:
    await save_choice(ctx, "marks", not agrees)
    await ctx.show_privately(_("Done. You can change that in `/settings`."))
