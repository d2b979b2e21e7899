"""One of a player's own mistakes, and when it is asked again."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, Self

from bot.times import DAY, HOUR
from engine.coach.review import Grade

GRADES = frozenset({Grade.MISTAKE, Grade.BLUNDER})
"""Beside an inaccuracy, too many moves are nearly as good for one of them to be worth learning."""
MOST_DRILLS = 100
SOLVES_TO_LEARN = 2

AFTER_A_MISS = 12 * HOUR
"""So that the mistake of an evening is there the next morning."""
AFTER_A_SOLVE = 4 * DAY - 4 * HOUR
"""For someone who comes at about the same time each day."""


class Key(NamedTuple):
    match_id: int
    ply: int


class DrillStatus(StrEnum):
    OPEN = "open"
    LEARNED = "learned"
    DROPPED = "dropped"


@dataclass(frozen=True, slots=True)
class Drill:
    key: Key
    game: str
    review: str
    """The digest under which its review is stored."""
    due_at: float
    status: DrillStatus = DrillStatus.OPEN
    solves: int = 0

    def is_due(self, now: float) -> bool:
        return self.status is DrillStatus.OPEN and self.due_at <= now

    def answered(self, now: float, *, right: bool) -> Self:
        """Any answer ends its being due, so only a first try counts."""
        if not self.is_due(now):
            return self
        if not right:
            return replace(self, due_at=now + AFTER_A_MISS)
        solves = self.solves + 1
        status = DrillStatus.LEARNED if solves >= SOLVES_TO_LEARN else self.status
        return replace(self, due_at=now + AFTER_A_SOLVE, solves=solves, status=status)
