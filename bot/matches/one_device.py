"""People who take turns at one device act as one: none of them is asked what another wants."""

from collections.abc import Sequence

from bot.matches import offers
from bot.matches.model import Match
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.seats import Chair
from bot.matches.reasons import Reason
from bot.refusals import Refused

DOUBLE_TAP_SECONDS = 0.5


def chairs_of(match: Match, user_ids: Sequence[int]) -> tuple[Chair, ...]:
    return tuple(filter(None, map(match.chair_of, user_ids)))


def speaker(match: Match, chairs: Sequence[Chair]) -> Chair:
    """Who acts for them. It need not be the device's owner, who may have resigned."""
    if (to_move := match.chair_to_move) is None:
        return chairs[0]
    playing = [chair for chair in chairs if chair in match.seats.in_play]
    return to_move if to_move in playing else (playing or chairs)[0]


def propose(match: Match, user_ids: Sequence[int], kind: OfferKind, now: float) -> Match:
    """A takeback undoes the latest move that any of them chose, and so one move at a time."""
    chairs = chairs_of(match, user_ids)
    if not chairs:
        return offers.propose(match, user_ids[0], kind, now)
    chair = speaker(match, chairs)
    if kind is OfferKind.TAKEBACK and len(chairs) > 1:
        chose = offers.last_choice(match, set(chairs) & set(match.seats.in_play))
        chair = chose.chair if chose else chair
    return offers.propose(match, _user_in(match, chair), kind, now, chairs)


def answer(match: Match, user_ids: Sequence[int], serial: int, agrees: bool, now: float) -> Match:
    chairs = chairs_of(match, user_ids)
    offer = next((offer for offer in match.offers.open if offer.serial == serial), None)
    if not (chairs and offer):
        return offers.answer(match, user_ids[0], serial, agrees, now)
    concerned = offer.waiting_for if agrees else (offer.by, *offer.waiting_for)
    chair = next((chair for chair in concerned if chair in chairs), speaker(match, chairs))
    return offers.answer(match, _user_in(match, chair), serial, agrees, now, chairs)


def check_no_double_tap(match: Match, now: float) -> None:
    """A page shows a takeback so soon that the second tap already names the new position."""
    if match.taken_back_at == match.position and now < match.clock.began_at + DOUBLE_TAP_SECONDS:
        raise Refused(Reason.TAKEN_BACK_ALREADY)


def _user_in(match: Match, chair: Chair) -> int:
    user_id = match.member(chair).user_id
    assert user_id
    return user_id
