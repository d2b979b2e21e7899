"""The rules of Wall Go once more, compiled. Seats count from 0 here, and moves are integers."""

from typing import Any, NamedTuple

from engine.game import PASS, Move
from engine.grid import Side
from engine.search.hashing import scramble
from engine.search.native import ctz, inline, inner, kernel, popcount, word
from engine.wallgo.moves import GRID, Placement, Turn, Wall
from engine.wallgo.rules import FREE, WallGoState, placement_order

SIZE = GRID.size
SQUARES = SIZE * SIZE
EVERYTHING = GRID.everything
INNER_NORTH = EVERYTHING & ~GRID.ranks[-1]
INNER_EAST = EVERYTHING & ~GRID.files[-1]
SEATS = 4
MAX_MOVES = 17 * 4 * 13 * 4
"""16 walls to break or none, 4 pawns, 13 destinations, 4 sides."""
MAX_PLIES = 8 + (84 + SEATS) * SEATS
"""Placements, then a whole round for every wall, rebuilt ones included."""

# A move holds five squares: the walk's start and end, the square beyond the new wall, and the two
# beside the broken wall (both 0 for none). A placement names its square three times.
_FIELD = 6
_FIELD_MASK = (1 << _FIELD) - 1
_THRICE = 1 | 1 << _FIELD | 1 << 2 * _FIELD
NOWHERE = SQUARES
PASS_CODE = NOWHERE * _THRICE
_QUEUE_BITS = 3
TIE_BREAK = 64
"""A standing is the total times this, plus the largest territory."""


class Board(NamedTuple):
    north: int
    """The squares whose north side is open."""
    east: int
    pawns: tuple[int, int, int, int]
    breakers: int
    """One bit for each seat that can still break a wall."""
    seat: int
    queue: int
    """The seats yet to place, the mover lowest, each counted from 1."""
    players: int
    free: int


def board_of(state: WallGoState) -> Board:
    first, second, third, fourth = (*state.pawns, 0, 0)[:SEATS]
    waiting = placement_order(state.setup)[state.ply :]
    return Board(
        north=INNER_NORTH & ~state.barriers.north,
        east=INNER_EAST & ~state.barriers.east,
        pawns=(first, second, third, fourth),
        breakers=sum(unused << seat for seat, unused in enumerate(state.breakers)),
        seat=(state.turn or 1) - 1,
        queue=sum(seat << _QUEUE_BITS * place for place, seat in enumerate(waiting)),
        players=state.setup.players,
        free=int(state.setup.rules == FREE),
    )


def decode(code: int) -> Move:
    start, end, beyond, low, high = (int(code) >> _FIELD * n & _FIELD_MASK for n in range(5))
    if code == PASS_CODE:
        return PASS
    if end == beyond:
        return Placement(end)
    side = next(side for side in Side if GRID.neighbour(end, side) == beyond)
    broken = Wall(low, Side.NORTH if high - low == SIZE else Side.EAST) if high else None
    return Turn(start, end, side, broken)


def encode(move: Move) -> int:
    if isinstance(move, Placement):
        return move.square * _THRICE
    if not isinstance(move, Turn):
        return PASS_CODE
    beyond = GRID.neighbour(move.end, move.side) or 0
    squares = (move.start, move.end, beyond, *(move.broken.squares if move.broken else ()))
    return sum(square << _FIELD * n for n, square in enumerate(squares))


@inline
def squares_in(move: int) -> tuple[int, int, int, int, int]:
    return (
        move & _FIELD_MASK,
        move >> _FIELD & _FIELD_MASK,
        move >> 2 * _FIELD & _FIELD_MASK,
        move >> 3 * _FIELD & _FIELD_MASK,
        move >> 4 * _FIELD,
    )


@inline
def step(mask: int, north: int, east: int) -> int:
    """The squares one step from any in the mask."""
    return (mask & north) << SIZE | (mask >> SIZE) & north | (mask & east) << 1 | (mask >> 1) & east


@inline
def flood(mask: int, north: int, east: int) -> int:
    while True:
        grown = mask | step(mask, north, east)
        if grown == mask:
            return mask
        mask = grown


@inline
def toggled(north: int, east: int, one: int, other: int) -> tuple[int, int]:
    """The open sides after building or breaking between two squares, if they differ."""
    low, gap = min(one, other), abs(one - other)
    return north ^ word(gap == SIZE) << low, east ^ word(gap == 1) << low


@inline
def occupied(board: Board) -> int:
    return board.pawns[0] | board.pawns[1] | board.pawns[2] | board.pawns[3]


@inline
def open_sides(board: Board, mask: int) -> int:
    """How many walls can still be built inside these regions."""
    return popcount(mask & board.north) + popcount(mask & board.east)


