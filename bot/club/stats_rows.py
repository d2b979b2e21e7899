"""Counts over finished matches. A player's are for one server, or with None for everywhere."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Executable, case, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.history_rows import FINISHED
from bot.matches.tables import matches, participants
from engine.search.levels import LEVELS

Rows = Sequence[Sequence[Any]]

PEOPLE = len(LEVELS) + 1

_own = participants.alias("own")
_other = participants.alias("other")
_PAIRS = _own.join(_other, (_other.c.match_id == _own.c.match_id) & (_other.c.seat != _own.c.seat))
_MATCHES = func.count(_own.c.match_id.distinct())


async def results(conn: AsyncConnection, user_id: int, club_id: int | None) -> Rows:
    """Game, the number of the highest level at the table or else `PEOPLE`, result and matches."""
    numbers = {level.value: level.number for level in LEVELS}
    number = case(numbers, value=_other.c.level, else_=PEOPLE)
    # A person's seat that was handed over to the AI may have a level, but has no result.
    kind = func.max(case((_other.c.result.is_(None), PEOPLE), else_=number))
    others = select(kind).where(_other.c.match_id == _own.c.match_id, _other.c.seat != _own.c.seat)
    each = select(_own.c.game, others.scalar_subquery().label("against"), _own.c.result)
    group = each.where(*_seats_of(user_id, club_id)).subquery().c
    return await _all(conn, select(*group, func.count()).group_by(*group))


async def head_to_head(conn: AsyncConnection, user_id: int, club_id: int | None) -> Rows:
    """Each opponent's id and latest name, and how often the user finished ahead, level, behind.

    Those met most often come first. All who were forgotten share one row, with no id.
    """
    own, other = _own.c.place, _other.c.place
    tallies = (
        select(
            _other.c.user_id,
            func.max(_other.c.match_id).label("latest"),
            func.count().filter(own < other).label("ahead"),
            func.count().filter(own == other).label("level"),
            func.count().filter(own > other).label("behind"),
        )
        .select_from(_PAIRS)
        .where(*_seats_of(user_id, club_id), _other.c.result.is_not(None))
        .where(_other.c.level.is_(None))
        .group_by(_other.c.user_id)
        .subquery()
    )
    name = select(
        func.max(case((participants.c.user_id == tallies.c.user_id, participants.c.name)))
    )
    latest_name = name.where(participants.c.match_id == tallies.c.latest).scalar_subquery()
    counts = tallies.c.ahead, tallies.c.level, tallies.c.behind
    order = (counts[0] + counts[1] + counts[2]).desc(), tallies.c.latest.desc(), tallies.c.user_id
    return await _all(conn, select(tallies.c.user_id, latest_name, *counts).order_by(*order))


async def lengths(conn: AsyncConnection, club_id: int) -> Rows:
    """Game, matches and their moves in all."""
    query = select(matches.c.game, func.count(), func.sum(matches.c.plies)).where(
        matches.c.club_id == club_id,
        matches.c.ended_at.is_not(None),
        exists().where(_own.c.match_id == matches.c.id, _own.c.place.is_not(None)),
    )
    return await _all(conn, query.group_by(matches.c.game))


async def wins_by_seat(conn: AsyncConnection, club_id: int, win: str) -> Rows:
    """Game, number of players, seat, wins and matches."""
    group = (_own.c.game, _own.c.players, _own.c.seat)
    query = select(*group, func.count().filter(_own.c.result == win), func.count())
    query = query.where(_own.c.club_id == club_id, _own.c.place.is_not(None))
    return await _all(conn, query.group_by(*group).order_by(*group))


async def wins_by_level(conn: AsyncConnection, club_id: int, win: str) -> Rows:
    """Game, level, the matches that a seat of that level won, and those that had one."""
    group = (_own.c.game, _own.c.level)
    query = select(*group, _MATCHES.filter(_own.c.result == win), _MATCHES).where(
        _own.c.club_id == club_id, _own.c.level.is_not(None), _own.c.result.is_not(None)
    )
    return await _all(conn, query.group_by(*group))


def _seats_of(user_id: int, club_id: int | None) -> list[ColumnElement[bool]]:
    own = [_own.c.user_id == user_id, _own.c.status == FINISHED, _own.c.result.is_not(None)]
    # The `+ 0` keeps SQLite off the server's index, where it would read everyone's matches.
    return own if club_id is None else [*own, _own.c.club_id + 0 == club_id]


async def _all(conn: AsyncConnection, query: Executable) -> Rows:
    return (await conn.execute(query)).all()
