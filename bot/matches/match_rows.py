"""Reading and writing the rows of matches and their participants."""

from collections.abc import Collection, Sequence

from sqlalchemy import RowMapping, bindparam, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.matches.tables import matches, participants
from bot.storage.database import Database
from bot.storage.hot_statement import HotStatement, Query, Values

_BY_ID = HotStatement(select(matches).where(matches.c.id == bindparam("match")))
_UPDATE = HotStatement(
    update(matches)
    .where(matches.c.id == bindparam("match"), matches.c.revision == bindparam("expected"))
    .returning(matches.c.id)
)


def by_id(match_id: int) -> Query:
    return _BY_ID({"match": match_id})


async def by_ids(conn: AsyncConnection, match_ids: Collection[int]) -> Sequence[RowMapping]:
    query = select(matches).where(matches.c.id.in_(match_ids)).order_by(matches.c.id.desc())
    return (await conn.execute(query)).mappings().all()


async def running_without_server(
    conn: AsyncConnection, origin: str, limit: int
) -> Sequence[RowMapping]:
    # A name cannot pass for the origin, since its quotes are escaped.
    still_open = select(matches.c.id).where(matches.c.ended_at.is_(None)).correlate(None)
    query = select(matches).where(
        matches.c.id.in_(still_open),
        matches.c.status == "playing",
        matches.c.club_id.is_(None),
        matches.c.details.contains(f'"origin":"{origin}"'),
    )
    return (await conn.execute(query.order_by(matches.c.id.desc()).limit(limit))).mappings().all()


async def revisions(conn: AsyncConnection, match_ids: Collection[int]) -> list[tuple[int, int]]:
    query = select(matches.c.id, matches.c.revision).where(matches.c.id.in_(match_ids))
    return [(row.id, row.revision) for row in await conn.execute(query)]


async def of_user(
    conn: AsyncConnection,
    user_id: int,
    statuses: Collection[str],
    *,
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
    return (await conn.execute(query)).mappings().all()


async def count_of_user(conn: AsyncConnection, user_id: int, status: str) -> int:
    query = select(func.count()).where(
        participants.c.user_id == user_id, participants.c.status == status
    )
    return (await conn.execute(query)).scalar_one()


async def add(db: Database, conn: AsyncConnection, values: Values) -> int | None:
    """The new match's id, or None if an open match has the same cause."""
    query = db.insert(matches).on_conflict_do_nothing(
        index_elements=["cause"], index_where=matches.c.ended_at.is_(None)
    )
    match_id: int | None = await conn.scalar(query.returning(matches.c.id), values)
    return match_id


async def by_cause(conn: AsyncConnection, cause: int | None) -> RowMapping:
    query = select(matches).where(matches.c.cause == cause, matches.c.ended_at.is_(None))
    return (await conn.execute(query)).mappings().one()


def replacing(match_id: int, revision: int, values: Values) -> Query:
    """Finds no row unless the match is still at that revision."""
    return _UPDATE({"match": match_id, "expected": revision, **values})


async def hold(conn: AsyncConnection, match_id: int, revision: int) -> bool:
    """Lock the row until the transaction ends, if the match is still at that revision."""
    return bool(await replacing(match_id, revision, {"owed": False}).rows(conn))


async def set_aside(conn: AsyncConnection, match_id: int) -> None:
    """Leave the match alone until the next start."""
    query = update(matches).where(matches.c.id == match_id)
    await conn.execute(query.values(due_at=None, owed=True))


async def claim_due(conn: AsyncConnection, now: float, until: float, limit: int) -> list[int]:
    """Take the matches that are due, so that no other process does before `until`."""
    due = matches.c.due_at <= now
    earliest = select(matches.c.id).where(due).order_by(matches.c.due_at).limit(limit)
    query = update(matches).where(matches.c.id.in_(earliest), due).values(due_at=until)
    return list((await conn.execute(query.returning(matches.c.id))).scalars())


async def due_soon(
    conn: AsyncConnection, now: float, within: float, clock_under: int
) -> list[tuple[int, float]]:
    query = select(matches.c.id, matches.c.due_at).where(
        matches.c.due_at > now, matches.c.due_at < now + within, matches.c.clock < clock_under
    )
    return [(row.id, row.due_at) for row in await conn.execute(query)]


async def set_participants(conn: AsyncConnection, match_id: int, rows: Sequence[Values]) -> None:
    await conn.execute(delete(participants).where(participants.c.match_id == match_id))
    if rows:
        await conn.execute(insert(participants), [{**row, "match_id": match_id} for row in rows])
