"""A small graph network over the squares, which judges positions and rates moves.

Each square looks up what `survey` says of it and its neighbours, then exchanges messages through
its open sides, and with its whole zone. All weights are rows of one table. With all of them zero,
the judgement is the count of nearer squares: the network learns only the correction.
"""

from functools import lru_cache
from itertools import accumulate, product
from pathlib import Path
from threading import get_ident
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.grid import Side
from engine.search.native import ctz, inline, inner, popcount, single, unsigned, word
from engine.search.vectors import (
    BITS,
    Vector,
    dot,
    doubled,
    halved,
    load,
    mix,
    positive,
    store,
    store_bytes,
    zeros,
)
from engine.search.weights import Layout, Mind, shipped_file
from engine.wallgo.ai.board import MAX_MOVES, NOWHERE, SIZE, SQUARES, Board, squares_in
from engine.wallgo.ai.features import (
    CONTEXT_SIZES,
    LEADS,
    NEARNESS,
    PAWN,
    REGION,
    RIVALRY,
    SHAPE,
    SUPPORT,
    SURVEY_FIELDS,
    THREAT,
    ZONE,
    ZONE_NUMBER,
    ZONES,
    survey,
    survey_board,
)
from engine.wallgo.moves import GRID

WIDTH = 16
ROUNDS = 3
INPUTS = 12
START, END, BEYOND, BROKEN = range(4)
ROLES = 4
"""The parts that a square can play in a move."""
_POOL_HALVINGS = 3
POOL_SCALE = 0.5**_POOL_HALVINGS
_BYTE = 256


def _shape_classes() -> NDArray[np.intp]:
    """Numbers the shape codes so that turned and mirrored ones share a number."""

    def smallest(code: int) -> tuple[int, ...]:
        ring = [code >> bit & 1 for side in range(4) for bit in (side, side + 4)]
        mirrored = [ring[-place] for place in range(8)]
        return min(tuple(r[n:] + r[:n]) for r in (ring, mirrored) for n in range(0, 8, 2))

    return np.unique([smallest(code) for code in range(_BYTE)], axis=0, return_inverse=True)[1]


def _place_classes() -> NDArray[np.intp]:
    from_rim = [min(line, SIZE - 1 - line) for line in range(SIZE)]
    places = [sorted(pair) for pair in product(from_rim, repeat=2)]
    return np.unique(places, axis=0, return_inverse=True)[1]


def _walk_classes() -> NDArray[np.intp]:
    """By `end - start` and `beyond - end`: the walk's length, and how the wall faces along it."""
    classes = np.zeros((4 * SIZE + 1, 2 * SIZE + 1), np.intp)
    numbers: dict[tuple[int, int], int] = {}
    for up, right in product(range(-2, 3), repeat=2):
        for wall_up, wall_right in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            if abs(up) + abs(right) <= 2:
                kind = up * up + right * right, up * wall_up + right * wall_right
                index = (up + 2) * SIZE + right, (wall_up + 1) * SIZE + wall_right
                classes[index] = numbers.setdefault(kind, len(numbers) + 1)
    return classes


_SHAPE_CLASS, _PLACE_CLASS, _WALK_CLASS = _shape_classes(), _place_classes(), _walk_classes()
_BESIDE = np.array(
    [
        [NOWHERE if (beside := GRID.neighbour(square, side)) is None else beside for side in Side]
        for square in range(SQUARES)
    ],
    np.uint8,
)
_OPEN_SIDES = 0xF
_IS_OPEN = np.arange(_OPEN_SIDES + 1)[:, None] >> np.arange(4) & 1
_LINKS = np.where(_IS_OPEN, _BESIDE[:, None], NOWHERE).astype(np.uint8, order="C")
_WALL_CORNERS = np.zeros(2 * SIZE + 1, np.intp)
_WALL_CORNERS[[2 * SIZE, SIZE + 1, 0, SIZE - 1]] = 0x90, 0x30, 0x60, 0xC0
_BREAK_KINDS, _CORNER_COUNTS = 4, 3
_MOVE_KINDS = (int(_WALK_CLASS.max()) + 1) * _BREAK_KINDS * _CORNER_COUNTS

