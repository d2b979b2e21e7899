"""Choosing a handicap in a lobby, and taking up the one that a scorecard offers."""

from functools import partial

from bot.chat.common.context import Context
from bot.chat.common.permissions import check_can_play
from bot.chat.common.routes import route
from bot.chat.matches.actions import act, load_here
from bot.matches import handicaps
from bot.matches.parts.offers import OfferKind
from bot.wording.handicaps import choices


@route("handicap")
async def choose(ctx: Context, match_id: int) -> None:
    game = (await load_here(ctx, match_id)).setup.game
    chosen = handicaps.read(ctx.choice_from({value: value for value in choices(game)}), game)
    await act(ctx, match_id, partial(ctx.services.matches.configure, handicap=chosen))


@route("again-even")
async def play_again(ctx: Context, match_id: int) -> None:
    await check_can_play(ctx)
    await act(ctx, match_id, ctx.services.matches.offer, OfferKind.REMATCH, 0, True)
