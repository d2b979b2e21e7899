"""The rows of players' daily puzzles."""

from collections.abc import Sequence

from sqlalchemy import RowMapping, select

from bot.puzzles.tables import daily_puzzles
from bot.storage.database import Database

OPEN = "open"


async def mark_shared(db: Database, user_id: int, game: str, day: int, *, shared: bool) -> bool:
    """Whether that changed anything. Of two who ask at once, only one is told so."""
    row = daily_puzzles.c
    own = row.user_id == user_id, row.game == game, row.day == day, row.shared != shared
    async with db.write() as conn:
        changed = await conn.execute(daily_puzzles.update().where(*own).values(shared=shared))
    return bool(changed.rowcount)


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
