"""The boards that are guarded from everyone. Each is found by an index, however many there are."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import bindparam, delete, select

from bot.coach.tables import guarded_boards
from bot.storage.database import Database
from bot.storage.hot_statement import HotStatement, Query

_MATCH = guarded_boards.c.match_id


def _upsert(insert: Any) -> Any:
    new = insert(guarded_boards)
    changed = {"board": new.excluded.board}
    return new.on_conflict_do_update(index_elements=[_MATCH], set_=changed).returning(_MATCH)


_GUARD = HotStatement(_upsert)
_RELEASE = HotStatement(
    delete(guarded_boards).where(bindparam("match") == _MATCH).returning(_MATCH)
)


def guarding(match_id: int, game: str, board: int) -> Query:
    return _GUARD({"match_id": match_id, "game": game, "board": board})


def releasing(match_id: int) -> Query:
    return _RELEASE({"match": match_id})


async def any_guarded(db: Database, game: str, boards: Collection[int]) -> bool:
    query = select(_MATCH).where(guarded_boards.c.game == game, guarded_boards.c.board.in_(boards))
    async with db.read() as conn:
        return await conn.scalar(query.limit(1)) is not None


async def guarded_among(db: Database, game: str, boards: Collection[int]) -> set[int]:
    board = guarded_boards.c.board
    query = select(board).where(guarded_boards.c.game == game, board.in_(boards))
    async with db.read() as conn:
        return set(await conn.scalars(query))
