"""A stand-in for a casual person, against whom Easy is measured.

It glances at some of its moves, judges each by the projected score shown beside the board,
miscounts a little, and never thinks about the reply.
"""

from random import Random
from typing import cast

from engine.game import Move, State
from engine.search.levels import Choice, SearchOptions
from engine.wallgo.rules import WallGoState
from engine.wallgo.territory import nearest_squares

MOVES_SEEN = 20
MISCOUNT_SQUARES = 1.0


def choose(state: State, options: SearchOptions) -> Choice:
    position = cast(WallGoState, state)
    random = Random(f"casual {options.seed} {state.ply}")
    moves = state.legal_moves()
    seen = random.sample(moves, min(MOVES_SEEN, len(moves)))
    best = max(
        seen, key=lambda move: lead_after(position, move) + random.gauss(0, MISCOUNT_SQUARES)
    )
    return Choice(best, nodes=len(seen), depth=1)


def lead_after(state: WallGoState, move: Move) -> int:
    """The mover's projected squares less those of the best rival."""
    after = state.play(move)
    counts = [mask.bit_count() for mask in nearest_squares(after.pawns, after.barriers)]
    return counts.pop((state.turn or 1) - 1) - max(counts)
