"""Paths to a goal. Pawns do not block them."""

from engine.grid import Barriers, Square
from engine.korridor.moves import ALL_FENCES, FENCE_LINES, GRID, Fence


def distance(start: Square, goal: int, barriers: Barriers) -> int | None:
    """The steps to the nearest square of the mask `goal`, or None when it is cut off."""
    reached, steps = GRID.walk(1 << start, goal, barriers)
    return steps if reached & goal else None


def closes_a_loop(fence: Fence, barriers: Barriers) -> bool:
    """Whether it meets barriers or the rim at two points. No other fence can cut a path off."""
    ends = _ENDS[fence.horizontal][fence.square]
    return sum(on_rim or bool(barriers.north & n or barriers.east & e) for on_rim, n, e in ends) > 1


def _meeting_at(file: int, rank: int) -> tuple[bool, int, int]:
    """For the top right corner of a square: whether it is on the rim, and the sides that meet."""
    if not (0 <= file < FENCE_LINES and 0 <= rank < FENCE_LINES):
        return True, 0, 0
    square = GRID.square(file, rank)
    return False, 0b11 << square, (1 | 1 << GRID.size) << square


def _points(fence: Fence) -> list[tuple[bool, int, int]]:
    file, rank = GRID.file(fence.square), GRID.rank(fence.square)
    right, up = fence.horizontal, not fence.horizontal
    return [_meeting_at(file + right * way, rank + up * way) for way in (-1, 0, 1)]


_ENDS = {
    horizontal: {f.square: _points(f) for f in ALL_FENCES if f.horizontal == horizontal}
    for horizontal in (True, False)
}
