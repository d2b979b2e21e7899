"""What decides whether a match is rated: its players' last 24 hours."""

from collections import Counter
from collections.abc import Collection, Sequence

from sqlalchemy import RowMapping, func, select, union_all
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts import aliases
from bot.accounts.tables import accounts
from bot.club.history_rows import FINISHED
from bot.club.tables import call_offs, former_seats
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


async def among_former(
    conn: AsyncConnection, user_ids: Collection[int], game: str
) -> Sequence[RowMapping]:
    """The latest matches of exactly these people from which some of them were forgotten."""
    known_as, seats = await aliases.and_ids(conn, user_ids), participants.c
    if len(known_as) == len(user_ids):
        return []
    kept = select(former_seats.c.match_id).where(former_seats.c.user_id.in_(known_as))
    same_seat = (former_seats.c.match_id == seats.match_id) & (former_seats.c.seat == seats.seat)
    ids = (
        select(seats.match_id)
        .outerjoin(former_seats, same_seat)
        .where(seats.match_id.in_(kept.correlate(None)), seats.game == game)
        .where(seats.players == len(user_ids))
        .where(func.coalesce(seats.user_id, former_seats.c.user_id).in_(known_as))
        .group_by(seats.match_id)
        .having(func.count() == len(user_ids))
    )
    return (await conn.execute(select(matches).where(matches.c.id.in_(ids)))).mappings().all()


async def most_call_offs(conn: AsyncConnection, user_ids: Collection[int], since: float) -> int:
    people = await aliases.and_ids(conn, user_ids)
    query = select(call_offs.c.user_id).where(
        call_offs.c.user_id.in_(people), call_offs.c.at > since
    )
    return max(Counter(people[each] for each in await conn.scalars(query)).values(), default=0)


async def add_call_off(
    conn: AsyncConnection, user_id: int, match_id: int, now: float, keep_from: float
) -> None:
    old = call_offs.delete().where(call_offs.c.user_id == user_id, call_offs.c.at <= keep_from)
    await conn.execute(old)
    await conn.execute(call_offs.insert().values(user_id=user_id, match_id=match_id, at=now))
