"""The rows of drills."""

from collections.abc import Mapping

from sqlalchemy import ColumnElement, delete, func, select, text, tuple_, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.coach.improving.drill import MOST_DRILLS, Drill, DrillStatus, Key
from bot.coach.improving.tables import drills, reviewed_games
from bot.storage.database import Database

_IS_OPEN = drills.c.status == DrillStatus.OPEN


async def add(conn: AsyncConnection, user_id: int, new: Mapping[str, Drill], now: float) -> None:
    """By the digest of their lines. A game that went the same way twice gives one drill."""
    own = drills.c.user_id == user_id
    # Closed ones are kept until now for the screens that still show them.
    await conn.execute(delete(drills).where(own, ~_IS_OPEN))
    known = set(await conn.scalars(select(drills.c.line).where(own)))
    rows = [
        {"user_id": user_id, "line": line, "added_at": now, "game": it.game, "review": it.review}
        | it.key._asdict()
        | _progress(it)
        for line, it in new.items()
        if line not in known
    ]
    if rows:
        await conn.execute(drills.insert(), rows)
    await trim(conn, user_id)


async def trim(conn: AsyncConnection, user_id: int) -> None:
    """The oldest make room."""
    own, key = drills.c.user_id == user_id, drills.c["match_id", "ply"]
    order = drills.c.added_at.desc(), drills.c.match_id.desc(), drills.c.ply
    newest = select(*key).where(own).order_by(*order).limit(MOST_DRILLS).correlate(None)
    await conn.execute(delete(drills).where(own, tuple_(*key).not_in(newest)))


async def open_ones(db: Database, user_id: int) -> list[Drill]:
    """In the order in which they come due."""
    return await _where(db, drills.c.user_id == user_id, _IS_OPEN)


async def one(db: Database, user_id: int, key: Key) -> Drill | None:
    return next(iter(await _where(db, *_named(user_id, key))), None)


async def count_due(db: Database, user_id: int, now: float) -> int:
    due = drills.c.user_id == user_id, _IS_OPEN, drills.c.due_at <= now
    async with db.read() as conn:
        return await conn.scalar(select(func.count()).where(*due)) or 0


async def count_learned(db: Database, user_id: int) -> int:
    learned = reviewed_games.c.learned
    query = select(func.sum(learned)).filter_by(user_id=user_id).where(text("learned > 0"))
    async with db.read() as conn:
        return await conn.scalar(query) or 0


async def change(db: Database, user_id: int, old: Drill, new: Drill) -> bool:
    """False if another change got in first, as from a second device."""
    unchanged = update(drills).where(*_named(user_id, old.key)).filter_by(**_progress(old))
    async with db.write() as conn:
        if not (await conn.execute(unchanged.values(_progress(new)))).rowcount:
            return False
        if new.status is DrillStatus.LEARNED:
            game = update(reviewed_games).filter_by(user_id=user_id, match_id=new.key.match_id)
            await conn.execute(game.values(learned=reviewed_games.c.learned + 1))
    return True


async def remove(db: Database, user_id: int, key: Key) -> None:
    async with db.write() as conn:
        await conn.execute(delete(drills).where(*_named(user_id, key)))


def _named(user_id: int, key: Key) -> list[ColumnElement[bool]]:
    return [drills.c.user_id == user_id, drills.c.match_id == key.match_id, drills.c.ply == key.ply]


def _progress(drill: Drill) -> dict[str, object]:
    return {"status": drill.status, "solves": drill.solves, "due_at": drill.due_at}


async def _where(db: Database, *conditions: ColumnElement[bool]) -> list[Drill]:
    query = select(drills).where(*conditions).order_by(*drills.c["due_at", "match_id", "ply"])
    async with db.read() as conn:
        rows = await conn.execute(query)
    return [
        Drill(
            Key(row.match_id, row.ply),
            row.game,
            row.review,
            row.due_at,
            DrillStatus(row.status),
            row.solves,
        )
        for row in rows
    ]
