"""What the network sees of a four-player position, as rows of its weights.

Each seat is described by itself, with the board turned so that it heads north, and all four use
the same rows. The next seat then always comes from the west.
"""

from typing import Any

import numpy as np

from engine.korridor.ai.board import (
    CUT_OFF,
    FIRST_STEP,
    MAX_SEATS,
    PASS_MOVE,
    SIZE,
    SLOTS,
    SQUARES,
    Array,
    Board,
    distance,
    fence_room,
    fence_set,
    fences_across,
    goal_of,
    other_ways,
    play,
    shortest_paths,
    steps_to,
)
from engine.korridor.ai.features import (
    CONTACTS,
    COUNTS,
    OFFSETS,
    PARTS,
    SPAN,
    THREATS,
    WIDTH,
    capped,
    holds,
    threat,
)
from engine.korridor.ai.wide import load, low_word, lowest, size, store, widen, without_lowest
from engine.korridor.moves import FENCE_LINES
from engine.search.native import inline, inner, word
from engine.search.weights import RowBlocks

LAST_SEAT = MAX_SEATS - 1
"""As a mask, it wraps a seat's number round."""
STOCKS = 6
"""A player holds 0 to 5 fences,"""
RIVAL_STOCKS = 16
"""and the others together 0 to 15."""
DELAYS = 10
"""A fence misses a pawn's paths, cuts only some of them, or costs it 1 to 8 steps or more."""
GAINS = 7
MAX_ROWS = SQUARES + 63

_block = RowBlocks()
# The square matrices, by how many seats on their input comes from, and the value's weights.
HIDDEN_MATRIX, DEEP_MATRIX = _block(PARTS * MAX_SEATS * WIDTH), _block(MAX_SEATS * WIDTH)
POLICY_MATRIX, VALUE = _block(PARTS * WIDTH), _block(1)
# Moves, as the mover sees them and as each seat after it does.
MOVE, MOVE_OFFSET = _block(2 * PASS_MOVE), _block(2 * 3 * OFFSETS)
FENCE_KIND = _block(MAX_SEATS * DELAYS * CONTACTS)
STEP_KIND = _block(GAINS + 2 * MAX_SEATS)
FIRST_SEAT_ROW = _block.total
# The features of a seat.
_block = RowBlocks()
PAWN, GONE, RIVAL_OFFSET = _block(SQUARES), _block(MAX_SEATS), _block(LAST_SEAT * OFFSETS)
FENCE, NEAR_FENCE, PATH = _block(FIRST_STEP), _block(2 * OFFSETS), _block(2 * SQUARES)
DISTANCE, LEAD = _block(MAX_SEATS * COUNTS), _block(MAX_SEATS * THREATS * COUNTS)
STOCK, STOCK_PAIR = _block(MAX_SEATS * STOCKS), _block(STOCKS * RIVAL_STOCKS)
EXPOSURE, GAP = _block(RIVAL_STOCKS * COUNTS), _block(LAST_SEAT * 2 * COUNTS)
TALLIES = 6
TALLY = _block(TALLIES * THREATS * COUNTS)
TRUSTED = _block(MAX_SEATS)
ROWS = FIRST_SEAT_ROW + PARTS * _block.total

# The masks of a sight. Each of the first five has one for each seat.
ON_PATH, ON_EVERY_PATH, REACHED, CUTS_PATH, CUTS_SURELY = range(0, 5 * MAX_SEATS, MAX_SEATS)
FITTING, TOUCHING, CLOSING = range(5 * MAX_SEATS, 5 * MAX_SEATS + 3)
# The layers of a sight, after those of the parts. Each has a row for each seat.
HIDDEN, DEEP, POLICY, LAYERS = range(PARTS * MAX_SEATS, (PARTS + 4) * MAX_SEATS, MAX_SEATS)