# The first row of each part of the table. The square matrices come first.
(
    SELF_MATRIX,
    LINK_MATRIX,
    ROLE_MATRIX,
    POOL_MATRIX,
    ROUND_BIAS,
    _NEARNESS_ROWS,
    _ZONE_ROWS,
    _REGION_ROWS,
    _SHAPE_ROWS,
    _PAWN_ROWS,
    _PLACE_ROWS,
    _NEIGHBOUR_ROWS,
    SQUARE_CONTEXT,
    HEAD_CONTEXT,
    _ROLE_ROWS,
    KIND_ROWS,
    SUM_OUTPUT,
    HEAD_OUTPUT,
    OWNER_OUTPUT,
    MOVE_OUTPUT,
    SUM_DOUBT,
    HEAD_DOUBT,
    _SUPPORT_ROWS,
    _THREAT_ROWS,
    RIVALRY_ROWS,
    LEAD_ROWS,
    ROWS,
) = accumulate(
    (
        *(matrices * WIDTH for matrices in (ROUNDS, ROUNDS, ROLES, ROUNDS)),
        ROUNDS,
        *(_BYTE, _BYTE, _BYTE, int(_SHAPE_CLASS.max()) + 1, BITS, int(_PLACE_CLASS.max()) + 1),
        2 * BITS,
        *(sum(CONTEXT_SIZES),) * 2,
        ROLES * BITS,
        _MOVE_KINDS,
        *(1,) * 6,
        *(_BYTE, _BYTE, _BYTE, LEADS),
    ),
    initial=0,
)

MATRIX_ROWS = ROUND_BIAS

# The first row of each part of the activations. Each has a row for each square, and one for
# NOWHERE that stays zero.
SENT = (ROUNDS + 1) * BITS
ROLE = SENT + BITS
POOLED = ROLE + ROLES * BITS
"""The sum of each zone's squares."""
NEWS = POOLED + ZONES
"""What each zone tells its squares."""
HALVES = NEWS + ZONES
ACTIVATIONS = HALVES + 2 * ZONES
TOP = ROUNDS * BITS

IMPRESSION = np.dtype(
    [("top", np.uint8, (SQUARES, WIDTH)), ("codes", np.uint8, (2, BITS)), ("active", np.int64)]
)
"""All that `rate_moves` needs from `judge`."""

LAYOUT = Layout(
    ROWS,
    WIDTH,
    matrix_rows=MATRIX_ROWS,
    earlier_rows=RIVALRY_ROWS,
    scratch=(
        ("cells", np.int16, (ACTIVATIONS, WIDTH)),
        ("bytes", np.uint8, (ACTIVATIONS, WIDTH)),
        *SURVEY_FIELDS,
        ("log_doubt", np.float64),
        ("moves", np.int32, MAX_MOVES),
        ("ratings", np.float32, MAX_MOVES),
    ),
)


def shipped_mind(players: int) -> Mind:
    """A search writes in its mind, so each thread has its own."""
    return _shipped_mind(shipped_file("wallgo", players), get_ident())


@lru_cache(maxsize=8)
def _shipped_mind(file: Path, _thread: int) -> Mind:
    return LAYOUT.new_mind(LAYOUT.read(file))


@inline
def input_rows(mind: Mind, square: int) -> tuple[int, ...]:
    codes = mind.codes
    shape = word(codes[SHAPE, square])
    near = BITS - 1
    return (
        _NEARNESS_ROWS + codes[NEARNESS, square],
        _ZONE_ROWS + codes[ZONE, square],
        _REGION_ROWS + codes[REGION, square],
        _SHAPE_ROWS + _SHAPE_CLASS[shape],
        _PAWN_ROWS + codes[PAWN, square],
        _PLACE_ROWS + _PLACE_CLASS[square],
        _SUPPORT_ROWS + codes[SUPPORT, square],
        _THREAT_ROWS + codes[THREAT, square],
        _NEIGHBOUR_ROWS + (codes[NEARNESS, _BESIDE[square, 0]] & near) + (shape & 1) * BITS,
        _NEIGHBOUR_ROWS + (codes[NEARNESS, _BESIDE[square, 1]] & near) + (shape >> 1 & 1) * BITS,
        _NEIGHBOUR_ROWS + (codes[NEARNESS, _BESIDE[square, 2]] & near) + (shape >> 2 & 1) * BITS,
        _NEIGHBOUR_ROWS + (codes[NEARNESS, _BESIDE[square, 3]] & near) + (shape >> 3 & 1) * BITS,
    )


@inline
def links_of(mind: Mind, square: int) -> tuple[int, int, int, int]:
    links = _LINKS[square, mind.codes[SHAPE, square] & _OPEN_SIDES]
    return links[0], links[1], links[2], links[3]


