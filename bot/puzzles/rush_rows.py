"""The rows of rushes, and of who is on which server's table."""

from collections.abc import Mapping, Sequence

from sqlalchemy import RowMapping, delete, exists, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.standing_rows import BARRED
from bot.club.tables import unlisted
from bot.puzzles.tables import rushers, rushes
from bot.storage.database import Database


async def latest(conn: AsyncConnection, user_id: int, game: str) -> RowMapping | None:
    found = await conn.execute(select(rushes).filter_by(user_id=user_id, game=game))
    return found.mappings().first()


async def unanswered(conn: AsyncConnection, user_id: int, game: str) -> set[str]:
    """The puzzle that their rush has got to, if any."""
    row = await latest(conn, user_id, game)
    return set(row["asked"].split()[-1:]) - set(row["missed"].split()) if row else set()


async def save(
    db: Database, conn: AsyncConnection, user_id: int, values: Mapping[str, object]
) -> None:
    new = db.insert(rushes).values(user_id=user_id, **values)
    await conn.execute(new.on_conflict_do_update(index_elements=rushes.primary_key, set_=values))


async def enter(db: Database, conn: AsyncConnection, club_id: int, user_id: int, name: str) -> None:
    new = db.insert(rushers).values(club_id=club_id, user_id=user_id, name=name)
    key = rushers.primary_key
    await conn.execute(new.on_conflict_do_update(index_elements=key, set_={"name": name}))


async def leave(conn: AsyncConnection, club_id: int, user_ids: set[int]) -> None:
    theirs = delete(rushers).filter_by(club_id=club_id)
    await conn.execute(theirs.where(rushers.c.user_id.in_(user_ids)))


async def clubs_of(conn: AsyncConnection, user_id: int, limit: int) -> Sequence[int]:
    query = select(rushers.c.club_id).filter_by(user_id=user_id).order_by(rushers.c.club_id)
    return (await conn.scalars(query.limit(limit))).all()


async def best(conn: AsyncConnection, club_id: int, game: str, limit: int) -> Sequence[RowMapping]:
    """Of equal scores, the earlier comes first."""
    is_barred = exists().where(
        unlisted.c.club_id == club_id,
        unlisted.c.user_id == rushers.c.user_id,
        unlisted.c.why == BARRED,
    )
    query = (
        select(rushers.c.user_id, rushers.c.name, rushes.c.best)
        .join_from(rushers, rushes, rushes.c.user_id == rushers.c.user_id)
        .where(rushers.c.club_id == club_id, rushes.c.game == game, rushes.c.best > 0, ~is_barred)
        .order_by(rushes.c.best.desc(), rushes.c.best_at, rushers.c.user_id)
    )
    return (await conn.execute(query.limit(limit))).mappings().all()


async def keep_guests_best(conn: AsyncConnection, guest_id: int, user_id: int) -> None:
    for row in (await conn.execute(select(rushes).filter_by(user_id=guest_id))).all():
        own = update(rushes).filter_by(user_id=user_id, game=row.game)
        better = {"best": row.best, "earlier_best": row.best, "best_at": row.best_at}
        await conn.execute(own.where(rushes.c.best < row.best).values(better))
