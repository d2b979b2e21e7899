"""What a search may spend, and what it reports."""

from dataclasses import dataclass, replace

UNLIMITED = 1 << 60
NEVER = 1 << 62
"""A deadline that the clock does not reach."""
_AN_HOUR = 3600.0


@dataclass(frozen=True, slots=True)
class Budget:
    nodes: int
    seconds: float = _AN_HOUR
    depth: int = UNLIMITED

    def share(self, part: float) -> "Budget":
        return replace(self, nodes=int(self.nodes * part), seconds=self.seconds * part)


@dataclass(frozen=True, slots=True)
class Verdict:
    move: int
    """As the game's compiled board numbers it."""
    nodes: int
    depth: int
    scores: tuple[float, ...]
    """What each seat expects, in the search's own unit. Only the differences mean anything."""
    chances: tuple[float, ...]
    """Each seat's chance to win after the move."""
    fallbacks: tuple[int, ...] = ()
    """Other moves that the search thought well of, the best first."""

    def lead(self, seat: int) -> float:
        """How far this seat, counted from 0, expects to be ahead of its best rival."""
        return self.scores[seat] - max(self.scores[:seat] + self.scores[seat + 1 :])
