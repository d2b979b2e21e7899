"""Reading and writing the rows of heartbeats and of pauses.

Rows that processes share are written one statement at a time, so that a process which freezes
holds no lock that would stall the others' heartbeats.
"""

from collections.abc import Collection
from functools import lru_cache

from sqlalchemy import (
    ColumnElement,
    Double,
    bindparam,
    case,
    delete,
    insert,
    literal,
    or_,
    select,
    update,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clocks import scopes
from bot.clocks.pauses import Span
from bot.clocks.tables import beats, open_pages, pauses
from bot.storage.hot_statement import HotStatement

ALL = HotStatement(select(beats))
PAUSES = HotStatement(
    select(pauses).where(pauses.c.until >= bindparam("since")).order_by(pauses.c.until)
)

_ONE = update(beats).where(beats.c.scope == bindparam("of_scope")).returning(beats.c.scope)
WORKED = HotStatement(_ONE)
_EARLIER = case((beats.c.worked_at < beats.c.beat_at, beats.c.worked_at), else_=beats.c.beat_at)
BROKE = HotStatement(_ONE.values(beat_at=_EARLIER, expires_at=0.0))
ADD_PAUSE = HotStatement(insert(pauses).returning(pauses.c.id))
DROP_PAUSES = HotStatement(
    delete(pauses).where(pauses.c.until < bindparam("before")).returning(pauses.c.id)
)
FIRST = HotStatement(lambda insert: insert(beats).on_conflict_do_nothing().returning(beats.c.scope))


@lru_cache(maxsize=64)
def beating(names: tuple[str, ...]) -> HotStatement:
    now = bindparam("now", type_=Double)
    own = or_(*(beats.c.scope == name for name in names))
    later = update(beats).where(own, beats.c.beat_at <= now).values(beat_at=now)
    return HotStatement(later.returning(beats.c.scope))


async def close_pages(
    conn: AsyncConnection, process: str, pause: Span | None, only: Collection[int] | None = None
) -> None:
    """Take a process's pages, or those of some players, off the list, and give them that pause."""
    theirs: list[ColumnElement[bool]] = [open_pages.c.process == process]
    if only is not None:
        theirs.append(open_pages.c.user_id.in_(only))
    if pause:
        paused = select(literal(scopes.PAGES), open_pages.c.user_id, *map(literal, pause))
        columns = ["scope", "user_id", "since", "until"]
        await conn.execute(insert(pauses).from_select(columns, paused.where(*theirs).distinct()))
    await conn.execute(delete(open_pages).where(*theirs))


async def remove(conn: AsyncConnection, scope: str) -> None:
    await conn.execute(delete(beats).where(beats.c.scope == scope))
