"""Ratings in order. Nothing here reads a match, so old matches cost it nothing."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import ColumnElement, FromClause, RowMapping, Select, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.rating_rows import Pool
from bot.club.tables import ratings, seasons, unlisted
from bot.storage.database import Database

BARRED, GONE = "barred", "gone"


async def count(conn: AsyncConnection, pool: Pool) -> int:
    query = select(func.count()).select_from(ratings).where(*pool.rows(ratings), _listed(ratings))
    return (await conn.execute(query)).scalar_one()


async def best(conn: AsyncConnection, pool: Pool, limit: int, offset: int) -> Sequence[RowMapping]:
    listed = select(ratings).where(*pool.rows(ratings), _listed(ratings))
    page = listed.order_by(*_order(ratings)).limit(limit).offset(offset).subquery()
    return (await conn.execute(_with_places(page).order_by(*_order(page)))).mappings().all()


async def in_pool(conn: AsyncConnection, pool: Pool, user_id: int) -> RowMapping | None:
    query = _own(user_id).where(*pool.rows(ratings))
    return (await conn.execute(query)).mappings().first()


async def is_listed(conn: AsyncConnection, pool: Pool, user_id: int) -> bool:
    own = select(ratings.c.user_id).where(*pool.rows(ratings), ratings.c.user_id == user_id)
    return await conn.scalar(own.where(_listed(ratings))) is not None


async def of_user(
    conn: AsyncConnection, user_id: int, club_id: int | None, except_for: int
) -> Sequence[RowMapping]:
    """The user's ratings of the running season, in one server or in all, the most played first."""
    over = exists().where(
        seasons.c.club_id == ratings.c.club_id, seasons.c.number == ratings.c.season
    )
    query = (
        _own(user_id)
        .where(~over, ratings.c.club_id != except_for)
        .order_by(ratings.c.games.desc(), ratings.c.game.desc(), ratings.c.club_id)
    )
    if club_id is not None:
        query = query.where(ratings.c.club_id + 0 == club_id)
    return (await conn.execute(query)).mappings().all()


async def left_out(
    conn: AsyncConnection, club_id: int, why: str, among: Collection[int] | None = None
) -> list[int]:
    query = select(unlisted.c.user_id).where(unlisted.c.club_id == club_id, unlisted.c.why == why)
    if among is not None:
        query = query.where(unlisted.c.user_id.in_(among))
    return list((await conn.execute(query.order_by(unlisted.c.user_id))).scalars())


async def some_gone(conn: AsyncConnection, pool: Pool, limit: int) -> list[int]:
    """Picked at random, so that whoever comes back is found sooner or later."""
    query = select(unlisted.c.user_id).where(
        unlisted.c.club_id == pool.club_id,
        unlisted.c.why == GONE,
        exists().where(*pool.rows(ratings), ratings.c.user_id == unlisted.c.user_id),
    )
    return list((await conn.execute(query.order_by(func.random()).limit(limit))).scalars())


async def leave_out(
    db: Database, conn: AsyncConnection, club_id: int, why: str, user_ids: Collection[int]
) -> int:
    """Returns how many of them were listed until now."""
    rows = [{"club_id": club_id, "user_id": id_, "why": why} for id_ in sorted(user_ids)]
    if not rows:
        return 0
    return (await conn.execute(db.insert(unlisted).values(rows).on_conflict_do_nothing())).rowcount


async def let_in(conn: AsyncConnection, club_id: int, why: str, user_ids: Collection[int]) -> int:
    """Returns how many of them were left out until now."""
    rows = unlisted.delete().where(
        unlisted.c.club_id == club_id, unlisted.c.why == why, unlisted.c.user_id.in_(user_ids)
    )
    return (await conn.execute(rows)).rowcount


def _own(user_id: int) -> Select[Any]:
    return _with_places(ratings).where(ratings.c.user_id == user_id, _listed(ratings))


def _order(rows: FromClause) -> tuple[ColumnElement[Any], ...]:
    return rows.c.provisional, rows.c.rating.desc(), rows.c.user_id


def _listed(rows: FromClause) -> ColumnElement[bool]:
    same = unlisted.c.club_id == rows.c.club_id, unlisted.c.user_id == rows.c.user_id
    return (rows.c.games > 0) & ~exists().where(*same)


def _with_places(rows: FromClause) -> Select[Any]:
    others = ratings.alias("others")
    ahead = select(func.count()).where(
        *(others.c[name] == rows.c[name] for name in Pool._fields),
        (~others.c.provisional & rows.c.provisional)
        | ((others.c.provisional == rows.c.provisional) & (others.c.rating > rows.c.rating)),
        _listed(others),
    )
    return select(rows).add_columns((ahead.scalar_subquery() + 1).label("place"))
