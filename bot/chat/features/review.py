"""`/review`, the scorecard's Review button, and playing on from a turning point."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from bot.chat import wording
from bot.chat.choices import RecordText
from bot.chat.coach import parts
from bot.chat.coach.review_screen import progress_text, review_screen
from bot.chat.coach.waiting import at_work
from bot.chat.context import Context, outdated_button, serve
from bot.chat.errors import Denied
from bot.chat.features.new_match import Command, open_match
from bot.chat.past_matches import chosen_match, suggest_matches, visible_match
from bot.chat.routes import route
from bot.chat.screens.match import with_display_names
from bot.coach import fair_play, reports
from bot.coach.service import Errand
from bot.i18n import N_, _
from bot.matches.model import First, Match
from engine.record import Record, read_record
from engine.search.levels import Level


@app_commands.command(
    name="review", description=N_("See where a game was won and lost, and the better moves")
)
@app_commands.describe(
    match=N_("The match to review (your latest unless you choose)"),
    record=N_("Review this pasted game record instead"),
)
@app_commands.autocomplete(match=suggest_matches)
async def review_command(
    interaction: discord.Interaction[Any],
    match: str | None = None,
    record: RecordText | None = None,
) -> None:
    async with serve(interaction) as ctx:
        if record is None:
            await _review_match(ctx, await chosen_match(ctx, match))
        elif match is None:
            await _review_pasted(ctx, read_record(record))
        else:
            raise Denied(_("Give either a match or a record, not both."))


@route("review")
async def review_by_id(ctx: Context, match_id: int) -> None:
    await _review_match(ctx, await visible_match(ctx, match_id))


@route("retry")
async def try_from_here(ctx: Context, digest: str, ply: int) -> None:
    record = await reports.record_of(ctx.services.db, digest)
    if record is None or ply >= len(record.moves):
        raise outdated_button()
    opening = str(replace(record, moves=record.moves[:ply]))
    await open_match(ctx, Command(record.setup.game, ai=Level.HARD, first=First.ME, record=opening))


async def _review_match(ctx: Context, match: Match) -> None:
    match = await with_display_names(ctx.services.preferences, match)
    names = [wording.seated_name(match, seat) for seat in match.setup.seats]
    await _review(ctx, match.record, f"{wording.game_title(match.setup.game)} #{match.id}", names)


async def _review_pasted(ctx: Context, record: Record) -> None:
    if not record.moves:
        raise Denied(_("That record has no moves to review."))
    names = [parts.side(seat) for seat in record.setup.seats]
    await _review(ctx, record, wording.game_title(record.setup.game), names)


async def _review(ctx: Context, record: Record, title: str, names: Sequence[str]) -> None:
    await fair_play.check_may_study(ctx.services.store, ctx.user_id, list(record.states()))
    if report := await reports.load(ctx.services.db, record):
        await ctx.tell(await review_screen(report, title, names))
        return
    async with at_work(ctx, Errand.REVIEW) as reply:
        report = await ctx.services.coach.review(
            ctx.user_id, record, lambda done, count: reply.show_progress(progress_text(done, count))
        )
        await reply.show(await review_screen(report, title, names))