SIGHT_FIELDS = [
    ("cells", np.int16, (LAYERS, WIDTH)),
    ("bytes", np.uint8, (LAYERS, WIDTH)),
    ("masks", np.int64, 2 * (CLOSING + 1)),
    ("distances", np.int64, MAX_SEATS),
    ("anchors", np.int64, MAX_SEATS),  # Added to a place, gives its offset from that seat's pawn.
    ("departed", np.int64),  # A mask of seats,
    ("trusted", np.int64),  # and one of those who are known to play with care.
    ("counts", np.int64, MAX_SEATS),
    ("features", np.int16, (MAX_SEATS, MAX_ROWS)),
    ("layers", np.int64, 2 * SQUARES),
    ("effects", np.int8, (PASS_MOVE, MAX_SEATS)),  # What each move does to each seat.
    ("chances", np.float64, MAX_SEATS),
]
Sight = Any
"""One record of SIGHT_FIELDS: a position as the network has seen it."""


def _seen_moves(seat: int) -> list[tuple[int, int]]:
    """Each move as it looks to this seat, and its place: its kind and spot on a wider grid."""
    seen = []
    for kind, lines in enumerate((FENCE_LINES, FENCE_LINES, SIZE)):
        turned = kind ^ seat & 1 if lines == FENCE_LINES else kind
        for spot in range(lines * lines):
            rank, file = divmod(spot, lines)
            for _ in range(seat):
                rank, file = file, lines - 1 - rank
            place = turned * OFFSETS + rank * SPAN + file
            seen.append((turned * SLOTS + rank * lines + file, place))
    return seen


_SEEN, _PLACE = np.array([_seen_moves(seat) for seat in range(MAX_SEATS)], np.int16).T.copy()
_CENTRE = 2 * OFFSETS + OFFSETS // 2


@inline
def waits(board: Board, seat: int) -> int:
    """The moves until this seat's turn."""
    return word(seat - board.turn & LAST_SEAT)


