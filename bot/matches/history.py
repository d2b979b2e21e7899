"""A player's matches, as lists."""

from bot.matches.model import Match
from bot.matches.store import readable
from bot.storage import history_rows
from bot.storage.database import Database


async def past_matches(db: Database, user_id: int, limit: int, offset: int = 0) -> list[Match]:
    """Latest first. Lobbies and matches that were called off in the first round are left out."""
    async with db.read() as conn:
        rows = await history_rows.of_user(conn, user_id, limit=limit, offset=offset)
    return readable(rows, replay=False)


async def count_past_matches(db: Database, user_id: int) -> int:
    async with db.read() as conn:
        return await history_rows.count_of_user(conn, user_id)
