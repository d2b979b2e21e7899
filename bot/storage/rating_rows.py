"""The rows of players' ratings."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import RowMapping, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.database import Database
from bot.storage.tables.club import ratings


async def lock(
    db: Database,
    conn: AsyncConnection,
    guild_id: int,
    game: str,
    user_ids: Sequence[int],
    newcomer: Mapping[str, Any],
) -> dict[int, RowMapping]:
    """The users' ratings, created where missing, and held until the transaction ends."""
    # Always in the order of their ids, so that two matches that end together cannot deadlock.
    rows = [{"guild_id": guild_id, "game": game, "user_id": id_} for id_ in sorted(user_ids)]
    await conn.execute(
        db.insert(ratings).values([{**row, **newcomer} for row in rows]).on_conflict_do_nothing()
    )
    query = select(ratings).where(
        ratings.c.guild_id == guild_id, ratings.c.game == game, ratings.c.user_id.in_(user_ids)
    )
    found = await conn.execute(query.order_by(ratings.c.user_id).with_for_update())
    return {row["user_id"]: row for row in found.mappings()}


async def save(conn: AsyncConnection, row: RowMapping, **values: object) -> None:
    same = (column == row[column.name] for column in ratings.primary_key)
    await conn.execute(update(ratings).where(*same).values(**values))
