"""Who holds the champion's role in a club, and who shared a solved daily puzzle there."""

from typing import NamedTuple

from sqlalchemy import select

from bot.club.tables import puzzle_sharers, role_holders
from bot.storage.database import Database
from bot.times import day_of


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
            await conn.execute(
                puzzle_sharers.delete().where(puzzle_sharers.c.day < day_of(now) - 1)
            )
            await conn.execute(self._db.insert(puzzle_sharers).values(row).on_conflict_do_nothing())

    async def sharers(self, club_id: int, day: int, game: str) -> list[Sharer]:
        """Fewest wrong tries first, and then the earliest."""
        query = (
            select(*puzzle_sharers.c[Sharer._fields])
            .filter_by(club_id=club_id, day=day, game=game)
            .order_by(*puzzle_sharers.c["misses", "shared_at", "user_id"])
        )
        async with self._db.read() as conn:
            return [Sharer(*row) for row in await conn.execute(query)]

    async def holders(self, club_id: int) -> set[tuple[int, int]]:
        """Each as a user and a role."""
        query = select(role_holders).where(role_holders.c.club_id == club_id)
        async with self._db.read() as conn:
            return {(row.user_id, row.role_id) for row in await conn.execute(query)}

    async def add_holder(self, **key: int) -> None:
        async with self._db.write() as conn:
            await conn.execute(self._db.insert(role_holders).values(key).on_conflict_do_nothing())

    async def remove_holder(self, **key: int) -> None:
        async with self._db.write() as conn:
            await conn.execute(role_holders.delete().filter_by(**key))
