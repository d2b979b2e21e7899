"""What happens when time is up, and when a match next needs a look."""

import random
from dataclasses import replace

from bot.matches import clocks, reminders, results, turns
from bot.matches.model import Departure, Match, MatchEnding, NewsKind
from engine.game import Seat
from engine.registry import GAMES

LEASE_SECONDS = 20
"""How long a process has for the work that follows a change, before a sweep takes it over."""
LATE_TURNS_TO_LOSE = 3


def next_look(match: Match, now: float) -> float | None:
    if match.ai_to_move or (match.mover and match.stopped_at is not None):
        return now + LEASE_SECONDS
    moments = (clocks.deadline(match), reminders.notice_time(match))
    return min((at for at in moments if at is not None), default=None)


def enforce(match: Match, now: float) -> Match:
    if not clocks.has_passed(clocks.deadline(match), now):
        return match
    seat, clock = match.turn, match.options.clock
    if seat is None:
        return results.close(match, MatchEnding.EXPIRED, now)
    if clock and clock.plays_on and match.player(seat).late_turns + 1 < LATE_TURNS_TO_LOSE:
        return _move_for_the_late(match, seat, now)
    match = match.with_news(NewsKind.OUT_OF_TIME, seat)
    departed = turns.depart(match, seat, Departure.OUT_OF_TIME, now)
    return reminders.tell_the_absent(match, departed, now)


def _move_for_the_late(match: Match, seat: Seat, now: float) -> Match:
    player, late_moves = match.player(seat), GAMES[match.setup.game].late_moves
    moves = late_moves(match.state) if late_moves else match.state.legal_moves()
    # Seeded, since a change may run again and must then give the same match.
    move = random.Random(f"{match.id} {match.created_at} {match.position}").choice(moves)
    absent = player.absent or not match.first_round_is_over
    late = replace(player, late_turns=player.late_turns + 1, absent=absent)
    match = match.with_player(seat, late).with_news(NewsKind.MOVED_FOR, seat)
    return turns.play(match, match.position, move, now)
