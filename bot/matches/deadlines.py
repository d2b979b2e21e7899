"""What happens when time is up, and when a match next needs a look."""

import random
from dataclasses import replace

from bot.matches import crowd_seats, reminders, results, timing, turns
from bot.matches.model import Match
from bot.matches.parts.news import NewsKind
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Departure, Phase
from bot.scheduler.service import LEASE_SECONDS, Kind
from engine.game import Seat
from engine.registry import GAMES

LOOK = Kind("match", may_run_early=True)
"""Whatever the match with that number has waited for: an AI's move, a notice or a deadline."""
LATE_TURNS_TO_LOSE = 3


def next_look(match: Match, now: float) -> float | None:
    """The process that commits a change has the AI move. A look only takes that over."""
    if match.ai_to_move or (match.mover and match.clock.stop):
        return now + LEASE_SECONDS
    moments = (timing.deadline(match), reminders.notice_time(match))
    return min((at for at in moments if at is not None), default=None)


def time_is_up(match: Match, now: float) -> Match:
    seat, control = match.turn, match.options.clock
    if seat is None:
        return results.close(match, MatchEnding.EXPIRED, now)
    if match.crowd and not timing.awaits_a_vote(match):
        return crowd_seats.in_phase(match, Phase.TIME_UP)
    if control is None and _keeps_nobody_waiting(match):
        return results.close(match, MatchEnding.ABANDONED, now)
    if control and control.plays_on and match.player(seat).late_turns + 1 < LATE_TURNS_TO_LOSE:
        return _move_for_the_late(match, seat, now)
    return lose_on_time(match, seat, now)


def lose_on_time(match: Match, seat: Seat, now: float) -> Match:
    match = match.with_news(NewsKind.OUT_OF_TIME, match.seats.acting_at(seat))
    departed = turns.depart(match, seat, Departure.OUT_OF_TIME, now)
    return reminders.tell_the_absent(match, departed, now)


def _keeps_nobody_waiting(match: Match) -> bool:
    return not match.seats.crowds and sum(not it.is_machine for it in match.seats.members) == 1


def _move_for_the_late(match: Match, seat: Seat, now: float) -> Match:
    player, late_moves = match.player(seat), GAMES[match.setup.game].late_moves
    moves = late_moves(match.state) if late_moves else match.state.legal_moves()
    # Seeded, since a change may run again and must then give the same match.
    move = random.Random(f"{match.id} {match.origin.created_at} {match.position}").choice(moves)
    absent = player.absent or not match.first_round_is_over
    late = replace(player, late_turns=player.late_turns + 1, absent=absent)
    match = match.with_player(seat, late).with_news(NewsKind.MOVED_FOR, match.seats.acting_at(seat))
    return turns.play(match, match.position, move, now)
