"""The rows of players' ratings, and of the results that made them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, FromClause, RowMapping, bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.tables import rated_seats, ratings
from bot.storage.database import Database

Values = Mapping[str, Any]


class Pool(NamedTuple):
    """The scope of a rating, in one game. `bot.club.pools` names those that are no server's."""

    club_id: int
    season: int
    game: str

    def rows(self, table: FromClause) -> list[ColumnElement[bool]]:
        return [table.c[name] == value for name, value in self._asdict().items()]


async def of_users(
    conn: AsyncConnection, pool: Pool, user_ids: Collection[int]
) -> dict[int, RowMapping]:
    query = select(ratings).where(*pool.rows(ratings), ratings.c.user_id.in_(user_ids))
    return {row["user_id"]: row for row in (await conn.execute(query)).mappings() if row["games"]}


async def lock(
    db: Database, conn: AsyncConnection, pool: Pool, user_ids: Collection[int], newcomer: Values
) -> dict[int, RowMapping]:
    """The users' ratings, created where missing, and held until the transaction ends."""
    blank = {"name": "", "games": 0, "wins": 0, "provisional": True, **newcomer, **pool._asdict()}
    rows = [{**blank, "user_id": user_id} for user_id in sorted(user_ids)]
    if rows:
        await conn.execute(db.insert(ratings).values(rows).on_conflict_do_nothing())
    return await lock_all(conn, pool, ratings.c.user_id.in_(user_ids))


async def lock_all(
    conn: AsyncConnection, pool: Pool, *only: ColumnElement[bool]
) -> dict[int, RowMapping]:
    # Always in the order of their ids, so that two matches that end together cannot deadlock.
    query = select(ratings).where(*pool.rows(ratings), *only).order_by(ratings.c.user_id)
    found = await conn.execute(query.with_for_update())
    return {row["user_id"]: row for row in found.mappings()}


async def save(conn: AsyncConnection, pool: Pool, user_id: int, **values: object) -> None:
    own = ratings.update().where(*pool.rows(ratings), ratings.c.user_id == user_id)
    await conn.execute(own.values(**values))


async def add_seats(
    conn: AsyncConnection, pool: Pool, match_id: int, seats: Sequence[Values]
) -> None:
    shared = {**pool._asdict(), "match_id": match_id, "struck": False}
    await conn.execute(rated_seats.insert(), [{**shared, **seat} for seat in seats])


async def seats_of_match(conn: AsyncConnection, match_id: int) -> Sequence[RowMapping]:
    query = select(rated_seats).where(rated_seats.c.match_id == match_id)
    return (await conn.execute(query.order_by(rated_seats.c.id))).mappings().all()


async def seats_from(conn: AsyncConnection, pool: Pool, first_id: int) -> Sequence[RowMapping]:
    query = select(rated_seats).where(*pool.rows(rated_seats), rated_seats.c.id >= first_id)
    return (await conn.execute(query.order_by(rated_seats.c.id))).mappings().all()


async def update_seats(conn: AsyncConnection, seats: Mapping[int, Values]) -> None:
    if seats:
        query = rated_seats.update().where(rated_seats.c.id == bindparam("seat"))
        await conn.execute(query, [{"seat": id_, **values} for id_, values in seats.items()])


async def remove_seats(conn: AsyncConnection, match_id: int) -> None:
    await conn.execute(rated_seats.delete().where(rated_seats.c.match_id == match_id))


async def strike_seats(conn: AsyncConnection, pool: Pool, user_id: int) -> None:
    await conn.execute(rated_seats.update().where(*_own(pool, user_id)).values(struck=True))


async def count_opponents(conn: AsyncConnection, pool: Pool, user_id: int, up_to: int) -> int:
    other = rated_seats.alias("other")
    query = (
        select(other.c.user_id)
        .join_from(rated_seats, other, other.c.match_id == rated_seats.c.match_id)
        .where(*_own(pool, user_id), other.c.user_id != user_id)
    )
    return len((await conn.execute(query.distinct().limit(up_to))).all())


async def latest_ratings(
    conn: AsyncConnection, pool: Pool, user_id: int, limit: int
) -> Sequence[int]:
    """The user's rating after each rated match, latest first."""
    query = select(rated_seats.c.rating_after).where(*_own(pool, user_id))
    found = await conn.execute(query.order_by(rated_seats.c.id.desc()).limit(limit))
    return found.scalars().all()


def _own(pool: Pool, user_id: int) -> list[ColumnElement[bool]]:
    seats = rated_seats.c
    # The `+ 0` keeps SQLite off the pool's index, where it would read everyone's results.
    in_pool = [seats.club_id + 0 == pool.club_id, seats.season == pool.season]
    return [seats.user_id == user_id, seats.game == pool.game, *in_pool, ~seats.struck]
