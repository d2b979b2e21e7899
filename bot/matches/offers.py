"""What needs consent: takeback, draw, restart, hand-over, rematch, a pair's resigning."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from bot.matches import partners, results, timing, turns
from bot.matches.model import Match, Status
from bot.matches.parts.offers import Offer, OfferKind, Verdict
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Chair, Departure
from bot.matches.reasons import Reason
from bot.refusals import Refused

SEQUEL_WANTED = 0
"""Stands in `sequel_id` until the store has made the next match, in the same transaction."""
LEAD_TO_A_MATCH = (OfferKind.REMATCH, OfferKind.RESTART)


class Choice(NamedTuple):
    ply: int
    chair: Chair


def objection(match: Match, kind: OfferKind, chair: Chair, now: float) -> Reason | None:
    """Why that chair cannot make this offer now, if it cannot."""
    members = match.seats.members
    if not match.origin.allows(kind):
        return Reason.NOT_ALLOWED_HERE
    if kind is OfferKind.RESIGN and partners.partner_of(match, chair) is None:
        return Reason.NOT_ALLOWED_HERE
    if kind is OfferKind.DRAW and not (match.origin.allows_abort or match.everyone_has_moved):
        return Reason.TOO_EARLY_TO_DRAW
    if kind is OfferKind.TAKEBACK and last_choice(match, [chair]) is None:
        return Reason.NOTHING_TO_TAKE_BACK
    if kind is OfferKind.DRAW and len(match.seats.people) < 2:
        return Reason.AI_AGREES_NO_DRAW
    if kind is OfferKind.RESTART and any(p.departure or p.handed_over for p in members):
        return Reason.SOMEONE_LEFT
    if kind is OfferKind.HAND_OVER and not (timing.is_idle(match, now) and chair != match.turn):
        return Reason.NOBODY_IDLE
    if kind is OfferKind.HAND_OVER and match.rated and len(match.seats.people) == 2:
        return Reason.CANNOT_UNRATE_ALONE
    if kind is OfferKind.REMATCH and match.sequel_id is not None:
        return Reason.SEQUEL_STARTED
    if kind is OfferKind.REMATCH and any(not (p.user_id or p.is_machine) for p in members):
        return Reason.PLAYER_GONE
    return None


def propose(
    match: Match, user_id: int, kind: OfferKind, now: float, agreed: Collection[Chair] = ()
) -> Match:
    """Make an offer. It takes effect at once when there is nobody to ask but those `agreed`."""
    if kind is OfferKind.REMATCH:
        chair = chair_after_the_end(match, user_id)
        asked = [other for other, player in enumerate(match.seats.members, 1) if player.user_id]
    else:
        chair = turns.chair_in_play(match, user_id)
        idle = match.turn if kind is OfferKind.HAND_OVER else None
        asked = [other for other in _concerned(match, kind, chair) if other != idle]
    if reason := objection(match, kind, chair, now):
        raise Refused(reason)
    for offer in (offer for offer in match.offers.open if _is_open_to(match, offer, chair)):
        if offer.kind is kind and kind is not OfferKind.TAKEBACK and chair in offer.waiting_for:
            return answer(match, user_id, offer.serial, True, now, agreed)
        if offer.kind is kind and (offer.by == chair or kind is not OfferKind.TAKEBACK):
            raise Refused(Reason.ASKED_ALREADY)
    waiting_for = tuple(other for other in asked if other not in (chair, *agreed))
    if waiting_for and kind is not OfferKind.REMATCH:
        if (chair, kind) in match.offers.made:
            raise Refused(Reason.ASK_AFTER_NEXT_MOVE)
        match = match.with_offers(made=(*match.offers.made, (chair, kind)))
    serial = max([match.revision, *(offer.serial + 1 for offer in match.offers.open)])
    earlier = tuple(a for a in match.offers.answers if (a.kind, a.asker) != (kind, chair))
    offer = Offer(kind, chair, serial, waiting_for, now)
    return _advance(match.with_offers(answers=earlier), offer, chair, now)


def resign(match: Match, user_id: int, now: float, agreed: Collection[Chair] = ()) -> Match:
    """At once, unless there is a partner to ask. An AI partner agrees."""
    if partners.partner_of(match, turns.chair_in_play(match, user_id)):
        return propose(match, user_id, OfferKind.RESIGN, now, agreed)
    return turns.resign(match, user_id, now)


def check_not_taken_back_since(match: Match, position: int) -> None:
    """A Take back button outlives the AI's reply, but a double tap must not undo two turns."""
    if match.taken_back_at > position:
        raise Refused(Reason.TAKEN_BACK_ALREADY)


