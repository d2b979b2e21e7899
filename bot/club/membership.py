"""Who on a leaderboard is still in its server. Only a front end can find that out."""

from collections.abc import Awaitable, Callable, Mapping, Sequence

from bot.club import rating_rows, standing_rows, standings
from bot.club.pools import Pool
from bot.club.standing_rows import GONE
from bot.storage.database import Database

Ask = Callable[[Sequence[int]], Awaitable[Mapping[int, str] | None]]
"""The present names of those who are members, or None if that cannot be had now."""

_LISTED_AT_ONCE = 60
_GONE_AT_ONCE = 40
"""Together, as many as Discord looks up in one request."""
_ROUNDS = 5


async def call(db: Database, pool: Pool, offset: int, ask: Ask) -> bool:
    """Bring the table up to date from that place on. False if there was no answer."""
    for _ in range(_ROUNDS):
        listed = await standings.best(db, pool, _LISTED_AT_ONCE, offset)
        async with db.read() as conn:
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
            async with db.write() as conn:
                for user_id in sorted([*renamed, *back]):
                    await rating_rows.save(conn, pool, user_id, name=present[user_id])
                await standing_rows.leave_out(db, conn, pool.club_id, GONE, left)
                await standing_rows.let_in(conn, pool.club_id, GONE, back)
        # Those who move up into the gaps have not been asked after.
        if not left or len(listed) < _LISTED_AT_ONCE:
            break
    return True
