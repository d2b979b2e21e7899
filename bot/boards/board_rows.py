"""Reading and writing the rows of boards."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    ColumnElement,
    Double,
    Integer,
    RowMapping,
    Text,
    bindparam,
    case,
    cast,
    exists,
    false,
    func,
    insert,
    literal,
    select,
    update,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.boards.tables import boards
from bot.matches.tables import matches, participants
from bot.places import NO_CLUB
from bot.scheduler import job_rows
from bot.scheduler.service import Kind
from bot.storage.hot_statement import HotStatement, Query, Then, Values
from bot.times import DAY

SHOW = Kind("board", may_run_early=True, give_up_after=6 * DAY)
"""Bring a board up to date. The key is that of `key_of`."""
HEAD_START_SECONDS = 1
"""The process that commits a change has this long to show it, before the scheduler may."""

_NOT_GONE = boards.c.trouble.is_distinct_from("gone")
_OF_THE_MATCH = (boards.c.match_id == bindparam("match"), _NOT_GONE)
_OF_MATCH = HotStatement(
    select(boards).where(boards.c.match_id == bindparam("match")).order_by(boards.c.id)
)
_REVISION = bindparam("revision", type_=Integer)
_OWE = HotStatement(
    update(boards)
    .where(*_OF_THE_MATCH)
    .values(
        owed=_REVISION,
        wanted=case((bindparam("redraw", type_=Boolean), _REVISION), else_=boards.c.wanted),
    )
    .returning(boards.c.id, boards.c.club_id, boards.c.message_id)
)
_NOW, _SOON = bindparam("now", type_=Double), bindparam("soon", type_=Double)
_OWE_JOBS = job_rows.owing_each(
    select(
        literal(SHOW.name),
        cast(boards.c.match_id, Text) + ":" + cast(boards.c.id, Text),
        func.coalesce(boards.c.club_id, NO_CLUB),
        case((boards.c.message_id.is_(None), _NOW), else_=_SOON),
        literal(0.0),
    ).where(*_OF_THE_MATCH)
)
_DROP_JOB = job_rows.dropping(
    exists().where(
        boards.c.id == bindparam("board"), boards.c.settled >= boards.c.owed, boards.c.shown >= 0
    )
)
_KEPT = (
    *("club_id", "place_id", "parent_id", "user_id", "language", "is_copy"),
    *("reach", "token", "token_until", "token_message_id"),
)
_FRESH = {"shown": 0, "wanted": 1, "owed": 1, "position": 0, "told": -1, "news_tries": 0}
_COPY = HotStatement(
    insert(boards)
    .from_select(
        [*_KEPT, *_FRESH, "wants_thread", "match_id"],
        select(
            *boards.c[_KEPT],
            *map(literal, _FRESH.values()),
            false(),
            bindparam("sequel", type_=BigInteger),
        )
        .where(*_OF_THE_MATCH, ~boards.c.is_copy)
        .order_by(boards.c.id),
    )
    .returning(boards.c.id)
)
_IS_SPOILT_ANEW = (boards.c.shown < 0) & (boards.c.shown != bindparam("was", type_=Integer))
_SETTLE = HotStatement(
    update(boards)
    .where(boards.c.id == bindparam("board"))
    .values(shown=case((_IS_SPOILT_ANEW, boards.c.shown), else_=_REVISION))
    .returning(boards.c.owed, boards.c.shown)
)
_WITH_MESSAGE = HotStatement(
    select(boards).where(
        boards.c.place_id == bindparam("place"), boards.c.message_id == bindparam("message")
    )
)
_ONE = update(boards).where(boards.c.id == bindparam("board")).returning(boards.c.id)
_SPOIL = HotStatement(_ONE.values(shown=case((boards.c.shown < 0, boards.c.shown - 1), else_=-1)))
_TELL = HotStatement(_ONE.where(boards.c.told == bindparam("was")))
# These two are worked out in SQL, so that neither undoes the other.
_LINE = bindparam("line", type_=Text)
_ADD_SENT_NEWS = HotStatement(_ONE.values(sent_news=boards.c.sent_news + _LINE))
_DROP_SENT_NEWS = HotStatement(_ONE.values(sent_news=func.replace(boards.c.sent_news, _LINE, "")))


def key_of(match_id: int, board_id: int) -> str:
    return f"{match_id}:{board_id}"


def with_message(place_id: int, message_id: int) -> Query:
    return _WITH_MESSAGE({"place": place_id, "message": message_id})


def of_match(match_id: int) -> Query:
    return _OF_MATCH({"match": match_id})


async def of_open_matches(
    conn: AsyncConnection, *, place_id: int | None = None, club_id: int | None = None
) -> Sequence[RowMapping]:
    """Those in a place and its branches, or else in a club."""
    here = (boards.c.place_id == place_id) | (boards.c.parent_id == place_id)
    return await all_open(conn, boards.c.club_id == club_id if place_id is None else here)


async def of_some_open(conn: AsyncConnection, match_ids: Collection[int]) -> Sequence[RowMapping]:
    return await all_open(conn, boards.c.match_id.in_(match_ids))


async def all_open(conn: AsyncConnection, *only: ColumnElement[bool]) -> Sequence[RowMapping]:
    still_open = select(matches.c.id).where(matches.c.ended_at.is_(None))
    query = select(boards).where(boards.c.match_id.in_(still_open), *only, _NOT_GONE)
    return (await conn.execute(query.order_by(boards.c.id))).mappings().all()


async def open_matches_in(conn: AsyncConnection, place_id: int) -> Sequence[RowMapping]:
    query = select(matches).where(matches.c.ended_at.is_(None), _shown_in(place_id))
    return (await conn.execute(query.order_by(matches.c.id))).mappings().all()


def played_in(place_id: int, user_id: int) -> Query:
    return _played_in()({"place": place_id, "user": user_id})


@cache
def _played_in() -> HotStatement:
    own = participants.c.user_id == bindparam("user"), participants.c.status == "playing"
    query = select(matches).join(participants, participants.c.match_id == matches.c.id)
    return HotStatement(query.where(*own, _shown_in(bindparam("place"))).order_by(matches.c.id))


async def matches_of_user_in(
    conn: AsyncConnection,
    place_id: int,
    user_id: int,
    statuses: Collection[str],
    limit: int | None,
) -> Sequence[RowMapping]:
    """Latest ended first."""
    query = (
        select(matches)
        .join(participants, participants.c.match_id == matches.c.id)
        .where(participants.c.user_id == user_id, participants.c.status.in_(statuses))
        .where(_shown_in(place_id))
        .order_by(participants.c.ended_at.desc(), participants.c.match_id.desc())
    )
    return (await conn.execute(query.limit(limit))).mappings().all()


async def add(conn: AsyncConnection, values: Values) -> int:
    board_id: int = (await conn.execute(insert(boards).returning(boards.c.id), values)).scalar_one()
    return board_id


def copying(match_id: int, sequel_id: int) -> Query:
    """Gives a restart or a rematch new boards in the same places."""
    return _COPY({"match": match_id, "sequel": sequel_id})


def owing(match_id: int, revision: int, redraw: bool, then: Then) -> Query:
    """Marks the match's boards as having work to do for this revision."""
    return _OWE({"match": match_id, "revision": revision, "redraw": redraw}, then)


