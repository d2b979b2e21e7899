"""Back-propagation through the network."""

import math
from typing import Any

import numpy as np

from engine.search.native import ctz, inline, inner, kernel, word
from engine.search.optimiser import MOVE_LOSS, VALUE_LOSS, Lessons, Method, Notes, add_to, unmix
from engine.search.vectors import BITS, dot, gate, load, scaled, store, zeros
from engine.search.weights import Mind, Weights
from engine.wallgo.ai import network as net
from engine.wallgo.ai.board import NOWHERE, Board, contested, squares_in
from engine.wallgo.ai.features import CONTEXT_SIZES
from engine.wallgo.ai.network import WIDTH
from engine.wallgo.ai.selfplay import MOVES_KEPT, board_in
from engine.wallgo.ai.spares import BEST_SPARE, list_candidates

_VALUE_WEIGHT, _OWNER_WEIGHT = 0.3, 0.05
_OUTLIER_SQUARES = 3.0
_NEGLIGIBLE = 1e-4
_FIRST_SPREAD = 0.1


def first_weights(random: np.random.Generator) -> Weights:
    weights = random.normal(0, _FIRST_SPREAD, (net.ROWS, WIDTH)).astype(np.float32)
    weights[net.POOL_MATRIX : net.ROUND_BIAS - WIDTH] = weights[
        net.SUM_OUTPUT : net.MOVE_OUTPUT
    ] = 0
    return weights


@inner
def _blame_moves(mind: Mind, notes: Notes, lesson: Any, board: Board) -> None:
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
        add_to(notes.slopes, word(net.MOVE_OUTPUT), scaled(cell, error))
        blame = gate(scaled(load(mind.weights, net.MOVE_OUTPUT), error), cell)
        add_to(notes.slopes, net.kind_row(mind, move), blame)
        for part, square in enumerate(squares_in(move)):
            if part < net.BROKEN or squares_in(move)[-1]:
                add_to(notes.blame, net.ROLE + min(part, net.BROKEN) * BITS + square, blame)
    for role in range(net.ROLES):
        squares, first = mind.roles[role], net.ROLE + role * BITS
        unmix(notes, net.ROLE_MATRIX + role * WIDTH, word(net.TOP), first, squares)
        while squares:
            square = ctz(squares)
            squares &= squares - 1
            add_to(
                notes.slopes, net.role_row(mind, role, square), load(notes.blame, first + square)
            )


@inner
def _blame_value(mind: Mind, notes: Notes, error: float, owned: int, lost: int) -> None:
    weights, cells, slopes = mind.weights, mind.cells, notes.slopes
    pooled = net.POOLED + net.ROUNDS - 1
    add_to(slopes, word(net.HEAD_OUTPUT), scaled(load(cells, net.HEAD), error))
    add_to(slopes, word(net.SUM_OUTPUT), scaled(load(cells, pooled), error / net.POOL_SCALE))
    store(notes.blame, pooled, scaled(load(weights, net.SUM_OUTPUT), error / net.POOL_SCALE))
    head = gate(scaled(load(weights, net.HEAD_OUTPUT), error), load(cells, net.HEAD))
    store(notes.blame, net.HEAD, head)
    for index in range(len(CONTEXT_SIZES)):
        add_to(slopes, net.HEAD_CONTEXT + mind.context[index], head)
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
        add_to(slopes, word(net.OWNER_OUTPUT), scaled(cell, miss))
        add_to(notes.blame, net.TOP + square, scaled(owner, miss))


@inner
def _blame_round(mind: Mind, notes: Notes, layer: int) -> None:
    blame, below, above = notes.blame, layer * BITS, (layer + 1) * BITS
    unmix(notes, net.POOL_MATRIX + layer * WIDTH, net.POOLED + layer, word(net.HEAD), word(1))
    pooled, news = scaled(load(blame, net.POOLED + layer), net.POOL_SCALE), zeros(notes.blame)
    squares = mind.active
    while squares:
        square = ctz(squares)
        squares &= squares - 1
        own = gate(load(blame, above + square) + pooled, load(mind.cells, above + square))
        store(blame, above + square, own)
        store(blame, below + square, own)
        news += own
    store(blame, net.HEAD, news)
    add_to(notes.slopes, net.ROUND_BIAS + layer, news)
    squares = mind.active
    while squares:
        square = ctz(squares)
        squares &= squares - 1
        store(blame, net.SENT + square, net.linked_sum(mind, blame, above, square))
    unmix(notes, net.SELF_MATRIX + layer * WIDTH, below, above, mind.active)
    unmix(notes, net.LINK_MATRIX + layer * WIDTH, below, word(net.SENT), mind.active)


@inline
def _blame_inputs(mind: Mind, notes: Notes) -> None:
    context, squares = zeros(notes.blame), mind.active
    while squares:
        square = ctz(squares)
        squares &= squares - 1
        blame = gate(load(notes.blame, square), load(mind.cells, square))
        context += blame
        for source in net.input_rows(mind, square):
            add_to(notes.slopes, source, blame)
    for index in range(len(CONTEXT_SIZES)):
        add_to(notes.slopes, net.SQUARE_CONTEXT + mind.context[index], context)


@inner
def _study(mind: Mind, notes: Notes, lesson: Any, seat: int) -> None:
    board = board_in(lesson)
    wanted, lost = lesson.scores[seat], word(0)
    for other in range(board.players):
        if other != seat:
            lost |= lesson.owned[other]
            wanted -= lesson.scores[other] if board.players == 2 else 0
    error = net.judge(mind, board, seat, contested(board)) - wanted
    notes.losses[VALUE_LOSS] += error * error
    for row in range(net.TOP, net.ACTIVATIONS):
        store(notes.blame, row, zeros(notes.blame))
    for first in range(0, net.SENT, BITS):
        for row in range(first, first + NOWHERE):
            store(notes.inputs, row, scaled(load(mind.cells, row), 1.0))
    for row in range(net.POOLED, net.HEAD):
        store(notes.inputs, row, scaled(load(mind.cells, row), 1.0))
    error = _VALUE_WEIGHT * min(max(error, -_OUTLIER_SQUARES), _OUTLIER_SQUARES)
    _blame_value(mind, notes, error, lesson.owned[seat], lost)
    if seat == board.seat:
        _blame_moves(mind, notes, lesson, board)
    for layer in range(net.ROUNDS - 1, -1, -1):
        _blame_round(mind, notes, layer)
    _blame_inputs(mind, notes)


@kernel
def _find_slopes(mind: Mind, notes: Notes, lessons: Lessons) -> None:
    for index in range(len(lessons)):
        lesson = lessons[index]
        _study(mind, notes, lesson, word(lesson.seat))
        if lesson.players > 2:
            other = (lesson.seat + 1 + index % (lesson.players - 1)) % lesson.players
            _study(mind, notes, lesson, other)


METHOD = Method(
    net.LAYOUT, net.ACTIVATIONS, first_weights, _find_slopes, batch=256, decay=0.02, matrix_pace=0.3
)
