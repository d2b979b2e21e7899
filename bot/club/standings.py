"""Where players stand in a pool. The provisional come below everyone who is not."""

from dataclasses import dataclass, fields

from sqlalchemy import RowMapping

from bot.club import pools, standing_rows
from bot.club.pools import Pool
from bot.storage.database import Database


@dataclass(frozen=True, slots=True)
class Rung:
    club_id: int
    season: int
    game: str
    user_id: int
    name: str
    place: int
    """From 1, equal for equal ratings."""
    rating: int
    provisional: bool
    games: int
    wins: int

    @property
    def pool(self) -> Pool:
        return Pool(self.club_id, self.season, self.game)


async def current_pool(db: Database, club_id: int | None, game: str) -> Pool:
    async with db.read() as conn:
        return await pools.current(conn, club_id, game)


async def size(db: Database, pool: Pool) -> int:
    async with db.read() as conn:
        return await standing_rows.count(conn, pool)


async def best(db: Database, pool: Pool, limit: int, offset: int = 0) -> list[Rung]:
    async with db.read() as conn:
        return list(map(_rung, await standing_rows.best(conn, pool, limit, offset)))


async def in_pool(db: Database, pool: Pool, user_id: int) -> Rung | None:
    async with db.read() as conn:
        row = await standing_rows.in_pool(conn, pool, user_id)
    return _rung(row) if row else None


async def of_user(db: Database, user_id: int, club_id: int | None) -> list[Rung]:
    """In one server, or else in all of them and among everyone, the most played first."""
    async with db.read() as conn:
        rows = await standing_rows.of_user(conn, user_id, club_id, pools.PRACTICE)
    return list(map(_rung, rows))


def _rung(row: RowMapping) -> Rung:
    return Rung(**{field.name: row[field.name] for field in fields(Rung)})
