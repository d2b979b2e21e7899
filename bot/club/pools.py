"""The scope of a rating: a server's season, everyone on this bot, or practice against the AI."""

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club import season_rows
from bot.club.rating_rows import Pool

__all__ = ["EVERYONE", "PRACTICE", "Pool", "current", "everyone", "practice"]

# These stand where a server's id would. Each has one season, which never ends.
EVERYONE = 0
PRACTICE = -1


def everyone(game: str) -> Pool:
    return Pool(EVERYONE, 1, game)


def practice(game: str) -> Pool:
    return Pool(PRACTICE, 1, game)


async def current(conn: AsyncConnection, club_id: int | None, game: str) -> Pool:
    """Where a result counts now. With no server, that is among everyone."""
    if club_id is None:
        return everyone(game)
    return Pool(club_id, await season_rows.current(conn, club_id), game)