@inline
def counted(mind: Mind, board: Board) -> int:
    return popcount(mind.ours) - (popcount(mind.theirs) if board.players == 2 else 0)


@inline
def linked_sum(mind: Mind, cells: Any, first: int, square: int) -> Vector:
    """The sum over the square's open sides. A closed one reads the zero row at NOWHERE."""
    links = links_of(mind, square)
    upright = load(cells, first + links[0]) + load(cells, first + links[2])
    return upright + load(cells, first + links[1]) + load(cells, first + links[3])


@inline
def _keep(mind: Mind, row: int, cell: Vector) -> None:
    store(mind.cells, row, cell)
    store_bytes(mind.bytes, row, cell)


@inline
def _tell_zones(mind: Mind, layer: int, zones: int) -> None:
    """Multiply the first rows of POOLED by the round's matrix, into NEWS.

    Rounding a sum to one byte would shift all its squares alike, so it is split into two.
    """
    cells, matrix = mind.cells, POOL_MATRIX + layer * WIDTH
    for zone in range(zones):
        pooled = load(cells, POOLED + zone)
        coarse = halved(pooled, 7)
        store_bytes(mind.bytes, HALVES + 2 * zone, doubled(coarse, 4))
        store_bytes(mind.bytes, HALVES + 2 * zone + 1, doubled(pooled - doubled(coarse, 7), 2))
    for zone in range(zones):
        coarse = mix(mind.matrices, matrix, mind.bytes, HALVES + 2 * zone)
        fine = mix(mind.matrices, matrix, mind.bytes, HALVES + 2 * zone + 1)
        store(cells, NEWS + zone, doubled(coarse, 3) + halved(fine, 2))


@inner
def _exchange(mind: Mind, layer: int) -> None:
    """One round of messages. It reads NEWS, and leaves POOLED."""
    cells, matrices, below = mind.cells, mind.matrices, layer * BITS
    self_matrix, link_matrix = SELF_MATRIX + layer * WIDTH, LINK_MATRIX + layer * WIDTH
    bias, zone_of = load(mind.weights, ROUND_BIAS + layer), mind.codes[ZONE_NUMBER]
    for zone in range(ZONES):
        store(cells, POOLED + zone, zeros(cells))
    squares = mind.active
    while squares:
        square = ctz(squares)
        squares &= squares - 1
        own = mix(matrices, self_matrix, mind.bytes, below + square)
        store(cells, SENT + square, mix(matrices, link_matrix, mind.bytes, below + square))
        store(cells, below + BITS + square, load(cells, below + square) + bias + own)
    squares = mind.active
    while squares:
        square = ctz(squares)
        squares &= squares - 1
        row, zone = below + BITS + square, word(zone_of[square])
        cell = load(cells, row) + load(cells, NEWS + zone) + linked_sum(mind, cells, SENT, square)
        cell = positive(cell)
        _keep(mind, row, cell)
        store(cells, POOLED + zone, load(cells, POOLED + zone) + halved(cell, _POOL_HALVINGS))


@inner
def judge_seat(mind: Mind, board: Board, seat: int, fought_over: int) -> float:
    """The seat's expected final lead with two players, or its expected final score with more.

    It leaves the log of how many squares it expects to be out. `survey_board` must come first.
    """
    survey(mind, board, seat, fought_over)
    weights, cells = mind.weights, mind.cells
    context = head = pooled = zeros(cells)
    for index in range(len(CONTEXT_SIZES)):
        context += load(weights, SQUARE_CONTEXT + mind.context[index])
        head += load(weights, HEAD_CONTEXT + mind.context[index])
    if board.players > 2:
        context += load(weights, LEAD_ROWS + mind.lead)
    squares = mind.active
    while squares:
        square = ctz(squares)
        squares &= squares - 1
        cell = context
        if board.players > 2:
            cell += load(weights, RIVALRY_ROWS + mind.codes[RIVALRY, square])
        for row in input_rows(mind, square):
            cell += load(weights, row)
        _keep(mind, square, positive(cell))
    for zone in range(ZONES):
        store(cells, NEWS + zone, zeros(cells))
    for layer in range(ROUNDS):
        _exchange(mind, layer)
        last = layer == ROUNDS - 1
        if last:  # The whole board is then one zone.
            for zone in range(ZONES):
                pooled += load(cells, POOLED + zone)
            store(cells, POOLED, pooled)
        _tell_zones(mind, layer, 1 if last else mind.zones)
    head = positive(head + load(cells, NEWS))
    mind.log_doubt = dot(pooled, load(weights, SUM_DOUBT)) + dot(head, load(weights, HEAD_DOUBT))
    learned = dot(pooled, load(weights, SUM_OUTPUT)) / POOL_SCALE
    return counted(mind, board) + learned + dot(head, load(weights, HEAD_OUTPUT))


