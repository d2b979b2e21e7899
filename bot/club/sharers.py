"""Who shared a solved daily puzzle in a server, for the next day's post to name."""

from typing import NamedTuple

from bot.club import chore_rows
from bot.coach.streaks import day_of
from bot.storage.database import Database


class Sharer(NamedTuple):
    user_id: int
    name: str
    misses: int


async def note(db: Database, club_id: int, day: int, game: str, sharer: Sharer, now: float) -> None:
    row = {"club_id": club_id, "day": day, "game": game, "shared_at": now, **sharer._asdict()}
    async with db.write() as conn:
        await chore_rows.add_sharer(db, conn, row, keep_from=day_of(now) - 1)


async def of_day(db: Database, club_id: int, day: int, game: str) -> list[Sharer]:
    """Fewest wrong tries first, and then the earliest."""
    async with db.read() as conn:
        rows = await chore_rows.sharers(conn, club_id, day, game)
    return [Sharer(row["user_id"], row["name"], row["misses"]) for row in rows]
