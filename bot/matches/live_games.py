"""Nobody is put into a second live game. They can only choose one, and not beside a tournament."""

from collections.abc import Collection, Sequence

from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.matches import codec, timing
from bot.matches.model import Match, Status
from bot.matches.parts.origin import Source
from bot.matches.parts.seats import Chair
from bot.matches.reasons import Reason
from bot.matches.tables import matches, participants
from bot.refusals import Refused
from bot.storage import locks


async def of_users(conn: AsyncConnection, user_ids: Collection[int]) -> dict[int, int]:
    """By user, a match in which they are playing against a live clock just now."""
    return {row["user_id"]: row["id"] for row in await _rows(conn, user_ids, "id")}


async def hold(conn: AsyncConnection, user_ids: Collection[int]) -> None:
    """Of two games that start together, one then sees the other."""
    await locks.hold(conn, user_ids)


async def check_start(
    conn: AsyncConnection, match: Match, asked_in: Match | None, back: Collection[Chair] = ()
) -> None:
    """`asked_in` is the lobby that it was, or the match that it follows.

    For partners who are `back` in a running match, it starts for them alone.
    """
    if not timing.is_live(match) or match.origin.source is Source.TOURNAMENT:
        return
    user_ids = [match.member(chair).user_id or 0 for chair in back] or match.seats.user_ids
    await hold(conn, user_ids)
    for row in await _rows(conn, user_ids, *matches.c.keys()):
        is_at_a_table = row["source"] == Source.TOURNAMENT
        if is_at_a_table or (asked_in and _began_since(row, asked_in)):
            player = match.member(match.chair_of(row["user_id"]) or 1)
            raise Refused(Reason.IN_A_LIVE_GAME, player=player)


def _began_since(row: RowMapping, asked_in: Match) -> bool:
    if row["id"] == asked_in.id:
        return False
    began_at = codec.read_match(row, replay=False).started_at or 0
    return row["id"] > asked_in.id or began_at > (asked_in.ended_at or asked_in.origin.created_at)


async def _rows(
    conn: AsyncConnection, user_ids: Collection[int], *columns: str
) -> Sequence[RowMapping]:
    query = select(participants.c.user_id, *matches.c[columns]).where(
        participants.c.user_id.in_(user_ids),
        participants.c.status == Status.PLAYING,
        participants.c.match_id == matches.c.id,
        matches.c.ticking,
    )
    return (await conn.execute(query)).mappings().all() if user_ids else ()
