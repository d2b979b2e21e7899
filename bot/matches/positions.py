"""The position after a list of moves, remembered so that a tap need not replay the game."""

from cachetools import LRUCache

from engine.game import Setup, State
from engine.registry import start

_MATCHES_REMEMBERED = 3000
"""Mostly 3 to 7 KB each. Replaying a forgotten one costs a tap about a millisecond."""
_ENDS_REMEMBERED = 50
"""Kept apart: no later move takes them out, so they would fill the room of the running ones."""

_known: LRUCache[tuple[Setup, str], State] = LRUCache(_MATCHES_REMEMBERED)
_ends: LRUCache[tuple[Setup, str], State] = LRUCache(_ENDS_REMEMBERED)


def after(setup: Setup, moves: tuple[str, ...]) -> State:
    key = (setup, " ".join(moves))
    if state := _known.get(key) or _ends.get(key):
        return state
    earlier = (setup, " ".join(moves[:-1]))
    state = _known.get(earlier) or start(setup)
    for move in moves[state.ply :]:
        state = state.play(state.parse_move(move))
    _known.pop(earlier, None)  # That leaves one entry for each match.
    (_ends if state.outcome else _known)[key] = state
    return state
