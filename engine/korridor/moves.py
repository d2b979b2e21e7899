"""The board and the moves of Korridor."""

from dataclasses import dataclass

from engine.game import Move
from engine.grid import Barriers, Grid, Square

GRID = Grid(9)
FENCE_LINES = GRID.size - 1


@dataclass(frozen=True, slots=True)
class Step(Move):
    """A step or a jump."""

    square: Square

    def __str__(self) -> str:
        return GRID.name(self.square)


@dataclass(frozen=True, slots=True)
class Fence(Move):
    """A fence whose middle is the top right corner of `square`."""

    square: Square
    horizontal: bool

    def __str__(self) -> str:
        return GRID.name(self.square) + ("h" if self.horizontal else "v")

    @property
    def on_board(self) -> bool:
        return GRID.file(self.square) < FENCE_LINES and GRID.rank(self.square) < FENCE_LINES

    @property
    def barriers(self) -> Barriers:
        if self.horizontal:
            return Barriers(north=0b11 << self.square)
        return Barriers(east=(1 | 1 << GRID.size) << self.square)

    def added_to(self, barriers: Barriers) -> Barriers:
        own = self.barriers
        return Barriers(barriers.north | own.north, barriers.east | own.east)


ALL_FENCES = tuple(
    Fence(GRID.square(file, rank), horizontal)
    for file in range(FENCE_LINES)
    for rank in range(FENCE_LINES)
    for horizontal in (True, False)
)
