"""Back-propagation through the network, and Adam's steps."""

import math
from typing import Any

import numpy as np

from engine.search.native import ctz, inline, inner, kernel, word
from engine.wallgo.ai import network as net
from engine.wallgo.ai.board import NOWHERE, Board, contested, squares_in
from engine.wallgo.ai.lanes import BITS, ONE, WIDTH, Lanes, add, dot, gate, load, scaled, store
from engine.wallgo.ai.selfplay import MOVES_KEPT, board_in
from engine.wallgo.ai.spares import BEST_SPARE, list_candidates
from engine.wallgo.ai.survey import CONTEXT_SIZES

BATCH = 256
VALUE_LOSS, MOVE_LOSS = range(2)
_VALUE_WEIGHT, _OWNER_WEIGHT = 0.3, 0.05
_OUTLIER_SQUARES = 3.0
_NEGLIGIBLE = 1e-4
_MOMENTUM, _SMOOTHING, _EPSILON, _DECAY = 0.9, 0.995, 1e-3, 0.01
_FIRST_SPREAD = 0.1

_NOTES = np.dtype(
    [
        ("slopes", np.float32, (net.ROWS, WIDTH)),
        ("transposed", np.float32, (net.ROUND_BIAS, WIDTH)),
        ("blame", np.float32, (net.ACTIVATIONS, WIDTH)),
        ("scratch", np.float32, (1, WIDTH)),
        ("losses", np.float64, 2),
    ]
)


def first_weights(random: np.random.Generator) -> net.Weights:
    weights = random.normal(0, _FIRST_SPREAD, (net.ROWS, WIDTH)).astype(np.float32)
    weights[net.SUM_OUTPUT : net.MOVE_OUTPUT] = 0
    return weights


class Student:
    """Keeps the weights as floats, and the network's fixed-point copy in step with them."""

    def __init__(self, weights: net.Weights) -> None:
        self.weights = weights.copy()
        self.mind = net.new_mind(weights)
        self._notes = np.zeros(1, _NOTES)[0]
        self._drift, self._energy = np.zeros(weights.shape), np.ones(weights.shape)

    def learn(self, lessons: Any, order: Any, rate: float) -> tuple[float, float]:
        """Study the lessons in this order. Returns the mean errors on values and on moves."""
        notes, slopes = self._notes, self._notes["slopes"]
        notes["losses"] = 0
        for first in range(0, len(order), BATCH):
            matrices = self.weights[: net.ROUND_BIAS].reshape(-1, WIDTH, WIDTH)
            notes["transposed"] = matrices.swapaxes(1, 2).reshape(-1, WIDTH)
            slopes[:] = 0
            _find_slopes(self.mind, notes, lessons[order[first : first + BATCH]])
            self._drift += (1 - _MOMENTUM) * (slopes - self._drift)
            self._energy += (1 - _SMOOTHING) * (slopes * slopes - self._energy)
            change = self._drift / (np.sqrt(self._energy) + _EPSILON)
            self.weights -= rate * (change + _DECAY * self.weights)
            net.set_weights(self.mind, self.weights)
        value, move = notes["losses"] / len(order)
        return float(value), float(move)


@inline
def _add(rows: Any, row: int, lanes: Lanes) -> None:
    store(rows, row, add(load(rows, row), lanes))


@inner
def _unmix(mind: Any, notes: Any, matrix: int, row: int, blame: Lanes) -> None:
    """The reverse of `mix`: blame the matrix, and the row that it multiplied."""
    store(notes.scratch, 0, blame)
    source = load(notes.blame, row)
    for lane in range(WIDTH):
        _add(notes.slopes, matrix + lane, scaled(blame, mind.cells[row, lane] / ONE))
        source = add(source, scaled(load(notes.transposed, matrix + lane), notes.scratch[0, lane]))
    store(notes.blame, row, source)


@inner
def _blame_moves(mind: Any, notes: Any, lesson: Any, board: Board) -> None:
    count = list_candidates(board, contested(board), word(BEST_SPARE), mind.moves)
    mass = 0.0
    for share in lesson.shares:
        mass += share
    if count == 1 or mass == 0:
        return
    net.rate_moves(mind, count, 1.0)
    for index in range(count):
        move, wanted = word(mind.moves[index]), 0.0
        for slot in range(MOVES_KEPT):
            wanted += lesson.shares[slot] if lesson.moves[slot] == move else 0
        wanted /= mass
        if wanted:
            notes.losses[MOVE_LOSS] -= wanted * math.log(mind.ratings[index] + _NEGLIGIBLE)
        error = mind.ratings[index] - wanted
        if abs(error) < _NEGLIGIBLE:
            continue
        cell = net.move_cell(mind, move)
        _add(notes.slopes, word(net.MOVE_OUTPUT), scaled(cell, error))
        blame = gate(scaled(load(mind.weights, net.MOVE_OUTPUT), error), cell)
        _add(notes.slopes, net.kind_row(mind, move), blame)
        for part, square in enumerate(squares_in(move)):
            if part < net.BROKEN or squares_in(move)[-1]:
                _add(notes.blame, net.ROLE + min(part, net.BROKEN) * BITS + square, blame)
    for role in range(net.ROLES):
        squares = mind.roles[role]
        while squares:
            square = ctz(squares)
            squares &= squares - 1
            blame = load(notes.blame, net.ROLE + role * BITS + square)
            _add(notes.slopes, net.role_row(mind, role, square), blame)
            _unmix(mind, notes, net.ROLE_MATRIX + role * WIDTH, net.TOP + square, blame)


