"""Playing and leaving. Each function takes a match and returns the next, or raises Refused."""

from dataclasses import replace

from bot.matches import clocks, reminders, results
from bot.matches.model import Departure, Match, MatchEnding, OfferKind, Origin, Status, Verdict
from bot.matches.reasons import Reason
from bot.refusals import Outdated, Refused
from engine.game import PASS, Move, Seat


def check_running(match: Match) -> None:
    if match.status is Status.LOBBY:
        raise Refused(Reason.NOT_STARTED)
    if match.status is not Status.PLAYING:
        raise Outdated(Reason.OVER)


def seat_in_play(match: Match, user_id: int) -> Seat:
    check_running(match)
    seat = match.seat_of(user_id)
    if seat is None:
        raise Refused(Reason.ONLY_WATCHING)
    if seat not in match.people:
        raise Refused(Reason.OUT_OF_THE_MATCH)
    return seat


def check_position(match: Match, position: int) -> None:
    check_running(match)
    if position != match.position:
        raise Outdated(Reason.MOVED_ON)


def check_turn(match: Match, user_id: int, position: int) -> None:
    seat = seat_in_play(match, user_id)
    check_position(match, position)
    if seat != match.turn:
        raise Refused(Reason.NOT_YOUR_TURN)


def play_typed(match: Match, user_id: int, position: int, text: str, now: float) -> Match:
    check_turn(match, user_id, position)
    if (mover := match.mover) and match.turn and mover.late_turns:
        match = match.with_player(match.turn, replace(mover, late_turns=0, absent=False))
    return play(match, position, match.state.parse_move(text), now)


def play(match: Match, position: int, move: Move, now: float) -> Match:
    """Play for the seat to move. An illegal move, an AI's too, fails as the next turn begins."""
    check_position(match, position)
    match = _moved_past_offers(clocks.charge(match, now, moved=True))
    played = begin_turn(replace(match, moves=(*match.moves, str(move))), now)
    return reminders.tell_the_absent(match, played, now) if match.ai_to_move else played


def _moved_past_offers(match: Match) -> Match:
    """Moving on declines an offer, and a takeback must not reach past a newer move."""
    if match.ai_to_move or not (match.offers or match.answers):
        return match
    seat = match.turn
    match = replace(match, answers=tuple(a for a in match.answers if a.asker != seat))
    for offer in match.offers:
        if seat in offer.waiting_for:
            match = match.with_answer(offer, Verdict.DECLINED, seat)
        elif offer.kind in (OfferKind.TAKEBACK, OfferKind.HAND_OVER):
            match = match.with_answer(offer, Verdict.LAPSED)
    return match


def without_offers(match: Match, *kinds: OfferKind) -> Match:
    """Let the offers of these kinds lapse."""
    for offer in match.offers:
        if offer.kind in kinds:
            match = match.with_answer(offer, Verdict.LAPSED)
    return match


def begin_turn(match: Match, now: float) -> Match:
    """Hand the turn to the next seat with a choice, or end the match."""
    while match.state.must_pass():
        match = replace(match, moves=(*match.moves, str(PASS)))
    match = replace(match, position=match.position + 1, offered=(), waiting_since=now)
    match = clocks.restart(clocks.with_banks(match), now)
    outcome = match.state.outcome
    return results.by_the_rules(match, outcome, now) if outcome else match


def note_repost(match: Match, user_id: int) -> Match:
    """A new board drops a half-made move, so others may ask for one only once a turn."""
    if match.turn not in match.people or match.is_turn_of(user_id):
        return match
    if match.reposted_position == match.position:
        raise Outdated(Reason.BROUGHT_DOWN_ALREADY)
    return replace(match, reposted_position=match.position)


def resign(match: Match, user_id: int, now: float) -> Match:
    return depart(match, seat_in_play(match, user_id), Departure.RESIGNED, now)


def depart(match: Match, seat: Seat, departure: Departure, now: float) -> Match:
    order = len(match.departed) + 1
    no_show = match.player(seat).absent or len(match.moves) < seat
    player = replace(
        match.player(seat), departure=departure, departure_order=order, no_show=no_show
    )
    match = without_offers(match.with_player(seat, player), *OfferKind)
    if not match.everyone_has_moved:
        if match.origin is not Origin.TOURNAMENT:
            return results.call_off(match, MatchEnding.NOT_BEGUN, seat, now)
        # A forfeit: it scores in the tournament, and says nothing about anyone's strength.
        match = replace(match, rated=False)
    if len(match.players) - len(match.departed) == 1:
        return results.shared_by_those_in(match, MatchEnding.LAST_SEAT_IN, now)
    if not match.people:
        return results.shared_by_those_in(match, MatchEnding.ONLY_AI_LEFT, now)
    return clocks.restart(match, now) if seat == match.turn else match


def has_a_stake(match: Match, user_id: int) -> bool:
    counts = match.rated or match.can_cost_practice or match.origin is Origin.TOURNAMENT
    return counts and match.seat_of(user_id) is not None


def can_abort(match: Match) -> bool:
    return match.allows_abort and not match.everyone_has_moved and not match.departed


def abort(match: Match, user_id: int, now: float) -> Match:
    seat = seat_in_play(match, user_id)
    if not match.allows_abort:
        raise Refused(Reason.NOT_ALLOWED_HERE)
    if not can_abort(match):
        raise Refused(Reason.TOO_LATE_TO_ABORT)
    return results.call_off(match, MatchEnding.ABORTED, seat, now)
