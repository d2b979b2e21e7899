"""A compiled proof search: does the solver of a two-player game arrive within so many moves?

A set of squares is two words, since 81 bits do not fit in one: ranks 1 to 5, and ranks 6 to 9.
"""

from engine.coach.search import NO, UNKNOWN, YES, Words, mix, recall, remember, spend
from engine.korridor.moves import FENCE_LINES, GRID
from engine.search.native import ctz, inline, inner, kernel, word

SIZE = GRID.size
LOW_BITS = 5 * SIZE
LOW = (1 << LOW_BITS) - 1
_RANK = GRID.ranks[0]
_SEAM = LOW_BITS - SIZE
_CUT_OFF = 99
_NOT_FIRST_LINE = ~0x0101010101010101
_NOT_LAST_LINE = 0x7F7F7F7F7F7F7F7F
_WITHOUT_TOP_LINE = (1 << 56) - 1

Board = tuple[int, int, int, int, int, int]
"""The squares open to the north (low, high) and east (low, high), then the horizontal and the
vertical fences, each as 8 by 8 bits."""
Racer = tuple[int, int, int]
"""A player's square, goal rank and fences in hand."""


@inline
def _split(mask: int, square: int) -> tuple[int, int]:
    """A mask of a few bits, moved up to the square."""
    if square >= LOW_BITS:
        return 0, mask << square - LOW_BITS
    return mask << square & LOW, mask >> LOW_BITS - square


@inner
def _steps_to(board: Board, square: int, goal: tuple[int, int]) -> int:
    north_low, north_high, east_low, east_high, _, _ = board
    low, high = _split(word(1), square)
    steps = 0
    while not low & goal[0] | high & goal[1]:
        up = low & north_low
        down = (low >> SIZE | (high & _RANK) << _SEAM) & north_low
        new_low = low | up << SIZE & LOW | down | (low & east_low) << 1 | low >> 1 & east_low
        new_high = high | up >> _SEAM | (high & north_high) << SIZE | high >> SIZE & north_high
        new_high |= (high & east_high) << 1 | high >> 1 & east_high
        if new_low == low and new_high == high:
            return _CUT_OFF
        low, high, steps = new_low, new_high, steps + 1
    return steps


@inline
def _distance(board: Board, racer: Racer) -> int:
    return _steps_to(board, racer[0], _split(word(_RANK), racer[1] * SIZE))


@inner
def _beyond(board: Board, square: int, side: int) -> int:
    """The square to the north, east, south or west (0 to 3), or -1 where that side is closed."""
    stride = 1 if side & 1 else SIZE
    beyond = square - stride if side & 2 else square + stride
    if beyond < 0:
        return -1
    low, high = _split(word(1), min(square, beyond))
    if side & 1:
        return beyond if low & board[2] | high & board[3] else -1
    return beyond if low & board[0] | high & board[1] else -1


@inner
def _landing(board: Board, square: int, other: int, way: int) -> int:
    """Where one of the eight ways to move ends, or -1: two for each side, as a jump may fork."""
    side, second = way >> 1, way & 1
    ahead = _beyond(board, square, side)
    if ahead == other:
        ahead = _beyond(board, other, side)
        if ahead < 0:
            return _beyond(board, other, side + 1 + 2 * second & 3)
    return -1 if second else ahead


@inline
def _free_places(board: Board, vertical: int) -> int:
    across, upright = board[4], board[5]
    if vertical:
        taken = upright << FENCE_LINES | upright >> FENCE_LINES & _WITHOUT_TOP_LINE
    else:
        taken = across << 1 & _NOT_FIRST_LINE | across >> 1 & _NOT_LAST_LINE
    return ~(across | upright | taken)


@inner
def _fenced(board: Board, place: int, vertical: int) -> Board:
    north_low, north_high, east_low, east_high, across, upright = board
    low, high = _split(1 | 1 << SIZE if vertical else 0b11, place + place // FENCE_LINES)
    if vertical:
        return (
            north_low,
            north_high,
            east_low & ~low,
            east_high & ~high,
            across,
            upright | 1 << place,
        )
    return north_low & ~low, north_high & ~high, east_low, east_high, across | 1 << place, upright


@inline
def _out_of_reach(steps: int, moves: int, gap: int) -> bool:
    """A move makes one step, or two by a jump, and the pawns need `gap // 2` rounds to meet."""
    return steps > moves + max(0, moves - gap // 2)


@inner
def _search(
    memory: Words, board: Board, mover: Racer, other: Racer, solving: int, left: int
) -> int:
    if not spend(memory):
        return UNKNOWN
    steps = _distance(board, mover if solving else other)
    gap = _steps_to(board, mover[0], _split(word(1), other[0]))
    if _out_of_reach(steps, left, gap - 1 + solving):
        return NO
    arrives, resigned = (YES, NO) if solving else (NO, YES)
    for way in range(8):
        end = _landing(board, mover[0], other[0], way)
        if end >= 0 and end // SIZE == mover[1]:
            return arrives
    if left == solving:
        return NO
    key = mix(mix(word(1), board[4]), board[5])
    for field in (*mover, *other, solving, left):
        key = mix(key, field)
    known = recall(memory, key)
    if known != UNKNOWN:
        return known

    own, others = _distance(board, mover), _distance(board, other)
    fences = mover[2] > 0 and not (solving and _out_of_reach(steps, left - 1, gap - 1))
    # First the moves that change the race, since they most often settle it, and then the rest.
    for forcing in (True, False):
        for way in range(8):
            end = _landing(board, mover[0], other[0], way)
            moved = (end, mover[1], mover[2])
            if end >= 0 and (_distance(board, moved) < own) == forcing:
                answer = _search(memory, board, other, moved, 1 - solving, left - solving)
                if answer != resigned:
                    return remember(memory, key, answer)
        # With one move left, only a fence that lengthens the solver's path can stop them.
        if not fences or (not forcing and left == steps == 1 and gap > 1):
            continue
        moved = (mover[0], mover[1], mover[2] - 1)
        for vertical in range(2):
            places = _free_places(board, vertical)
            while places:
                after = _fenced(board, ctz(places), vertical)
                places &= places - 1
                spend(memory)
                delayed = _distance(after, other)
                if (delayed > others) != forcing or delayed == _CUT_OFF:
                    continue
                if _distance(after, mover) != _CUT_OFF:
                    answer = _search(memory, after, other, moved, 1 - solving, left - solving)
                    if answer != resigned:
                        return remember(memory, key, answer)
    return remember(memory, key, resigned)


@kernel
def arrives_within(
    memory: Words, board: Board, mover: Racer, other: Racer, solving: int, left: int
) -> int:
    """`solving` is 1 when the mover is the solver, who has `left` moves, and otherwise 0."""
    return _search(memory, board, mover, other, solving, left)
