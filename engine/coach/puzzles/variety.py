"""Keeping puzzles apart: no board is near another, even mirrored, turned or in other colours."""

from engine.coach.puzzles.catalogue import Puzzle
from engine.likeness import Shape, images_of, shape_of

LEAST_DIFFERENCE = 7
"""In pawns and closed edges that are moved, added or taken away."""


class Boards:
    """Of one game."""

    def __init__(self) -> None:
        self._bits: dict[tuple[int, int], int] = {}
        self._known: list[tuple[int, int, str]] = []

    def add(self, puzzle: Puzzle) -> None:
        shape = shape_of(puzzle.state)
        self._known.append((self._mask(shape), len(shape), puzzle.id))

    def twin_of(self, puzzle: Puzzle) -> str | None:
        """The id of one that is too like it, by `likeness.difference` on masks for speed."""
        shape = shape_of(puzzle.state)
        for image in images_of(shape):
            own, most = self._mask(image), len(shape) - LEAST_DIFFERENCE
            for other, size, name in self._known:
                common = (own & other).bit_count()
                if common > most and size - common < LEAST_DIFFERENCE:
                    return name
        return None

    def _mask(self, shape: Shape) -> int:
        return sum(1 << self._bits.setdefault(point, len(self._bits)) for point in shape)
