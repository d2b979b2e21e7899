"""Ratings, written in the transaction that stores a result, and so only once."""

from collections.abc import Collection
from dataclasses import replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts import account_rows
from bot.club import eligibility, pools, practice, rating_rows, skill, standing_rows
from bot.club.pools import Pool
from bot.club.skill import NEWCOMER, Skill
from bot.matches.model import Match
from bot.matches.parts.result import Result, Unrated
from bot.storage.database import Database

OPPONENTS_NEEDED = 3
"""A player is provisional until they have rated results against this many people."""


class Ratings:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def decide_stakes(self, conn: AsyncConnection, match: Match) -> Match:
        return await eligibility.settle(conn, match)

    async def count_result(self, conn: AsyncConnection, match: Match) -> Match:
        now, result = match.ended_at or 0, match.result
        if match.started_at is not None and (seat := match.seats.alone_against_ai):
            return await practice.count_result(self._db, conn, match, seat)
        if not (result and result.ranks):
            await eligibility.note_call_off(conn, match, now)
            return match
        result = replace(
            result, sequel_unrated=await eligibility.sequel_is_unrated(conn, match, now)
        )
        if match.rated and result.sequel_unrated is Unrated.BARRED:
            match = match.with_stakes(rated=False, unrated=Unrated.BARRED)
        if match.rated:
            result = await self._rate(conn, match, result)
        return replace(match, result=result)

    async def _rate(self, conn: AsyncConnection, match: Match, result: Result) -> Result:
        pool = await pools.current(conn, match.club_id, match.setup.game)
        user_ids = [player.user_id for player in match.players if player.user_id]
        by_user = await rating_rows.lock(self._db, conn, pool, user_ids, NEWCOMER._asdict())
        # A player who asked to be forgotten has no row, and counts as a newcomer.
        rows = [by_user.get(player.user_id or 0) for player in match.players]
        before = [Skill.of(row) if row else NEWCOMER for row in rows]
        after = skill.rate(before, result.ranks)
        seats = list(zip(match.players, result.ranks, before, after, strict=True))
        entries = [{"user_id": p.user_id, "place": n, **entry(a, b)} for p, n, a, b in seats]
        await rating_rows.add_seats(conn, pool, match.id, entries)
        for row, (player, place, _old, new) in zip(rows, seats, strict=True):
            if row is None:
                continue
            user_id = row["user_id"]
            # A nickname belongs to its server, and must not show in the others.
            public = None if match.club_id else await account_rows.name_of(conn, user_id)
            await rating_rows.save(
                conn,
                pool,
                user_id,
                **new._asdict(),
                name=public or player.name,
                games=row["games"] + 1,
                wins=row["wins"] + skill.won(place, result.ranks),
                provisional=row["provisional"] and await is_provisional(conn, pool, user_id),
            )
        await standing_rows.let_in(conn, pool.club_id, standing_rows.GONE, user_ids)
        return replace(result, ratings=tuple((old.rating, new.rating) for *_, old, new in seats))


def entry(before: Skill, after: Skill) -> dict[str, float]:
    """What `rated_seats` keeps of one player's change."""
    kept = {"mu": before.mu, "sigma": before.sigma}
    return kept | {"rating_before": before.rating, "rating_after": after.rating}


async def is_provisional(conn: AsyncConnection, pool: Pool, user_id: int) -> bool:
    met = await rating_rows.count_opponents(conn, pool, user_id, OPPONENTS_NEEDED)
    return met < OPPONENTS_NEEDED


async def strengths(
    conn: AsyncConnection, user_ids: Collection[int], game: str, club_id: int | None
) -> dict[int, int]:
    """For pairing and seeding. Last season's rating stands in for one that this season lacks."""
    pool = await pools.current(conn, club_id, game)
    found = dict.fromkeys(user_ids, NEWCOMER.rating)
    for season in filter(None, (pool.season - 1, pool.season)):
        rows = await rating_rows.of_users(conn, pool._replace(season=season), user_ids)
        found |= {user_id: row["rating"] for user_id, row in rows.items()}
    return found
