"""Finding and removing what is stored about one user."""

from collections.abc import Sequence

from sqlalchemy import RowMapping, delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.tables import blocks, preferences
from bot.all_tables import metadata
from bot.matches.tables import matches, participants
from bot.storage.schema import BLANKED


async def matches_of(conn: AsyncConnection, user_id: int, limit: int) -> Sequence[RowMapping]:
    """Some of the user's matches, each with the name that the user has in it."""
    query = (
        select(matches, participants.c.name)
        .join(participants, participants.c.match_id == matches.c.id)
        .where(participants.c.user_id == user_id)
    )
    return (await conn.execute(query.limit(limit))).mappings().all()


async def blank_seat(conn: AsyncConnection, row: RowMapping, user_id: int, details: str) -> None:
    """Take the user out of a match without calling for a new board, unless it has just changed."""
    values = {"details": details, "revision": row["revision"] + 1}
    unchanged = update(matches).where(
        matches.c.id == row["id"], matches.c.revision == row["revision"]
    )
    if not (await conn.execute(unchanged.values(values))).rowcount:
        return
    seats = update(participants).where(participants.c.match_id == row["id"])
    await conn.execute(seats.where(participants.c.user_id == user_id).values(user_id=None, name=""))


async def delete_own_rows(conn: AsyncConnection, user_id: int) -> None:
    """Any table with a `user_id` is cleared of the user, so a new one cannot be overlooked."""
    await conn.execute(delete(preferences).where(preferences.c.owner_id == user_id))
    await conn.execute(delete(blocks).where(blocks.c.blocked_id == user_id))
    for table in metadata.sorted_tables:
        for column in (column for column in table.c if column.info == BLANKED):
            await conn.execute(update(table).where(column == user_id).values({column: None}))
        if "user_id" in table.c and table is not participants:
            await conn.execute(delete(table).where(table.c.user_id == user_id))
