"""A small graph network over the squares, which judges positions and rates moves.

Each square looks up what `survey` says of it and its neighbours, then exchanges messages through
its open sides. All weights are rows of one table. With all of them zero, the judgement is the count
of nearer squares: the network learns only the correction.
"""

from functools import cache
from itertools import accumulate, product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.grid import Side
from engine.search.native import ctz, inline, inner, popcount, word
from engine.wallgo.ai.board import MAX_MOVES, NOWHERE, SIZE, SQUARES, Board, squares_in
from engine.wallgo.ai.lanes import BITS, ONE, WIDTH, Lanes, add, dot, eighth, gate, load, mix, store
from engine.wallgo.ai.survey import (
    CONTEXT_SIZES,
    NEARNESS,
    PAWN,
    REGION,
    SHAPE,
    SURVEY_FIELDS,
    ZONE,
    survey,
)
from engine.wallgo.moves import GRID

Weights = NDArray[np.float32]
WEIGHTS_FOLDER = Path(__file__).parent / "weights"

ROUNDS = 2
START, END, BEYOND, BROKEN = range(4)
ROLES = 4
"""The parts that a square can play in a move."""
POOL_SCALE = 1 / 8
_BYTE = 256
_CACHE_LINE = 64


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
    HEAD_MATRIX,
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
    ROWS,
) = accumulate(
    (
        *(matrices * WIDTH for matrices in (ROUNDS, ROUNDS, ROLES, 1)),
        ROUNDS,
        *(_BYTE, _BYTE, _BYTE, int(_SHAPE_CLASS.max()) + 1, BITS, int(_PLACE_CLASS.max()) + 1),
        2 * BITS,
        *(sum(CONTEXT_SIZES),) * 2,
        ROLES * BITS,
        _MOVE_KINDS,
        *(1,) * 4,
    ),
    initial=0,
)

# The first row of each part of the activations. Each has a row for each square, and one for
# NOWHERE that stays zero.
LINKED = (ROUNDS + 1) * BITS
ROLE = LINKED + ROUNDS * BITS
POOLED = ROLE + ROLES * BITS
HEAD = POOLED + 1
ACTIVATIONS = HEAD + 1
TOP = ROUNDS * BITS

_MIND = np.dtype(
    [
        ("weights", np.int16, (ROWS, WIDTH)),
        ("cells", np.int16, (ACTIVATIONS, WIDTH)),
        *SURVEY_FIELDS,
        ("roles", np.int64, ROLES),
        ("moves", np.int32, MAX_MOVES),
        ("ratings", np.float32, MAX_MOVES),
    ]
)


def read_weights(path: Path) -> Weights:
    stored: Weights = np.load(path)
    if getattr(stored, "shape", None) != (ROWS, WIDTH):
        raise ValueError(f"{path} does not hold the weights of a Wall Go network")
    return stored.astype(np.float32)


def write_weights(path: Path, weights: Weights) -> None:
    with path.open("wb") as file:
        np.save(file, weights.astype(np.float16))


@cache
def shipped_weights(players: int) -> Weights:
    return read_weights(WEIGHTS_FOLDER / ("duel.npy" if players == 2 else "crowd.npy"))


def new_mind(weights: Weights) -> Any:
    """The weights and the network's scratch space, as one record aligned for vector loads."""
    memory = np.zeros(_MIND.itemsize + _CACHE_LINE, np.uint8)
    first = -memory.ctypes.data % _CACHE_LINE
    mind = memory[first : first + _MIND.itemsize].view(_MIND)[0]
    set_weights(mind, weights)
    return mind


def set_weights(mind: Any, weights: Weights) -> None:
    fixed = np.rint(weights * ONE)
    interleaved = fixed[:ROUND_BIAS].reshape(-1, 2, WIDTH).swapaxes(1, 2)
    fixed[:ROUND_BIAS] = interleaved.reshape(-1, WIDTH)
    mind["weights"] = fixed


@inline
def input_rows(mind: Any, square: int) -> tuple[int, ...]:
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
        _NEIGHBOUR_ROWS + (codes[NEARNESS, _BESIDE[square, 0]] & near) + (shape & 1) * BITS,
        _NEIGHBOUR_ROWS + (codes[NEARNESS, _BESIDE[square, 1]] & near) + (shape >> 1 & 1) * BITS,
        _NEIGHBOUR_ROWS + (codes[NEARNESS, _BESIDE[square, 2]] & near) + (shape >> 2 & 1) * BITS,
        _NEIGHBOUR_ROWS + (codes[NEARNESS, _BESIDE[square, 3]] & near) + (shape >> 3 & 1) * BITS,
    )


@inline
def linked_sum(mind: Any, cells: Any, first: int, square: int) -> Lanes:
    """The sum over the square's open sides. A closed one reads the zero row at NOWHERE."""
    links = _LINKS[square, mind.codes[SHAPE, square] & _OPEN_SIDES]
    upright = add(load(cells, first + links[0]), load(cells, first + links[2]))
    return add(upright, add(load(cells, first + links[1]), load(cells, first + links[3])))