@inline
def key_of(board: Board) -> int:
    key = scramble(board.north | (board.seat | board.breakers << 2) << SQUARES)
    key = scramble(scramble(scramble(key ^ board.east) ^ board.pawns[0]) ^ board.pawns[1])
    return key if board.players == 2 else scramble(scramble(key ^ board.pawns[2]) ^ board.pawns[3])


@inner
def play(board: Board, move: int) -> Board:
    start, end, beyond, low, high = squares_in(move)
    north, east = toggled(board.north, board.east, low, high)
    north, east = toggled(north, east, end, beyond)
    seat, queue = board.seat, board.queue >> _QUEUE_BITS
    change = 1 << start ^ 1 << end
    following = seat + 1 if seat + 1 < board.players else 0
    if board.queue:
        change = 1 << end
        following = max((queue & (1 << _QUEUE_BITS) - 1) - 1, 0)
    pawns = (
        board.pawns[0] ^ change * (seat == 0),
        board.pawns[1] ^ change * (seat == 1),
        board.pawns[2] ^ change * (seat == 2),
        board.pawns[3] ^ change * (seat == 3),
    )
    breakers = board.breakers & ~(word(high != 0) << seat)
    return Board(north, east, pawns, breakers, following, queue, board.players, board.free)


@inner
def _add_turns(board: Board, movers: int, low: int, high: int, moves: Any, count: int) -> int:
    north, east = toggled(board.north, board.east, low, high)
    empty = ~occupied(board)
    sides = 1 << low | 1 << high
    while movers:
        start = ctz(movers)
        movers &= movers - 1
        origin = 1 << start
        first = step(origin, north, east) & empty
        ends = first | step(first, north, east) & (empty | origin)
        if board.free:
            ends |= origin
        elif high and origin & sides:
            ends &= first & sides | step(first & sides, north, east)
        elif high:
            ends &= sides & ~first if first & sides else 0
        while ends:
            end = ctz(ends)
            ends &= ends - 1
            walk = start | end << _FIELD | low << 3 * _FIELD | high << 4 * _FIELD
            # Each side is written down, and kept only if it is open: no branch to mispredict.
            moves[count] = walk | (end + SIZE) << 2 * _FIELD
            count += north >> end & 1
            moves[count] = walk | (end + 1) << 2 * _FIELD
            count += east >> end & 1
            moves[count] = walk | (end - SIZE) << 2 * _FIELD
            count += north << SIZE >> end & 1
            moves[count] = walk | (end - 1) << 2 * _FIELD
            count += east << 1 >> end & 1
    return count


@inline
def add_walks(board: Board, movers: int, moves: Any, count: int) -> int:
    """Append the turns of these pawns that break nothing, and return the new count."""
    return _add_turns(board, movers, word(0), word(0), moves, count)


@inner
def add_moves(board: Board, moves: Any, first: int) -> int:
    """Write every legal move from `first` on, and return where they end."""
    count = first
    if board.queue:
        empty = EVERYTHING & ~occupied(board)
        while empty:
            moves[count] = ctz(empty) * _THRICE
            count += 1
            empty &= empty - 1
        return count
    own = board.pawns[board.seat]
    count = add_walks(board, own, moves, count)
    if count == first:
        moves[count] = PASS_CODE
        count += 1
    if board.breakers >> board.seat & 1:
        near = own if board.free else own | step(own, board.north, board.east)
        for gap, walls in ((SIZE, INNER_NORTH & ~board.north), (1, INNER_EAST & ~board.east)):
            touching = walls & (near | near >> gap)
            while touching:
                low = ctz(touching)
                touching &= touching - 1
                count = _add_turns(board, own, low, low + gap, moves, count)
    return count


@inner
def contested(board: Board) -> int:
    """The squares of the regions that keep the game going: none once it is over."""
    if board.queue:
        return EVERYTHING
    once = twice = word(0)
    for seat in range(board.players):
        reached = flood(board.pawns[seat], board.north, board.east)
        twice |= once & reached
        once |= reached
    return twice if board.free else flood(twice & ~occupied(board), board.north, board.east)


@inner
def standing(board: Board, seat: int) -> int:
    own = board.pawns[seat]
    rivals = occupied(board) & ~own
    total = largest = 0
    while own:
        region = flood(own & -own, board.north, board.east)
        own &= ~region
        size = 0 if region & rivals else popcount(region)
        total += size
        largest = max(largest, size)
    return total * TIE_BREAK + largest


@kernel
def fight_left(board: Board) -> int:
    """How many walls can still be built in contested regions."""
    return open_sides(board, contested(board))


@kernel
def list_moves(board: Board, moves: Any) -> int:
    return add_moves(board, moves, word(0))
