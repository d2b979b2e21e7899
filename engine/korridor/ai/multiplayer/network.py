"""The four-player network: each seat's chance to win, and a logit for each move.

Each seat's features are summed. Two small layers then mix each seat's sums with those of the three
after it, with the same weights whichever seat it is. A move's logit adds up how all four see it.
"""

import math
from functools import cache

from engine.korridor.ai.board import MAX_SEATS, Board
from engine.korridor.ai.features import PARTS, WIDTH
from engine.korridor.ai.multiplayer.features import (
    DEEP,
    DEEP_MATRIX,
    EARLIER_ROWS,
    FIRST_SEAT_ROW,
    HIDDEN,
    HIDDEN_MATRIX,
    LAST_SEAT,
    POLICY,
    POLICY_MATRIX,
    ROWS,
    VALUE,
    move_rows,
)
from engine.korridor.ai.network import FENCE_ODDS, STEP_ODDS, keep
from engine.korridor.ai.tracing import Sight
from engine.search.native import inline, inner
from engine.search.vectors import Vector, dot, load, mix, positive, store, zeros
from engine.search.weights import Layout, Mind, shipped_file

LAYOUT = Layout(ROWS, WIDTH, matrix_rows=VALUE, earlier_rows=EARLIER_ROWS)


@cache
def shipped_mind() -> Mind:
    return LAYOUT.new_mind(LAYOUT.read(shipped_file("korridor", MAX_SEATS)))


@inner
def _mixed_round(mind: Mind, sight: Sight, matrix: int, layer: int, seat: int) -> Vector:
    """A layer's four rows, from this seat's on, each through its own matrix."""
    cell = zeros(sight.cells)
    for onward in range(MAX_SEATS):
        source = layer + (seat + onward & LAST_SEAT)
        cell += mix(mind.matrices, matrix + onward * WIDTH, sight.bytes, source)
    return cell


@inline
def fixed_odds(board: Board, sight: Sight, seat: int) -> float:
    return float(FENCE_ODDS * board.fences[seat] - STEP_ODDS * sight.distances[seat])


@inner
def evaluate(mind: Mind, board: Board, sight: Sight) -> None:
    """Leave the chances of a position that has been seen, and its layers, in the sight."""
    weights, chances = mind.weights, sight.chances
    for seat in range(MAX_SEATS):
        low = high = zeros(sight.cells)
        for index in range(sight.counts[seat]):
            row = FIRST_SEAT_ROW + PARTS * sight.features[seat, index]
            low += load(weights, row)
            high += load(weights, row + 1)
        keep(sight, seat, low)
        keep(sight, MAX_SEATS + seat, high)
    for seat in range(MAX_SEATS):
        cell = zeros(sight.cells)
        for first in range(0, HIDDEN, MAX_SEATS):
            cell += _mixed_round(mind, sight, HIDDEN_MATRIX + first * WIDTH, first, seat)
        keep(sight, HIDDEN + seat, cell)
    total = 0.0
    for seat in range(MAX_SEATS):
        mixed = _mixed_round(mind, sight, DEEP_MATRIX, HIDDEN, seat)
        deep = positive(load(sight.cells, HIDDEN + seat) + mixed)
        store(sight.cells, DEEP + seat, deep)
        fixed = fixed_odds(board, sight, seat)
        present = not sight.departed >> seat & 1
        chances[seat] = math.exp(dot(deep, load(weights, VALUE)) + fixed) if present else 0.0
        total += chances[seat]
    for seat in range(MAX_SEATS):
        chances[seat] /= total


@inner
def prepare_policy(mind: Mind, sight: Sight) -> None:
    """Between `evaluate` and `move_logit`."""
    for seat in range(MAX_SEATS):
        cell = load(sight.cells, DEEP + seat)
        for part in range(PARTS):
            source = part * MAX_SEATS + seat
            cell += mix(mind.matrices, POLICY_MATRIX + part * WIDTH, sight.bytes, source)
        store(sight.cells, POLICY + seat, positive(cell))


@inline
def move_vector(mind: Mind, board: Board, sight: Sight, move: int, seat: int) -> Vector:
    kind, spot, near = move_rows(board, sight, move, seat)
    return load(mind.weights, kind) + load(mind.weights, spot) + load(mind.weights, near)


@inline
def move_logit(mind: Mind, board: Board, sight: Sight, move: int) -> float:
    logit = 0.0
    for seat in range(MAX_SEATS):
        logit += dot(move_vector(mind, board, sight, move, seat), load(sight.cells, POLICY + seat))
    return logit
