"""Who holds the champion's role in a club, and who shared the daily puzzle there."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.tables import puzzle_sharers, role_holders
from bot.storage.database import Database

Values = Mapping[Any, Any]


async def holders(conn: AsyncConnection, club_id: int) -> set[tuple[int, int]]:
    """Each as a user and a role."""
    query = select(role_holders).where(role_holders.c.club_id == club_id)
    return {(row.user_id, row.role_id) for row in await conn.execute(query)}


async def add_holder(db: Database, conn: AsyncConnection, **key: int) -> None:
    await conn.execute(db.insert(role_holders).values(**key).on_conflict_do_nothing())


async def remove_holder(conn: AsyncConnection, **key: int) -> None:
    await conn.execute(role_holders.delete().filter_by(**key))


async def add_sharer(db: Database, conn: AsyncConnection, sharer: Values, keep_from: int) -> None:
    await conn.execute(puzzle_sharers.delete().where(puzzle_sharers.c.day < keep_from))
    await conn.execute(db.insert(puzzle_sharers).values(dict(sharer)).on_conflict_do_nothing())


async def sharers(conn: AsyncConnection, club_id: int, day: int, game: str) -> Sequence[RowMapping]:
    query = select(puzzle_sharers).filter_by(club_id=club_id, day=day, game=game)
    order = puzzle_sharers.c.misses, puzzle_sharers.c.shared_at, puzzle_sharers.c.user_id
    return (await conn.execute(query.order_by(*order))).mappings().all()
