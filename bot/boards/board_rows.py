"""Reading and writing the rows of boards."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    ColumnElement,
    Double,
    FromClause,
    Integer,
    RowMapping,
    Text,
    bindparam,
    case,
    func,
    insert,
    literal,
    select,
    true,
    update,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.boards.tables import boards
from bot.matches.tables import matches, participants
from bot.storage.hot_statement import HotStatement, Query, Row, Values

Behind = list[tuple[int, int | None]]
"""Boards that have work to do, each as its id and its server."""

HEAD_START_SECONDS = 1
"""The process that commits a change has this long to begin on its boards, before a sweep may."""
LEASE_SECONDS = 20
_GUILD_IDS_PER_SHARD_STEP = 1 << 22
_NOT_GONE = boards.c.trouble.is_distinct_from("gone")
_FRESH = {
    "message_id": None,
    "shown": 0,
    "wanted": 1,
    "owed": 1,
    "position": 0,
    "told": -1,
    "notices": "",
}
_UNTROUBLED = {"news_tries": 0, "worked_at": None, "trouble": None, "trouble_since": None}

_OF_MATCH = HotStatement(
    select(boards).where(boards.c.match_id == bindparam("match")).order_by(boards.c.id)
)
_REVISION = bindparam("revision", type_=Integer)
_SOON = bindparam("soon", type_=Double)
_OWE = HotStatement(
    update(boards)
    .where(boards.c.match_id == bindparam("match"), _NOT_GONE)
    .values(
        owed=_REVISION,
        wanted=case((bindparam("redraw", type_=Boolean), _REVISION), else_=boards.c.wanted),
        # A board that is about to be posted keeps its lease.
        due_at=case(
            (boards.c.message_id.is_(None) & (boards.c.due_at > _SOON), boards.c.due_at),
            else_=_SOON,
        ),
    )
    .returning(boards.c.id, boards.c.club_id, boards.c.due_at)
)
_SETTLE = HotStatement(
    update(boards)
    .where(boards.c.id == bindparam("board"))
    .values(due_at=case((boards.c.owed > _REVISION, _SOON), else_=None))
    .returning(boards.c.due_at)
)
_ONE = update(boards).where(boards.c.id == bindparam("board")).returning(boards.c.id)
_TELL = HotStatement(_ONE.where(boards.c.told == bindparam("was")))
# These two are worked out in SQL, so that neither undoes the other.
_LINE = bindparam("line", type_=Text)
_ADD_NOTICE = HotStatement(_ONE.values(notices=boards.c.notices + _LINE))
_DROP_NOTICE = HotStatement(_ONE.values(notices=func.replace(boards.c.notices, _LINE, "")))


@dataclass(frozen=True, slots=True)
class Shards:
    """The share of Discord's servers that a process looks after."""

    ids: tuple[int, ...] = ()
    count: int = 1

    def of(self, club_id: int | None) -> int:
        """Discord's own formula. Direct messages have no server and arrive on shard 0."""
        return (club_id or 0) // _GUILD_IDS_PER_SHARD_STEP % self.count

    def own(self, club_id: int | None) -> bool:
        return self.of(club_id) in self.ids

    def own_rows(self, club_id: ColumnElement[Any]) -> ColumnElement[bool]:
        if len(self.ids) == self.count:
            return true()
        step = literal(_GUILD_IDS_PER_SHARD_STEP, BigInteger)
        return (func.coalesce(club_id, 0) // step % self.count).in_(self.ids)

    def own_boards(self, table: FromClause = boards) -> ColumnElement[bool]:
        return self.own_rows(table.c.club_id)


def of_match(match_id: int) -> Query:
    return _OF_MATCH({"match": match_id})


async def of_open_matches(
    conn: AsyncConnection, *, place_id: int | None = None, club_id: int | None = None
) -> Sequence[RowMapping]:
    """Those in a channel and its threads, or else in a server."""
    here = (boards.c.place_id == place_id) | (boards.c.parent_id == place_id)
    still_open = select(matches.c.id).where(matches.c.ended_at.is_(None))
    query = select(boards).where(
        boards.c.match_id.in_(still_open),
        boards.c.club_id == club_id if place_id is None else here,
        _NOT_GONE,
    )
    return (await conn.execute(query.order_by(boards.c.id))).mappings().all()


async def open_matches_in(conn: AsyncConnection, place_id: int) -> Sequence[RowMapping]:
    query = select(matches).where(matches.c.ended_at.is_(None), _shown_in(place_id))
    return (await conn.execute(query.order_by(matches.c.id))).mappings().all()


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


async def copy(conn: AsyncConnection, match_id: int, sequel_id: int, now: float) -> Behind:
    """Give a restart or a rematch new boards in the same places."""
    made = []
    for row in await of_match(match_id).rows(conn):
        if not (row["is_copy"] or row["trouble"] == "gone"):
            place = {name: value for name, value in row.items() if name != "id"}
            own = {"match_id": sequel_id, "wants_thread": False, "due_at": now + HEAD_START_SECONDS}
            made.append((await add(conn, place | _FRESH | _UNTROUBLED | own), row["club_id"]))
    return made


def owing(match_id: int, revision: int, now: float, redraw: bool) -> Query:
    """Marks the match's boards as having work to do for this revision."""
    soon = now + HEAD_START_SECONDS
    return _OWE({"match": match_id, "revision": revision, "redraw": redraw, "soon": soon})


def behind(owing_rows: Sequence[Row], now: float) -> Behind:
    soon = now + HEAD_START_SECONDS
    return [(row["id"], row["club_id"]) for row in owing_rows if row["due_at"] <= soon]


def settling(board_id: int, revision: int, now: float, values: Values) -> Query:
    """Records the work done for this revision. The board stays due if a later one brought more."""
    return _SETTLE({"board": board_id, "revision": revision, "soon": now, **values})


def telling(board_id: int, told: int, serial: int) -> Query:
    """Finds no row if another task or process has told this news."""
    return _TELL({"board": board_id, "was": told, "told": serial})


def adding_notice(board_id: int, line: str) -> Query:
    return _ADD_NOTICE({"board": board_id, "line": f"{line}\n"})


def dropping_notice(board_id: int, line: str) -> Query:
    return _DROP_NOTICE({"board": board_id, "line": f"{line}\n"})


async def save(conn: AsyncConnection, board_id: int, **values: Any) -> None:
    await conn.execute(update(boards).where(boards.c.id == board_id).values(values))


async def swap(
    conn: AsyncConnection, board_id: int, column: str, old: object, **values: Any
) -> bool:
    """Write the values, unless another task or process has just changed that column."""
    unchanged = boards.c[column].is_not_distinct_from(old)
    result = await conn.execute(update(boards).where(boards.c.id == board_id, unchanged), values)
    return result.rowcount == 1


async def claim_due(
    conn: AsyncConnection, shards: Shards, now: float, limit: int
) -> list[tuple[int, int]]:
    """Take the boards that are due, each as its id and its match's, for the length of a lease."""
    due = boards.c.due_at <= now
    earliest = select(boards.c.id).where(due, shards.own_boards()).order_by(boards.c.due_at)
    query = update(boards).where(boards.c.id.in_(earliest.limit(limit)), due)
    claimed = query.values(due_at=now + LEASE_SECONDS).returning(boards.c.id, boards.c.match_id)
    return [(row.id, row.match_id) for row in await conn.execute(claimed)]


def _shown_in(place_id: int) -> ColumnElement[bool]:
    here = (boards.c.match_id == matches.c.id, boards.c.place_id == place_id)
    return select(boards.c.id).where(*here).exists()
