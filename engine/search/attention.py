"""How a weak level errs: like a person, it misses moves, and more often those far from its gaze."""

from dataclasses import dataclass

_USUAL_DISTANCE = 3


@dataclass(frozen=True, slots=True)
class Attention:
    """The default misses nothing and has no fancies."""

    seed: int = 0
    overlooked: float = 0.0
    """The share of moves at the usual distance that it misses, its own and its rivals' alike."""
    whim: float = 0.0
    """How many squares or steps a passing fancy for a move can outweigh."""

    def miss_chance(self, distance: float) -> float:
        """For a move so many squares from where it looks. One right there is never missed."""
        return float(self.overlooked ** (_USUAL_DISTANCE / distance)) if distance > 0 else 0.0


FULL_ATTENTION = Attention()
