"""How a player has done at the daily puzzles. A day is a number: days since 1970, in UTC."""

from dataclasses import dataclass
from enum import StrEnum

from bot.puzzles import daily_rows
from bot.storage.database import Database
from bot.times import HOUR, day_of

_GRACE_SECONDS = HOUR
"""For someone who opened the puzzle just before midnight."""


class DayStatus(StrEnum):
    OPEN = daily_rows.OPEN
    SOLVED = "solved"
    GIVEN_UP = "given_up"


@dataclass(frozen=True, slots=True)
class Standing:
    """One day's puzzle, and the streaks as they stood on that day."""

    status: DayStatus
    misses: int
    streak: int
    best_streak: int


def still_counts(day: int, now: float) -> bool:
    return day in (day_of(now), day_of(now - _GRACE_SECONDS))


async def note(db: Database, user_id: int, game: str, day: int, status: DayStatus) -> None:
    """Count a try, which was a miss if it leaves the day open."""
    await daily_rows.note_puzzle(db, user_id, game, day, status, int(status is DayStatus.OPEN))


async def standing(db: Database, user_id: int, game: str, day: int) -> Standing:
    status, misses = DayStatus.OPEN, 0
    streak_until: dict[int, int] = {}
    for row in await daily_rows.puzzle_days(db, user_id, game):
        if row["day"] == day:
            status, misses = DayStatus(row["status"]), row["misses"]
        if row["day"] <= day and row["status"] == DayStatus.SOLVED:
            streak_until[row["day"]] = streak_until.get(row["day"] - 1, 0) + 1
    # Yesterday's streak lives on for as long as today's puzzle can be solved.
    streak = streak_until.get(day - 1 if status is DayStatus.OPEN else day, 0)
    return Standing(status, misses, streak, max(streak_until.values(), default=0))
