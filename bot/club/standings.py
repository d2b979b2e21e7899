"""Where players stand in a pool. The provisional come below everyone who is not."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, fields

from sqlalchemy import RowMapping

from bot.accounts.id_ranges import is_forgotten
from bot.club import pools, rating_rows, recount_rows, season_rows, standing_rows
from bot.club.pools import Pool
from bot.club.standing_rows import GONE
from bot.storage.database import Database

Ask = Callable[[Sequence[int]], Awaitable[Mapping[int, str] | None]]
"""The present names of those who are members, or None if that cannot be had now."""

TITLE_PLACES = 10
"""A final table shows so many, and its champions are among them."""
_LISTED_AT_ONCE = 60
_GONE_AT_ONCE = 40
"""Together, as many as Discord looks up in one request."""
_ROUNDS = 5


@dataclass(frozen=True, slots=True)
class Rung:
    club_id: int
    season: int
    game: str
    user_id: int
    name: str
    place: int
    """From 1, equal for equal ratings."""
    rating: int
    provisional: bool
    games: int
    wins: int

    @property
    def pool(self) -> Pool:
        return Pool(self.club_id, self.season, self.game)

    @property
    def is_former(self) -> bool:
        """Its player was forgotten after the season had ended."""
        return is_forgotten(self.user_id)


def champions(rungs: Sequence[Rung]) -> list[Rung]:
    """Of a final table: the best placed of those who are not provisional, and have won a game."""
    able = [rung for rung in rungs if rung.wins and not rung.provisional]
    return [rung for rung in able if rung.place == able[0].place]


class Standings:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def current_pool(self, club_id: int | None, game: str) -> Pool:
        async with self._db.read() as conn:
            return await pools.current(conn, club_id, game)

    async def size(self, pool: Pool) -> int:
        async with self._db.read() as conn:
            return await standing_rows.count(conn, pool)

    async def best(self, pool: Pool, limit: int, offset: int = 0) -> list[Rung]:
        async with self._db.read() as conn:
            return list(map(_rung, await standing_rows.best(conn, pool, limit, offset)))

    async def in_pool(self, pool: Pool, user_id: int) -> Rung | None:
        async with self._db.read() as conn:
            row = await standing_rows.in_pool(conn, pool, user_id)
        return _rung(row) if row else None

    async def of_user(self, user_id: int, club_id: int | None) -> list[Rung]:
        """In one server, or else in all of them and among everyone, the most played first."""
        async with self._db.read() as conn:
            rows = await standing_rows.of_user(conn, user_id, club_id, pools.PRACTICE)
        return list(map(_rung, rows))

    async def check_members(self, pool: Pool, offset: int, ask: Ask) -> bool:
        """From that place on, leave out those who left the club. False if there was no answer."""
        for _ in range(_ROUNDS):
            page = await self.best(pool, _LISTED_AT_ONCE, offset)
            listed = [rung for rung in page if not rung.is_former]
            async with self._db.read() as conn:
                gone = await standing_rows.some_gone(conn, pool, _GONE_AT_ONCE)
            if not (listed or gone):
                return True
            present = await ask([*(rung.user_id for rung in listed), *gone])
            if present is None:
                return False
            left = [rung.user_id for rung in listed if rung.user_id not in present]
            back = [user_id for user_id in gone if user_id in present]
            renamed = [r.user_id for r in listed if present.get(r.user_id, r.name) != r.name]
            if left or back or renamed:
                async with self._db.write() as conn:
                    names = {user_id: {"name": present[user_id]} for user_id in (*renamed, *back)}
                    await rating_rows.save_each(conn, pool, names)
                    await standing_rows.leave_out(self._db, conn, pool.club_id, GONE, left)
                    await standing_rows.let_in(conn, pool.club_id, GONE, back)
            # Those who move up into the gaps have not been asked after.
            if not left or len(page) < _LISTED_AT_ONCE:
                break
        return True

    async def is_being_recounted(self, pool: Pool) -> bool:
        async with self._db.read() as conn:
            return await recount_rows.first_stale(conn, pool) is not None

    async def season(self, club_id: int) -> int:
        """The number of the one that is running."""
        async with self._db.read() as conn:
            return await season_rows.current(conn, club_id)

    async def season_ends(self, club_id: int) -> dict[int, float]:
        async with self._db.read() as conn:
            return await season_rows.ends(conn, club_id)


def _rung(row: RowMapping) -> Rung:
    return Rung(**{field.name: row[field.name] for field in fields(Rung)})