@inline
def judge(mind: Mind, board: Board, fought_over: int) -> float:
    """From the mover's side."""
    survey_board(mind, board)
    return judge_seat(mind, board, board.seat, fought_over)


@inline
def save_impression(mind: Mind, impression: Any) -> None:
    for square in range(SQUARES):
        store(impression.top, square, load(mind.bytes, TOP + square))
    store(impression.codes, 0, load(mind.codes, NEARNESS))
    store(impression.codes, 1, load(mind.codes, SHAPE))
    impression.active = mind.active


@inline
def recall_impression(mind: Mind, impression: Any) -> None:
    for square in range(SQUARES):
        store(mind.bytes, TOP + square, load(impression.top, square))
    store(mind.codes, NEARNESS, load(impression.codes, 0))
    store(mind.codes, SHAPE, load(impression.codes, 1))
    mind.active = impression.active


@inline
def role_row(mind: Mind, role: int, square: int) -> int:
    return _ROLE_ROWS + role * BITS + (word(mind.codes[NEARNESS, square]) & BITS - 1)


@inline
def kind_row(mind: Mind, move: int) -> int:
    start, end, beyond, low, high = squares_in(move)
    facing = beyond - end + SIZE
    corners = popcount(mind.codes[SHAPE, end] & _WALL_CORNERS[unsigned(facing)])
    kind = word(_WALK_CLASS[unsigned(end - start + 2 * SIZE), unsigned(facing)])
    breaking = 0
    if high:
        sides = 1 << low | 1 << high
        breaking = 1 + (sides & (1 << start | 1 << end) != 0) + (sides == 1 << end | 1 << beyond)
    return KIND_ROWS + (kind * _BREAK_KINDS + breaking) * _CORNER_COUNTS + corners


@inline
def move_cell(mind: Mind, move: int) -> Vector:
    start, end, beyond, low, high = squares_in(move)
    cells = mind.cells
    cell = load(mind.weights, kind_row(mind, move)) + load(cells, ROLE + START * BITS + start)
    cell += load(cells, ROLE + END * BITS + end) + load(cells, ROLE + BEYOND * BITS + beyond)
    if high:
        cell += load(cells, ROLE + BROKEN * BITS + low) + load(cells, ROLE + BROKEN * BITS + high)
    return positive(cell)


@inline
def soft_exp(power: float) -> float:
    """Close to `exp` for the powers below zero that matter, and several times as fast."""
    result = max(single(1) + single(power) * single(1 / 64), single(0))
    for _ in range(6):
        result *= result
    return result


@inner
def rate_moves(mind: Mind, count: int, sharpness: float) -> None:
    """Give each of `mind.moves` its chance of being best. `judge` must just have seen the mover."""
    starts = ends = beyonds = broken = word(0)
    for index in range(count):
        start, end, beyond, low, high = squares_in(word(mind.moves[index]))
        starts |= 1 << start
        ends |= 1 << end
        beyonds |= 1 << beyond
        broken |= 1 << low | 1 << high if high else 0
    for role, squares in enumerate((starts, ends, beyonds, broken)):
        while squares:
            square = ctz(squares)
            squares &= squares - 1
            cell = zeros(mind.cells)
            if mind.active >> square & 1:
                cell = mix(mind.matrices, ROLE_MATRIX + role * WIDTH, mind.bytes, TOP + square)
                cell += load(mind.weights, role_row(mind, role, square))
            store(mind.cells, ROLE + role * BITS + square, cell)
    ratings, output = mind.ratings, load(mind.weights, MOVE_OUTPUT)
    # Single precision throughout lets the compiler take eight moves at a time.
    highest, mass, factor = single(-np.inf), single(0), single(sharpness)
    for index in range(count):
        ratings[index] = dot(move_cell(mind, word(mind.moves[index])), output)
        highest = ratings[index] if ratings[index] > highest else highest
    for index in range(count):
        ratings[index] = soft_exp(factor * (ratings[index] - highest))
    for index in range(count):
        mass += ratings[index]
    factor = single(1 / mass)
    for index in range(count):
        ratings[index] *= factor
