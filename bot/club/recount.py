"""Taking one result out of a pool, and working out again what followed from it.

A changed skill is handed on to its player's next seat, which is then *stale*, or to their rating if
they have not played since. Stale seats are counted again a few at a time, earliest first. So the
rows alone say what is left to do, and a result that arrives meanwhile is one more seat to reach.
"""

from collections import defaultdict
from collections.abc import Mapping

from sqlalchemy import RowMapping
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club import rating_rows, recount_rows, skill
from bot.club.chores import Chore, Chores
from bot.club.pools import Pool
from bot.club.rating_rows import Values, seat_values, skill_before
from bot.club.ratings import opponents_met
from bot.club.recount_rows import Seats
from bot.club.skill import Skill
from bot.club.tables import rated_seats, ratings
from bot.scheduler.service import Job, Kind, Scheduler
from bot.storage.database import Database

RECOUNT = Kind("recount")
SEATS_AT_ONCE = 40
"""Few enough that no move waits long for the database."""

Left = dict[int, tuple[int, Skill]]
"""By career: a seat's id, and the skill that its match now leaves the player with."""


class Recounts:
    def __init__(self, db: Database, scheduler: Scheduler, chores: Chores) -> None:
        self._db = db
        self._scheduler = scheduler
        self._chores = chores
        scheduler.register(RECOUNT, self._finish)

    async def take_out(self, conn: AsyncConnection, club_id: int, match_id: int) -> Pool | None:
        """Returns the pool that it was rated in. The scheduler does what follows from it."""
        await recount_rows.take_turn(conn, club_id)
        seats = await recount_rows.of_match(conn, match_id)
        if not seats:
            return None
        pool, own = Pool.of(seats[0]), {seat["career"]: seat for seat in seats if seat["career"]}
        left = {career: (seat["id"], skill_before(seat)) for career, seat in own.items()}
        rows = await _hand_on(conn, pool, left)
        met = {
            career: await opponents_met(conn, career, row["since"]) for career, row in rows.items()
        }
        await recount_rows.remove(conn, match_id)
        for career, row in rows.items():
            seat, since = own[career], row["since"]
            if seat["id"] <= since:
                # SQLite gives the last id out again, which must not then lie before `since`.
                last = await rating_rows.last_seat(conn, career, rated_seats.c.id <= since)
                await rating_rows.save(conn, pool, row["user_id"], since=last)
                continue
            await rating_rows.save(
                conn,
                pool,
                row["user_id"],
                games=row["games"] - 1,
                wins=row["wins"] - skill.won(seat["place"], [each["place"] for each in seats]),
                provisional=row["provisional"]
                or await opponents_met(conn, career, since) < met[career],
            )
        await self._db.run(conn, self._scheduler.owing(RECOUNT, ":".join(map(str, pool))))
        return pool

    async def step(self, pool: Pool) -> bool:
        """False if there was nothing to do."""
        async with self._db.write(durable=False) as conn:
            await recount_rows.take_turn(conn, pool.club_id)
            if (first := await recount_rows.first_stale(conn, pool)) is None:
                return False
            changed, left = _again(await recount_rows.starting_at(conn, pool, first, SEATS_AT_ONCE))
            await recount_rows.update(conn, changed)
            await _hand_on(conn, pool, left)
        return True

    async def _finish(self, job: Job) -> None:
        club_id, season, game = job.key.split(":")
        pool = Pool(int(club_id), int(season), game)
        while await self.step(pool):
            pass
        await self._chores.add(pool.club_id, Chore.CROWN)


def _again(seats: Seats) -> tuple[dict[int, Values], Left]:
    """The new values of the seats that change, and what is to be handed on beyond them."""
    tables = defaultdict(list)
    for seat in seats:
        tables[seat["match_id"]].append(seat)
    changed: dict[int, Values] = {}
    left: Left = {}
    for table in tables.values():
        stored = list(map(skill_before, table))
        before = [
            old.following(left.pop(seat["career"])[1]) if seat["career"] in left else old
            for seat, old in zip(table, stored, strict=True)
        ]
        if before == stored and not any(seat["stale"] for seat in table):
            continue
        after = skill.rate(before, [seat["place"] for seat in table])
        for seat, old, new in zip(table, before, after, strict=True):
            changed[seat["id"]] = seat_values(old) | {"rating_after": new.rating, "stale": False}
            if seat["career"]:
                left[seat["career"]] = (seat["id"], new)
    return changed, left


async def _hand_on(conn: AsyncConnection, pool: Pool, left: Left) -> Mapping[int, RowMapping]:
    """Returns the ratings by career. They are held first, so that no result slips in between."""
    rows = {r["career"]: r for r in await rating_rows.lock_where(conn, ratings.c.career.in_(left))}
    ahead = await recount_rows.following(conn, [seat_id for seat_id, _skill in left.values()])
    stale, latest = {}, dict(rows)
    for seat in ahead:
        latest.pop(seat["career"], None)
        old = skill_before(seat)
        if (new := old.following(left[seat["career"]][1])) != old:
            stale[seat["id"]] = seat_values(new) | {"stale": True}
    await recount_rows.update(conn, stale)
    skills = {
        row["user_id"]: Skill.of(row).following(left[career][1])._asdict()
        for career, row in latest.items()
    }
    await rating_rows.save_each(conn, pool, skills)
    return rows
