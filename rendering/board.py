"""The picture of a position, for any game."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from engine.game import Seat, Setup, State
from engine.grid import Grid, Side, Square
from engine.korridor import moves as korridor_moves
from engine.wallgo import moves as wallgo_moves
from rendering import korridor, wallgo
from rendering.canvas import scene_png
from rendering.layout import Layout, lay_out
from rendering.marks import Marks
from rendering.scene import Backdrop, Item, Scene

DEFAULT_SIZE = 640
SMALL_SIZE = 480
"""For a board that is one of many: in a replay, or on a sheet."""
MIN_SIZE = 256
MAX_SIZE = 2048


class Drawing(NamedTuple):
    grid: Grid
    backdrop: Callable[[Layout, Setup], Iterable[Item]]
    """What never changes during a game."""
    position: Callable[[Layout, Any, Marks], Iterable[Item]]
    """The rest, from the game's own kind of state."""
    pawns: Callable[[Any], dict[Square, Seat]]


DRAWINGS = {
    "wallgo": Drawing(wallgo_moves.GRID, wallgo.backdrop, wallgo.position, wallgo.pawns),
    "korridor": Drawing(korridor_moves.GRID, korridor.backdrop, korridor.position, korridor.pawns),
}


def render_board(state: State, marks: Marks | None = None, size: int = DEFAULT_SIZE) -> bytes:
    """A square PNG. Safe to call from any thread."""
    return scene_png(board_scene(state, marks, size))


def board_scene(state: State, marks: Marks | None = None, size: int = DEFAULT_SIZE) -> Scene:
    setup, marks = state.setup, marks or Marks()
    items = DRAWINGS[setup.game].position(board_layout(setup, size, marks.top), state, marks)
    return Scene(_backdrop(Setup(setup.game, setup.players), size, marks.top), list(items))


def board_layout(setup: Setup, size: int = DEFAULT_SIZE, top: Side = Side.NORTH) -> Layout:
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise ValueError(f"the size must be from {MIN_SIZE} to {MAX_SIZE} pixels, not {size}")
    return lay_out(DRAWINGS[setup.game].grid, size, top)


@lru_cache(maxsize=16)
def _backdrop(setup: Setup, size: int, top: Side) -> Backdrop:
    items = DRAWINGS[setup.game].backdrop(board_layout(setup, size, top), setup)
    return Backdrop((size, size), tuple(items))
