"""Playing and leaving. Each function takes a match and returns the next, or raises Refused."""

from dataclasses import replace

from bot.matches import reminders, results, roll_call, timing
from bot.matches.model import Match, Status
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.origin import Source
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Chair, Departure
from bot.matches.reasons import Reason
from bot.refusals import Outdated, Refused
from engine.game import PASS, Move, Seat


def check_running(match: Match) -> None:
    if match.status is Status.LOBBY:
        raise Refused(Reason.NOT_STARTED)
    if match.status is not Status.PLAYING:
        raise Outdated(Reason.OVER)


def chair_in_play(match: Match, user_id: int) -> Chair:
    check_running(match)
    chair = match.chair_of(user_id)
    if chair is None:
        raise Refused(Reason.ONLY_WATCHING)
    if not match.member(chair).is_person_playing:
        goes_on = match.seats.seat_at(chair) in match.seats.people
        raise Refused(Reason.OUT_OF_THE_PAIR if goes_on else Reason.OUT_OF_THE_MATCH)
    return chair


def seat_in_play(match: Match, user_id: int) -> Seat:
    return match.seats.seat_at(chair_in_play(match, user_id))


def check_position(match: Match, position: int) -> None:
    check_running(match)
    if position != match.position:
        raise Outdated(Reason.MOVED_ON)


def check_turn(match: Match, user_id: int, position: int) -> None:
    seat = seat_in_play(match, user_id)
    check_position(match, position)
    if seat != match.turn:
        raise Refused(Reason.NOT_YOUR_TURN)
    if not match.is_turn_of(user_id):
        raise Refused(Reason.PARTNERS_TURN, player=match.actor)


def play_own(
    match: Match,
    position: int,
    text: str,
    now: float,
    *,
    way: int | None,
    at: float,
    forgiven: float,
) -> Match:
    """The person to move made this move at that time, and it came by that way."""
    assert match.chair_to_move and match.mover
    if way not in (None, match.mover.way):
        match = match.with_member(match.chair_to_move, match.mover.with_side(way=way))
    seat = match.turn or 1
    if match.player(seat).late_turns:
        match = match.with_player(seat, replace(match.player(seat), late_turns=0, absent=False))
    return play(match, position, match.state.parse_move(text), now, at, forgiven)


def play(
    match: Match,
    position: int,
    move: Move,
    now: float,
    at: float | None = None,
    forgiven: float = 0,
) -> Match:
    """Play for the seat to move. An illegal move, an AI's too, fails as the next turn begins."""
    check_position(match, position)
    offers = match.offers.after_move_by(match.chair_to_move or 1) if match.mover else match.offers
    charged = timing.charge(match, now if at is None else at, forgiven, moved=True)
    player = match.player(match.turn or 1)
    if not player.acting.is_machine and (player.late_turns or not player.is_person_playing):
        charged = replace(charged, stand_ins=(*match.stand_ins, len(match.moves)))
    seats = match.seats.after_move(match.turn or 1, len(match.moves))
    moves = (*match.moves, str(move))
    played = begin_turn(replace(charged, moves=moves, offers=offers, seats=seats), now)
    return played if match.mover else reminders.tell_the_absent(match, played, now)


def without_offers(match: Match, *kinds: OfferKind) -> Match:
    return replace(match, offers=match.offers.lapsed(*kinds))


def begin_turn(match: Match, now: float) -> Match:
    """Hand the turn to the next seat with a choice, or end the match."""
    while match.state.must_pass():
        match = replace(match, moves=(*match.moves, str(PASS)))
    offers = replace(match.offers, made=()) if match.offers.made else match.offers
    match = timing.restart(replace(match, position=match.position + 1, offers=offers), now)
    outcome = match.state.outcome
    return results.by_the_rules(match, outcome, now) if outcome else match


def note_repost(match: Match, user_id: int) -> Match:
    """A new board drops a half-made move, so others may ask for one only once a turn."""
    if match.mover is None or match.is_turn_of(user_id):
        return match
    if match.feed.reposted_position == match.position:
        raise Outdated(Reason.BROUGHT_DOWN_ALREADY)
    return match.with_feed(reposted_position=match.position)


def resign(match: Match, user_id: int, now: float) -> Match:
    return depart(match, seat_in_play(match, user_id), Departure.RESIGNED, now)


def depart(match: Match, seat: Seat, departure: Departure, now: float) -> Match:
    order = len(match.seats.departed) + 1
    no_show = match.player(seat).absent or len(match.moves) < seat
    player = replace(
        match.player(seat), departure=departure, departure_order=order, no_show=no_show
    )
    match = without_offers(match.with_player(seat, player), *OfferKind)
    if leaving_calls_off(match):
        return results.call_off(match, MatchEnding.NOT_BEGUN, seat, now)
    if not (match.everyone_has_moved or match.can_cost_practice):
        # A forfeit: it scores in the tournament, and says nothing about anyone's strength.
        match = match.with_stakes(rated=False)
    if len(match.players) - len(match.seats.departed) == 1:
        return roll_call.ask(results.shared_by_those_in(match, MatchEnding.LAST_SEAT_IN, now))
    if not match.seats.people:
        return results.shared_by_those_in(match, MatchEnding.ONLY_AI_LEFT, now)
    return timing.restart(match, now) if seat == match.turn else match


def leaving_calls_off(match: Match) -> bool:
    has_begun = match.everyone_has_moved or match.can_cost_practice
    return not has_begun and match.origin.source is not Source.TOURNAMENT


def has_a_stake(match: Match, user_id: int) -> bool:
    counts = match.rated or match.can_cost_practice or match.origin.source is Source.TOURNAMENT
    return counts and match.seat_of(user_id) is not None


def can_abort(match: Match) -> bool:
    has_begun = match.everyone_has_moved or match.can_cost_practice
    return match.origin.allows_abort and not has_begun and not match.seats.departed


def abort(match: Match, user_id: int, now: float) -> Match:
    seat = seat_in_play(match, user_id)
    if not match.origin.allows_abort:
        raise Refused(Reason.NOT_ALLOWED_HERE)
    if not can_abort(match):
        raise Refused(Reason.TOO_LATE_TO_ABORT)
    return results.call_off(match, MatchEnding.ABORTED, seat, now)
