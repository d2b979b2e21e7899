"""Where the board and its squares lie in a picture."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from engine.grid import Grid, Side, Square
from rendering.figures import Figure
from rendering.outlines import Point
from rendering.scene import Box, Stamp
from rendering.view import STEPS, on_screen

PITCH = 100
"""Figures on the board are drawn in hundredths of the distance between two squares."""
FRAME_UNITS = 1000
"""Figures on the frame are drawn in thousandths of the picture."""

_SQUARES_SPAN = 792
_SQUARES_MIDDLE = 518
_PLAIN_GRID = 7
_ZOOM_A_LINE = 0.075

HEADINGS = {Side.NORTH: (0, -1), Side.EAST: (1, 0), Side.SOUTH: (0, 1), Side.WEST: (-1, 0)}


@dataclass(frozen=True, eq=False)
class Layout:
    """Equal only to itself, so it is a cheap cache key."""

    grid: Grid
    size: int
    pitch: int
    """A whole number of pixels, so that every square is equally sharp."""
    left: int
    top: int
    up: Side = Side.NORTH
    """The side of the board that is drawn at the top."""

    @property
    def unit(self) -> float:
        return self.size / FRAME_UNITS

    def centre(self, square: Square) -> Point:
        return self._centres[square]

    @cached_property
    def _centres(self) -> list[Point]:
        return [self._centre(square) for square in range(self.grid.size**2)]

    def _centre(self, square: Square) -> Point:
        rank, file = divmod(square, self.grid.size)
        middle = self.grid.size // 2
        right, down = on_screen(self.up, file - middle, rank - middle)
        x, y = middle + right + 0.5, middle + down + 0.5
        return self.left + x * self.pitch, self.top + y * self.pitch

    def beside(self, square: Square, right: float, down: float) -> Point:
        """A point that many squares from the middle of this one."""
        x, y = self.centre(square)
        return x + right * self.pitch, y + down * self.pitch

    def edge(self, square: Square, side: Side, distance: float = 0.5) -> Point:
        right, down = on_screen(self.up, *STEPS[side])
        return self.beside(square, right * distance, down * distance)

    def corner(self, square: Square) -> Point:
        """The north-east corner."""
        right, down = on_screen(self.up, 1, 1)
        return self.beside(square, right / 2, down / 2)

    def offset(self, start: Square, end: Square) -> tuple[int, int]:
        """From one square to another, in the units of a figure."""
        file, rank = self.grid.file, self.grid.rank
        right, down = on_screen(self.up, file(end) - file(start), rank(end) - rank(start))
        return right * PITCH, down * PITCH

    def area(self, margin: float = 0) -> Box:
        """All the squares, with a margin in frame units."""
        span, extra = self.pitch * self.grid.size, round(margin * self.unit)
        return (
            self.left - extra,
            self.top - extra,
            self.left + span + extra,
            self.top + span + extra,
        )

    def put(self, figure: Figure, at: Point) -> Stamp:
        return Stamp(figure, at, self.pitch / PITCH)

    def on(self, figure: Figure, square: Square) -> Stamp:
        return Stamp(figure, self._centres[square], self.pitch / PITCH)

    def piece(self, figure: Figure, at: Point) -> Stamp:
        """A pawn or a sign: on a finer grid it fills more of its square, to stay readable."""
        zoom = 1 + (self.grid.size - _PLAIN_GRID) * _ZOOM_A_LINE
        return Stamp(figure, at, zoom * self.pitch / PITCH)

    def on_frame(self, figure: Figure, at: Point) -> Stamp:
        return Stamp(figure, (round(at[0]), round(at[1])), self.unit)


@lru_cache(maxsize=32)
def lay_out(grid: Grid, size: int, up: Side = Side.NORTH) -> Layout:
    pitch = size * _SQUARES_SPAN // (FRAME_UNITS * grid.size)
    span = pitch * grid.size
    top = round(size * _SQUARES_MIDDLE / FRAME_UNITS - span / 2)
    return Layout(grid, size, pitch, (size - span) // 2, top, up)
