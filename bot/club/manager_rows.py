"""What a server's managers have done, and the matches that they choose from."""

from collections.abc import Sequence

from sqlalchemy import RowMapping, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.history_rows import FINISHED
from bot.club.tables import manager_acts
from bot.matches.tables import matches, participants


async def add(conn: AsyncConnection, **act: object) -> None:
    await conn.execute(manager_acts.insert().values(**act))


async def count(conn: AsyncConnection, club_id: int) -> int:
    query = select(func.count()).where(manager_acts.c.club_id == club_id)
    return (await conn.execute(query)).scalar_one()


async def latest(
    conn: AsyncConnection, club_id: int, limit: int, offset: int
) -> Sequence[RowMapping]:
    query = select(manager_acts).filter_by(club_id=club_id).order_by(manager_acts.c.id.desc())
    return (await conn.execute(query.limit(limit).offset(offset))).mappings().all()


async def rated_matches(
    conn: AsyncConnection, club_id: int, user_id: int | None, limit: int
) -> Sequence[RowMapping]:
    """The server's latest rated results, or those of one player in it."""
    seats, query = participants.c, select(matches)
    rated = select(seats.match_id).where(seats.status == FINISHED, seats.rating.is_not(None))
    if user_id is None:
        ended = matches.c.club_id == club_id, matches.c.ended_at.is_not(None)
        query = query.where(*ended, rated.where(seats.match_id == matches.c.id).exists())
    else:
        # The `+ 0` keeps SQLite off the server's index, where it would read everyone's matches.
        own = rated.where(seats.user_id == user_id, seats.club_id + 0 == club_id)
        query = query.where(matches.c.id.in_(own.order_by(seats.ended_at.desc()).limit(limit)))
    query = query.order_by(matches.c.ended_at.desc(), matches.c.id.desc()).limit(limit)
    return (await conn.execute(query)).mappings().all()
