"""The rows of solvers, of the puzzles that they were dealt, and of puzzles' ratings."""

from dataclasses import asdict
from enum import StrEnum
from typing import Any

from sqlalchemy import RowMapping, Select, delete, exists, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.puzzles.choosing import Solver
from bot.puzzles.tables import dealt_puzzles, puzzle_shifts, puzzle_solvers
from bot.storage.database import Database


class Dealt(StrEnum):
    OPEN = "open"
    """Rated, and waiting for its first try."""
    SOLVED = "solved"
    FAILED = "failed"
    SEEN = "seen"
    """Never rated."""


async def solver(conn: AsyncConnection, user_id: int, game: str) -> Solver:
    row = (await conn.execute(_solver(user_id, game))).mappings().first()
    return Solver(**row) if row and row["tried"] else Solver.new(game)


async def hold_solver(db: Database, conn: AsyncConnection, user_id: int, game: str) -> Solver:
    """Held until the transaction ends, so that two tabs or processes take turns."""
    blank = db.insert(puzzle_solvers).values(user_id=user_id, **asdict(Solver.new(game)))
    await conn.execute(blank.on_conflict_do_nothing())
    held = await conn.execute(_solver(user_id, game).with_for_update())
    return Solver(**held.mappings().one())


async def save_solver(conn: AsyncConnection, user_id: int, new: Solver) -> None:
    own = update(puzzle_solvers).filter_by(user_id=user_id, game=new.game)
    await conn.execute(own.values(asdict(new)))


async def dealt(conn: AsyncConnection, user_id: int, game: str, *only: Dealt) -> set[str]:
    query = select(dealt_puzzles.c.puzzle_id).filter_by(user_id=user_id, game=game)
    return set(await conn.scalars(query.where(dealt_puzzles.c.status.in_(only or [*Dealt]))))


async def one_dealt(
    conn: AsyncConnection, user_id: int, game: str, puzzle_id: str
) -> RowMapping | None:
    query = select(dealt_puzzles).filter_by(user_id=user_id, game=game, puzzle_id=puzzle_id)
    return (await conn.execute(query)).mappings().first()


async def deal(
    db: Database, conn: AsyncConnection, user_id: int, game: str, puzzle_id: str, status: Dealt
) -> None:
    """One that they were dealt before stays as it is."""
    row = {"user_id": user_id, "game": game, "puzzle_id": puzzle_id, "status": status}
    await conn.execute(db.insert(dealt_puzzles).values(row).on_conflict_do_nothing())


async def change_dealt(
    conn: AsyncConnection, user_id: int, game: str, puzzle_id: str, /, **values: object
) -> None:
    own = update(dealt_puzzles).filter_by(user_id=user_id, game=game, puzzle_id=puzzle_id)
    await conn.execute(own.values(values))


async def shifts(conn: AsyncConnection, game: str) -> dict[str, float]:
    query = select(*puzzle_shifts.c["puzzle_id", "points"]).filter_by(game=game)
    return {row.puzzle_id: row.points for row in await conn.execute(query)}


async def shift(conn: AsyncConnection, game: str, puzzle_id: str) -> float:
    query = select(puzzle_shifts.c.points).filter_by(game=game, puzzle_id=puzzle_id)
    return await conn.scalar(query.with_for_update()) or 0.0


async def save_shift(
    db: Database, conn: AsyncConnection, game: str, puzzle_id: str, points: float
) -> None:
    new = db.insert(puzzle_shifts).values(game=game, puzzle_id=puzzle_id, points=points)
    key = list(puzzle_shifts.primary_key)
    await conn.execute(new.on_conflict_do_update(index_elements=key, set_={"points": points}))


async def make_room_for_guest(conn: AsyncConnection, guest_id: int, user_id: int) -> None:
    """An account with no result takes the guest's rating. What the guest saw is not rated."""
    await conn.execute(delete(puzzle_solvers).filter_by(user_id=user_id, tried=0))
    other = dealt_puzzles.alias()
    seen = exists().where(
        other.c.user_id == guest_id,
        other.c.puzzle_id == dealt_puzzles.c.puzzle_id,
        other.c.status != Dealt.OPEN,
    )
    waiting = update(dealt_puzzles).filter_by(user_id=user_id, status=Dealt.OPEN)
    await conn.execute(waiting.where(seen).values(status=Dealt.SEEN))


def _solver(user_id: int, game: str) -> Select[Any]:
    columns = puzzle_solvers.c["game", "mu", "sigma", "tried", "solved"]
    return select(*columns).filter_by(user_id=user_id, game=game)
