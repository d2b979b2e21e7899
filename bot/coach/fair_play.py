"""The coach never helps in a running match between people.

Boards are compared, not moves: another order of moves, swapped colours, a mirror or a quarter turn
hides nothing, and nor does an extra wall in a far corner.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from bot.coach.refusals import CoachRefusal
from bot.matches import codec
from bot.matches.model import Match, Status
from bot.matches.store import MatchStore
from bot.refusals import Refused
from engine.game import State
from engine.likeness import Shape, closed_edges, difference, images_of, shape_of
from engine.registry import start

Helped = set[int]
"""The user's matches against the AI that the answer helps with. That is allowed, and noted."""

OPENING_ROUNDS = 4
"""Unrelated games often begin alike for this long."""
_EDGES_FOR_EACH_CHANGE = 3
_MOST_CHANGES = 4


class _Running(NamedTuple):
    """The boards of one match. The usual start is left out: it belongs to every game."""

    every: set[Shape]
    past_the_opening: set[Shape]
    last_round: set[Shape]
    present: set[Shape]

    def is_met_by(self, boards: set[Shape]) -> bool:
        if boards & self.past_the_opening:
            return True
        for present in self.present:
            # The fuller a board, the less likely that another comes near it by chance.
            changes = min(closed_edges(present) // _EDGES_FOR_EACH_CHANGE, _MOST_CHANGES)
            if any(difference(board, present) <= changes for board in boards):
                return True
        return False


def is_between_people(match: Match) -> bool:
    return match.status is Status.PLAYING and len(match.seats.people) > 1


async def check_may_study(store: MatchStore, user_id: int, states: Sequence[State]) -> Helped:
    """Refuse a line that ends in one of the user's running matches, or passes through it."""
    return await _check(store, user_id, states, lambda running: running.every)


async def check_may_analyse(store: MatchStore, user_id: int, states: Sequence[State]) -> Helped:
    """For a board that asks again at each move: an opening that the match has left is free."""
    return await _check(store, user_id, states, lambda running: running.last_round)


async def check_may_hint(store: MatchStore, user_id: int, match: Match) -> Helped:
    """A hint speaks of one position, so the way that led there is no obstacle."""
    if is_between_people(match):
        raise Refused(CoachRefusal.NO_HINTS_BETWEEN_PEOPLE)
    return {match.id} | await check_may_analyse(store, user_id, [match.state])


async def _check(
    store: MatchStore,
    user_id: int,
    states: Sequence[State],
    closed_ends: Callable[[_Running], set[Shape]],
) -> Helped:
    matches = [
        match
        for match in await store.of_user(user_id, [Status.PLAYING, codec.LEFT])
        if match.setup.game == states[0].setup.game
        and (is_between_people(match) or not match.is_helped)
    ]
    if not matches:
        return set()
    line, end, helped = _seen_every_way(states), _seen_every_way(states[-1:]), Helped()
    for match in matches:
        running = _boards_of(match)
        if is_between_people(match):
            if end & closed_ends(running) or running.is_met_by(line):
                raise Refused(CoachRefusal.POSITION_IN_PLAY)
        # Reviewing yesterday's game must not cost today's its rating, just for a like opening.
        elif running.is_met_by(end) or line & running.past_the_opening:
            helped.add(match.id)
    return helped


def _boards_of(match: Match) -> _Running:
    setup, shapes = match.setup, list(map(shape_of, match.record.states()))
    opening = 0 if setup.position else OPENING_ROUNDS * setup.players + 1
    parts = shapes, shapes[opening:], shapes[-setup.players :], shapes[-1:]
    return _Running(*(set(part) - {shape_of(start(setup.usual))} for part in parts))


def _seen_every_way(states: Iterable[State]) -> set[Shape]:
    return {image for state in states for image in images_of(shape_of(state))}
