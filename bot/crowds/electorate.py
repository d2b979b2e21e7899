"""Whose vote it is, for the guard that keeps help from them and from nobody else."""

from collections.abc import Collection

from cachetools import TTLCache

from bot.crowds import vote_rows
from bot.storage.database import Database
from bot.times import DAY, Now

_PEOPLE_REMEMBERED = 20_000


class Electorate:
    def __init__(self, db: Database, now: Now) -> None:
        self._db = db
        self._seen_in: TTLCache[int, frozenset[int]] = TTLCache(_PEOPLE_REMEMBERED, DAY, now)

    def saw(self, user_id: int, club_id: int) -> None:
        """So they are known as its member when they ask elsewhere. It is never stored."""
        self._seen_in[user_id] = self._seen_in.get(user_id, frozenset()) | {club_id}

    async def matches_of(self, user_ids: Collection[int], club_id: int | None = None) -> set[int]:
        """The crowds' matches in which they are voters, and those of their clubs and that one."""
        clubs = {club_id}.union(*(self._seen_in.get(it, ()) for it in user_ids))
        found: set[int] = set()
        for club in filter(None, clubs):
            found |= {row["match_id"] for row in await self._db.fetch(vote_rows.running_in(club))}
        for user_id in user_ids:
            found |= await self.voted_in(user_id)
        return found

    async def voted_in(self, user_id: int) -> set[int]:
        async with self._db.read() as conn:
            return {row.id for row in await vote_rows.running_of(conn, user_id)}
