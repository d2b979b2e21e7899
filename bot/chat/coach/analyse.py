"""`/analyse`: a private board on which one player moves for every side."""

from dataclasses import replace

import discord

from bot.chat.coach import analysis_screen, parts
from bot.chat.coach.analysis_screen import Place
from bot.chat.coach.waiting import thinking
from bot.chat.common.choices import GAME_OF_A_RECORD, RecordText
from bot.chat.common.commands import Option, command
from bot.chat.common.context import Context, Denied, outdated_button
from bot.chat.common.layout import Button, Screen
from bot.chat.common.records import FILE_OPTION, brought_record, offering_corrections
from bot.chat.common.routes import route
from bot.chat.matches.games.base import PLAY
from bot.chat.matches.past_matches import chosen_match, suggest_matches, visible_match
from bot.coach import saved_lines
from bot.coach.service import Errand
from bot.i18n import N_, _
from engine.record import Record
from engine.registry import DEFAULT_GAME, make_setup, position_of

_LONGEST_RECORD_SHOWN = 2800
"""A message holds 4,000 characters."""


@command(
    "analyse",
    N_("Study any position: move for every side, see the best moves"),
    record=N_("A game record or a position (the usual start unless you give one)"),
    file=FILE_OPTION,
    match=Option(N_("A past match to study instead"), suggest=suggest_matches),
    game=GAME_OF_A_RECORD,
)
async def analyse_command(
    ctx: Context,
    record: RecordText | None = None,
    file: discord.Attachment | None = None,
    match: str | None = None,
    game: str | None = None,
) -> None:
    async with offering_corrections(ctx, "analyse-line"):
        if match and (record or file):
            raise Denied(_("Give either a match or a record, not both."))
        if match:
            await _open(ctx, (await chosen_match(ctx, match)).record)
            return
        default = make_setup(game) if game else None
        brought = await brought_record(record, file, default)
        await _open(ctx, brought or Record(default or make_setup(DEFAULT_GAME)))


@route("analyse-line")
async def open_line(ctx: Context, key: str) -> None:
    await _open(ctx, await ctx.services.saved_lines.load(key))


@route("analyse-match")
async def open_match_at(ctx: Context, match_id: int, ply: int) -> None:
    await _open(ctx, (await visible_match(ctx, match_id)).record, ply)


@route("analyse-review")
async def open_review_at(ctx: Context, digest: str, ply: int) -> None:
    if (record := await ctx.services.coach.reviewed_record(digest)) is None:
        raise outdated_button()
    await _open(ctx, record, ply)


@route("analyse")
async def step_to(ctx: Context, home: str, key: str, ply: int) -> None:
    await ctx.show_privately(await _board(ctx, await _place(ctx, home, key, ply)))


@route("analyse-move")
async def pick(ctx: Context, home: str, key: str, ply: int, step: str) -> None:
    place = await _place(ctx, home, key, ply)
    if place.state.turn is None:
        raise outdated_button()
    if step.startswith(PLAY):
        place = place.then(parts.tapped_move(place.state, step.removeprefix(PLAY)))
        screen = await _board(ctx, place)
        await ctx.services.saved_lines.save(ctx.user_id, place.line)
    else:
        screen = await analysis_screen.picker_screen(place, step, _view(ctx, place))
    await ctx.show_privately(screen)


@route("analyse-why")
async def explain(ctx: Context, home: str, key: str, ply: int, move: str, index: int) -> None:
    place = await _place(ctx, home, key, ply)
    asked = parts.tapped_move(place.state, move)
    async with thinking(ctx, Errand.ANALYSIS):
        reason = await ctx.services.coach.why(ctx.user_id, place.record, asked)
    await ctx.show_privately(
        await analysis_screen.reason_screen(place, reason, index, _view(ctx, place))
    )


@route("analyse-home")
async def back_to_the_game(ctx: Context, home: str, key: str, ply: int) -> None:
    place, game = await _place(ctx, home, key, ply), await ctx.services.saved_lines.load(home)
    back = replace(place, line=game, ply=_shared_moves(game, place.record))
    await ctx.show_privately(await _board(ctx, back))


@route("analyse-play")
async def play_on(ctx: Context, home: str, key: str, ply: int) -> None:
    await parts.play_on(ctx, (await _place(ctx, home, key, ply)).record)


@route("analyse-record")
async def show_record(ctx: Context, home: str, key: str, ply: int) -> None:
    """Each in a block of its own, which a phone copies whole."""
    place = await _place(ctx, home, key, ply)
    shown = []
    if len(str(place.record)) <= _LONGEST_RECORD_SHOWN:
        shown.append(f"{_('The moves so far:')}\n```\n{place.record}\n```")
    if place.ply and (position := position_of(place.state)):
        shown.append(f"{_('The position alone:')}\n```\n{Record(position)}\n```")
    await ctx.show_privately(Screen([*shown, [Button(_("Best moves"), place.address("analyse"))]]))


async def _open(ctx: Context, record: Record, ply: int | None = None) -> None:
    """In a new message, which leaves the review or replay that it came from in place."""
    if ply is not None and ply > len(record.moves):
        raise outdated_button()
    place = Place(saved_lines.key_of(record), record, len(record.moves) if ply is None else ply)
    await ctx.services.saved_lines.save(ctx.user_id, record)
    await ctx.tell(await _board(ctx, place))


async def _place(ctx: Context, home: str, key: str, ply: int) -> Place:
    line = await ctx.services.saved_lines.load(key)
    if ply > len(line.moves):
        raise outdated_button()
    return Place(home, line, ply)


async def _board(ctx: Context, place: Place) -> Screen:
    async with thinking(ctx, Errand.ANALYSIS):
        best = await ctx.services.coach.best_moves(ctx.user_id, place.record)
    game = await ctx.services.saved_lines.load(place.home)
    branched = _shared_moves(game, place.line) < len(game.moves)
    return await analysis_screen.board_screen(
        place, best, _view(ctx, place), branched=branched, site=ctx.services.settings.public_url
    )


def _view(ctx: Context, place: Place) -> parts.View:
    """From nobody's side, or the board would turn round at every move."""
    return parts.View.of(ctx, place.line.setup)


def _shared_moves(one: Record, other: Record) -> int:
    same = [mine == theirs for mine, theirs in zip(one.moves, other.moves, strict=False)]
    return [*same, False].index(False)
