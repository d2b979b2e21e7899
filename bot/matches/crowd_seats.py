"""What a match knows of a crowd: its seat and its time. `bot.crowds` has the votes."""

from dataclasses import replace

from bot.clocks.controls import CLOCKS, TimeControl
from bot.matches.model import Match
from bot.matches.parts.origin import Source
from bot.matches.parts.seats import Crowd, Phase, Player
from bot.matches.reasons import Reason
from bot.refusals import Refused

USUAL_CLOCK = "90s"


def suits(clock: TimeControl | None) -> bool:
    return clock is not None and not (clock.is_whole_game or clock.plays_on)


def check_clock(clock: TimeControl | None) -> None:
    if not suits(clock):
        raise Refused(Reason.NO_CLOCK_FOR_A_CROWD)


def lobby_for_a_crowd(match: Match) -> Match:
    """Only against the AI can there be more seats than two."""
    options, count = match.options, match.options.players or max(len(match.players), 2)
    if match.club_id is None:
        raise Refused(Reason.CROWD_NEEDS_A_SERVER)
    has_only_ai = len(match.players) == count and all(p.is_machine for p in match.players[1:])
    if len(match.players) > count or (count > 2 and not has_only_ai):
        raise Refused(Reason.CROWD_HAS_ONE_OPPONENT)
    clock = options.clock if suits(options.clock) else CLOCKS[USUAL_CLOCK]
    return replace(match, options=replace(options, players=count, clock=clock))


def seated(match: Match) -> Match:
    """As a lobby starts, its host gives their seat to the channel."""
    if not match.seats.crowds:
        match = match.with_player(match.seats.people[0], Player(Crowd(match.club_id)))
    return replace(match, origin=replace(match.origin, source=Source.CROWD))


def in_phase(match: Match, phase: Phase) -> Match:
    assert match.turn
    return match.with_player(match.turn, match.player(match.turn).with_side(phase=phase))


def started_again(match: Match, now: float) -> Match:
    return in_phase(match, Phase.AGAIN).with_clock(match.clock.next_turn(now, is_seen=True))