@inline
def _centred(difference: int) -> int:
    return capped(max(difference + COUNTS // 2, 0))


@inner
def _trace(board: Board, sight: Sight, seat: int) -> None:
    """Note a seat's shortest paths and the fences that would cut them."""
    steps, some, every = shortest_paths(board, seat, sight.layers)
    masks = sight.masks
    first, second = fences_across(board, some)
    sure_first, sure_second = fences_across(board, every)
    sight.distances[seat] = steps
    store(masks, ON_PATH + seat, some)
    store(masks, ON_EVERY_PATH + seat, every)
    store(masks, REACHED + seat, load(sight.layers, steps))
    store(masks, CUTS_PATH + seat, (first | second) & load(masks, FITTING))
    store(masks, CUTS_SURELY + seat, (sure_first | sure_second) & load(masks, FITTING))


@inner
def _describe(board: Board, sight: Sight, seat: int) -> None:
    features, masks, wait = sight.features[seat], sight.masks, waits(board, seat)
    pawn, steps = FIRST_STEP + board.pawns[seat], sight.distances[seat]
    sight.anchors[seat] = anchor = _CENTRE - _PLACE[pawn, seat]
    features[0] = PAWN - FIRST_STEP + _SEEN[pawn, seat]
    if sight.departed >> seat & 1:
        features[1], sight.counts[seat] = GONE + wait, 2
        return
    count, against, nearest = 1, 0, SQUARES
    if sight.trusted >> seat & 1:
        features[count], count = TRUSTED + wait, count + 1
    for onward in range(LAST_SEAT):
        rival = seat + onward + 1 & LAST_SEAT
        place = _PLACE[FIRST_STEP + board.pawns[rival], seat] + anchor - 2 * OFFSETS
        features[count], count = RIVAL_OFFSET + onward * OFFSETS + place, count + 1
        if not sight.departed >> rival & 1:
            gap = 2 * onward + word(waits(board, rival) < wait)
            features[count] = GAP + gap * COUNTS + _centred(sight.distances[rival] - steps)
            count, against = count + 1, against + board.fences[rival]
            nearest = min(nearest, sight.distances[rival])
    for feature in (
        DISTANCE + wait * COUNTS + capped(steps),
        LEAD + (wait * THREATS + threat(against)) * COUNTS + _centred(nearest - steps),
        STOCK + wait * STOCKS + min(word(board.fences[seat]), STOCKS - 1),
        STOCK_PAIR
        + min(word(board.fences[seat]), STOCKS - 1) * RIVAL_STOCKS
        + min(against, RIVAL_STOCKS - 1),
        EXPOSURE + min(against, RIVAL_STOCKS - 1) * COUNTS + capped(steps),
    ):
        features[count], count = feature, count + 1
    exits, longest, area = other_ways(board, seat, load(masks, REACHED + seat))
    cuts, sure = load(masks, CUTS_PATH + seat), load(masks, CUTS_SURELY + seat)
    loops, first = size(cuts & load(masks, CLOSING)), TALLY + threat(against) * COUNTS
    for tally in (size(sure), loops, size(cuts) >> 1, exits, longest, area >> 2):
        features[count] = first + capped(tally)
        count, first = count + 1, first + THREATS * COUNTS
    path, every = load(masks, ON_PATH + seat), load(masks, ON_EVERY_PATH + seat)
    while path:
        square = lowest(path)
        kind = low_word(every >> square) & 1
        features[count] = PATH - FIRST_STEP + kind * SQUARES + _SEEN[FIRST_STEP + square, seat]
        path, count = without_lowest(path), count + 1
    fences = fence_set(board.horizontal, board.vertical)
    while fences:
        fence = lowest(fences)
        features[count] = FENCE + _SEEN[fence, seat]
        features[count + 1] = NEAR_FENCE + _PLACE[fence, seat] + anchor
        fences, count = without_lowest(fences), count + 2
    sight.counts[seat] = count


@inner
def see(board: Board, sight: Sight) -> None:
    """Fill in the sight, whose `departed` and `trusted` must be set."""
    fitting, touching, closing = fence_room(board)
    store(sight.masks, FITTING, fitting)
    store(sight.masks, TOUCHING, touching)
    store(sight.masks, CLOSING, closing)
    for seat in range(MAX_SEATS):
        _trace(board, sight, seat)
    for seat in range(MAX_SEATS):
        _describe(board, sight, seat)


@inner
def weigh_fences(boards: Array, sight: Sight, fences: int) -> int:
    """Note what these fences do to `boards[0]`, and give the legal ones. Uses `boards[1]`."""
    fences &= load(sight.masks, FITTING)
    left, after = fences, boards[1]
    while left:
        fence = lowest(left)
        left = without_lowest(left)
        boards[1] = boards[0]
        play(after, fence)
        for seat in range(MAX_SEATS):
            effect = holds(sight.masks, CUTS_PATH + seat, fence)
            if effect:
                steps = distance(after, seat)
                if steps == CUT_OFF:
                    fences &= ~(widen(1) << fence)
                    break
                effect = min(effect + steps - sight.distances[seat], DELAYS - 1)
            sight.effects[fence, seat] = effect
    return fences


@inner
def weigh_steps(board: Board, sight: Sight, steps: int) -> None:
    """Note what each step gains the mover, and whether it ends on another seat's paths."""
    while steps:
        square = lowest(steps)
        steps = without_lowest(steps)
        for seat in range(MAX_SEATS):
            if seat == board.turn:
                gain = sight.distances[seat] - steps_to(board, square, goal_of(board, seat))
                effect = min(max(gain + GAINS // 2, 0), GAINS - 1)
            else:
                effect = GAINS + 2 * waits(board, seat) + holds(sight.masks, ON_PATH + seat, square)
            sight.effects[FIRST_STEP + square, seat] = effect


@inline
def move_rows(board: Board, sight: Sight, move: int, seat: int) -> tuple[int, int, int]:
    """The rows that describe a weighed move to one seat."""
    wait, effect = waits(board, seat), word(sight.effects[move, seat])
    kind = STEP_KIND + effect
    if move < FIRST_STEP:
        contact = holds(sight.masks, TOUCHING, move) + holds(sight.masks, CLOSING, move)
        kind = FENCE_KIND + (wait * DELAYS + effect) * CONTACTS + contact
    rival = word(wait > 0)
    return (
        kind,
        MOVE + rival * PASS_MOVE + _SEEN[move, seat],
        MOVE_OFFSET + rival * 3 * OFFSETS + _PLACE[move, seat] + sight.anchors[seat],
    )
