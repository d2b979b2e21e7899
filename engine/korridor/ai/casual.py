"""A stand-in for a casual human player, against which Easy is measured.

It walks a shortest path. When a rival would win the race, it usually looks for a fence, notices
about half of the legal ones, and places the one that gains most. It never looks at a reply.
"""

from random import Random

from engine.korridor.ai.options import best_steps, sensible_options
from engine.korridor.rules import KorridorState
from engine.search.levels import Choice, SearchOptions

LOOKS_FOR_A_FENCE = 0.7
NOTICES_A_FENCE = 0.5


def choose(state: KorridorState, options: SearchOptions) -> Choice:
    rng = Random(f"casual {options.seed} {state.ply}")
    moves = sensible_options(state, departed=state.turn in options.departed)
    choice = rng.choice(best_steps(moves) or moves)
    distances = state.scores()
    rivals = [seat - 1 for seat in state.setup.seats if seat != state.turn]
    leader = min(rivals, key=lambda seat: distances[seat])
    if distances[leader] <= choice.left and rng.random() < LOOKS_FOR_A_FENCE:
        gains = {
            move: move.distances[leader] - distances[leader] + move.gain
            for move in moves
            if move.is_fence and rng.random() < NOTICES_A_FENCE
        }
        if (most := max(gains.values(), default=0)) > 0:
            choice = rng.choice([move for move, gain in gains.items() if gain == most])
    return Choice(choice.move, nodes=len(moves), depth=1)
