"""A server's seasons."""

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.tables import ratings, seasons
from bot.storage.database import Database


async def current(conn: AsyncConnection, club_id: int) -> int:
    latest = select(func.max(seasons.c.number)).where(seasons.c.club_id == club_id)
    return (await conn.scalar(latest) or 0) + 1


async def ends(conn: AsyncConnection, club_id: int) -> dict[int, float]:
    """When each past season ended, by its number."""
    query = select(seasons).where(seasons.c.club_id == club_id)
    return {row.number: row.ended_at for row in await conn.execute(query)}


async def has_results(conn: AsyncConnection, club_id: int, number: int) -> bool:
    query = select(ratings.c.user_id).where(
        ratings.c.club_id == club_id, ratings.c.season == number, ratings.c.games > 0
    )
    return await conn.scalar(query.limit(1)) is not None


async def end(db: Database, conn: AsyncConnection, club_id: int, number: int, now: float) -> bool:
    """False if it has ended already."""
    row = db.insert(seasons).values(club_id=club_id, number=number, ended_at=now)
    return (await conn.execute(row.on_conflict_do_nothing())).rowcount == 1