def answer(
    match: Match,
    user_id: int,
    serial: int,
    agrees: bool,
    now: float,
    agreed: Collection[Chair] = (),
) -> Match:
    offer = next((offer for offer in match.offers.open if offer.serial == serial), None)
    chair = match.chair_of(user_id)
    if offer is None:
        raise Refused(Reason.OFFER_GONE)
    if not agrees and chair is not None and _is_open_to(match, offer, chair):
        return _refused(match, offer, chair)
    if chair not in offer.waiting_for:
        raise Refused(Reason.NOT_ASKED)
    if offer.kind is OfferKind.REMATCH and now > offer.made_at + timing.invitation_lifetime(match):
        # Those who agreed may be long gone, so they are asked again.
        return propose(match.with_offers(open=()), user_id, offer.kind, now, agreed)
    waiting_for = tuple(other for other in offer.waiting_for if other not in (chair, *agreed))
    return _advance(match, replace(offer, waiting_for=waiting_for), chair, now)


def dismiss(match: Match, user_id: int) -> Match:
    """Put the scorecard's buttons away."""
    chair = chair_after_the_end(match, user_id)
    for offer in match.offers.open:
        match = _refused(match, offer, chair)
    return match.with_result(dismissed=True)


def without_sequels(match: Match, chair: Chair) -> Match:
    """That chair withdraws or declines every offer of another match."""
    for offer in match.offers.open:
        if offer.kind in LEAD_TO_A_MATCH:
            match = _refused(match, offer, chair)
    return match


def chair_after_the_end(match: Match, user_id: int) -> Chair:
    chair = match.chair_of(user_id)
    if chair is None:
        raise Refused(Reason.ONLY_WATCHING)
    if match.status is not Status.FINISHED or match.dismissed:
        raise Refused(Reason.OFFER_GONE)
    return chair


def unrates(match: Match, kind: OfferKind) -> bool:
    """Whether agreeing costs the match its rating, which everyone must be told first."""
    return match.rated and kind in (OfferKind.TAKEBACK, OfferKind.HAND_OVER)


def _concerned(match: Match, kind: OfferKind, asker: Chair) -> list[Chair]:
    seats = match.seats
    own = seats.chairs_at(seats.seat_at(asker))
    return [chair for chair in seats.in_play if chair in own or kind is not OfferKind.RESIGN]


def _is_open_to(match: Match, offer: Offer, chair: Chair) -> bool:
    return chair in (offer.by, *offer.waiting_for, *_concerned(match, offer.kind, offer.by))


def _refused(match: Match, offer: Offer, chair: Chair) -> Match:
    verdict = Verdict.WITHDRAWN if chair == offer.by else Verdict.DECLINED
    return replace(match, offers=match.offers.answered(offer, verdict, chair))


def _advance(match: Match, offer: Offer, chair: Chair, now: float) -> Match:
    """`chair` has just made the offer, or agreed to it."""
    if offer.waiting_for:
        return replace(match, offers=match.offers.with_offer(offer))
    if chair != offer.by:
        match = replace(match, offers=match.offers.answered(offer, Verdict.ACCEPTED, chair))
    if offer.kind is OfferKind.RESIGN:
        return turns.depart(match, match.seats.seat_at(offer.by), Departure.RESIGNED, now)
    if offer.kind is OfferKind.DRAW and not match.everyone_has_moved:
        return results.call_off(match, MatchEnding.NOT_BEGUN, None, now)
    if offer.kind is OfferKind.DRAW:
        return results.shared_by_those_in(match, MatchEnding.DRAW_AGREED, now)
    if offer.kind is OfferKind.TAKEBACK:
        match = turns.without_offers(match, OfferKind.TAKEBACK, OfferKind.HAND_OVER)
        match = timing.charge(match, now, moved=False).with_stakes(was_losing=match.is_being_lost)
        chose = last_choice(match, [offer.by])
        assert chose
        moves, seats = match.moves[: chose.ply], match.seats.taken_back_to(chose.ply)
        match = replace(match, moves=moves, seats=seats, taken_back_at=match.position + 1)
        match = replace(match, stand_ins=tuple(at for at in match.stand_ins if at < chose.ply))
        return turns.begin_turn(match.with_stakes(rated=False), now)
    if offer.kind is OfferKind.HAND_OVER and (idle := match.turn):
        match = turns.without_offers(match, *OfferKind)
        handed_over = replace(match.player(idle), handed_over=True)
        return timing.restart(match.with_player(idle, handed_over).with_stakes(rated=False), now)
    return results.close(match, MatchEnding.RESTARTED, now).with_result(sequel_id=SEQUEL_WANTED)


def last_choice(match: Match, chairs: Collection[Chair]) -> Choice | None:
    """The latest move that one of those chairs chose. A forced pass is no choice."""
    states = list(match.record.states())[:-1]
    for ply in reversed(range(len(match.options.opening), len(states))):
        chair = match.seats.chooser(states[ply].turn or 1, ply)
        if chair in chairs and not states[ply].must_pass():
            return Choice(ply, chair)
    return None
