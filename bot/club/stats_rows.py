"""Counts over finished matches. A player's are for one server, or with None for everywhere."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Executable, RowMapping, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.matches.parts.origin import Source
from bot.matches.past_rows import ANYONE, EVERYWHERE
from bot.matches.tables import matches, participants, past_matches, result_counts, rival_counts

Rows = Sequence[Sequence[Any]]

_own = participants.alias("own")
_MATCHES = func.count(_own.c.match_id.distinct())


async def results(conn: AsyncConnection, user_id: int, club_id: int | None) -> Rows:
    """Game, the number of the highest level at the table or else `PEOPLE`, result and matches."""
    query = select(*result_counts.c["game", "against", "result", "matches"])
    return await _all(conn, query.filter_by(user_id=user_id, club_id=club_id or EVERYWHERE))


async def by_kind(
    conn: AsyncConnection, user_id: int, club_id: int | None, kinds: Collection[str]
) -> Rows:
    """Each of those kinds of past match that the user has, and how many."""
    past = past_matches.c
    query = select(past.kind, func.count()).filter_by(user_id=user_id, rival_id=ANYONE)
    here = query if club_id is None else query.filter_by(club_id=club_id)
    return await _all(conn, here.where(past.kind.in_(kinds)).group_by(past.kind))


async def clubs(conn: AsyncConnection, user_id: int) -> Sequence[int]:
    """Those in which the user has a result, the most played first."""
    club_id = result_counts.c.club_id
    query = select(club_id).filter_by(user_id=user_id).where(club_id != EVERYWHERE)
    most = func.sum(result_counts.c.matches).desc()
    return (await conn.scalars(query.group_by(club_id).order_by(most, club_id))).all()


async def head_to_head(
    conn: AsyncConnection, user_id: int, club_id: int | None, limit: int, also: int | None
) -> list[RowMapping]:
    """The counts against `ANYONE`, `also` and those met most often, each with their latest seat."""
    counts = rival_counts.c
    latest = (_own.c.match_id == counts.latest) & (_own.c.user_id + 0 == counts.rival_id)
    source = func.coalesce(matches.c.source, Source.SEEK)  # An old match may have been one.
    among_strangers = (source == Source.SEEK) & matches.c.club_id.is_(None)
    own = (
        select(rival_counts, _own.c.name, _own.c.seat, among_strangers.label("among_strangers"))
        .outerjoin(_own, latest)
        .outerjoin(matches, matches.c.id == counts.latest)
        .where(counts.user_id == user_id, counts.club_id == (club_id or EVERYWHERE))
    )
    chosen = counts.rival_id.in_([ANYONE, also or ANYONE])
    most = own.where(~chosen).order_by(counts.matches.desc(), counts.latest.desc()).limit(limit)
    return [row for it in (own.where(chosen), most) for row in (await conn.execute(it)).mappings()]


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


async def _all(conn: AsyncConnection, query: Executable) -> Rows:
    return (await conn.execute(query)).all()
