"""Ratings in order. Nothing here reads a match, so old matches cost it nothing."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import FromClause, RowMapping, Select, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.tables.club import ratings


async def count(conn: AsyncConnection, guild_id: int, game: str) -> int:
    query = select(func.count()).where(ratings.c.guild_id == guild_id, ratings.c.game == game)
    return (await conn.execute(query)).scalar_one()


async def best(
    conn: AsyncConnection, guild_id: int, game: str, limit: int, offset: int
) -> Sequence[RowMapping]:
    page = (
        select(ratings)
        .where(ratings.c.guild_id == guild_id, ratings.c.game == game)
        .order_by(ratings.c.rating.desc(), ratings.c.user_id)
        .limit(limit)
        .offset(offset)
        .subquery()
    )
    query = _with_places(page).order_by(page.c.rating.desc(), page.c.user_id)
    return (await conn.execute(query)).mappings().all()


async def of_user(
    conn: AsyncConnection, user_id: int, guild_id: int | None
) -> Sequence[RowMapping]:
    """The user's ratings in one server, or else in all, the most played first."""
    query = (
        _with_places(ratings)
        .where(ratings.c.user_id == user_id)
        .order_by(ratings.c.games.desc(), ratings.c.game.desc(), ratings.c.guild_id)
    )
    if guild_id is not None:
        query = query.where(ratings.c.guild_id == guild_id)
    return (await conn.execute(query)).mappings().all()


def _with_places(rows: FromClause) -> Select[Any]:
    others = ratings.alias("others")
    ahead = select(func.count()).where(
        others.c.guild_id == rows.c.guild_id,
        others.c.game == rows.c.game,
        others.c.rating > rows.c.rating,
    )
    return select(rows).add_columns((ahead.scalar_subquery() + 1).label("place"))
