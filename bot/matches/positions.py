"""The position after a list of moves, remembered so that a tap need not replay the game."""

from bot.lru import Lru
from engine.game import Setup, State
from engine.registry import start

_MATCHES_REMEMBERED = 3000
"""Some 4 KB each. Replaying a forgotten one costs a tap about a millisecond."""

_known: Lru[tuple[Setup, str], State] = Lru(_MATCHES_REMEMBERED)


def after(setup: Setup, moves: tuple[str, ...]) -> State:
    key = (setup, " ".join(moves))
    if state := _known.get(key):
        return state
    # The position one move earlier is taken out, which leaves one entry for each match.
    state = _known.pop((setup, " ".join(moves[:-1]))) or start(setup)
    for move in moves[state.ply :]:
        state = state.play(state.parse_move(move))
    _known.put(key, state)
    return state
