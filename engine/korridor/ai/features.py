"""What the network sees of a two-player position, as rows of its weights.

Each side is described by itself, with the board turned so that it heads north, and both use the
same rows. Side 0 is the mover and side 1 the rival.
"""

from typing import Any

import numpy as np

from engine.korridor.ai.board import (
    CUT_OFF,
    FIRST_STEP,
    PASS_MOVE,
    SIZE,
    SLOTS,
    SQUARES,
    Array,
    Board,
    fence_room,
    fence_set,
    fences_across,
    other_ways,
    shortest_paths,
)
from engine.korridor.ai.wide import load, low_word, lowest, size, store, without_lowest
from engine.korridor.moves import FENCE_LINES
from engine.search.native import inline, inner, word
from engine.search.weights import RowBlocks

WIDTH = 32
VIEWS = 4
"""Bit 0 of a view flips the ranks, and MIRRORED flips the files."""
MIRRORED = 2
STOCKS = 11
"""A player holds 0 to 10 fences."""
COUNTS = 24
"""Counts and distances are capped just below this."""
SPAN = 2 * SIZE - 1
OFFSETS = SPAN * SPAN
CUTS = 4
CONTACTS = 3
THREATS = 3
"""The rival has no fence, one or two, or more."""
MAX_ROWS = SQUARES + 63
PARTS = 2
"""A feature of a side takes this many rows."""

_block = RowBlocks()
# The square matrices, the value's weights, and what is known of the position as a whole.
VALUE_MATRIX, POLICY_MATRIX = _block(2 * PARTS * WIDTH), _block(2 * PARTS * WIDTH)
DEEP_MATRIX, VALUE = _block(WIDTH), _block(THREATS * THREATS)
BOTH_STOCKS, RACE = _block(STOCKS * STOCKS), _block(THREATS * THREATS * COUNTS)
# Moves.
MOVE, MOVE_OFFSET = _block(PASS_MOVE), _block(2 * 3 * OFFSETS)
FENCE_KIND, STEP_KIND = _block(CUTS * CUTS * CONTACTS), _block(4)
FIRST_SIDE_ROW = _block.total
# The features of a side.
_block = RowBlocks()
PAWN, RIVAL, RIVAL_OFFSET = _block(SQUARES), _block(SQUARES), _block(OFFSETS)
FENCE, NEAR_FENCE, PATH = _block(FIRST_STEP), _block(2 * OFFSETS), _block(4 * SQUARES)
STOCK_PAIR, EXPOSURE, LEAD = _block(STOCKS * STOCKS), _block(STOCKS * COUNTS), _block(2 * COUNTS)
TALLIES = 7
TALLY = _block(TALLIES * THREATS * COUNTS)
ROWS = FIRST_SIDE_ROW + PARTS * _block.total

# The masks of a sight. Each of the first six is followed by the rival's.
ON_PATH, ON_EVERY_PATH, REACHED, CUTS_PATH, CUTS_TWICE, CUTS_SURELY = range(0, 12, 2)
FITTING, TOUCHING, CLOSING = range(12, 15)
# The layers of a sight, after those of the two sides.
HIDDEN, DEEP, POLICY, LAYERS = range(2 * PARTS, 2 * PARTS + 4)

SIGHT_FIELDS = [
    ("cells", np.int16, (LAYERS, WIDTH)),
    ("bytes", np.uint8, (LAYERS, WIDTH)),
    ("masks", np.int64, 2 * (CLOSING + 1)),
    ("distances", np.int64, 2),
    ("anchors", np.int64, 2),  # Added to a place, gives its offset from that side's pawn.
    ("aspect", np.int64),  # The mover's view, which the anchors are for.
    ("counts", np.int64, 2),
    ("features", np.int16, (2, MAX_ROWS)),
    ("layers", np.int64, 2 * SQUARES),
]
Sight = Any
"""One record of SIGHT_FIELDS: a position as the network has seen it."""


def _seen_moves(view: int) -> list[tuple[int, int]]:
    """Each move as it looks in this view, and its place: its kind and spot on a wider grid."""
    seen = []
    for kind, lines in enumerate((FENCE_LINES, FENCE_LINES, SIZE)):
        ranks = range(lines)[:: -1 if view & 1 else 1]
        files = range(lines)[:: -1 if view & MIRRORED else 1]
        seen += [
            (kind * SLOTS + rank * lines + file, kind * OFFSETS + rank * SPAN + file)
            for rank in ranks
            for file in files
        ]
    return seen


_SEEN, _PLACE = np.array([_seen_moves(view) for view in range(VIEWS)], np.int16).T.copy()
_CENTRE = 2 * OFFSETS + OFFSETS // 2


@inline
def capped(count: int) -> int:
    return count if count < COUNTS else COUNTS - 1


@inline
def threat(fences: int) -> int:
    return word(fences > 0) + word(fences > 2)


