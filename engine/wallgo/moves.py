"""The board and the moves of Wall Go."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.game import Move
from engine.grid import Barriers, Grid, Side, Square

GRID = Grid(7)


class Wall(NamedTuple):
    """Named from the square below it or to its left, so `side` is north or east."""

    square: Square
    side: Side

    def __str__(self) -> str:
        return f"{GRID.name(self.square)}{self.side}"

    @property
    def squares(self) -> tuple[Square, Square]:
        return self.square, self.square + (GRID.size if self.side is Side.NORTH else 1)

    def stands_in(self, barriers: Barriers) -> bool:
        closed = barriers.north if self.side is Side.NORTH else barriers.east
        return bool(closed >> self.square & 1)

    def toggled_in(self, barriers: Barriers) -> Barriers:
        if self.side is Side.NORTH:
            return Barriers(barriers.north ^ 1 << self.square, barriers.east)
        return Barriers(barriers.north, barriers.east ^ 1 << self.square)


def wall_at(square: Square, side: Side) -> Wall | None:
    """The place for a wall on that side of the square, or None at the rim."""
    beyond = GRID.neighbour(square, side)
    if beyond is None:
        return None
    return Wall(min(square, beyond), Side.NORTH if side in (Side.NORTH, Side.SOUTH) else Side.EAST)


@dataclass(frozen=True, slots=True)
class Placement(Move):
    square: Square

    def __str__(self) -> str:
        return GRID.name(self.square)


@dataclass(frozen=True, slots=True)
class Turn(Move):
    start: Square
    end: Square
    side: Side
    broken: Wall | None = None

    def __str__(self) -> str:
        walk = f"{GRID.name(self.start)}{GRID.name(self.end)}{self.side}"
        return f"{walk}x{self.broken}" if self.broken else walk
