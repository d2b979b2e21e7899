"""OpenSpiel's `quoridor` as an outside reference. It is a development dependency."""

from typing import Any

from engine.korridor.moves import FENCE_LINES, GRID
from engine.record import Record

PeerState = Any


def actions(state: PeerState) -> dict[str, int]:
    """The legal actions by our notation. OpenSpiel counts ranks from the top."""
    named = {}
    for action in state.legal_actions():
        file, rank, *direction = state.action_to_string(action)
        ranks = FENCE_LINES if direction else GRID.size
        named["".join([file, str(ranks + 1 - int(rank)), *direction])] = action
    return named


def replay(record: Record) -> PeerState:
    import pyspiel

    state = pyspiel.load_game("quoridor").new_initial_state()
    for move in record.moves:
        state.apply_action(actions(state)[str(move)])
    return state


def count(state: PeerState, depth: int) -> int:
    legal = state.legal_actions()
    if depth == 1:
        return len(legal)
    return sum(count(state.child(action), depth - 1) for action in legal)