@inline
def capped_lead(sight: Sight, side: int) -> int:
    return capped(max(sight.distances[side ^ 1] - sight.distances[side] + COUNTS // 2, 0))


@inline
def holds(masks: Array, mask: int, bit: int) -> int:
    return low_word(load(masks, mask) >> bit) & 1


@inner
def _trace(board: Board, sight: Sight, side: int) -> bool:
    """Note a side's shortest paths and the fences that would cut them. False if it has none."""
    steps, some, every = shortest_paths(board, board.turn ^ side, sight.layers)
    if steps == CUT_OFF:
        return False
    masks = sight.masks
    first, second = fences_across(board, some)
    sure_first, sure_second = fences_across(board, every)
    sight.distances[side] = steps
    store(masks, ON_PATH + side, some)
    store(masks, ON_EVERY_PATH + side, every)
    store(masks, REACHED + side, load(sight.layers, steps))
    store(masks, CUTS_PATH + side, (first | second) & load(masks, FITTING))
    store(masks, CUTS_TWICE + side, first & second)
    store(masks, CUTS_SURELY + side, (sure_first | sure_second) & load(masks, FITTING))
    return True


@inner
def _describe(board: Board, sight: Sight, side: int) -> None:
    seat, view = board.turn ^ side, sight.aspect ^ side
    features, masks = sight.features[side], sight.masks
    pawn, rival = FIRST_STEP + board.pawns[seat], FIRST_STEP + board.pawns[seat ^ 1]
    anchor, against = _CENTRE - _PLACE[pawn, view], word(board.fences[seat ^ 1])
    features[0] = PAWN - FIRST_STEP + _SEEN[pawn, view]
    features[1] = RIVAL - FIRST_STEP + _SEEN[rival, view]
    features[2] = RIVAL_OFFSET - 2 * OFFSETS + _PLACE[rival, view] + anchor
    features[3] = STOCK_PAIR + board.fences[seat] * STOCKS + against
    features[4] = EXPOSURE + against * COUNTS + capped(sight.distances[side])
    features[5] = LEAD + side * COUNTS + capped_lead(sight, side)
    exits, longest, area = other_ways(board, seat, load(masks, REACHED + side))
    cuts, sure = load(masks, CUTS_PATH + side), load(masks, CUTS_SURELY + side)
    harmless = sure & ~load(masks, CUTS_SURELY + (side ^ 1))
    loops = size(cuts & load(masks, CLOSING))
    count, first = 6, TALLY + threat(against) * COUNTS
    for tally in (size(sure), size(harmless), loops, size(cuts) >> 1, exits, longest, area >> 2):
        features[count] = first + capped(tally)
        count, first = count + 1, first + THREATS * COUNTS
    path, every = load(masks, ON_PATH + side), load(masks, ON_EVERY_PATH + side)
    shared = load(masks, ON_PATH + (side ^ 1))
    while path:
        square = lowest(path)
        kind = 2 * (low_word(every >> square) & 1) + (low_word(shared >> square) & 1)
        features[count] = PATH - FIRST_STEP + kind * SQUARES + _SEEN[FIRST_STEP + square, view]
        path, count = without_lowest(path), count + 1
    fences = fence_set(board.horizontal, board.vertical)
    while fences:
        fence = lowest(fences)
        features[count] = FENCE + _SEEN[fence, view]
        features[count + 1] = NEAR_FENCE + _PLACE[fence, view] + anchor
        fences, count = without_lowest(fences), count + 2
    sight.counts[side] = count


@inner
def see(board: Board, sight: Sight, mirror: int) -> bool:
    """Fill in the sight. False if a pawn has no path, which is how the search checks a fence."""
    fitting, touching, closing = fence_room(board)
    store(sight.masks, FITTING, fitting)
    store(sight.masks, TOUCHING, touching)
    store(sight.masks, CLOSING, closing)
    if not (_trace(board, sight, word(0)) and _trace(board, sight, word(1))):
        return False
    sight.aspect = view = board.turn | mirror
    for side in range(2):
        sight.anchors[side] = _CENTRE - _PLACE[FIRST_STEP + board.pawns[board.turn ^ side], view]
        _describe(board, sight, side)
    return True


@inline
def _cut(masks: Array, side: int, fence: int) -> int:
    if holds(masks, CUTS_SURELY + side, fence):
        return CUTS - 1
    return holds(masks, CUTS_PATH + side, fence) + holds(masks, CUTS_TWICE + side, fence)


@inline
def move_rows(sight: Sight, move: int) -> tuple[int, int, int, int]:
    """The rows that describe a step, or a fence that fits."""
    masks = sight.masks
    if move < FIRST_STEP:
        contact = holds(masks, TOUCHING, move) + holds(masks, CLOSING, move)
        cuts = _cut(masks, word(0), move) * CUTS + _cut(masks, word(1), move)
        kind = FENCE_KIND + cuts * CONTACTS + contact
    else:
        square = move - FIRST_STEP
        kind = STEP_KIND + 2 * holds(masks, word(ON_PATH), square)
        kind += holds(masks, ON_PATH + 1, square)
    place = MOVE_OFFSET + _PLACE[move, sight.aspect]
    return (
        kind,
        MOVE + _SEEN[move, sight.aspect],
        place + sight.anchors[0],
        place + 3 * OFFSETS + sight.anchors[1],
    )
