"""The ends of matches that someone has yet to act on."""

from collections.abc import Collection

from sqlalchemy import delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.matches.tables import endings


async def add(conn: AsyncConnection, match_id: int, readers: Collection[str]) -> None:
    await conn.execute(insert(endings), [{"match_id": match_id, "reader": r} for r in readers])


async def waiting(conn: AsyncConnection, readers: Collection[str]) -> list[tuple[int, str]]:
    query = select(endings).where(endings.c.reader.in_(readers)).order_by(endings.c.match_id)
    return [(row.match_id, row.reader) for row in await conn.execute(query)]


async def remove(conn: AsyncConnection, match_id: int, reader: str) -> bool:
    """False if another process got there first."""
    row = delete(endings).where(endings.c.match_id == match_id, endings.c.reader == reader)
    return (await conn.execute(row)).rowcount == 1
