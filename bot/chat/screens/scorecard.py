"""A match that has ended."""

from bot.chat import wording
from bot.chat.games import INTERFACES
from bot.chat.layout import Button, Picture, Screen, Style, address
from bot.chat.screens import common
from bot.chat.screens.pictures import board_picture, draw_slowly, painter
from bot.i18n import _, ngettext
from bot.matches.model import Match, OfferKind, Result
from bot.wording import endings
from bot.wording.position import alt_text
from engine.game import Seat
from rendering.animation import render_victory
from rendering.marks import Marks
from rendering.seats import SEAT_STYLES


def ending_text(match: Match, result: Result) -> str:
    return endings.ending_text(match, result, wording.name)


def headline(match: Match, result: Result) -> str:
    names = [wording.seated_name(match, seat) for seat in sorted(result.winners)]
    trophy = "🏆 " if result.winners and not result.is_draw else ""
    return trophy + endings.headline(result, names)


async def scorecard_screen(match: Match, result: Result) -> Screen:
    seats = sorted(
        match.setup.seats, key=lambda seat: result.ranks[seat - 1] if result.ranks else 0
    )
    played = len(match.moves)
    length = ngettext("{count} move", "{count} moves", played).format(count=played)
    top = [
        f"{common.caption(match)} · {length}",
        f"### {headline(match, result)}",
        ending_text(match, result),
    ]
    return Screen(
        [
            "\n".join(top),
            await _final_picture(match, result),
            "\n".join(_seat_line(match, result, seat) for seat in seats),
            *(
                [*_buttons(match), *common.offer_parts(match)]
                if result.ranks and not match.dismissed
                else []
            ),
        ],
        accent=SEAT_STYLES[min(result.winners) - 1].colour if len(result.winners) == 1 else None,
    )


async def _final_picture(match: Match, result: Result) -> Picture:
    state = common.pictured_state(match)
    # The animation plays once, when the result is new, and not again with every later edit.
    is_new = not (match.dismissed or match.offer or match.sequel_id)
    # It costs as much as thirty boards, for which a busy bot would keep everyone else waiting.
    if is_new and result.winners and not result.is_draw and not painter.is_busy:
        return Picture(await draw_slowly(render_victory, state, result.winners), alt_text(state))
    return await board_picture(state, Marks(projected=False))


def _seat_line(match: Match, result: Result, seat: Seat) -> str:
    standing = INTERFACES[match.setup.game].final_standing(match.state, seat)
    place = f"`{result.ranks[seat - 1]}` " if result.ranks else ""
    if result.ratings:
        standing += f" · {wording.rating_change(*result.ratings[seat - 1])}"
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
    return [
        [
            *([again] if match.sequel_id is None and match.allows(OfferKind.REMATCH) else []),
            Button(_("Close"), address("dismiss", match.id)),
        ],
        studies if match.moves else [],
    ]
