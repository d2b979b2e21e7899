"""The rows of players' ratings, and of the results that made them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Self

from sqlalchemy import ColumnElement, FromClause, RowMapping, bindparam, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.skill import Skill
from bot.club.tables import rated_seats, ratings
from bot.storage.database import Database

Values = Mapping[Any, Any]


class Pool(NamedTuple):
    """The scope of a rating, in one game. `bot.club.pools` names those that are no server's."""

    club_id: int
    season: int
    game: str

    @classmethod
    def of(cls, row: Values) -> Self:
        return cls(row["club_id"], row["season"], row["game"])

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
    found = await lock_where(conn, *pool.rows(ratings), ratings.c.user_id.in_(user_ids))
    return {row["user_id"]: row for row in found}


async def lock_where(conn: AsyncConnection, *only: ColumnElement[bool]) -> Sequence[RowMapping]:
    # Always in the order of their ids, so that two matches that end together cannot deadlock.
    query = select(ratings).where(*only).order_by(ratings.c.user_id, ratings.c.game)
    return (await conn.execute(query.with_for_update())).mappings().all()


async def any_where(conn: AsyncConnection, *only: ColumnElement[bool]) -> bool:
    return await conn.scalar(select(ratings.c.user_id).where(*only).limit(1)) is not None


def with_results(club_id: int, season: int, user_ids: Collection[int]) -> list[ColumnElement[bool]]:
    """The users' ratings in any game that a result has gone into, also from before a `/forget`."""
    own = ratings.c
    played = (own.games > 0) | own.whole_mu.is_not(None)
    # The `+ 0` keeps SQLite on the users' index.
    return [own.user_id.in_(user_ids), own.club_id + 0 == club_id, own.season == season, played]


async def save(conn: AsyncConnection, pool: Pool, user_id: int, /, **values: object) -> None:
    own = ratings.update().where(*pool.rows(ratings), ratings.c.user_id == user_id)
    await conn.execute(own.values(**values))


async def save_each(conn: AsyncConnection, pool: Pool, by_user: Mapping[int, Values]) -> None:
    if by_user:
        own = ratings.update().where(*pool.rows(ratings), ratings.c.user_id == bindparam("user"))
        await conn.execute(own, [{"user": id_, **by_user[id_]} for id_ in sorted(by_user)])


async def afresh(conn: AsyncConnection, career: int | None, skill: Skill) -> Values:
    """For the row of a player whose results so far are no longer their own."""
    blank = {"games": 0, "wins": 0, "provisional": True}
    return {**skill._asdict(), **blank, "since": await last_seat(conn, career)}


async def last_seat(conn: AsyncConnection, career: int | None, *only: ColumnElement[bool]) -> int:
    last = select(func.max(rated_seats.c.id)).where(rated_seats.c.career == (career or 0), *only)
    return await conn.scalar(last) or 0


def skill_before(seat: Values) -> Skill:
    return Skill.of(seat, "rating_before")


def seat_values(before: Skill) -> dict[str, object]:
    values = before._asdict()
    values["rating_before"] = values.pop("rating")
    return values


async def add_seats(
    conn: AsyncConnection, pool: Pool, match_id: int, seats: Sequence[Values]
) -> None:
    shared = {**pool._asdict(), "match_id": match_id}
    await conn.execute(rated_seats.insert(), [{**shared, **seat} for seat in seats])


async def count_opponents(conn: AsyncConnection, career: int, since: int, up_to: int) -> int:
    other = rated_seats.alias("other")
    query = (
        select(other.c.career)
        .join_from(rated_seats, other, other.c.match_id == rated_seats.c.match_id)
        .where(rated_seats.c.career == career, rated_seats.c.id > since)
        .where(other.c.id != rated_seats.c.id)
    )
    return len((await conn.execute(query.distinct().limit(up_to))).all())


async def latest_ratings(
    conn: AsyncConnection, pool: Pool, user_id: int, limit: int
) -> Sequence[int]:
    """The user's rating after each rated match, latest first."""
    row = (await of_users(conn, pool, [user_id])).get(user_id)
    if row is None or row["career"] is None:
        return []
    own = rated_seats.c.career == row["career"], rated_seats.c.id > row["since"]
    query = select(rated_seats.c.rating_after).where(*own)
    return (await conn.scalars(query.order_by(rated_seats.c.id.desc()).limit(limit))).all()
