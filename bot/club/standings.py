"""Where players stand among the rated players of a server."""

from dataclasses import dataclass, fields

from sqlalchemy import RowMapping

from bot.storage import standing_rows
from bot.storage.database import Database


@dataclass(frozen=True, slots=True)
class Rung:
    guild_id: int
    game: str
    user_id: int
    name: str
    place: int
    """From 1, equal for equal ratings."""
    rating: int
    games: int
    wins: int


async def size(db: Database, guild_id: int, game: str) -> int:
    async with db.read() as conn:
        return await standing_rows.count(conn, guild_id, game)


async def best(db: Database, guild_id: int, game: str, limit: int, offset: int) -> list[Rung]:
    async with db.read() as conn:
        return list(map(_rung, await standing_rows.best(conn, guild_id, game, limit, offset)))


async def of_user(db: Database, user_id: int, guild_id: int | None) -> list[Rung]:
    """In one server, or else in all, the most played first."""
    async with db.read() as conn:
        return list(map(_rung, await standing_rows.of_user(conn, user_id, guild_id)))


def _rung(row: RowMapping) -> Rung:
    return Rung(**{field.name: row[field.name] for field in fields(Rung)})
