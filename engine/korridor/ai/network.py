"""The two-player network: two small layers, the mover's log-odds of winning, a logit per move."""

from engine.korridor.ai.board import Array, Board
from engine.korridor.ai.features import LAYER, LAYER_BIAS, VALUE, Sight, move_rows
from engine.korridor.ai.vectors import LANES, Vector, row, set_row, splat, total, where_positive
from engine.search.native import inline, inner

STEP_ODDS = 0.25
FENCE_ODDS = 0.25
"""A fixed part of the value, which keeps a step worth something in a game long decided."""


@inner
def evaluate(weights: Array, board: Board, sight: Sight) -> float:
    """The log-odds of a position that has been seen. Leaves both layers in the sight."""
    first = splat(0.0)
    for index in range(sight.count):
        first += row(weights, sight.rows[index])
    set_row(sight.activations, 0, where_positive(first, first))
    second = row(weights, LAYER_BIAS)
    for lane in range(LANES):
        second += row(weights, LAYER + lane) * splat(sight.activations[lane])
    second = where_positive(second, second)
    set_row(sight.activations, 1, second)
    steps = sight.distances[1] - sight.distances[0]
    fences = board.fences[board.turn] - board.fences[board.turn ^ 1]
    return float(total(second * row(weights, VALUE)) + STEP_ODDS * steps + FENCE_ODDS * fences)


@inline
def move_vector(weights: Array, sight: Sight, move: int) -> Vector:
    kind, spot, near_own, near_rival = move_rows(sight, move)
    return (
        row(weights, kind) + row(weights, spot) + row(weights, near_own) + row(weights, near_rival)
    )


@inline
def move_logit(weights: Array, sight: Sight, move: int) -> float:
    return total(move_vector(weights, sight, move) * row(sight.activations, 1))
