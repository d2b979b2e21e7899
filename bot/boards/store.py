"""Boards in the database, and the matches that are shown in a place."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.boards import board_rows
from bot.boards.model import Board, Reach, Trouble
from bot.matches.model import Match
from bot.matches.store import readable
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
        values = {name: value for name, value in asdict(board).items() if name != "id"}
        return replace(board, id=await board_rows.add(conn, values))

    async def save(self, board: Board, **values: Any) -> Board:
        async with self._db.write() as conn:
            await board_rows.save(conn, board.id, **values)
        return replace(board, **values)

    async def move(self, board: Board, place: Board) -> Board:
        """Give it the place of that new board, where the caller is about to post it."""
        kept = ("id", "match_id", "user_id", "language", "wanted", "owed", "told")
        values = {name: value for name, value in asdict(place).items() if name not in kept}
        return await self.save(board, **values | {"due_at": self._now() + board_rows.LEASE_SECONDS})

    async def of_match(self, match_id: int) -> list[Board]:
        return _boards(await self._db.fetch(board_rows.of_match(match_id)))

    async def best_for(self, match_id: int, user_id: int | None) -> Board | None:
        """Where to send that person to see the match."""
        theirs = [board for board in await self.of_match(match_id) if board.serves(user_id)]
        return min(theirs, key=lambda b: (b.position == 0, b.is_copy, -b.id), default=None)

    async def open_boards(
        self, *, channel_id: int | None = None, guild_id: int | None = None
    ) -> list[Board]:
        """The boards of open matches in a channel and its threads, or else in a server."""
        async with self._db.read() as conn:
            rows = await board_rows.of_open_matches(conn, channel_id=channel_id, guild_id=guild_id)
        return _boards(rows)

    async def open_matches_in(self, channel_id: int) -> list[Match]:
        async with self._db.read() as conn:
            return readable(await board_rows.open_matches_in(conn, channel_id))

    async def matches_of_user_in(
        self, channel_id: int, user_id: int, statuses: Collection[str], limit: int | None = None
    ) -> list[Match]:
        """Latest ended first."""
        async with self._db.read() as conn:
            rows = await board_rows.matches_of_user_in(conn, channel_id, user_id, statuses, limit)
        return readable(rows)


def _boards(rows: Iterable[Row]) -> list[Board]:
    return [
        Board(
            **{**row, "trouble": (t := row["trouble"]) and Trouble(t), "reach": Reach(row["reach"])}
        )
        for row in rows
    ]
