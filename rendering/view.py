"""A board seen from any of its sides. Pictures and buttons both ask here, so they agree."""

from engine.game import Seat, Setup
from engine.grid import Side
from engine.korridor.rules import GOAL_SIDES
from engine.registry import KORRIDOR

STEPS = {Side.NORTH: (0, 1), Side.EAST: (1, 0), Side.SOUTH: (0, -1), Side.WEST: (-1, 0)}
"""In files and ranks."""


def top_for(setup: Setup, seat: Seat | None) -> Side:
    """The side that is at the top for that seat: its goal, in a game that has goals."""
    if seat is None or setup.game != KORRIDOR.name:
        return Side.NORTH
    return GOAL_SIDES[setup.players][seat - 1]


def on_screen(top: Side, files: int, ranks: int) -> tuple[int, int]:
    """How far right and down a distance on the board appears."""
    east, north = STEPS[top]
    return files * north - ranks * east, -(files * east + ranks * north)


def appears_as(top: Side, side: Side) -> Side:
    """The side of the picture on which a side of the board lies."""
    right, down = on_screen(top, *STEPS[side])
    return next(seen for seen, step in STEPS.items() if step == (right, -down))


def lies_flat(top: Side, horizontal: bool) -> bool:
    return horizontal == (top in (Side.NORTH, Side.SOUTH))
