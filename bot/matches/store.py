"""Matches in the database. Every change is committed on condition that nothing came between."""

import logging
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from sqlalchemy import RowMapping
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club import ratings
from bot.matches import codec, lobby
from bot.matches.errors import UnreadableMatch
from bot.matches.limits import MAX_OPEN_MATCHES
from bot.matches.model import Match, Status
from bot.matches.offers import SEQUEL_WANTED
from bot.matches.reasons import Reason
from bot.refusals import Refused
from bot.storage import match_rows
from bot.storage.database import Database

log = logging.getLogger(__name__)

Clock = Callable[[], float]
Change = Callable[[Match, float], Match]
"""Takes the stored match and the time. It may run again, should another change get in first."""

LEASE_SECONDS = 20
"""How long a process has for the work that follows a change, before a sweep takes it over."""

OPEN = (Status.LOBBY, Status.PLAYING, codec.LEFT)
ENDED = (Status.FINISHED, Status.CLOSED)


class _Overtaken(Exception):
    """Rolls the transaction back when another process changed the match first."""


class MatchStore:
    def __init__(self, db: Database, now: Clock) -> None:
        self.db = db
        self.now = now

    async def load(self, match_id: int) -> Match:
        async with self.db.read() as conn:
            row = await match_rows.by_id(conn, match_id)
        if row is None:
            raise Refused(Reason.NO_SUCH_MATCH)
        return codec.read_match(row)

    async def open_in(self, channel_id: int) -> list[Match]:
        async with self.db.read() as conn:
            rows = await match_rows.open_in(conn, channel_id)
        return sorted(readable(rows), key=lambda match: match.id)

    async def open_in_guild(self, guild_id: int) -> list[Match]:
        async with self.db.read() as conn:
            rows = await match_rows.open_in_guild(conn, guild_id)
        return readable(rows)

    async def of_user(
        self,
        user_id: int,
        statuses: Collection[str],
        *,
        channel_id: int | None = None,
        limit: int | None = None,
    ) -> list[Match]:
        """The matches in which the user's seat has one of these statuses, latest ended first."""
        async with self.db.read() as conn:
            rows = await match_rows.of_user(
                conn, user_id, statuses, channel_id=channel_id, limit=limit
            )
        return readable(rows)

    async def create(self, match: Match, origin: int | None = None) -> Match:
        """Given the `origin` of a match that is open already, it returns that one instead."""
        async with self.db.write() as conn:
            return await self._insert(conn, match, origin)

    async def change(self, match_id: int, change: Change, *, quietly: bool = False) -> Match:
        """Apply and commit a change. A quiet one does not call for a new board."""
        while True:
            old, now = await self.load(match_id), self.now()
            new = change(old, now)
            if new is old:
                return old
            changed_at = old.changed_at if old.shown == 0 else now
            new = replace(new, revision=old.revision + 1, changed_at=changed_at)
            if quietly and old.shown == old.revision:
                new = replace(new, shown=new.revision)
            try:
                async with self.db.write() as conn:
                    return await self._update(conn, old, new)
            except _Overtaken:
                continue

    async def _insert(
        self, conn: AsyncConnection, match: Match, origin: int | None = None
    ) -> Match:
        await _check_room(conn, None, match)
        match_id = await match_rows.add(self.db, conn, self._values(match) | {"origin": origin})
        if match_id is None:
            return codec.read_match(await match_rows.by_origin(conn, origin))
        match = replace(match, id=match_id)
        await match_rows.set_participants(conn, match.id, codec.participant_values(match))
        return match

    async def _update(self, conn: AsyncConnection, old: Match, new: Match) -> Match:
        await _check_room(conn, old, new)
        if new.status is Status.FINISHED and old.status is not Status.FINISHED:
            new = await ratings.count_result(self.db, conn, new)
        if new.sequel_id == SEQUEL_WANTED:
            # A restart frees its players' places before the next match takes them.
            await match_rows.set_participants(conn, new.id, codec.participant_values(new))
            sequel = await self._insert(conn, lobby.sequel(new, self.now()))
            new = replace(new, sequel_id=sequel.id)
        if not await match_rows.replace(conn, old.id, old.revision, self._values(new)):
            raise _Overtaken
        if (rows := codec.participant_values(new)) != codec.participant_values(old):
            await match_rows.set_participants(conn, new.id, rows)
        return new

    def _values(self, match: Match) -> dict[str, object]:
        return codec.match_values(match) | {"owed": True, "wake_at": self.now() + LEASE_SECONDS}


def readable(rows: Iterable[RowMapping], *, replay: bool = True) -> list[Match]:
    """Decode rows, leaving out any that cannot be read: one bad match must stop no other."""
    found = []
    for row in rows:
        try:
            found.append(codec.read_match(row, replay=replay))
        except UnreadableMatch as error:
            log.error("%s", error)
    return found


async def _check_room(conn: AsyncConnection, old: Match | None, new: Match) -> None:
    """Lobbies count apart from running matches, so an unanswered challenge blocks no game."""
    if new.ended_at is not None or (old and old.status is Status.PLAYING):
        return
    starting = new.status is Status.PLAYING
    for player in new.players:
        seated_before = old is not None and player in old.players
        if player.user_id is None or player.invited or (seated_before and not starting):
            continue
        for status in {Status.PLAYING, new.status}:
            if await match_rows.count_of_user(conn, player.user_id, status) >= MAX_OPEN_MATCHES:
                raise Refused(Reason.TOO_MANY_MATCHES, player=player, limit=MAX_OPEN_MATCHES)
