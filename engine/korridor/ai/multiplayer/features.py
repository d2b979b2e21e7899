"""What the network sees of a four-player position, as rows of its weights.

Each seat is described by itself, with the board turned so that it heads north, and all four use
the same rows. The next seat then always comes from the west.
"""

import numpy as np

from engine.korridor.ai.board import (
    FIRST_STEP,
    MAX_SEATS,
    PASS_MOVE,
    SQUARES,
    Board,
    goal_of,
    steps_to,
)
from engine.korridor.ai.features import CONTACTS, COUNTS, PARTS, THREATS, WIDTH, capped, threat
from engine.korridor.ai.multiplayer.delays import (
    CUTTING_OFF,
    DELAY_FIELDS,
    DELAYS,
    LENGTHENING,
    find_delays,
)
from engine.korridor.ai.tracing import (
    CENTRE,
    CLOSING,
    FITTING,
    OFFSETS,
    ON_PATH,
    TOUCHING,
    Sight,
    holds,
    list_fences,
    list_path,
    tallies,
    trace,
    traced_fields,
    view_tables,
)
from engine.korridor.ai.wide import load, lowest, size, store, widen, without_lowest
from engine.search.native import inline, inner, unsigned, word
from engine.search.weights import RowBlocks

LAST_SEAT = MAX_SEATS - 1
"""As a mask, it wraps a seat's number round."""
STOCKS = 6
"""A player holds 0 to 5 fences,"""
RIVAL_STOCKS = 16
"""and the others together 0 to 15."""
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
FENCE, PATH = _block(FIRST_STEP + 2 * OFFSETS), _block(2 * SQUARES)
DISTANCE, LEAD = _block(MAX_SEATS * COUNTS), _block(MAX_SEATS * THREATS * COUNTS)
STOCK, STOCK_PAIR = _block(MAX_SEATS * STOCKS), _block(STOCKS * RIVAL_STOCKS)
EXPOSURE, GAP = _block(RIVAL_STOCKS * COUNTS), _block(LAST_SEAT * 2 * COUNTS)
TALLIES = 6
TALLY = _block(TALLIES * THREATS * COUNTS)
TRUSTED = _block(MAX_SEATS)
EARLIER_ROWS = FIRST_SEAT_ROW + PARTS * _block.total
"""Those that the weights of commit d13227d have."""
NEAR, ARMED = 6, 1 << LAST_SEAT
"""Distances are told apart up to just below the first. The second counts the sets of rivals."""
DUTY = _block(ARMED * MAX_SEATS * NEAR)
BLOCKS, WORST = _block(THREATS * NEAR * COUNTS), _block(THREATS * DELAYS * COUNTS)
SAFE_LEAD = _block(MAX_SEATS * COUNTS)
ROWS = FIRST_SEAT_ROW + PARTS * _block.total

# The layers of a sight, after those of the parts. Each has a row for each seat.
HIDDEN, DEEP, POLICY, LAYERS = range(PARTS * MAX_SEATS, (PARTS + 4) * MAX_SEATS, MAX_SEATS)

SIGHT_FIELDS = [
    ("cells", np.int16, (LAYERS, WIDTH)),
    ("bytes", np.uint8, (LAYERS, WIDTH)),
    *traced_fields(MAX_SEATS),
    ("departed", np.int64),  # A mask of seats,
    ("trusted", np.int64),  # and one of those who are known to play with care.
    ("features", np.int16, (MAX_SEATS, MAX_ROWS)),
    ("effects", np.int8, (SQUARES, MAX_SEATS)),  # What each step does to each seat.
    ("chances", np.float64, MAX_SEATS),
    ("legal", np.int64, 2),  # A mask of fences, or of none once no seat holds any.
    *DELAY_FIELDS,
]

_SEEN, _PLACE = view_tables(*((seat, False) for seat in range(MAX_SEATS)))


@inline
def waits(board: Board, seat: int) -> int:
    """The moves until this seat's turn."""
    return word(seat - board.turn & LAST_SEAT)


