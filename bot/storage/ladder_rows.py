"""Ratings in order. Nothing here reads a match, so old matches cost it nothing."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import RowMapping, Select, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.tables import ratings


async def count(conn: AsyncConnection, guild_id: int, game: str) -> int:
    query = select(func.count()).where(ratings.c.guild_id == guild_id, ratings.c.game == game)
    return (await conn.execute(query)).scalar_one()


async def best(
    conn: AsyncConnection, guild_id: int, game: str, limit: int, offset: int
) -> Sequence[RowMapping]:
    place = func.rank().over(order_by=ratings.c.rating.desc())
    query = (
        select(ratings, place.label("place"))
        .where(ratings.c.guild_id == guild_id, ratings.c.game == game)
        .order_by(ratings.c.rating.desc(), ratings.c.user_id)
    )
    return (await conn.execute(query.limit(limit).offset(offset))).mappings().all()


async def of_user(
    conn: AsyncConnection, user_id: int, guild_id: int | None
) -> Sequence[RowMapping]:
    """The user's ratings in one server, or else in all, the most played first."""
    others = ratings.alias()
    ahead = select(func.count()).where(
        others.c.guild_id == ratings.c.guild_id,
        others.c.game == ratings.c.game,
        others.c.rating > ratings.c.rating,
    )
    query: Select[Any] = (
        select(ratings, (ahead.scalar_subquery() + 1).label("place"))
        .where(ratings.c.user_id == user_id)
        .order_by(ratings.c.games.desc(), ratings.c.game.desc(), ratings.c.guild_id)
    )
    if guild_id is not None:
        query = query.where(ratings.c.guild_id == guild_id)
    return (await conn.execute(query)).mappings().all()
