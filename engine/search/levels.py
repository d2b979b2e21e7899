"""What is asked of the AI and what it answers. Safe to import anywhere: it needs no numba."""

from dataclasses import dataclass
from enum import StrEnum

from engine.game import Move, Seat

TIME_CAP_SECONDS = 2.4
"""No level thinks longer, which leaves time to store, draw and send the move within 3 seconds."""


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"
    CHALLENGER = "challenger"


@dataclass(frozen=True, slots=True)
class SearchOptions:
    level: Level
    seconds: float | None = None
    """Replaces the level's node budget and the time cap."""
    seed: int = 0
    threads: int = 1
    allies: frozenset[Seat] = frozenset()
    """Seats that play for one of them to win."""
    departed: frozenset[Seat] = frozenset()
    """Seats whose players have left. They cannot win, and in Korridor they stay off their goal."""


@dataclass(frozen=True, slots=True)
class Choice:
    move: Move
    nodes: int
    depth: int


@dataclass(frozen=True, slots=True)
class Analysis:
    """One position, judged for the coach. Chances run from 0 to 1."""

    best: Move
    chances: tuple[float, ...]
    """Each seat's chance to win after the best move. They add up to 1."""
    played_chance: float | None
    """The mover's chance after the move asked about, searched as deeply as the best one."""
    played_loss: float | None
    """What that move gives away against the best, in squares (Wall Go) or steps (Korridor)."""
