"""A match as one of a list: `Summary` in static/pages/types.js. It holds nobody's id."""

from bot.clocks.controls import TimeControl, clock_name
from bot.i18n import _
from bot.matches import codec, timing
from bot.matches.model import Match
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.seats import Chair
from bot.web.common.positions import Json, present_view
from bot.wording import words


def summary(match: Match, chairs: tuple[Chair, ...]) -> Json:
    clock, call = match.options.clock, call_of(match, chairs)
    seats = tuple(dict.fromkeys(map(match.seats.seat_at, chairs)))
    others = [player for seat, player in enumerate(match.players, 1) if seat not in seats]
    return {
        "id": match.id,
        "title": " · ".join([words.game_title(match.setup.game), *words.side_words(match)]),
        "status": match.status,
        "names": [words.plain_name(it) for it in others or match.players[1:]],
        "seat": min(seats, default=1),
        "yourTurn": call == "turn",
        "call": call,
        "seeking": match.seek is not None,
        "slow": not clock.is_live if clock else len(match.seats.user_ids) > len(chairs),
        "deadline": timing.shown_deadline(match) if call == "turn" else None,
        "endedAt": match.ended_at,
        "outcome": codec.result_of(match, seats[0]) if len(seats) == 1 else None,
        "position": present_view(match.state),
    }


def clock_words(clock: TimeControl | None) -> str:
    if clock is None:
        return _("No clock")
    return clock_name(clock) if clock.is_whole_game else words.clock(clock)


def call_of(match: Match, chairs: tuple[Chair, ...]) -> str | None:
    """What it waits for these chairs to do, if anything."""
    if match.mover is not None and match.chair_to_move in chairs:
        return "turn"
    if match.result:
        offers = (offer for offer in match.offers.open if offer.kind is OfferKind.REMATCH)
        is_asked = any(chair in chairs for offer in offers for chair in offer.waiting_for)
        return "rematch" if is_asked else None
    if match.seek and match.seek.confirm_by:
        return "found"
    return "challenge" if any(match.member(chair).invited for chair in chairs) else None
