"""The boards of rated matches and of votes. Each is found by an index, however many there are."""

from collections.abc import Collection
from enum import StrEnum
from typing import Any

from sqlalchemy import bindparam, delete, select

from bot.coach.tables import guarded_boards
from bot.storage.database import Database
from bot.storage.hot_statement import HotStatement, Query

_MATCH = guarded_boards.c.match_id


class Cause(StrEnum):
    RATED = "rated"
    VOTE = "vote"
    FRESH_VOTE = "fresh_vote"
    """On a board that anyone could have set up, and so guarded only from its own voters."""
    OPENING_VOTE = "opening_vote"
    """The same. Many games pass through it, so it is refused only where it is asked about."""


FOR_EVERYONE = Cause.RATED, Cause.VOTE


def _upsert(insert: Any) -> Any:
    new = insert(guarded_boards)
    changed = {name: new.excluded[name] for name in ("board", "cause")}
    return new.on_conflict_do_update(index_elements=[_MATCH], set_=changed).returning(_MATCH)


_GUARD = HotStatement(_upsert)
_RELEASE = HotStatement(
    delete(guarded_boards).where(bindparam("match") == _MATCH).returning(_MATCH)
)


def guarding(match_id: int, game: str, board: int, cause: Cause) -> Query:
    return _GUARD({"match_id": match_id, "game": game, "board": board, "cause": cause.value})


def releasing(match_id: int) -> Query:
    return _RELEASE({"match": match_id})


async def guards(
    db: Database, game: str, boards: Collection[int], own: Collection[int] | None = None
) -> list[tuple[int, Cause]]:
    """Given the matches that are the asker's `own`, only those that hold for them."""
    query = select(*guarded_boards.c["board", "cause"]).filter_by(game=game).distinct()
    if own is not None:
        query = query.where(guarded_boards.c.cause.in_(FOR_EVERYONE) | _MATCH.in_(own))
    async with db.read() as conn:
        rows = await conn.execute(query.where(guarded_boards.c.board.in_(boards)))
    return [(board, Cause(cause)) for board, cause in rows]
