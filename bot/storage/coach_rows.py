"""The rows of stored reviews and of players' daily puzzles."""

from collections.abc import Sequence

from sqlalchemy import RowMapping, select

from bot.storage.database import Database
from bot.storage.tables.coach import daily_puzzles, reviews

OPEN = "open"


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


async def puzzle_days(db: Database, user_id: int, game: str) -> Sequence[RowMapping]:
    """Oldest first."""
    own = daily_puzzles.c.user_id == user_id, daily_puzzles.c.game == game
    async with db.read() as conn:
        found = await conn.execute(select(daily_puzzles).where(*own).order_by(daily_puzzles.c.day))
    return found.mappings().all()


async def note_puzzle(
    db: Database, user_id: int, game: str, day: int, status: str, more_misses: int
) -> None:
    """Only an open day changes, so nothing is counted twice."""
    upsert = (
        db.insert(daily_puzzles)
        .values(user_id=user_id, game=game, day=day, status=status, misses=more_misses)
        .on_conflict_do_update(
            index_elements=list(daily_puzzles.primary_key),
            set_={"status": status, "misses": daily_puzzles.c.misses + more_misses},
            where=daily_puzzles.c.status == OPEN,
        )
    )
    async with db.write() as conn:
        await conn.execute(upsert)
