"""Boards in the database, and the matches that are shown in a place."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.boards import board_rows
from bot.boards.model import Board, Reach, Trouble
from bot.matches.model import Match
from bot.matches.store import replayed
from bot.places import NO_CLUB, Place
from bot.scheduler.service import Scheduler
from bot.storage.database import Database
from bot.storage.hot_statement import Query, Row


class BoardStore:
    def __init__(self, db: Database, scheduler: Scheduler) -> None:
        self._db = db
        self._scheduler = scheduler

    async def add(
        self, conn: AsyncConnection, match: Match, board: Board, *, leased: bool = False
    ) -> Board:
        """A `leased` board is one that the caller is about to show, so the scheduler waits."""
        board = replace(
            board,
            match_id=match.id,
            wanted=match.revision,
            owed=match.revision,
            # A board that comes later does not repeat old news.
            told=match.feed.news[-1].serial if match.feed.news and match.revision > 1 else -1,
        )
        board = replace(board, id=await board_rows.add(conn, _columns(_fields(board, "id"))))
        await self._db.run(conn, self._showing(board, leased=leased))
        return board

    async def add_to(self, match: Match, board: Board) -> Board:
        """One more, for a match that exists. The caller is about to show it."""
        async with self._db.write() as conn:
            return await self.add(conn, match, board, leased=True)

    async def owe(
        self, board: Board, *, leased: bool = False, anew: bool = True, **values: Any
    ) -> Board:
        """`save`, and have it shown. Unless `anew`, one that waits for a retry goes on waiting."""
        board = replace(board, **values)
        async with self._db.write() as conn:
            await board_rows.save(conn, board.id, **_columns(values))
            await self._db.run(conn, self._showing(board, leased=leased, anew=anew))
        return board

    async def spoil(self, board: Board) -> None:
        """Have it drawn again, even if it is being drawn just now."""
        await self._db.commit(board_rows.spoiling(board.id), self._showing(board))

    async def follow_a_restore(self) -> None:
        """The boards show moves that the database no longer has."""
        if self._db.copies and (mark := self._db.copies.restored_mark).exists():
            async with self._db.read() as conn:
                rows = await board_rows.all_open(conn)
            for board in _boards(rows):
                await self.spoil(board)
            mark.unlink(missing_ok=True)

    async def save(self, board: Board, **values: Any) -> Board:
        async with self._db.write() as conn:
            await board_rows.save(conn, board.id, **_columns(values))
        return replace(board, **values)

    async def move(self, board: Board, place: Board) -> Board:
        """Give it the place of that new board, where the caller is about to post it."""
        kept = ("id", "match_id", "user_id", "language", "wanted", "owed", "told")
        values = _fields(place, *kept)
        return await self.owe(board, leased=True, **values)

    async def of_match(self, match_id: int) -> list[Board]:
        return _boards(await self._db.fetch(board_rows.of_match(match_id)))

    async def of_matches(self, match_ids: Collection[int]) -> list[Board]:
        """Of those that are open."""
        async with self._db.read() as conn:
            return _boards(await board_rows.of_some_open(conn, match_ids))

    async def with_message(self, place_id: int, message_id: int) -> list[Board]:
        return _boards(await self._db.fetch(board_rows.with_message(place_id, message_id)))

    async def best_for(self, match_id: int, user_id: int | None) -> Board | None:
        """Where to send that person to see the match."""
        theirs = [board for board in await self.of_match(match_id) if board.serves(user_id)]
        return min(theirs, key=lambda b: (b.position == 0, b.is_copy, -b.id), default=None)

    async def open_boards(
        self, *, place_id: int | None = None, club_id: int | None = None
    ) -> list[Board]:
        """The boards of open matches in a place and its branches, or else in a club."""
        async with self._db.read() as conn:
            rows = await board_rows.of_open_matches(conn, place_id=place_id, club_id=club_id)
        return _boards(rows)

    async def open_matches_in(self, place_id: int) -> list[Match]:
        async with self._db.read() as conn:
            rows = await board_rows.open_matches_in(conn, place_id)
        return await replayed(rows)

    async def played_in(self, place_id: int, user_id: int) -> list[Match]:
        """The user's running matches there, oldest first. Every typed move or vote asks."""
        return await replayed(await self._db.fetch(board_rows.played_in(place_id, user_id)))

    async def matches_of_user_in(
        self, place_id: int, user_id: int, statuses: Collection[str], limit: int | None = None
    ) -> list[Match]:
        """Latest ended first."""
        async with self._db.read() as conn:
            rows = await board_rows.matches_of_user_in(conn, place_id, user_id, statuses, limit)
        return await replayed(rows)

    def _showing(self, board: Board, **how: bool) -> Query:
        key, scope = board_rows.key_of(board.match_id, board.id), board.place.club_id or NO_CLUB
        return self._scheduler.owing(board_rows.SHOW, key, None, scope, **how)


@dataclass
class NewBoard:
    """Given to a service that opens or joins a match, it adds the board in that transaction."""

    boards: BoardStore
    wanted: Board
    check: Callable[[Match], None] | None = None
    """May refuse, which undoes it all."""
    added: Board | None = None
    """Left for the caller to post. None if another process got the same request first."""

    async def __call__(self, conn: AsyncConnection, match: Match) -> None:
        if self.check:
            self.check(match)
        self.added = await self.boards.add(conn, match, self.wanted, leased=True)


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
