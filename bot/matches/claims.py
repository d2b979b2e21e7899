"""A stop for a lost board lasts only so long. Then an opponent may claim the win, or close it."""

from bot.matches import deadlines, partners, results, timing, turns
from bot.matches.model import Match
from bot.matches.parts.news import NewsKind
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Chair, Departure
from bot.matches.reasons import Reason
from bot.refusals import Refused
from bot.times import DAY, MINUTE
from engine.game import Seat

_TO_ACT_ON_IT = 0.1
"""A stop may be dated back, so this share of the time is left once it is noticed, at the least."""


def longest_stop(match: Match) -> float:
    """For one player, in the whole match."""
    return 10 * MINUTE if timing.is_live(match) else 3 * DAY


def patience_left(match: Match, now: float) -> float:
    """Of a match that is stopped for a lost board. It goes below 0 once the stop is too long."""
    assert match.turn and match.clock.stop
    longest, clock = longest_stop(match), match.clock
    left = longest - clock.lost(match.turn, now)
    if clock.lost(match.turn, match.clock.stop.since) >= longest:
        return left
    return max(left, longest * _TO_ACT_ON_IT - clock.stopped_for(now))


def opponents(match: Match) -> tuple[Seat, ...]:
    return tuple(seat for seat in match.seats.people if seat != match.turn)


def waiting(match: Match) -> list[Chair]:
    """The people in those seats, and the partner of the one to move."""
    return [chair for chair in match.seats.in_play if chair != match.chair_to_move]


def open_if_due(match: Match, now: float) -> Match:
    """Someone with a partner costs their side nothing: the partner goes on alone."""
    stop = match.clock.stop
    if (
        not (match.mover and stop and stop.is_lost)
        or stop.is_overdue
        or patience_left(match, now) > 0
    ):
        return match
    if (chair := match.chair_to_move) and partners.partner_of(match, chair):
        return partners.hand_on(match, chair, Departure.OUT_OF_TIME, now)
    for chair in waiting(match):
        match = match.with_news(NewsKind.MAY_CLAIM, chair)
    return match.with_clock(match.clock.overdue())


def may_close(match: Match, seat: Seat | None) -> bool:
    stop = match.clock.stop
    return bool(match.mover and stop and stop.is_overdue and seat in opponents(match))


def may_claim(match: Match, seat: Seat | None) -> bool:
    stop = match.clock.stop
    return may_close(match, seat) and stop is not None and seat in (stop.claimants or ())


def claim(match: Match, user_id: int, now: float, *, win: bool) -> Match:
    seat = turns.seat_in_play(match, user_id)
    if not (may_close(match, seat) and match.turn):
        raise Refused(Reason.NOTHING_TO_CLAIM)
    if not win:
        return results.close(match, MatchEnding.UNREACHABLE, now)
    if not may_claim(match, seat):
        raise Refused(Reason.NOT_TOLD)
    return deadlines.lose_on_time(match, match.turn, now)
