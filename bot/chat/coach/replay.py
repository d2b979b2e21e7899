"""`/replay`: stepping through a past match, and posting it as an animation."""

import math
from contextlib import suppress
from dataclasses import replace

from bot.chat.coach import parts
from bot.chat.common import wording
from bot.chat.common.commands import Option, command
from bot.chat.common.context import Context, Denied, outdated_button
from bot.chat.common.layout import MOST_CHOICES, Button, Menu, Picture, Screen, address
from bot.chat.common.pictures import alt_text, draw_slowly
from bot.chat.common.routes import route
from bot.chat.common.sharing import share
from bot.chat.matches.games import INTERFACES
from bot.chat.matches.past_matches import chosen_match, suggest_matches, visible_match
from bot.chat.matches.screens import common, summary
from bot.chat.matches.screens.scorecard import ending_text, headline
from bot.coach import reports
from bot.coach.wording import GRADE_NAMES, percent
from bot.i18n import N_, _
from bot.matches.model import Match
from bot.refusals import Refused
from rendering.animation import render_replay
from rendering.marks import Marks


@command(
    "replay",
    N_("Step through a past match, or post it as a GIF"),
    match=Option(N_("The match's number (your latest unless you choose)"), suggest=suggest_matches),
)
async def replay_command(ctx: Context, match: str | None = None) -> None:
    await ctx.tell(await _step_screen(ctx, await chosen_match(ctx, match), 0))


@route("replay")
async def open_replay(ctx: Context, match_id: int) -> None:
    """In a new message, which leaves the list that it came from in place."""
    await ctx.tell(await _step_screen(ctx, await visible_match(ctx, match_id), 0))


@route("replay-at")
async def step_to(ctx: Context, match_id: int, ply: int) -> None:
    match = await visible_match(ctx, match_id)
    if ply > len(match.moves):
        raise outdated_button()
    await ctx.show_privately(await _step_screen(ctx, match, ply))


@route("replay-jump")
async def jump(ctx: Context, match_id: int) -> None:
    match = await visible_match(ctx, match_id)
    ply = ctx.choice_from({str(ply): ply for ply in range(len(match.moves) + 1)})
    await ctx.show_privately(await _step_screen(ctx, match, ply))


@route("replay-play")
async def play_on(ctx: Context, match_id: int, ply: int) -> None:
    await parts.play_on(ctx, (await visible_match(ctx, match_id)).record.until(ply))


@route("post-replay")
async def post_replay(ctx: Context, match_id: int) -> None:
    match = await ctx.named(await visible_match(ctx, match_id))
    if ctx.interaction.guild_id and not ctx.interaction.app_permissions.attach_files:
        raise Denied(_("To post it here I need the Attach Files permission."))

    async def screen() -> Screen:
        await ctx.defer()
        record = match.record
        animation = await draw_slowly(lambda: render_replay(list(record.states())))
        top = [common.caption(match), summary.score_line(match, match.state.scores())]
        step_through = Button(_("Step through"), address("replay", match.id))
        picture = Picture(animation, alt_text(match.state))
        # Onlookers may open only this server's matches.
        buttons = [step_through] if match.club_id == ctx.interaction.guild_id else []
        return Screen(["\n".join(top), picture, _ending(match), buttons])

    await share(ctx, screen)


async def _step_screen(ctx: Context, match: Match, ply: int) -> Screen:
    match = await ctx.named(match)
    then, last = replace(match, moves=match.moves[:ply]), len(match.moves)
    interface, projected = INTERFACES[match.setup.game], ctx.preferences.projected and ply < last
    state = then.state
    played = common.last_move(state) or _("The starting position.")
    standings = [
        common.seat_lines(
            wording.seated_name(match, seat), interface.standing(state, seat, projected=projected)
        )
        for seat in match.setup.seats
    ]
    view = parts.View.of(ctx, match.setup, match.seat_of(ctx.user_id))
    picture, words = await parts.board(
        common.pictured_state(then), Marks(projected=projected), view
    )
    return Screen(
        [
            "\n".join([common.caption(match), *standings]),
            picture,
            f"**{_stop_name(ply, last)}**\n{played}",
            parts.move_steps(ply, last, lambda to: address("replay-at", match.id, to)),
            _stops(match),
            [
                Button(
                    _("Play on"), address("replay-play", match.id, ply), disabled=not state.turn
                ),
                Button(_("Analyse"), address("analyse-match", match.id, ply)),
            ],
            [
                Button(_("Review"), address("review", match.id)),
                Button(_("Post as GIF"), address("post-replay", match.id), emoji="📣"),
            ],
            # Below the buttons, which then stay under the thumb.
            await _evaluation(ctx, match, ply) or "",
            _ending(match) if ply == last else "",
            words,
        ]
    )


def _stop_name(ply: int, last: int) -> str:
    return _("Move {number} of {count}").format(number=ply, count=last)


def _ending(match: Match) -> str:
    result = match.result
    return f"{headline(match, result)}\n-# {ending_text(match, result)}" if result else ""


async def _evaluation(ctx: Context, match: Match, ply: int) -> str | None:
    """From the match's review, if one is stored and fair play allows it."""
    with suppress(Refused):
        digest = reports.digest_of(match.record, len(match.options.opening))
        if report := await ctx.services.coach.report(ctx.user_id, digest):
            chances = enumerate(report.review.chances[ply], 1)
            shares = "  ".join(f"{wording.emoji(s)} {percent(chance)}%" for s, chance in chances)
            lines = [_("Chance to win: {chances}").format(chances=shares)]
            lines += [
                f"**{_(GRADE_NAMES[m.grade])}**" for m in report.review.mistakes if m.ply == ply - 1
            ]
            return " · ".join(lines)
    return None


def _stops(match: Match) -> Menu:
    last = len(match.moves)
    stride = math.ceil(last / MOST_CHOICES)
    stops = [*range(stride, last, stride), last]
    choices = {str(ply): f"{ply}. {match.moves[ply - 1]}" for ply in stops}
    return Menu(address("replay-jump", match.id), _("Go to a move"), choices)
