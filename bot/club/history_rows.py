"""Lists of one player's past matches, and of every finished match."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, RowMapping, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.matches.tables import matches, participants

FINISHED = "finished"
CLOSED = "closed"


async def of_user(
    conn: AsyncConnection, user_id: int, since: float, limit: int, offset: int
) -> Sequence[RowMapping]:
    """The user's history, latest first."""
    page = (
        select(participants.c.match_id)
        .where(*_in_history_of(user_id, since))
        .order_by(participants.c.ended_at.desc(), participants.c.match_id.desc())
        .limit(limit)
        .offset(offset)
        .subquery()
    )
    query = (
        select(matches)
        .join(page, page.c.match_id == matches.c.id)
        .order_by(matches.c.ended_at.desc(), matches.c.id.desc())
    )
    return (await conn.execute(query)).mappings().all()


async def count_of_user(
    conn: AsyncConnection, user_id: int, since: float, club_id: int | None = None
) -> int:
    """With no club, everywhere."""
    query = select(func.count()).select_from(participants).where(*_in_history_of(user_id, since))
    here = query if club_id is None else query.where(participants.c.club_id + 0 == club_id)
    return (await conn.execute(here)).scalar_one()


async def finished_after(conn: AsyncConnection, match_id: int, limit: int) -> Sequence[RowMapping]:
    query = select(matches).where(matches.c.id > match_id, matches.c.status == FINISHED)
    return (await conn.execute(query.order_by(matches.c.id).limit(limit))).mappings().all()


def _in_history_of(user_id: int, since: float) -> tuple[ColumnElement[bool], ...]:
    """Every match with a result, and those that were closed after a full round or more."""
    had_a_round = exists().where(
        matches.c.id == participants.c.match_id, matches.c.plies >= participants.c.players
    )
    return (
        participants.c.user_id == user_id,
        (participants.c.status == FINISHED) | (participants.c.status == CLOSED),
        participants.c.ended_at > since,
        (participants.c.status == FINISHED) | had_a_round,
    )
