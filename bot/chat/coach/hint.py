"""`/hint` and the board's Hint button."""

from contextlib import suppress

from bot.chat.coach import parts
from bot.chat.coach.steps import stepper
from bot.chat.coach.waiting import at_work, thinking
from bot.chat.common.commands import command
from bot.chat.common.context import Context, NothingYet
from bot.chat.common.failures import DISCORD_FAILURES
from bot.chat.common.layout import Button, Screen, Style, address
from bot.chat.common.routes import route
from bot.chat.crowds import voting
from bot.chat.matches.actions import (
    boards_here,
    lead_to_board,
    load_here,
    running_here,
    with_one_of,
)
from bot.coach import fair_play
from bot.coach.service import Errand
from bot.i18n import N_, _
from bot.matches import turns
from bot.matches.model import Match
from bot.refusals import Outdated
from engine.coach.evidence import frames_of
from engine.coach.reasons import Reason


@command("hint", N_("See the best move in your game against the AI, and why"))
async def hint_command(ctx: Context) -> None:
    matches = await running_here(ctx)
    if not matches and (crowds := await voting.running_here(ctx)):
        await ctx.services.fair_play.check_may_hint(ctx.user_id, crowds[0])
    if not matches:
        raise NothingYet(_("You have no game against the AI in this channel."))
    against_ai = [match for match in matches if not fair_play.forbids_help(match)]
    # With none to choose from, any of the others earns the refusal that says why.
    await with_one_of(ctx, "hint", against_ai or matches[:1])


@route("hint")
async def give_hint(ctx: Context, match_id: int) -> None:
    match = await load_here(ctx, match_id)
    turns.seat_in_play(match, ctx.user_id)
    await ctx.services.fair_play.check_may_hint(ctx.user_id, match)
    turns.check_turn(match, ctx.user_id, match.position)
    async with at_work(ctx, Errand.HINT) as reply:
        await reply.show_progress(f"💡 {_('The coach is thinking…')}")
        await reply.show(
            await _screen(ctx, match, await ctx.services.coach.hint(ctx.user_id, match), 0)
        )


@route("hint-step")
async def step_through(ctx: Context, match_id: int, position: int, move: str, index: int) -> None:
    match = await load_here(ctx, match_id)
    try:
        turns.check_turn(match, ctx.user_id, position)
    except Outdated as outdated:
        await lead_to_board(ctx, match_id, outdated)
        return
    advised = parts.tapped_move(match.state, move)
    async with thinking(ctx, Errand.HINT):
        reason = await ctx.services.coach.hint(ctx.user_id, match, advised)
    await ctx.show_privately(await _screen(ctx, match, reason, index))


@route("hint-play")
async def play_it(ctx: Context, match_id: int, position: int, move: str) -> None:
    """The hint goes once it is played, or a few of them would push the board off the screen."""
    await boards_here(ctx, match_id)
    try:
        await ctx.services.matches.move(ctx.caller, match_id, position, move)
    except Outdated as outdated:
        await lead_to_board(ctx, match_id, outdated)
        return
    await ctx.defer()
    if ctx.on_private_message:
        with suppress(*DISCORD_FAILURES):
            await ctx.interaction.delete_original_response()


async def _screen(ctx: Context, match: Match, reason: Reason, index: int) -> Screen:
    move = reason.line[0]
    advice = _("Try {move}.").format(move=parts.move_words(match.state, move))
    about = match.id, match.position, move
    steps = await stepper(
        frames_of(match.state, reason),
        index,
        parts.View.of(ctx, match.setup, match.turn),
        lambda index: address("hint-step", *about, index),
        [Button(_("Play it"), address("hint-play", *about), Style.success)],
    )
    return parts.page(f"💡 {advice}\n{parts.because(reason)}", *steps)
