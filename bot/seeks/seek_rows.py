"""The seeks that wait, and when each server's role was last pinged for one."""

from collections.abc import Sequence

from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.matches.tables import matches
from bot.seeks.tables import seek_pings
from bot.storage.database import Database

_WAITING = select(matches).where(matches.c.seeking.is_not(None)).order_by(matches.c.seeking)


async def waiting(conn: AsyncConnection) -> Sequence[RowMapping]:
    """Longest waiting first."""
    return (await conn.execute(_WAITING)).mappings().all()


async def claim_ping(
    db: Database, conn: AsyncConnection, club_id: int, now: float, pause: float
) -> bool:
    query = db.insert(seek_pings).values(club_id=club_id, pinged_at=now)
    rested = seek_pings.c.pinged_at <= now - pause
    query = query.on_conflict_do_update(
        index_elements=["club_id"], set_={"pinged_at": now}, where=rested
    )
    return await conn.scalar(query.returning(seek_pings.c.club_id)) is not None
