"""Who holds the champion's role in a club, and who shared a solved daily puzzle there."""

from typing import NamedTuple

from bot.club import honour_rows
from bot.coach.streaks import day_of
from bot.storage.database import Database


class Sharer(NamedTuple):
    user_id: int
    name: str
    misses: int


class Honours:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def note_sharer(
        self, club_id: int, day: int, game: str, sharer: Sharer, now: float
    ) -> None:
        """For the next day's post to name."""
        row = {"club_id": club_id, "day": day, "game": game, "shared_at": now, **sharer._asdict()}
        async with self._db.write() as conn:
            await honour_rows.add_sharer(self._db, conn, row, keep_from=day_of(now) - 1)

    async def sharers(self, club_id: int, day: int, game: str) -> list[Sharer]:
        """Fewest wrong tries first, and then the earliest."""
        async with self._db.read() as conn:
            rows = await honour_rows.sharers(conn, club_id, day, game)
        return [Sharer(row["user_id"], row["name"], row["misses"]) for row in rows]

    async def holders(self, club_id: int) -> set[tuple[int, int]]:
        """Each as a user and a role."""
        async with self._db.read() as conn:
            return await honour_rows.holders(conn, club_id)

    async def add_holder(self, **key: int) -> None:
        async with self._db.write() as conn:
            await honour_rows.add_holder(self._db, conn, **key)

    async def remove_holder(self, **key: int) -> None:
        async with self._db.write() as conn:
            await honour_rows.remove_holder(conn, **key)
