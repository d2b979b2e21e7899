"""What a game declares about itself. Each has its entry in `engine/<game>/entry.py`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from engine.errors import Cause, RefusalError
from engine.game import Move, Setup, State
from engine.grid import Barriers, Grid
from engine.position import PositionFormat


def _as_written(text: str) -> list[str]:
    return [text]


def _no_known_habit(setup: Setup, moves: Sequence[Move], played: int) -> None:
    return None


@dataclass(frozen=True, slots=True, kw_only=True)
class Game:
    name: str
    title: str
    aliases: tuple[str, ...] = ()
    player_counts: tuple[int, ...]
    rule_sets: tuple[str, ...] = ()
    """The first is the default. Empty for a game with one set of rules."""
    breaker_from: int | None = None
    """From this many players the breaker is on by default. None for a game without one."""
    refusals: type[Cause]
    start: Callable[[Setup], State]
    """The usual start."""
    pieces: Callable[[Any], tuple[Grid, int, Barriers]]
    """A state's board, the mask of all its pawns, and its closed edges."""
    positions: PositionFormat[Any]
    readings: Callable[[str], list[str]] = _as_written
    """The ways to divide a record's text into moves, the likeliest first."""
    other_habit: Callable[[Setup, Sequence[Move], int], RefusalError | None] = _no_known_habit
    """Tells whether moves, of which only so many can be played, follow another convention."""
    late_moves: Callable[[State], list[Move]] | None = None
    """What the `tv` clock may play for a late player. None for a game without that clock."""

    @property
    def has_breaker(self) -> bool:
        return self.breaker_from is not None
