"""What a club keeps of someone who was forgotten, so that nobody gains or loses by that.

A bar, the daily limits and their career in a running season go under their alias. In a season that
is over they keep their place as a former player, under a number that stands for nobody.
"""

from collections.abc import Collection, Iterable

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts import aliases
from bot.accounts.id_ranges import HIGHEST_ALIAS, LOWEST_FORMER
from bot.club import pools, rating_rows, season_rows, standing_rows
from bot.club.pools import Pool
from bot.club.skill import Skill
from bot.club.standing_rows import BARRED
from bot.club.tables import call_offs, former_seats, ratings, unlisted
from bot.matches.model import Match
from bot.matches.tables import matches
from bot.storage.database import Database
from bot.times import DAY
from engine.game import Seat
from engine.registry import GAMES

_IS_RUNNING = (
    select(matches.c.id)
    .where(matches.c.id == former_seats.c.match_id, matches.c.ended_at.is_(None))
    .exists()
)


async def keep_seats(
    db: Database,
    conn: AsyncConnection,
    user_id: int,
    alias: int,
    played: Iterable[Match],
    now: float,
) -> None:
    rows = [
        {"match_id": m.id, "seat": seat, "user_id": alias, "started_at": m.started_at}
        for m in played
        if m.rated and m.started_at and (seat := m.seat_of(user_id))
        if m.ended_at is None or m.started_at > now - DAY
    ]
    if rows:
        await conn.execute(db.insert(former_seats).on_conflict_do_nothing(), rows)


async def pools_of(conn: AsyncConnection, user_id: int) -> list[Pool]:
    query = select(ratings).where(ratings.c.user_id == user_id, ratings.c.club_id != pools.PRACTICE)
    return list(map(Pool.of, (await conn.execute(query)).mappings()))


async def keep_career(conn: AsyncConnection, pool: Pool, user_id: int, alias: int) -> None:
    """A row that is left under the user's id goes with the rest of their data."""
    in_pool = pool.rows(ratings)
    for row in await rating_rows.lock_where(
        conn, *in_pool, ratings.c.user_id.in_([alias, user_id])
    ):
        if row["user_id"] == alias or (career := row["career"]) is None:
            continue
        if pool.season == await season_rows.current(conn, pool.club_id):
            await conn.execute(ratings.delete().where(*in_pool, ratings.c.user_id == alias))
            values = await rating_rows.afresh(conn, career, Skill.of(row).forgotten())
            await rating_rows.save(conn, pool, user_id, **values, user_id=alias, name="")
        elif await standing_rows.is_listed(conn, pool, user_id):
            await rating_rows.save(conn, pool, user_id, user_id=LOWEST_FORMER + career, name="")


async def keep_limits(db: Database, conn: AsyncConnection, user_id: int, alias: int) -> None:
    for table in (call_offs, former_seats):
        await conn.execute(table.update().where(table.c.user_id == user_id).values(user_id=alias))
    for club_id in await conn.scalars(
        select(unlisted.c.club_id).filter_by(user_id=user_id, why=BARRED)
    ):
        await standing_rows.leave_out(db, conn, club_id, BARRED, [alias])


async def take_up(conn: AsyncConnection, pool: Pool, user_ids: Collection[int]) -> None:
    """Those who have come back go on with their careers, also in matches that they left running."""
    if not (people := await aliases.of(conn, user_ids)):
        return
    theirs = *pool.rows(ratings), ratings.c.user_id.in_([*people, *user_ids])
    found = set(await conn.scalars(select(ratings.c.user_id).where(*theirs)))
    if not found.isdisjoint(people):
        found = {row["user_id"] for row in await rating_rows.lock_where(conn, *theirs)}
    for alias, user_id in people.items():
        if user_id not in found:
            if alias in found:
                await rating_rows.save(conn, pool, alias, user_id=user_id)
            left = former_seats.update().where(former_seats.c.user_id == alias, _IS_RUNNING)
            await conn.execute(left.values(user_id=user_id))


async def seated(conn: AsyncConnection, match: Match) -> dict[Seat, int]:
    """Each person's id, or their alias if they were forgotten during the match."""
    known = {seat: p.user_id for seat, p in enumerate(match.players, 1) if p.user_id}
    if len(known) == len(match.players):
        return known
    kept = await conn.execute(select(former_seats).filter_by(match_id=match.id))
    return {row.seat: row.user_id for row in kept} | known


async def end_season(conn: AsyncConnection, club_id: int, season: int) -> None:
    kept = ratings.c.game.in_(GAMES), ratings.c.user_id <= HIGHEST_ALIAS
    in_season = ratings.c.club_id == club_id, ratings.c.season == season
    await rating_rows.lock_where(conn, *in_season, *kept)  # A delete alone locks in any order.
    await conn.execute(ratings.delete().where(*in_season, *kept))


async def sweep(conn: AsyncConnection, now: float) -> bool:
    """Drop what the daily limits no longer need. Returns whether any alias is left there."""
    old = call_offs.c.user_id <= HIGHEST_ALIAS, call_offs.c.at <= now - DAY
    await conn.execute(call_offs.delete().where(*old))
    await conn.execute(
        former_seats.delete().where(former_seats.c.started_at <= now - DAY, ~_IS_RUNNING)
    )
    left = select(call_offs).where(old[0]).exists() | select(former_seats).exists()
    return bool(await conn.scalar(select(left)))
