"""`/hint` and the board's Hint button."""

from typing import Any

import discord
from discord import app_commands

from bot.chat.coach import parts
from bot.chat.coach.waiting import at_work
from bot.chat.context import Context, serve
from bot.chat.errors import Denied
from bot.chat.games.base import PLAY
from bot.chat.layout import Button, Style, address
from bot.chat.match_actions import load_here, running_here, with_one_of
from bot.chat.routes import route
from bot.chat.screens.pictures import board_picture
from bot.coach import fair_play
from bot.coach.service import Errand
from bot.i18n import N_, _
from bot.matches import turns
from rendering.marks import Marks


@app_commands.command(
    name="hint", description=N_("See the best move in your game against the AI, and why")
)
async def hint_command(interaction: discord.Interaction[Any]) -> None:
    async with serve(interaction) as ctx:
        matches = await running_here(ctx)
        if not matches:
            raise Denied(
                _("You have no game against the AI in this channel. Try `/wallgo ai:Easy`.")
            )
        against_ai = [match for match in matches if not fair_play.is_between_people(match)]
        await with_one_of(
            ctx,
            # With none to choose from, any of the others earns the refusal that says why.
            against_ai or matches[:1],
            lambda match: give_hint(ctx, match.id),
            lambda match: address("hint", match.id),
        )


@route("hint")
async def give_hint(ctx: Context, match_id: int) -> None:
    match = await load_here(ctx, match_id)
    turns.seat_in_play(match, ctx.user_id)
    await fair_play.check_may_hint(ctx.services.store, ctx.user_id, match)
    turns.check_turn(match, ctx.user_id, match.position)
    async with at_work(ctx, Errand.HINT) as reply:
        await reply.show_progress(f"💡 {_('The coach is thinking…')}")
        move, reason = await ctx.services.coach.hint(ctx.user_id, match)
        advice = _("Try {move}.").format(move=parts.move_words(match.state, move))
        marks = Marks(projected=ctx.preferences.projected, suggested=move)
        play = address("pick", match.id, match.position, f"{PLAY}{move}")
        await reply.show(
            parts.in_colour_of(
                match.turn,
                f"💡 {advice}\n**{parts.because(reason)}**",
                await board_picture(match.state, marks),
                [Button(_("Play it"), play, Style.success)],
            )
        )
