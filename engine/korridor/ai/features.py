"""What the network sees of a two-player position, as rows of its weights.

The board is turned so that the mover heads north. Side 0 is the mover and side 1 the rival.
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
    goal_of,
    neighbours,
    shortest_paths,
)
from engine.korridor.ai.vectors import LANES
from engine.korridor.ai.wide import load, low_word, lowest, size, store, without_lowest
from engine.korridor.moves import FENCE_LINES
from engine.search.native import inline, inner, word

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
MAX_ROWS = 2 * SQUARES + 100

_blocks: list[int] = []


def _block(rows: int) -> int:
    _blocks.append(rows)
    return sum(_blocks) - rows


# The second layer, its bias and the value's weights.
LAYER, LAYER_BIAS, VALUE = _block(LANES), _block(1), _block(1)
# The position as a whole.
FENCE, STOCK_PAIR, PAWN_OFFSET = _block(FIRST_STEP), _block(STOCKS * STOCKS), _block(OFFSETS)
LEAD = _block(4 * COUNTS)
# One block of each of these for each side.
PAWN, PATH, NEAR_FENCE = _block(2 * SQUARES), _block(2 * SQUARES), _block(2 * 2 * OFFSETS)
DISTANCE, STOCK, EXPOSURE = _block(2 * COUNTS), _block(2 * STOCKS), _block(2 * STOCKS * COUNTS)
SURE_CUTS, LOOP_CUTS, ANY_CUTS = _block(2 * COUNTS), _block(2 * COUNTS), _block(2 * COUNTS)
EXITS, LONG_WAY, ROOM = _block(2 * COUNTS), _block(2 * COUNTS), _block(2 * COUNTS)
# Moves.
MOVE, MOVE_OFFSET = _block(PASS_MOVE), _block(2 * 3 * OFFSETS)
FENCE_KIND, STEP_KIND = _block(CUTS * CUTS * CONTACTS), _block(4)
ROWS = sum(_blocks)

# The masks of a sight. Each of the first four is followed by the rival's.
ON_PATH, CUTS_PATH, CUTS_TWICE, CUTS_SURELY, FITTING, TOUCHING, CLOSING = 0, 2, 4, 6, 8, 9, 10

SIGHT = np.dtype(
    [
        ("activations", np.float32, 2 * LANES),
        ("masks", np.int64, 2 * (CLOSING + 1)),
        ("distances", np.int64, 2),
        ("anchors", np.int64, 2),  # Added to a place, gives its offset from that side's pawn.
        ("aspect", np.int64),
        ("count", np.int64),
        ("rows", np.int16, MAX_ROWS),
        ("layers", np.int64, 2 * SQUARES),
    ],
    align=True,
)
Sight = Any
"""One record of the type SIGHT: a position as the network has seen it."""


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
def _capped(count: int) -> int:
    return count if count < COUNTS else COUNTS - 1


@inline
def _other_ways(board: Board, seat: int, reached: int) -> tuple[int, int, int]:
    """Flood on past the nearest goal square: what rival fences could still force on the pawn.

    Gives the goal squares reached, the further steps to the last of them, and the area covered.
    """
    north, east, goal = load(board.north, 0), load(board.east, 0), goal_of(board, seat)
    fresh, steps, longest = reached, 0, 0
    while fresh:
        fresh = neighbours(fresh & ~goal, north, east) & ~reached
        reached |= fresh
        steps += 1
        longest = steps if fresh & goal else longest
    return size(reached & goal), longest, size(reached)


@inner
def _see_side(board: Board, sight: Sight, side: int, count: int) -> int:
    seat, view, rows, masks = board.turn ^ side, sight.aspect, sight.rows, sight.masks
    steps, some, every = shortest_paths(board, seat, sight.layers)
    if steps == CUT_OFF:
        return CUT_OFF
    exits, longest, area = _other_ways(board, seat, load(sight.layers, steps))
    first, second = fences_across(board, some)
    sure_first, sure_second = fences_across(board, every)
    fitting = load(masks, FITTING)
    cuts, sure = (first | second) & fitting, (sure_first | sure_second) & fitting
    store(masks, ON_PATH + side, some)
    store(masks, CUTS_PATH + side, cuts)
    store(masks, CUTS_TWICE + side, first & second)
    store(masks, CUTS_SURELY + side, sure)
    pawn = FIRST_STEP + board.pawns[seat]
    anchor = _CENTRE - _PLACE[pawn, view]
    sight.distances[side], sight.anchors[side] = steps, anchor
    counts = side * COUNTS
    for index in (
        PAWN - FIRST_STEP + side * SQUARES + _SEEN[pawn, view],
        DISTANCE + counts + _capped(steps),
        STOCK + side * STOCKS + board.fences[seat],
        EXPOSURE + (side * STOCKS + board.fences[seat ^ 1]) * COUNTS + _capped(steps),
        SURE_CUTS + counts + _capped(size(sure)),
        LOOP_CUTS + counts + _capped(size(cuts & load(masks, CLOSING))),
        ANY_CUTS + counts + _capped(size(cuts) >> 1),
        EXITS + counts + exits,
        LONG_WAY + counts + _capped(longest),
        ROOM + counts + (area >> 2),
    ):
        rows[count] = index
        count += 1
    while some:
        rows[count] = PATH - FIRST_STEP + side * SQUARES + _SEEN[FIRST_STEP + lowest(some), view]
        some, count = without_lowest(some), count + 1
    return count


@inner
def see(board: Board, sight: Sight, mirror: int) -> bool:
    """Fill in the sight. False if a pawn has no path, which is how the search checks a fence."""
    view, rows = board.turn | mirror, sight.rows
    fitting, touching, closing = fence_room(board)
    store(sight.masks, FITTING, fitting)
    store(sight.masks, TOUCHING, touching)
    store(sight.masks, CLOSING, closing)
    sight.aspect, count = view, word(0)
    for side in range(2):
        count = _see_side(board, sight, side, count)
        if count == CUT_OFF:
            return False
    own, other = board.fences[board.turn], board.fences[board.turn ^ 1]
    lead = sight.distances[1] - sight.distances[0] + COUNTS // 2
    rows[count] = LEAD + (2 * (own > 0) + (other > 0)) * COUNTS + (_capped(lead) if lead > 0 else 0)
    rows[count + 1] = STOCK_PAIR + own * STOCKS + other
    rows[count + 2] = PAWN_OFFSET + OFFSETS // 2 + sight.anchors[0] - sight.anchors[1]
    count += 3
    fences = fence_set(board.horizontal, board.vertical)
    while fences:
        fence = lowest(fences)
        rows[count] = FENCE + _SEEN[fence, view]
        rows[count + 1] = NEAR_FENCE + _PLACE[fence, view] + sight.anchors[0]
        rows[count + 2] = NEAR_FENCE + 2 * OFFSETS + _PLACE[fence, view] + sight.anchors[1]
        fences, count = without_lowest(fences), count + 3
    sight.count = count
    return True


@inline
def _holds(masks: Array, mask: int, bit: int) -> int:
    return low_word(load(masks, mask) >> bit) & 1


@inline
def _cut(masks: Array, side: int, fence: int) -> int:
    if _holds(masks, CUTS_SURELY + side, fence):
        return CUTS - 1
    return _holds(masks, CUTS_PATH + side, fence) + _holds(masks, CUTS_TWICE + side, fence)


@inline
def move_rows(sight: Sight, move: int) -> tuple[int, int, int, int]:
    """The rows that describe a step, or a fence that fits."""
    masks = sight.masks
    if move < FIRST_STEP:
        contact = _holds(masks, TOUCHING, move) + _holds(masks, CLOSING, move)
        cuts = _cut(masks, word(0), move) * CUTS + _cut(masks, word(1), move)
        kind = FENCE_KIND + cuts * CONTACTS + contact
    else:
        square = move - FIRST_STEP
        kind = STEP_KIND + 2 * _holds(masks, word(ON_PATH), square)
        kind += _holds(masks, ON_PATH + 1, square)
    place = MOVE_OFFSET + _PLACE[move, sight.aspect]
    return (
        kind,
        MOVE + _SEEN[move, sight.aspect],
        place + sight.anchors[0],
        place + 3 * OFFSETS + sight.anchors[1],
    )
