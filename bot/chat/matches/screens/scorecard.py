"""A match that has ended."""

from cachetools import LRUCache

from bot.chat.common import wording
from bot.chat.common.layout import (
    MOST_COMPONENTS,
    Button,
    Part,
    Picture,
    Screen,
    Style,
    address,
    components_in,
)
from bot.chat.common.pictures import board_picture, draw_slowly, painter
from bot.chat.matches.games import INTERFACES
from bot.chat.matches.screens import common
from bot.chat.matches.screens.offers import with_offers
from bot.chat.path.screen import path_button
from bot.i18n import _
from bot.matches import roll_call
from bot.matches.model import Match
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.result import Result
from bot.wording import endings, handicaps, rated, scale
from bot.wording.position import alt_text
from engine.game import Seat
from engine.grid import Side
from rendering.animation import render_victory
from rendering.marks import Marks
from rendering.seats import SEAT_STYLES

_LONGEST_RECORD = 2000
_CELEBRATION_BYTES = 3_000_000
_celebrations: LRUCache[object, bytes] = LRUCache(_CELEBRATION_BYTES, len)


def ending_text(match: Match, result: Result) -> str:
    return endings.ending_text(match, result, wording.name)


def headline(match: Match, result: Result) -> str:
    names = [wording.seated_name(match, seat) for seat in sorted(result.winners)]
    trophy = "🏆 " if result.winners and not result.is_draw else ""
    return trophy + endings.headline(match, result, names)


async def scorecard_screen(match: Match, result: Result, top: Side = Side.NORTH) -> Screen:
    parts = _summary(match, result, await _final_picture(match, result, top))
    if note := endings.roll_call_note(match, wording.name):
        when = f" ⏱ {wording.timestamp(roll_call.deadline(match))}" * bool(roll_call.asked(match))
        parts += [note + when, common.here_button(match)]
    if result.ranks and not match.dismissed:
        if note := handicaps.evening_note(match, wording.name):
            again = Button(
                handicaps.evening_label(match), address("again-even", match.id), Style.success
            )
            parts += [f"⚖️ {note}", [again]]
        parts += _buttons(match)
    parts += with_offers("", match, MOST_COMPONENTS - components_in(parts))
    return Screen(parts, framed=False)


async def result_card(match: Match, result: Result, top: Side) -> Screen:
    """The scorecard to pass on: it has no buttons, and its record plays the game again anywhere."""
    picture = await board_picture(common.pictured_state(match), Marks(projected=False, top=top))
    record = f"```\n{match.record}\n```"
    parts = [*_summary(match, result, picture), record if len(record) <= _LONGEST_RECORD else ""]
    accent = SEAT_STYLES[min(result.winners) - 1].colour if len(result.winners) == 1 else None
    return Screen(parts, accent)


def _summary(match: Match, result: Result, picture: Picture) -> list[Part]:
    seats = sorted(
        match.setup.seats, key=lambda seat: result.ranks[seat - 1] if result.ranks else 0
    )
    played = len(match.moves)
    length = wording.move_count(played)
    top = [
        f"{common.caption(match)} · {length}",
        f"## {headline(match, result)}",
        ending_text(match, result),
    ]
    lines = [_seat_line(match, result, seat) for seat in seats]
    lines += [f"-# {note}" for note in rated.result_notes(match, result)]
    return ["\n".join(top), picture, "\n".join(lines)]


async def _final_picture(match: Match, result: Result, top: Side) -> Picture:
    """The celebration runs until Close or the next match, and an offer keeps its attachment."""
    state = common.pictured_state(match)
    if result.winners and not (result.is_draw or match.dismissed or match.sequel_id):
        key = (state, result.winners, top)
        # It costs as much as thirty boards, for which a busy bot would keep everyone else waiting.
        if key not in _celebrations and match.has_just_ended and not painter.is_busy:
            _celebrations[key] = await draw_slowly(render_victory, *key)
        if key in _celebrations:
            return Picture(_celebrations[key], alt_text(state))
    return await board_picture(state, Marks(projected=False, top=top))


def _seat_line(match: Match, result: Result, seat: Seat) -> str:
    standing = INTERFACES[match.setup.game].final_standing(match.state, seat)
    place = f"`{result.ranks[seat - 1]}` " if result.ranks else ""
    if result.ratings:
        standing += f" · {wording.rating_change(*result.ratings[seat - 1])}"
    if result.practice and seat == match.seats.alone_against_ai:
        standing += f" · {scale.practice_change(match.setup.game, *result.practice)}"
    return common.seat_lines(place + common.seat_label(match, seat), standing)


def _buttons(match: Match) -> list[list[Button]]:
    again = Button(
        _("Play again"),
        address("offer", match.id, OfferKind.REMATCH, match.position),
        Style.primary,
    )
    studies = [
        Button(_("Review"), address("review", match.id)),
        Button(_("Replay"), address("replay", match.id)),
    ]
    climb = []
    if match.next_level and match.sequel_id is None:
        label = _("Next: {level}").format(level=wording.ai_name(match.next_level))
        climb = [Button(label, address("climb", match.id), Style.success, "⬆️")]
    if match.seats.alone_against_ai:
        climb.append(path_button(match.setup.game))
    return [
        climb,
        [
            *(
                [again]
                if match.sequel_id is None and match.origin.allows(OfferKind.REMATCH)
                else []
            ),
            Button(_("Share"), address("share-result", match.id)),
            Button(_("Close"), address("dismiss", match.id)),
        ],
        studies if match.moves else [],
    ]
