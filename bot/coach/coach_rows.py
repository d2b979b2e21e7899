"""The rows of stored reviews and of analysed lines."""

from collections.abc import Sequence

from sqlalchemy import Exists, RowMapping, select

from bot.coach.tables import reviews, saved_lines
from bot.storage.database import Database


async def review(db: Database, digest: str) -> RowMapping | None:
    async with db.read() as conn:
        found = await conn.execute(select(reviews).where(reviews.c.digest == digest))
    return found.mappings().first()


async def save_review(db: Database, digest: str, record: str, text: str) -> None:
    upsert = (
        db.insert(reviews)
        .values(digest=digest, record=record, review=text)
        .on_conflict_do_update(index_elements=[reviews.c.digest], set_={"review": text})
    )
    async with db.write() as conn:
        await conn.execute(upsert)


async def line(db: Database, digest: str) -> str | None:
    async with db.read() as conn:
        found = await conn.execute(
            select(saved_lines.c.record).where(saved_lines.c.digest == digest)
        )
    return found.scalar()


async def save_line(
    db: Database, digest: str, record: str, now: float, *, seconds: float, needed: Sequence[Exists]
) -> None:
    """It also drops the lines that are older than `seconds`, and renews those that are `needed`."""
    is_old = saved_lines.c.saved_at < now - seconds
    upsert = (
        db.insert(saved_lines)
        .values(digest=digest, record=record, saved_at=now)
        .on_conflict_do_update(index_elements=[saved_lines.c.digest], set_={"saved_at": now})
    )
    async with db.write() as conn:
        await conn.execute(upsert)
        for is_needed in needed:
            await conn.execute(saved_lines.update().where(is_old, is_needed).values(saved_at=now))
        await conn.execute(saved_lines.delete().where(is_old))