@inner
def _blame_value(mind: Any, notes: Any, error: float, owned: int, lost: int) -> None:
    weights, cells, slopes = mind.weights, mind.cells, notes.slopes
    _add(slopes, word(net.HEAD_OUTPUT), scaled(load(cells, net.HEAD), error))
    _add(slopes, word(net.SUM_OUTPUT), scaled(load(cells, net.POOLED), error / net.POOL_SCALE))
    head = gate(scaled(load(weights, net.HEAD_OUTPUT), error), load(cells, net.HEAD))
    _unmix(mind, notes, word(net.HEAD_MATRIX), word(net.POOLED), head)
    for index in range(len(CONTEXT_SIZES)):
        _add(slopes, net.HEAD_CONTEXT + mind.context[index], head)
    pooled = scaled(load(notes.blame, net.POOLED), net.POOL_SCALE)
    pooled = add(pooled, scaled(load(weights, net.SUM_OUTPUT), error))
    # Guessing who ends up with each square is of no use in play, but teaches far more per game.
    owner = load(weights, net.OWNER_OUTPUT)
    squares = mind.active
    while squares:
        square = ctz(squares)
        squares &= squares - 1
        cell = load(cells, net.TOP + square)
        change = (owned >> square & 1) - (lost >> square & 1)
        change -= (mind.ours >> square & 1) - (mind.theirs >> square & 1)
        miss = _OWNER_WEIGHT * (dot(cell, owner) - change)
        _add(slopes, word(net.OWNER_OUTPUT), scaled(cell, miss))
        _add(notes.blame, net.TOP + square, add(pooled, scaled(owner, miss)))


@inner
def _blame_trunk(mind: Any, notes: Any) -> None:
    context = load(notes.blame, NOWHERE)
    for layer in range(net.ROUNDS, -1, -1):
        squares = mind.active
        while squares:
            square = ctz(squares)
            squares &= squares - 1
            row = layer * BITS + square
            blame = load(notes.blame, row)
            if layer < net.ROUNDS:
                blame = add(
                    blame, net.linked_sum(mind, notes.blame, net.LINKED + row - square, square)
                )
            blame = gate(blame, load(mind.cells, row))
            if layer == 0:
                context = add(context, blame)
                for source in net.input_rows(mind, square):
                    _add(notes.slopes, source, blame)
                continue
            below = row - BITS
            _add(notes.slopes, net.ROUND_BIAS + layer - 1, blame)
            _add(notes.blame, below, blame)
            _unmix(mind, notes, net.SELF_MATRIX + (layer - 1) * WIDTH, below, blame)
            _unmix(mind, notes, net.LINK_MATRIX + (layer - 1) * WIDTH, net.LINKED + below, blame)
    for index in range(len(CONTEXT_SIZES)):
        _add(notes.slopes, net.SQUARE_CONTEXT + mind.context[index], context)


@inner
def _study(mind: Any, notes: Any, lesson: Any, seat: int) -> None:
    board = board_in(lesson)
    wanted, lost = lesson.scores[seat], word(0)
    for other in range(board.players):
        if other != seat:
            lost |= lesson.owned[other]
            wanted -= lesson.scores[other] if board.players == 2 else 0
    error = net.judge(mind, board, seat, contested(board)) - wanted
    notes.losses[VALUE_LOSS] += error * error
    for row in range(net.ACTIVATIONS):
        store(notes.blame, row, load(notes.blame, NOWHERE))
    error = _VALUE_WEIGHT * min(max(error, -_OUTLIER_SQUARES), _OUTLIER_SQUARES)
    _blame_value(mind, notes, error, lesson.owned[seat], lost)
    if seat == board.seat:
        _blame_moves(mind, notes, lesson, board)
    _blame_trunk(mind, notes)


@kernel
def _find_slopes(mind: Any, notes: Any, lessons: Any) -> None:
    for index in range(len(lessons)):
        lesson = lessons[index]
        _study(mind, notes, lesson, word(lesson.seat))
        if lesson.players > 2:
            other = (lesson.seat + 1 + index % (lesson.players - 1)) % lesson.players
            _study(mind, notes, lesson, other)
