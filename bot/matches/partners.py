"""A partner leaves, is left behind, or comes back. The other takes every turn meanwhile."""

from dataclasses import replace

from bot.matches import reminders, timing, turns
from bot.matches.model import Match
from bot.matches.parts.news import NewsKind
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.seats import Chair, Departure
from bot.matches.reasons import Reason
from bot.refusals import Refused


def partner_of(match: Match, chair: Chair) -> Chair | None:
    """Only a person who still plays."""
    seats = match.seats
    beside = (other for other in seats.chairs_at(seats.seat_at(chair)) if other != chair)
    return next((other for other in beside if other in seats.in_play), None)


def depart(match: Match, chair: Chair, why: Departure, now: float) -> Match:
    """The seat goes with them, unless a person is left to play it."""
    seat, partner = match.seats.seat_at(chair), partner_of(match, chair)
    if partner is None:
        member = match.member(chair)
        if member.engine and match.player(seat).pair:  # So that its partner is not blamed.
            match = match.with_member(chair, replace(member, departure=why))
        return turns.depart(match, seat, why, now)
    was_to_move = chair == match.chair_to_move
    # An engine thinks on no clock, so its partner has a whole turn.
    time_left = timing.left(match, now) if match.mover else None
    if was_to_move:
        match = timing.charge(match, now, moved=False)
    match = match.with_member(chair, replace(match.member(chair), departure=why))
    match = turns.without_offers(match, *OfferKind)
    if was_to_move:
        match = turns.begin_turn(match, now)
        match = match.with_clock(replace(match.clock, inherited=time_left))
    return match.with_player(seat, match.player(seat).with_side(left_at=match.position))


def leave(match: Match, user_id: int, now: float) -> Match:
    chair = turns.chair_in_play(match, user_id)
    if partner_of(match, chair) is None:
        raise Refused(Reason.NO_PARTNER)
    return hand_on(match, chair, Departure.RESIGNED, now)


def hand_on(match: Match, chair: Chair, why: Departure, now: float) -> Match:
    """`depart`, and tell a partner who was not expecting to move."""
    left = depart(match, chair, why, now)
    is_handed_on = chair == match.chair_to_move and left.mover and left.turn == match.turn
    return reminders.with_notice(left, now) if is_handed_on else left


def waits_for_partner(match: Match, chair: Chair) -> bool:
    return chair in match.seats.in_play and partner_of(match, chair) == (match.chair_to_move or 0)


def go_on_alone(match: Match, user_id: int, now: float) -> Match:
    chair, absent = turns.chair_in_play(match, user_id), match.chair_to_move
    if not (absent and waits_for_partner(match, chair) and _seems_away(match, now)):
        raise Refused(Reason.PARTNER_NOT_AWAY)
    alone = depart(match, absent, Departure.OUT_OF_TIME, now)
    return alone.with_news(NewsKind.LEFT_BEHIND, absent)


def may_rejoin(match: Match, chair: Chair) -> bool:
    has_left = match.turn is not None and match.member(chair).departure is not None
    return has_left and partner_of(match, chair) is not None


def rejoin(match: Match, user_id: int) -> Match:
    turns.check_running(match)
    chair = match.chair_of(user_id)
    if chair is None or not may_rejoin(match, chair):
        raise Refused(Reason.SEATED_ALREADY if match.is_played_by(user_id) else Reason.NOT_SEATED)
    pair = match.player(match.seats.seat_at(chair)).pair
    # Or two could hand a turn to and fro for ever, as the clock waits for each new board.
    if pair and pair.left_at == match.position:
        raise Refused(Reason.REJOIN_AFTER_NEXT_MOVE)
    back = match.with_member(chair, replace(match.member(chair), departure=None))
    return turns.without_offers(back, *OfferKind)


def _seems_away(match: Match, now: float) -> bool:
    if match.clock.stop and match.clock.stop.is_lost:
        return True
    patience = timing.allowed(match) / 2 if match.options.clock else timing.IDLE_AFTER
    return match.clock.used(now) >= patience
