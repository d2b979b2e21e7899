"""A forfeit at a tournament's table scores only for someone who has shown that they are there."""

from collections.abc import Iterable
from dataclasses import replace

from bot.clocks.pauses import Span, moment_of
from bot.matches import timing
from bot.matches.model import Match, Status
from bot.matches.parts.news import NewsKind
from bot.matches.parts.origin import Source
from bot.matches.parts.seats import RollCall
from bot.matches.reasons import Reason
from bot.refusals import Refused
from bot.times import DAY, MINUTE
from engine.game import Seat


def has_moved(match: Match, seat: Seat) -> bool:
    """Themselves, and not through the AI or the `tv` clock."""
    player = match.player(seat)
    return len(match.moves) >= seat and not (player.absent or player.no_show)


def may_answer(match: Match) -> list[Seat]:
    """The seats that have yet to show that someone is there, and still can."""
    if match.status is not Status.PLAYING:
        return asked(match)
    return _unproven(match) if match.origin.source is Source.TOURNAMENT else []


def asked(match: Match) -> list[Seat]:
    return [seat for seat in match.seats.people if match.player(seat).roll_call is RollCall.ASKED]


def ask(match: Match) -> Match:
    """As a match ends because all the others have gone."""
    for seat in _unproven(match) if match.origin.source is Source.TOURNAMENT else ():
        match = marked(match, seat, RollCall.ASKED).with_news(NewsKind.ROLL_CALL, seat)
    return match


def deadline(match: Match, pauses: Iterable[Span] = ()) -> float:
    """For whoever was asked. As on any clock, an outage takes none of their time."""
    seconds, since = 2 * MINUTE if timing.is_live(match) else DAY, match.ended_at or 0
    return min(moment_of(seconds, since, pauses), since + seconds + timing.ABANDONED_AFTER)


def answer(match: Match, user_id: int, at: float, pauses: Iterable[Span]) -> Match:
    seat = match.seat_of(user_id)
    if seat is None or match.origin.source is not Source.TOURNAMENT:
        raise Refused(Reason.ONLY_WATCHING)
    if seat in match.seats.people and seat not in _unproven(match):
        return match
    if seat not in may_answer(match) or (match.result and at > deadline(match, pauses)):
        raise Refused(Reason.TOO_LATE_TO_BE_HERE)
    return marked(match, seat, RollCall.HERE)


def marked(match: Match, seat: Seat, state: RollCall | None) -> Match:
    return match.with_player(seat, replace(match.player(seat), roll_call=state))


def _unproven(match: Match) -> list[Seat]:
    return [
        seat
        for seat in match.seats.people
        if not has_moved(match, seat) and match.player(seat).roll_call is not RollCall.HERE
    ]
