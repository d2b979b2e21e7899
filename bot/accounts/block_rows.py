"""Who has blocked whom."""

from collections.abc import Collection

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.tables import blocks
from bot.storage.database import Database


async def add(
    db: Database, conn: AsyncConnection, user_id: int, blocked_id: int, name: str
) -> None:
    query = db.insert(blocks).values(user_id=user_id, blocked_id=blocked_id, name=name)
    await conn.execute(query.on_conflict_do_nothing())


async def remove(conn: AsyncConnection, user_id: int, block_id: int) -> None:
    await conn.execute(delete(blocks).where(blocks.c.id == block_id, blocks.c.user_id == user_id))


async def of_user(conn: AsyncConnection, user_id: int) -> dict[int, str]:
    query = select(blocks.c.id, blocks.c.name).where(blocks.c.user_id == user_id)
    return {row.id: row.name for row in await conn.execute(query.order_by(blocks.c.id.desc()))}


async def among(conn: AsyncConnection, user_ids: Collection[int]) -> list[tuple[int, int]]:
    query = select(blocks.c.user_id, blocks.c.blocked_id).where(
        blocks.c.user_id.in_(user_ids), blocks.c.blocked_id.in_(user_ids)
    )
    return [(row.user_id, row.blocked_id) for row in await conn.execute(query)]
