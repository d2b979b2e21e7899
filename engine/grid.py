"""Square boards as bitmasks. Square 0 is a1, and bit `n` of a mask is square `n`."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from engine.errors import InvalidMoveError, Refusal

Square = int


class Side(StrEnum):
    NORTH = "n"
    EAST = "e"
    SOUTH = "s"
    WEST = "w"


class Barriers(NamedTuple):
    """The squares whose north side, and whose east side, is closed. The rim is not included."""

    north: int = 0
    east: int = 0


def squares_of(mask: int) -> Iterator[Square]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Grid:
    def __init__(self, size: int) -> None:
        self.size = size
        self.everything = (1 << size * size) - 1
        self.files = tuple(sum(1 << r * size + f for r in range(size)) for f in range(size))
        self.ranks = tuple(((1 << size) - 1) << r * size for r in range(size))
        self._names = [
            f"{chr(ord('a') + file)}{rank + 1}" for rank in range(size) for file in range(size)
        ]

    def square(self, file: int, rank: int) -> Square:
        return rank * self.size + file

    def file(self, square: Square) -> int:
        return square % self.size

    def rank(self, square: Square) -> int:
        return square // self.size

    def name(self, square: Square) -> str:
        return self._names[square]

    def parse(self, name: str) -> Square:
        """Read a lower-case letter followed by digits."""
        file, rank = ord(name[0]) - ord("a"), int(name[1:]) - 1
        if not (0 <= file < self.size and 0 <= rank < self.size):
            raise InvalidMoveError(Refusal.OFF_BOARD, square=name)
        return self.square(file, rank)

    def neighbour(self, square: Square, side: Side) -> Square | None:
        """The square on that side, or None at the rim."""
        rank, file = divmod(square, self.size)
        if side is Side.NORTH:
            return square + self.size if rank < self.size - 1 else None
        if side is Side.EAST:
            return square + 1 if file < self.size - 1 else None
        if side is Side.SOUTH:
            return square - self.size if rank else None
        return square - 1 if file else None

    def step(self, square: Square, side: Side, barriers: Barriers) -> Square | None:
        """The square on that side, or None where the rim or a barrier is in the way."""
        beyond = self.neighbour(square, side)
        if beyond is None:
            return None
        closed = barriers.north if side in (Side.NORTH, Side.SOUTH) else barriers.east
        return None if closed >> min(square, beyond) & 1 else beyond

    def spread(self, mask: int, barriers: Barriers) -> int:
        """The mask and every square one step from it."""
        north = ~(barriers.north | self.ranks[-1])
        east = ~(barriers.east | self.files[-1])
        return (
            mask
            | (mask & north) << self.size
            | (mask >> self.size) & north
            | (mask & east) << 1
            | (mask >> 1) & east
        )

    def flood(self, mask: int, barriers: Barriers) -> int:
        """Every square connected to the mask."""
        return self.walk(mask, 0, barriers)[0]

    def walk(self, mask: int, goal: int, barriers: Barriers) -> tuple[int, int]:
        """Spread until the goal is met or nothing is new. Gives the squares, and the steps."""
        north = ~(barriers.north | self.ranks[-1])
        east = ~(barriers.east | self.files[-1])
        size, steps = self.size, 0
        # `spread`, written out: this loop is most of what the rules cost.
        while not mask & goal:
            along = (mask & north) << size | (mask >> size) & north
            grown = mask | along | (mask & east) << 1 | (mask >> 1) & east
            if grown == mask:
                break
            mask, steps = grown, steps + 1
        return mask, steps