def owing_jobs(match_id: int, now: float, then: Then) -> Query:
    return _OWE_JOBS({"match": match_id, "now": now, "soon": now + HEAD_START_SECONDS}, then)


def settling(match_id: int, board_id: int, values: Values, then: Then) -> list[Query]:
    """Records the work that was done. The board's job stays if a later revision brought more."""
    job = {"of_kind": SHOW.name, "of_key": key_of(match_id, board_id), "board": board_id}
    return [_SETTLE({"board": board_id, **values}, then), _DROP_JOB(job)]


def spoiling(board_id: int) -> Query:
    """Each call leaves a new mark, which a drawing that is already on its way does not clear."""
    return _SPOIL({"board": board_id})


def telling(board_id: int, told: int, serial: int) -> Query:
    """Finds no row if another task or process has told this news."""
    return _TELL({"board": board_id, "was": told, "told": serial})


def adding_sent_news(board_id: int, line: str) -> Query:
    return _ADD_SENT_NEWS({"board": board_id, "line": f"{line}\n"})


def dropping_sent_news(board_id: int, line: str) -> Query:
    return _DROP_SENT_NEWS({"board": board_id, "line": f"{line}\n"})


async def save(conn: AsyncConnection, board_id: int, **values: Any) -> None:
    await conn.execute(update(boards).where(boards.c.id == board_id).values(values))


async def swap(
    conn: AsyncConnection, board_id: int, column: str, old: object, **values: Any
) -> bool:
    """Write the values, unless another task or process has just changed that column."""
    unchanged = boards.c[column].is_not_distinct_from(old)
    result = await conn.execute(update(boards).where(boards.c.id == board_id, unchanged), values)
    return result.rowcount == 1


def _shown_in(place_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    here = (boards.c.match_id == matches.c.id, boards.c.place_id == place_id)
    return select(boards.c.id).where(*here).exists()