@inner
def judge(mind: Any, board: Board, seat: int, fought_over: int) -> float:
    """The seat's expected final lead with two players, or its expected final score with more."""
    survey(mind, board, seat, fought_over)
    weights, cells = mind.weights, mind.cells
    context = head = pooled = load(cells, NOWHERE)
    for index in range(len(CONTEXT_SIZES)):
        context = add(context, load(weights, SQUARE_CONTEXT + mind.context[index]))
        head = add(head, load(weights, HEAD_CONTEXT + mind.context[index]))
    squares = mind.active
    while squares:
        square = ctz(squares)
        squares &= squares - 1
        cell = context
        for row in input_rows(mind, square):
            cell = add(cell, load(weights, row))
        store(cells, square, gate(cell, cell))
    for layer in range(ROUNDS):
        below, pooled = layer * BITS, load(cells, NOWHERE)
        squares = mind.active
        while squares:
            square = ctz(squares)
            squares &= squares - 1
            store(cells, LINKED + below + square, linked_sum(mind, cells, below, square))
        squares = mind.active
        while squares:
            square = ctz(squares)
            squares &= squares - 1
            own, linked = load(cells, below + square), load(cells, LINKED + below + square)
            cell = add(own, load(weights, ROUND_BIAS + layer))
            cell = add(cell, mix(weights, SELF_MATRIX + layer * WIDTH, own))
            cell = add(cell, mix(weights, LINK_MATRIX + layer * WIDTH, linked))
            cell = gate(cell, cell)
            store(cells, below + BITS + square, cell)
            pooled = add(pooled, eighth(cell))
    head = add(head, mix(weights, HEAD_MATRIX, pooled))
    head = gate(head, head)
    store(cells, POOLED, pooled)
    store(cells, HEAD, head)
    learned = dot(pooled, load(weights, SUM_OUTPUT)) / POOL_SCALE
    learned += dot(head, load(weights, HEAD_OUTPUT))
    counted = popcount(mind.ours) - (popcount(mind.theirs) if board.players == 2 else 0)
    return counted + learned


@inline
def role_row(mind: Any, role: int, square: int) -> int:
    return _ROLE_ROWS + role * BITS + (word(mind.codes[NEARNESS, square]) & BITS - 1)


@inline
def kind_row(mind: Any, move: int) -> int:
    start, end, beyond, low, high = squares_in(move)
    facing = beyond - end + SIZE
    corners = popcount(mind.codes[SHAPE, end] & _WALL_CORNERS[facing])
    kind = word(_WALK_CLASS[end - start + 2 * SIZE, facing])
    breaking = 0
    if high:
        sides = 1 << low | 1 << high
        breaking = 1 + (sides & (1 << start | 1 << end) != 0) + (sides == 1 << end | 1 << beyond)
    return KIND_ROWS + (kind * _BREAK_KINDS + breaking) * _CORNER_COUNTS + corners


@inline
def move_cell(mind: Any, move: int) -> Lanes:
    start, end, beyond, low, high = squares_in(move)
    cells = mind.cells
    cell = add(load(mind.weights, kind_row(mind, move)), load(cells, ROLE + START * BITS + start))
    cell = add(cell, load(cells, ROLE + END * BITS + end))
    cell = add(cell, load(cells, ROLE + BEYOND * BITS + beyond))
    if high:
        broken = ROLE + BROKEN * BITS
        cell = add(cell, add(load(cells, broken + low), load(cells, broken + high)))
    return gate(cell, cell)


@inline
def soft_exp(power: float) -> float:
    """Close to `exp` for the powers below zero that matter, and several times as fast."""
    result = max(1.0 + power / 64, 0.0)
    for _ in range(6):
        result *= result
    return result


@inner
def rate_moves(mind: Any, count: int, sharpness: float) -> None:
    """Give each of `mind.moves` its chance of being best. `judge` must just have seen the mover."""
    starts = ends = beyonds = broken = word(0)
    for index in range(count):
        start, end, beyond, low, high = squares_in(word(mind.moves[index]))
        starts |= 1 << start
        ends |= 1 << end
        beyonds |= 1 << beyond
        broken |= 1 << low | 1 << high if high else 0
    for role, squares in enumerate((starts, ends, beyonds, broken)):
        mind.roles[role] = squares & mind.active
        while squares:
            square = ctz(squares)
            squares &= squares - 1
            cell = load(mind.cells, NOWHERE)
            if mind.active >> square & 1:
                cell = mix(mind.weights, ROLE_MATRIX + role * WIDTH, load(mind.cells, TOP + square))
                cell = add(cell, load(mind.weights, role_row(mind, role, square)))
            store(mind.cells, ROLE + role * BITS + square, cell)
    ratings = mind.ratings
    highest = -np.inf
    for index in range(count):
        cell = move_cell(mind, word(mind.moves[index]))
        ratings[index] = rating = dot(cell, load(mind.weights, MOVE_OUTPUT))
        highest = max(highest, rating)
    for index in range(count):
        ratings[index] = soft_exp(sharpness * (ratings[index] - highest))
    mass = 0.0
    for index in range(count):
        mass += ratings[index]
    for index in range(count):
        ratings[index] *= 1 / mass
