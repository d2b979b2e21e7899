"""Paths to a goal. Pawns do not block them."""

from engine.grid import Barriers, Square, squares_of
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


def shortest_path(start: Square, goal: int, barriers: Barriers) -> list[Square]:
    """One shortest path, from `start` to the goal. Empty when it is cut off."""
    within = [goal]
    while not within[-1] >> start & 1:
        within.append(GRID.spread(within[-1], barriers))
        if within[-1] == within[-2]:
            return []
    path = [start]
    for nearer in reversed(within[:-1]):
        path.append(next(squares_of(GRID.spread(1 << path[-1], barriers) & nearer)))
    return path
