"""A match in a line or two, as one of a list."""

from collections.abc import Sequence

from bot.chat.common import wording
from bot.chat.matches.games import INTERFACES
from bot.i18n import N_, _
from bot.matches import codec
from bot.matches.model import Match
from bot.matches.parts.result import Unrated
from bot.wording.scale import practice_change
from bot.wording.words import handicap_name

_RESULTS = {
    codec.WIN: ("🏆", N_("You won")),
    codec.DRAW: ("🤝", N_("Draw")),
    codec.LOSS: ("🏁", N_("You lost")),
    None: ("🚫", N_("No result")),
}


def own_result(match: Match, user_id: int) -> str:
    """How an ended match went for one of its players, and what it did to their rating."""
    seat, result = match.seat_of(user_id) or 1, match.result
    outcome = codec.result_of(match, seat)
    icon, words = _RESULTS[outcome]
    verdict = _(words)
    if result and outcome == codec.LOSS and len(match.players) > 2:
        verdict = _("Place {place} of {players}").format(
            place=result.ranks[seat - 1], players=len(match.players)
        )
    if match.stakes.unrated is Unrated.VOIDED:
        return f"{icon} ~~{verdict}~~ · {_('Voided')}"
    if match.setup.handicap:
        return f"{icon} **{verdict}** · {handicap_name(match.setup.handicap)}"
    if result and result.practice:
        return f"{icon} **{verdict}** · {practice_change(match.setup.game, *result.practice)}"
    if not (result and result.ratings):
        return f"{icon} **{verdict}**"
    return f"{icon} **{verdict}** · {wording.rating_change(*result.ratings[seat - 1])}"


def score_line(match: Match, scores: Sequence[int]) -> str:
    """Each seat's name, and its score if there are any."""
    figures = [f" `{score}`" for score in scores] or [""] * len(match.players)
    seats = [
        f"{wording.emoji(seat)} {wording.as_text(wording.plain_name(player))}{figure}"
        for seat, (player, figure) in enumerate(zip(match.players, figures, strict=True), 1)
    ]
    if scores:
        seats.append(f"({INTERFACES[match.setup.game].score_name()})")
    # A narrow screen then breaks the line between seats, not inside one.
    return "  ".join(seat.replace(" ", "\N{NO-BREAK SPACE}") for seat in seats)
