"""What is asked of the AI and what it answers. Safe to import anywhere: it needs no numba."""

from dataclasses import dataclass, field
from enum import StrEnum

from engine.game import Move, Seat

TIME_CAP_SECONDS = 2.4
"""No level thinks longer, which leaves time to store, draw and send the move within 3 seconds."""


class Level(StrEnum):
    """The ladder, weakest first. `Level("5")` is `Level.NORMAL`, which is stored by its name."""

    EASY = "easy"
    LEVEL_2 = "2"
    LEVEL_3 = "3"
    LEVEL_4 = "4"
    NORMAL = "normal"
    LEVEL_6 = "6"
    LEVEL_7 = "7"
    LEVEL_8 = "8"
    LEVEL_9 = "9"
    HARD = "hard"
    LEVEL_11 = "11"
    LEVEL_12 = "12"
    LEVEL_13 = "13"
    LEVEL_14 = "14"
    LEVEL_15 = "15"
    CHALLENGER = "challenger"

    @classmethod
    def _missing_(cls, value: object) -> "Level | None":
        text = str(value).strip().lower()
        return next((level for level in cls if text in (level.value, str(level.number))), None)

    @property
    def number(self) -> int:
        """From 1 to 16. Compare levels by this: they themselves compare as text."""
        return LEVELS.index(self) + 1

    @property
    def above(self) -> "Level | None":
        return LEVELS[self.number] if self.number < len(LEVELS) else None


LEVELS = tuple(Level)
NAMED_LEVELS = (Level.EASY, Level.NORMAL, Level.HARD, Level.CHALLENGER)
LEVEL_WORDS = f"1 to {len(LEVELS)}, {', '.join(NAMED_LEVELS)}"
"""What may be typed for a level, for help and error messages."""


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
    effort: float = 1.0
    """The share of its budget that the top level spends, but never less than level 14's."""
    game: int | None = None
    """Names the game, so that the top level can go on from its last search there."""
    varied: bool = True
    """Whether it chooses among nearly equal moves. Only the yardstick `steady` does not."""


@dataclass(frozen=True, slots=True)
class Choice:
    move: Move
    nodes: int
    depth: int
    level: Level | None = field(default=None, compare=False)
    """The highest whose budget it got, in a rush or on a slow host. `choose_move` sets it."""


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


@dataclass(frozen=True, slots=True)
class Line:
    """A move worth playing, and what is expected to come of it."""

    moves: tuple[Move, ...]
    """The move, then the likeliest replies in turn."""
    chances: tuple[float, ...]
    """Each seat's chance to win after the first move. They add up to 1."""
