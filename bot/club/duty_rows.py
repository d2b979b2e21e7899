"""What the bot owes its servers, and who shared the daily puzzle in them."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.boards.board_rows import Shards
from bot.club.tables import duties, puzzle_sharers, role_holders
from bot.storage.database import Database

Values = Mapping[Any, Any]


async def put(db: Database, conn: AsyncConnection, due_at: float, **key: object) -> None:
    fresh = {"due_at": due_at, "tries": 0}
    row = db.insert(duties).values(**key, **fresh)
    await conn.execute(row.on_conflict_do_update(index_elements=list(key), set_=fresh))


async def due(
    conn: AsyncConnection, shards: Shards, now: float, limit: int
) -> Sequence[RowMapping]:
    query = select(duties).where(duties.c.due_at <= now, shards.own_rows(duties.c.club_id))
    query = query.order_by(duties.c.due_at, duties.c.number).limit(limit)
    return (await conn.execute(query)).mappings().all()


async def claim(conn: AsyncConnection, row: Values, until: float) -> bool:
    """False if another process got there first."""
    query = duties.update().where(*_same(row), duties.c.due_at == row["due_at"])
    return (await conn.execute(query.values(due_at=until, tries=row["tries"] + 1))).rowcount == 1


async def finish(conn: AsyncConnection, row: Values, claimed_until: float) -> None:
    """One that was put there again in the meantime stays."""
    await conn.execute(duties.delete().where(*_same(row), duties.c.due_at == claimed_until))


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


def _same(row: Values) -> list[ColumnElement[bool]]:
    return [column == row[column.name] for column in duties.primary_key]
