"""The end of a match leaves a row for each reader that wants it, in the result's transaction."""

import asyncio
from typing import Protocol

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.background import Background, logged
from bot.matches import codec, ending_rows, match_rows
from bot.matches.changes import Changed
from bot.matches.model import Match
from bot.storage.database import Database


class EndReader(Protocol):
    def wants(self, match: Match) -> bool: ...

    async def take(self, conn: AsyncConnection, match: Match) -> None:
        """Act in the transaction that removes the row, and so exactly once."""

    async def taken(self, match: Match) -> None:
        """Called after that commit, for work that a crash may drop or a sweep would also find."""


class Endings:
    def __init__(self, db: Database, background: Background) -> None:
        self._db = db
        self._background = background
        self._readers: dict[str, EndReader] = {}
        self._reading = asyncio.Lock()

    def add_reader(self, name: str, reader: EndReader) -> None:
        """The name is stored. Add it in every process, or the ends that one commits are missed."""
        self._readers[name] = reader

    async def note(self, conn: AsyncConnection, match: Match) -> None:
        if names := self._wanting(match):
            await ending_rows.add(conn, match.id, names)

    def on_change(self, changed: Changed) -> None:
        if changed.match and changed.match.ended_at is not None and self._wanting(changed.match):
            self._background.spawn("ended matches", self.sweep())

    async def sweep(self) -> None:
        if not self._readers:
            return
        async with self._reading:
            async with self._db.read() as conn:
                waiting = await ending_rows.waiting(conn, list(self._readers))
            for match_id, name in waiting:
                await logged(f"the end of match {match_id}", self._hand_over(match_id, name))

    async def _hand_over(self, match_id: int, name: str) -> None:
        async with self._db.write() as conn:
            rows = await match_rows.by_id(match_id).rows(conn)
            if not await ending_rows.remove(conn, match_id, name) or not rows:
                return
            match = codec.read_match(rows[0])
            await self._readers[name].take(conn, match)
        self._background.spawn(f"the end of match {match_id}", self._readers[name].taken(match))

    def _wanting(self, match: Match) -> list[str]:
        return [name for name, reader in self._readers.items() if reader.wants(match)]
