"""What the bot owes a server, as rows, so that a restart neither loses nor repeats any of it."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from enum import StrEnum

from sqlalchemy import RowMapping
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.preferences import Preferences
from bot.background import logged
from bot.boards.board_rows import Shards
from bot.club import duty_rows
from bot.matches.model import Match, Status
from bot.storage.database import Database
from bot.times import MINUTE, Now

log = logging.getLogger(__name__)

_AT_ONCE = 50
_MOST_TRIES = 10
"""The pause between two doubles from a minute, so these cover about eight hours."""


class Duty(StrEnum):
    RESULT = "result"
    """Post the result of the match with that number."""
    TOURNAMENT = "tournament"
    """Post the winner of the one with that number."""
    FINAL_TABLES = "final_tables"
    """Post those of the season with that number."""
    PUZZLE = "puzzle"
    """Post that of the day with that number."""
    CROWN = "crown"
    """Leave the champion's role with the champions of the last season, and nobody else."""
    MONTH = "month"
    """Start the monthly season."""


Handler = Callable[[int, int], Awaitable[None]]
"""Takes the server and the duty's number. It may run again after a crash."""


class TryLater(Exception):
    """Raised by a handler that met trouble which may pass."""


class Duties:
    def __init__(self, db: Database, now: Now, shards: Callable[[], Shards]) -> None:
        self._db = db
        self._now = now
        self._shards = shards
        self.handlers: dict[str, Handler] = {}
        """By `Duty`. The Discord front end adds those that need it."""

    async def add(
        self, conn: AsyncConnection, club_id: int, duty: Duty, number: int = 0, at: float = 0
    ) -> None:
        key = {"club_id": club_id, "kind": duty, "number": number}
        await duty_rows.put(self._db, conn, at or self._now(), **key)

    async def sweep(self) -> None:
        if not (shards := self._shards()).ids:
            return
        async with self._db.read() as conn:
            rows = await duty_rows.due(conn, shards, self._now(), _AT_ONCE)
        by_server = defaultdict(list)
        for row in rows:
            by_server[row["club_id"]].append(row)
        await asyncio.gather(
            *(logged("a server's duties", self._do(r)) for r in by_server.values())
        )

    async def _do(self, rows: list[RowMapping]) -> None:
        for row in (row for row in rows if row["kind"] in self.handlers):
            until = self._now() + MINUTE * 2 ** min(row["tries"], _MOST_TRIES)
            async with self._db.write() as conn:
                if not await duty_rows.claim(conn, row, until):
                    continue
            try:
                await self.handlers[row["kind"]](row["club_id"], row["number"])
            except TryLater as trouble:
                log.warning("server %s: %s failed: %s", row["club_id"], row["kind"], trouble)
                if row["tries"] + 1 < _MOST_TRIES:
                    continue
            async with self._db.write() as conn:
                await duty_rows.finish(conn, row, until)


class ResultReader:
    """Turns the end of a match between people into a post, where the server wants those."""

    def __init__(self, duties: Duties, preferences: Preferences) -> None:
        self._duties = duties
        self._preferences = preferences

    def wants(self, match: Match) -> bool:
        is_real = match.status is Status.FINISHED and not match.options.is_practice
        return is_real and match.club_id is not None and match.alone_against_ai is None

    async def take(self, conn: AsyncConnection, match: Match) -> None:
        server = await self._preferences.of_server(match.club_id)
        if match.club_id and server.results_channel_id:
            await self._duties.add(conn, match.club_id, Duty.RESULT, match.id)

    async def taken(self, match: Match) -> None:
        if (await self._preferences.of_server(match.club_id)).results_channel_id:
            await self._duties.sweep()
