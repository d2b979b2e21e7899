"""Reading and writing the rows of matches and their participants."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import RowMapping, bindparam, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.database import Database
from bot.storage.tables.matches import matches, participants

Values = Mapping[str, Any]

# Built once: these run on every tap.
_BY_ID = select(matches).where(matches.c.id == bindparam("match"))
_UPDATE = update(matches).where(
    matches.c.id == bindparam("match"), matches.c.revision == bindparam("expected")
)


async def by_id(conn: AsyncConnection, match_id: int) -> RowMapping | None:
    return (await conn.execute(_BY_ID, {"match": match_id})).mappings().first()


async def open_in(conn: AsyncConnection, channel_id: int) -> Sequence[RowMapping]:
    query = select(matches).where(matches.c.channel_id == channel_id, matches.c.ended_at.is_(None))
    return (await conn.execute(query)).mappings().all()


async def open_in_guild(conn: AsyncConnection, guild_id: int) -> Sequence[RowMapping]:
    query = select(matches).where(matches.c.guild_id == guild_id, matches.c.ended_at.is_(None))
    return (await conn.execute(query)).mappings().all()


async def of_user(
    conn: AsyncConnection,
    user_id: int,
    statuses: Collection[str],
    *,
    channel_id: int | None = None,
    limit: int | None = None,
) -> Sequence[RowMapping]:
    """The matches in which the user's seat has one of these statuses, latest ended first."""
    query = (
        select(matches)
        .join(participants, participants.c.match_id == matches.c.id)
        .where(participants.c.user_id == user_id, participants.c.status.in_(statuses))
        .order_by(participants.c.ended_at.desc(), participants.c.match_id.desc())
        .limit(limit)
    )
    if channel_id is not None:
        query = query.where(participants.c.channel_id == channel_id)
    return (await conn.execute(query)).mappings().all()


async def count_of_user(conn: AsyncConnection, user_id: int, status: str) -> int:
    query = select(func.count()).where(
        participants.c.user_id == user_id, participants.c.status == status
    )
    return (await conn.execute(query)).scalar_one()


async def add(db: Database, conn: AsyncConnection, values: Values) -> int | None:
    """The new match's id, or None if an open match has the same origin."""
    query = db.insert(matches).on_conflict_do_nothing(
        index_elements=["origin"], index_where=matches.c.ended_at.is_(None)
    )
    match_id: int | None = await conn.scalar(query.returning(matches.c.id), values)
    return match_id


async def by_origin(conn: AsyncConnection, origin: int | None) -> RowMapping:
    query = select(matches).where(matches.c.origin == origin, matches.c.ended_at.is_(None))
    return (await conn.execute(query)).mappings().one()


async def replace(conn: AsyncConnection, match_id: int, revision: int, values: Values) -> bool:
    """Write the values if the match is still at that revision."""
    result = await conn.execute(_UPDATE, {"match": match_id, "expected": revision, **values})
    return result.rowcount == 1


async def move_board(
    conn: AsyncConnection, match_id: int, old_message_id: int | None, message_id: int
) -> bool:
    """Point the match at a new board, unless another process has just done so."""
    result = await conn.execute(
        update(matches)
        .where(matches.c.id == match_id, matches.c.message_id.is_not_distinct_from(old_message_id))
        .values(message_id=message_id)
    )
    return result.rowcount == 1


async def set_participants(conn: AsyncConnection, match_id: int, rows: Sequence[Values]) -> None:
    await conn.execute(delete(participants).where(participants.c.match_id == match_id))
    if rows:
        await conn.execute(insert(participants), [{**row, "match_id": match_id} for row in rows])
