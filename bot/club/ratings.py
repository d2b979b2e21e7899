"""Ratings, written in the transaction that stores a result, and so only once."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts import account_rows
from bot.accounts.id_ranges import is_alias
from bot.club import (
    eligibility,
    former_players,
    handicaps,
    pools,
    practice,
    rating_rows,
    skill,
    standing_rows,
)
from bot.club.skill import NEWCOMER, Skill
from bot.matches.handicaps import Strengths
from bot.matches.model import Match
from bot.matches.parts.result import Result, Unrated
from bot.storage.database import Database
from engine.game import Seat

OPPONENTS_NEEDED = 3
"""A player is provisional until they have rated results against this many people."""
_SEATS = 16
"""More than any match has. A career is numbered after the match and the seat that it began in."""


class Ratings:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def decide_stakes(self, conn: AsyncConnection, match: Match) -> Match:
        return await eligibility.settle(conn, await handicaps.settle(conn, match))

    async def strengths(
        self, user_ids: Collection[int], game: str, club_id: int | None
    ) -> Strengths:
        async with self._db.read() as conn:
            return await handicaps.strengths(conn, user_ids, game, club_id)

    async def count_result(self, conn: AsyncConnection, match: Match) -> Match:
        now, result = match.ended_at or 0, match.result
        if match.started_at is not None and (seat := match.seats.alone_against_ai):
            return await practice.count_result(self._db, conn, match, seat)
        if not (result and result.ranks):
            await eligibility.note_call_off(conn, match, now)
            return match
        result = replace(
            result,
            sequel_unrated=await eligibility.sequel_is_unrated(conn, match, now),
            evening=await handicaps.evening(conn, match),
        )
        if match.rated:
            people = await former_players.seated(conn, match)
            if await eligibility.is_barred(conn, people.values(), match.club_id):
                match = match.with_stakes(rated=False, unrated=Unrated.BARRED)
            else:
                result = await self._rate(conn, match, result, people)
        return replace(match, result=result)

    async def _rate(
        self, conn: AsyncConnection, match: Match, result: Result, people: Mapping[Seat, int]
    ) -> Result:
        pool, user_ids = await pools.current(conn, match.club_id, match.setup.game), people.values()
        await former_players.take_up(conn, pool, user_ids)
        by_user = await rating_rows.lock(self._db, conn, pool, user_ids, NEWCOMER._asdict())
        # Someone who was forgotten before there were aliases has no row, and counts as a newcomer.
        rows = [by_user.get(people.get(seat, 0)) for seat in match.setup.seats]
        careers = [
            (row["career"] or match.id * _SEATS + index) if row else None
            for index, row in enumerate(rows)
        ]
        before = [Skill.of(row) if row else NEWCOMER for row in rows]
        after = skill.rate(before, result.ranks)
        seats = list(zip(careers, result.ranks, before, after, strict=True))
        entries = [
            rating_rows.seat_values(old) | {"career": n, "place": place, "rating_after": new.rating}
            for n, place, old, new in seats
        ]
        await rating_rows.add_seats(conn, pool, match.id, entries)
        for row, player, (career, place, _old, new) in zip(rows, match.players, seats, strict=True):
            if row is None or career is None:
                continue
            user_id = row["user_id"]
            if is_alias(user_id):
                values = await rating_rows.afresh(conn, career, new.forgotten())
            else:
                # A nickname belongs to its server, and must not show in the others.
                name = player.name if match.club_id else ""
                values = new._asdict() | {
                    "name": name or await account_rows.name_of(conn, user_id) or player.name,
                    "games": row["games"] + 1,
                    "wins": row["wins"] + skill.won(place, result.ranks),
                    "provisional": row["provisional"]
                    and await opponents_met(conn, career, row["since"]) < OPPONENTS_NEEDED,
                }
            await rating_rows.save(conn, pool, user_id, **values, career=career)
        await standing_rows.let_in(conn, pool.club_id, standing_rows.GONE, user_ids)
        return replace(result, ratings=tuple((old.rating, new.rating) for *_, old, new in seats))


async def opponents_met(conn: AsyncConnection, career: int, since: int) -> int:
    """It counts no further than is needed."""
    return await rating_rows.count_opponents(conn, career, since, OPPONENTS_NEEDED)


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
