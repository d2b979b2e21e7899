"""What decides whether a match is rated: its players' last 24 hours."""

from collections.abc import Collection, Sequence

from sqlalchemy import RowMapping, func, select, union_all
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.tables import accounts
from bot.club.history_rows import FINISHED
from bot.club.tables import call_offs
from bot.matches.tables import matches, participants


async def take_turn(conn: AsyncConnection, user_id: int) -> None:
    """Matches that start together then count each other. SQLite has one writer anyway."""
    if conn.dialect.name == "postgresql":
        own = select(accounts.c.user_id).where(accounts.c.user_id == user_id)
        await conn.execute(own.with_for_update())


async def among(
    conn: AsyncConnection,
    user_ids: Collection[int],
    game: str,
    running: Collection[str],
    since: float,
) -> Sequence[RowMapping]:
    """The matches of exactly these people that are running, or have had a result since then."""
    own, other = participants.alias("own").c, participants.alias("other").c
    seated = select(func.count()).where(other.match_id == own.match_id)
    theirs = select(own.match_id).where(
        own.user_id == min(user_ids),
        own.game == game,
        own.players == len(user_ids),
        seated.where((other.user_id + 0).in_(user_ids)).scalar_subquery() == len(user_ids),
    )
    ids = union_all(
        theirs.where(own.status.in_(running)),
        theirs.where(own.status == FINISHED, own.ended_at > since, own.rating.is_not(None)),
    )
    return (await conn.execute(select(matches).where(matches.c.id.in_(ids)))).mappings().all()


async def most_call_offs(conn: AsyncConnection, user_ids: Collection[int], since: float) -> int:
    query = select(func.count()).where(call_offs.c.user_id.in_(user_ids), call_offs.c.at > since)
    return max((await conn.execute(query.group_by(call_offs.c.user_id))).scalars(), default=0)


async def add_call_off(
    conn: AsyncConnection, user_id: int, match_id: int, now: float, keep_from: float
) -> None:
    old = call_offs.delete().where(call_offs.c.user_id == user_id, call_offs.c.at <= keep_from)
    await conn.execute(old)
    await conn.execute(call_offs.insert().values(user_id=user_id, match_id=match_id, at=now))
