"""Paths to a goal. Pawns do not block them."""

from engine.grid import Barriers, Square
from engine.korridor.moves import GRID


def distance(start: Square, goal: int, barriers: Barriers) -> int | None:
    """The steps to the nearest square of the mask `goal`, or None when it is cut off."""
    reached, steps = 1 << start, 0
    while not reached & goal:
        grown = GRID.spread(reached, barriers)
        if grown == reached:
            return None
        reached, steps = grown, steps + 1
    return steps
