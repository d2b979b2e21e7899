"""The coach never helps in a running match between people.

Positions are compared, not moves, so another order of the same moves hides nothing.
"""

from collections.abc import Hashable, Iterable, Sequence

from bot.coach.refusals import CoachRefusal
from bot.matches import codec
from bot.matches.model import Match, Status
from bot.matches.store import MatchStore
from bot.refusals import Refused
from engine.game import State

OPENING_ROUNDS = 4
"""Unrelated games often begin alike for this long."""


def is_between_people(match: Match) -> bool:
    return match.status is Status.PLAYING and len(match.people) > 1


async def check_may_study(store: MatchStore, user_id: int, states: Sequence[State]) -> None:
    """Refuse a line that ends in one of the user's running matches, or passes through it."""
    line, end = _keys(states), _keys(states[-1:])
    for own in await _running_lines(store, user_id):
        if end & _keys(own) or line & _telling(own):
            raise _refusal()


async def check_may_hint(store: MatchStore, user_id: int, match: Match) -> None:
    """A hint speaks of one position, so an opening that either game has left is no obstacle."""
    if is_between_people(match):
        raise Refused(CoachRefusal.NO_HINTS_BETWEEN_PEOPLE)
    for own in await _running_lines(store, user_id):
        if _keys([match.state]) & _telling(own):
            raise _refusal()


async def _running_lines(store: MatchStore, user_id: int) -> list[list[State]]:
    matches = await store.of_user(user_id, [Status.PLAYING, codec.LEFT])
    return [list(match.record.states()) for match in matches if is_between_people(match)]


def _telling(line: Sequence[State]) -> set[Hashable]:
    """The present position, and the earlier ones that no other game reaches by chance."""
    opening = OPENING_ROUNDS * line[0].setup.players
    return _keys([*line[opening + 1 :], line[-1]])


def _keys(states: Iterable[State]) -> set[Hashable]:
    """The start is left out: it belongs to every game."""
    return {state.position_key() for state in states if state.ply}


def _refusal() -> Refused:
    return Refused(CoachRefusal.POSITION_IN_PLAY)
