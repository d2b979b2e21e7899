"""The rows of accounts."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.tables import accounts
from bot.storage.database import Database


async def name_of(conn: AsyncConnection, user_id: int) -> str | None:
    name: str | None = await conn.scalar(
        select(accounts.c.name).where(accounts.c.user_id == user_id)
    )
    return name


async def save(db: Database, conn: AsyncConnection, user_id: int, name: str, now: float) -> None:
    new = db.insert(accounts).values(user_id=user_id, name=name, created_at=now)
    await conn.execute(new.on_conflict_do_update(index_elements=["user_id"], set_={"name": name}))