@inline
def _centred(difference: int) -> int:
    return capped(max(difference + COUNTS // 2, 0))


@inline
def _lengthening(sight: Sight, seat: int) -> int:
    """The legal fences that cost this seat a step."""
    return load(sight.delay_masks[sight.entries[seat]], LENGTHENING) & load(sight.legal, 0)


@inline
def _worst_delay(sight: Sight, seat: int, fences: int) -> int:
    delays, worst = sight.delays[unsigned(sight.entries[seat])], word(1)
    while fences:
        worst, fences = max(worst, word(delays[unsigned(lowest(fences))])), without_lowest(fences)
    return worst - 1


@inner
def _describe(board: Board, sight: Sight, seat: int) -> None:
    features, wait = sight.features[seat], waits(board, seat)
    seen, places = _SEEN[seat], _PLACE[seat]
    pawn, steps = FIRST_STEP + board.pawns[seat], sight.distances[seat]
    sight.anchors[seat] = anchor = CENTRE - places[pawn]
    features[0] = PAWN - FIRST_STEP + seen[pawn]
    if sight.departed >> seat & 1:
        features[1], sight.counts[seat] = GONE + wait, 2
        return
    count, against, armed, nearest = 1, 0, 0, SQUARES
    if sight.trusted >> seat & 1:
        features[count], count = TRUSTED + wait, count + 1
    for onward in range(LAST_SEAT):
        rival = seat + onward + 1 & LAST_SEAT
        place = places[FIRST_STEP + board.pawns[rival]] + anchor - 2 * OFFSETS
        features[count], count = RIVAL_OFFSET + onward * OFFSETS + place, count + 1
        if not sight.departed >> rival & 1:
            gap = 2 * onward + word(waits(board, rival) < wait)
            features[count] = GAP + gap * COUNTS + _centred(sight.distances[rival] - steps)
            count, against = count + 1, against + board.fences[rival]
            nearest = min(nearest, sight.distances[rival])
            armed |= word(board.fences[rival] > 0) << onward
    blocks = _lengthening(sight, seat) if against else widen(0)
    worst, near = _worst_delay(sight, seat, blocks), min(steps, NEAR - 1)
    for feature in (
        DISTANCE + wait * COUNTS + capped(steps),
        LEAD + (wait * THREATS + threat(against)) * COUNTS + _centred(nearest - steps),
        STOCK + wait * STOCKS + min(word(board.fences[seat]), STOCKS - 1),
        STOCK_PAIR
        + min(word(board.fences[seat]), STOCKS - 1) * RIVAL_STOCKS
        + min(against, RIVAL_STOCKS - 1),
        EXPOSURE + min(against, RIVAL_STOCKS - 1) * COUNTS + capped(steps),
        DUTY + (armed * MAX_SEATS + wait) * NEAR + near,
        BLOCKS + (threat(against) * NEAR + near) * COUNTS + capped(size(blocks)),
        WORST + (threat(against) * DELAYS + worst) * COUNTS + capped(steps),
        SAFE_LEAD + wait * COUNTS + _centred(nearest - steps - worst),
    ):
        features[count], count = feature, count + 1
    first = TALLY + threat(against) * COUNTS
    for tally in tallies(sight, seat):
        features[count] = first + capped(tally)
        count, first = count + 1, first + THREATS * COUNTS
    count = list_path(features, count, sight, seat, seen, PATH, seat)
    sight.counts[seat] = list_fences(features, count, board, seen, places, FENCE, anchor)


@inner
def see(board: Board, sight: Sight) -> None:
    """Fill in the sight, whose `departed` and `trusted` must be set."""
    trace(board, sight, word(0))
    legal = widen(0)
    if board.fences[0] | board.fences[1] | board.fences[2] | board.fences[3]:
        legal = load(sight.room, FITTING)
        for seat in range(MAX_SEATS):
            legal &= ~load(sight.delay_masks[find_delays(board, sight, seat)], CUTTING_OFF)
    store(sight.legal, 0, legal)
    for seat in range(MAX_SEATS):
        _describe(board, sight, seat)


@inline
def hindering_fences(board: Board, sight: Sight) -> int:
    """The legal ones that delay a rival of the mover."""
    fences = widen(0)
    for onward in range(1, MAX_SEATS):
        fences |= _lengthening(sight, board.turn + onward & LAST_SEAT)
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
                effect = GAINS + 2 * waits(board, seat) + holds(sight.masks[ON_PATH], seat, square)
            sight.effects[square, seat] = effect


@inline
def move_rows(board: Board, sight: Sight, move: int, seat: int) -> tuple[int, int, int]:
    """The rows that describe a weighed move to one seat."""
    wait = waits(board, seat)
    if move >= FIRST_STEP:
        kind = STEP_KIND + sight.effects[move - FIRST_STEP, seat]
    else:
        effect = sight.delays[unsigned(sight.entries[seat]), unsigned(move)]
        contact = holds(sight.room, word(TOUCHING), move) + holds(sight.room, word(CLOSING), move)
        kind = FENCE_KIND + (wait * DELAYS + effect) * CONTACTS + contact
    rival = word(wait > 0)
    return (
        kind,
        MOVE + rival * PASS_MOVE + _SEEN[seat, unsigned(move)],
        MOVE_OFFSET + rival * 3 * OFFSETS + _PLACE[seat, unsigned(move)] + sight.anchors[seat],
    )
