"""The viewer's replay and its analysis board, which differ only in what stands below the tabs."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode

from bot.chat.coach import parts
from bot.chat.coach.steps import stepper
from bot.chat.coach.viewer.place import Page, Place
from bot.chat.coach.viewer.review_pages import evaluation
from bot.chat.coach.waiting import thinking
from bot.chat.common.context import Context, outdated_button
from bot.chat.common.layout import MOST_CHOICES, Button, Menu, Part, Screen, Style, address
from bot.chat.matches.games import INTERFACES
from bot.chat.matches.games.base import PLAY
from bot.chat.matches.screens import common
from bot.chat.matches.screens.scorecard import ending_text, headline
from bot.coach.service import Errand
from bot.coach.wording import percent
from bot.i18n import _
from bot.matches.model import Match
from bot.refusals import Refused
from engine.coach.evidence import frames_of
from engine.game import Move
from engine.record import Record
from engine.registry import position_of
from engine.search.levels import Line
from rendering.marks import Marks

_LONGEST_LINK = 512
"""What Discord allows on a button. A longer game is pasted on the touch board instead."""
_LONGEST_RECORD_SHOWN = 2800
"""A message holds 4,000 characters."""
_REPLIES_SHOWN = 3


async def replay(ctx: Context, place: Place) -> Screen:
    is_game, match, chances = place.line == place.game, place.match, ""
    if is_game:
        with suppress(Refused):
            if report := await ctx.services.reviews.stored(ctx.user_id, place.game, match):
                chances = evaluation(report.review, place.ply)
    buttons = [Button(_("Play on"), place.address(Page.PLAY_ON), disabled=not place.state.turn)]
    if match and is_game:
        buttons.append(Button(_("Post as GIF"), address("post-replay", match.id), emoji="📣"))
    result = "" if place.state.turn else parts.outlook(place.state)
    if match and is_game and place.ply == len(match.moves):
        result = ending(match)
    terms = common.caption(match) if match else ""
    rest = _stops(place), buttons + _way_back(place, Page.REPLAY), chances, result, terms
    return await _board(place, Page.REPLAY, _("Replay"), None, *rest)


async def analysis(ctx: Context, place: Place) -> Screen:
    async with thinking(ctx, Errand.ANALYSIS):
        best = await ctx.services.coach.best_moves(ctx.user_id, place.record)
    more = [Button(_("Record"), place.address(Page.RECORD)), *_way_back(place, Page.ANALYSIS)]
    site = ctx.services.settings.public_url
    link = f"{site}/analysis#{urlencode({'line': place.record})}"
    if site and len(link) <= _LONGEST_LINK:
        more.append(Button(_("Touch board"), link))
    advice = _best_moves(place, best) if best else [parts.outlook(place.state)]
    suggested = best[0].moves[0] if best else None
    return await _board(place, Page.ANALYSIS, _("Analysis"), suggested, *advice, more)


async def move(ctx: Context, place: Place, step: str) -> Screen:
    """The buttons of a real match, and then the analysis after the move."""
    if place.state.turn is None:
        raise outdated_button()
    if step.startswith(PLAY):
        place = place.then(parts.tapped_move(place.state, step.removeprefix(PLAY)))
        screen = await analysis(ctx, place)
        if place.line != place.game:
            await ctx.services.saved_lines.save(ctx.user_id, place.line)
        return screen
    picker = await parts.picker(
        place.state, step, place.view, lambda s: place.address(Page.MOVE, s)
    )
    return place.screen(_heading(place, _("Analysis")), *picker)


async def why(ctx: Context, place: Place, step: str, index: int) -> Screen:
    asked = parts.tapped_move(place.state, step)
    async with thinking(ctx, Errand.ANALYSIS):
        reason = await ctx.services.coach.why(ctx.user_id, place.record, asked)
    steps = await stepper(
        frames_of(place.state, reason),
        index,
        place.view,
        lambda index: place.address(Page.WHY, asked, index),
        [Button(_("Play it"), place.address(Page.MOVE, f"{PLAY}{asked}"), Style.success)],
        place.tabs(),
    )
    text = f"💡 {parts.move_words(place.state, asked)}\n{parts.because(reason)}"
    return parts.page(text, *steps)


def record(place: Place) -> Screen:
    """Each in a block of its own, which a phone copies whole."""
    shown = []
    if len(str(place.record)) <= _LONGEST_RECORD_SHOWN:
        shown.append(f"{_('The moves so far:')}\n```\n{place.record}\n```")
    if place.ply and (position := position_of(place.state)):
        shown.append(f"{_('The position alone:')}\n```\n{Record(position)}\n```")
    return place.screen(*shown)


def ending(match: Match) -> str:
    result = match.result
    return f"{headline(match, result)}\n-# {ending_text(match, result)}" if result else ""


async def _board(
    place: Place, page: Page, name: str, suggested: Move | None, *rest: Part
) -> Screen:
    """All that changes in height stands below the buttons, which so stay under the thumb."""
    state = place.state
    if place.match and page is Page.REPLAY:
        moves = tuple(map(str, place.record.moves))
        state = common.pictured_state(replace(place.match, moves=moves))
    marks = Marks(projected=_projects(place), suggested=suggested)
    picture, words = await parts.board(state, marks, place.view)
    top = _heading(place, name), picture, place.last_move, place.steps(page), place.tabs(page)
    return parts.page(*top, *rest, words)


def _heading(place: Place, name: str) -> str:
    state, standing = place.state, INTERFACES[place.game.setup.game].standing
    seats = [
        common.seat_lines(place.name(seat), standing(state, seat, projected=_projects(place)))
        for seat in state.setup.seats
    ]
    return "\n".join([place.caption(name), *seats])


def _projects(place: Place) -> bool:
    return place.view.looks.projected and place.state.turn is not None


def _best_moves(place: Place, best: Sequence[Line]) -> list[Part]:
    seat, moves = place.state.turn or 1, [line.moves[0] for line in best]
    title = _("Best moves for {player}, with the chance to win:").format(player=parts.side(seat))
    listed = [
        f"**{percent(line.chances[seat - 1])}%** {parts.code(line.moves[0])} "
        + " ".join(map(str, line.moves[1 : _REPLIES_SHOWN + 1]))
        for line in best
    ]
    return [
        "\n".join([title, *listed]),
        [Button(str(move), place.address(Page.MOVE, f"{PLAY}{move}")) for move in moves],
        [
            Button(_("Other move"), place.address(Page.MOVE), Style.primary),
            Button(_("Why?"), place.address(Page.WHY, moves[0])),
            Button(_("Play the AI"), place.address(Page.PLAY_ON)),
        ],
    ]


def _way_back(place: Place, page: Page) -> list[Button]:
    if place.line.until(len(place.game.moves)) == place.game:
        return []
    return [Button(_("Back to the game"), place.in_the_game.address(page))]


def _stops(place: Place) -> Part:
    moves = place.line.moves
    if not moves:
        return ""
    stride = math.ceil(len(moves) / MOST_CHOICES)
    stops = [*range(stride, len(moves), stride), len(moves)]
    choices = {str(ply): f"{ply}. {moves[ply - 1]}" for ply in stops}
    return Menu(address("view-at", *place.keys, Page.REPLAY), _("Go to a move"), choices)
