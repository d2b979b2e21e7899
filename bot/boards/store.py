"""Boards in the database, and the matches that are shown in a place."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields, replace
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.boards import board_rows
from bot.boards.model import Board, Reach, Trouble
from bot.matches.model import Match
from bot.matches.store import readable
from bot.places import Place
from bot.storage.database import Database
from bot.storage.hot_statement import Row
from bot.times import Now


class BoardStore:
    def __init__(self, db: Database, now: Now) -> None:
        self._db = db
        self._now = now

    async def add(
        self, conn: AsyncConnection, match: Match, board: Board, *, leased: bool = False
    ) -> Board:
        """A `leased` board is one that the caller is about to show, so sweeps leave it a while."""
        board = replace(
            board,
            match_id=match.id,
            wanted=match.revision,
            owed=match.revision,
            # A board that comes later does not repeat old news.
            told=match.news[-1].serial if match.news and match.revision > 1 else -1,
            due_at=self._now() + leased * board_rows.LEASE_SECONDS,
        )
        return replace(board, id=await board_rows.add(conn, _columns(_fields(board, "id"))))

    async def save(self, board: Board, **values: Any) -> Board:
        async with self._db.write() as conn:
            await board_rows.save(conn, board.id, **_columns(values))
        return replace(board, **values)

    async def move(self, board: Board, place: Board) -> Board:
        """Give it the place of that new board, where the caller is about to post it."""
        kept = ("id", "match_id", "user_id", "language", "wanted", "owed", "told")
        values = _fields(place, *kept)
        return await self.save(board, **values | {"due_at": self._now() + board_rows.LEASE_SECONDS})

    async def of_match(self, match_id: int) -> list[Board]:
        return _boards(await self._db.fetch(board_rows.of_match(match_id)))

    async def best_for(self, match_id: int, user_id: int | None) -> Board | None:
        """Where to send that person to see the match."""
        theirs = [board for board in await self.of_match(match_id) if board.serves(user_id)]
        return min(theirs, key=lambda b: (b.position == 0, b.is_copy, -b.id), default=None)

    async def open_boards(
        self, *, place_id: int | None = None, club_id: int | None = None
    ) -> list[Board]:
        """The boards of open matches in a channel and its threads, or else in a server."""
        async with self._db.read() as conn:
            rows = await board_rows.of_open_matches(conn, place_id=place_id, club_id=club_id)
        return _boards(rows)

    async def open_matches_in(self, place_id: int) -> list[Match]:
        async with self._db.read() as conn:
            return readable(await board_rows.open_matches_in(conn, place_id))

    async def matches_of_user_in(
        self, place_id: int, user_id: int, statuses: Collection[str], limit: int | None = None
    ) -> list[Match]:
        """Latest ended first."""
        async with self._db.read() as conn:
            rows = await board_rows.matches_of_user_in(conn, place_id, user_id, statuses, limit)
        return readable(rows)


def _fields(board: Board, *without: str) -> dict[str, Any]:
    return {f.name: getattr(board, f.name) for f in fields(board) if f.name not in without}


def _columns(values: Mapping[str, Any]) -> dict[str, Any]:
    columns = dict(values)
    if place := columns.pop("place", None):
        columns |= {"club_id": place.club_id, "place_id": place.id, "parent_id": place.parent_id}
    return columns


def _boards(rows: Iterable[Row]) -> list[Board]:
    found = []
    for row in map(dict, rows):
        row["place"] = Place(row.pop("club_id"), row.pop("place_id"), row.pop("parent_id"))
        row["trouble"] = row["trouble"] and Trouble(row["trouble"])
        row["reach"] = Reach(row["reach"])
        found.append(Board(**row))
    return found
