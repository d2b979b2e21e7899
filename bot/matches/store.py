"""Matches in the database. Every change is committed on condition that nothing came between."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Protocol

from sqlalchemy import RowMapping
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.boards import board_rows
from bot.matches import codec, deadlines, lobby, match_rows
from bot.matches.changes import Changed, Changes
from bot.matches.endings import Endings
from bot.matches.errors import UnreadableMatch
from bot.matches.limits import MAX_OPEN_MATCHES
from bot.matches.model import Match, Origin, Status
from bot.matches.offers import SEQUEL_WANTED
from bot.matches.reasons import Reason
from bot.refusals import Refused
from bot.storage.database import Database
from bot.storage.hot_statement import Query
from bot.times import Now

log = logging.getLogger(__name__)

Change = Callable[[Match, float], Match]
"""Takes the stored match and the time. It may run again, should another change get in first."""
Alongside = Callable[[AsyncConnection, Match], Awaitable[object]]
"""Writes what belongs with a new match, such as its board, in the same transaction."""

OPEN = (Status.LOBBY, Status.PLAYING, codec.LEFT)
ENDED = (Status.FINISHED, Status.CLOSED)


class Scorer(Protocol):
    """Ratings, which are written in the transaction of the change that causes them."""

    async def set_terms(self, conn: AsyncConnection, match: Match) -> Match:
        """For a lobby at each change, and for a match as it starts."""

    async def count_result(self, conn: AsyncConnection, match: Match) -> Match:
        """For a match as it ends, with or without a result."""


class Overtaken(Exception):
    """Rolls the transaction back when another process changed the match first."""


class MatchStore:
    def __init__(
        self,
        db: Database,
        now: Now,
        scorer: Scorer | None = None,
        changes: Changes | None = None,
        endings: Endings | None = None,
    ) -> None:
        self.db = db
        self.now = now
        self.changes = changes or Changes()
        self._scorer = scorer
        self._endings = endings

    async def load(self, match_id: int) -> Match:
        rows = await self.db.fetch(match_rows.by_id(match_id))
        if not rows:
            raise Refused(Reason.NO_SUCH_MATCH)
        return codec.read_match(rows[0])

    async def of_user(
        self, user_id: int, statuses: Collection[str], *, limit: int | None = None
    ) -> list[Match]:
        """The matches in which the user's seat has one of these statuses, latest ended first."""
        async with self.db.read() as conn:
            return readable(await match_rows.of_user(conn, user_id, statuses, limit=limit))

    async def load_readable(self, *match_ids: int) -> list[Match]:
        async with self.db.read() as conn:
            return readable(await match_rows.by_ids(conn, match_ids))

    async def running_among_strangers(self, limit: int) -> list[Match]:
        """Latest first."""
        async with self.db.read() as conn:
            return readable(await match_rows.running_without_server(conn, Origin.SEEK, limit))

    async def create(
        self, match: Match, cause: int | None = None, alongside: Alongside | None = None
    ) -> Match:
        """Given the `cause` of a match that is open already, it returns that one instead."""
        async with self.db.write() as conn:
            made = await self._insert(conn, match, cause)
            if made is None:
                return codec.read_match(await match_rows.by_cause(conn, cause))
            if alongside:
                await alongside(conn, made)
        self.publish(made)
        return made

    async def insert(self, conn: AsyncConnection, match: Match) -> Match:
        """Add a match in the caller's transaction. Call `publish` once that is committed."""
        made = await self._insert(conn, match, None)
        assert made
        return made

    def publish(self, match: Match) -> None:
        self.changes.publish(Changed(match.id, match.revision, match))

    async def change(
        self,
        match_id: int,
        change: Change,
        *,
        quietly: bool = False,
        alongside: Alongside | None = None,
    ) -> Match:
        """Apply, commit and publish a change. A quiet one does not call for a new board."""
        while True:
            old = await self.load(match_id)
            new = change(old, self.now())
            if new is old:
                return old
            with suppress(Overtaken):
                if alongside is None and _plays_on(old, new):
                    return await self._commit_alone(old, new, quietly)
                async with self.together() as transaction:
                    new = await transaction.update(old, new, quietly=quietly)
                    if alongside:
                        await alongside(transaction.conn, new)
                return new

    @asynccontextmanager
    async def together(self) -> AsyncIterator["Transaction"]:
        """Commit several changes or none, and then publish them. May raise `Overtaken`."""
        async with self.db.write() as conn:
            transaction = Transaction(self, conn)
            yield transaction
        for changed in transaction.made:
            self.changes.publish(changed)

    async def _commit_alone(self, old: Match, new: Match, quietly: bool) -> Match:
        new, now = replace(new, revision=old.revision + 1), self.now()
        queries = [self._replacing(old, new), *_owing(old, new, now, quietly)]
        replaced, *owing = await self.db.commit(*queries)
        if not replaced:
            raise Overtaken
        behind = [board for rows in owing for board in board_rows.behind(rows, now)]
        self.changes.publish(Changed(new.id, new.revision, new, behind))
        return new

    async def _insert(self, conn: AsyncConnection, match: Match, cause: int | None) -> Match | None:
        await _check_room(conn, None, match)
        if self._scorer:
            match = await self._scorer.set_terms(conn, match)
        match_id = await match_rows.add(self.db, conn, self._values(match) | {"cause": cause})
        if match_id is None:
            return None
        match = replace(match, id=match_id)
        await match_rows.set_participants(conn, match.id, codec.participant_values(match))
        return match

    async def _update(
        self, conn: AsyncConnection, old: Match, new: Match
    ) -> tuple[Match, Changed | None]:
        ends = new.ended_at is not None and old.ended_at is None
        has_sequel = new.sequel_id == SEQUEL_WANTED
        # What follows writes other rows, which only the process that holds this one may do.
        if (ends or has_sequel) and not await match_rows.hold(conn, old.id, old.revision):
            raise Overtaken
        await _check_room(conn, old, new)
        if self._scorer and ends:
            new = await self._scorer.count_result(conn, new)
        elif self._scorer and old.status is Status.LOBBY:
            new = await self._scorer.set_terms(conn, new)
        sequel = None
        if has_sequel:
            # A restart frees its players' places before the next match takes them.
            await match_rows.set_participants(conn, new.id, codec.participant_values(new))
            made = await self.insert(conn, lobby.sequel(new, self.now()))
            boards = await board_rows.copy(conn, new.id, made.id, self.now())
            sequel = Changed(made.id, made.revision, made, boards)
            new = replace(new, sequel_id=made.id)
        if not await self._replacing(old, new).rows(conn):
            raise Overtaken
        if (rows := codec.participant_values(new)) != codec.participant_values(old):
            await match_rows.set_participants(conn, new.id, rows)
        if self._endings and ends:
            await self._endings.note(conn, new)
        return new, sequel

    def _replacing(self, old: Match, new: Match) -> Query:
        return match_rows.replacing(old.id, old.revision, self._values(new))

    def _values(self, match: Match) -> dict[str, object]:
        schedule = {"owed": match.ai_to_move, "due_at": deadlines.next_look(match, self.now())}
        return codec.match_values(match) | schedule


class Transaction:
    def __init__(self, store: MatchStore, conn: AsyncConnection) -> None:
        self._store = store
        self.conn = conn
        self.made: list[Changed] = []

    async def hold(self, match: Match) -> None:
        """Keep the match as it is until the transaction ends."""
        if not await match_rows.hold(self.conn, match.id, match.revision):
            raise Overtaken

    async def update(self, old: Match, new: Match, *, quietly: bool = False) -> Match:
        new = replace(new, revision=old.revision + 1)
        new, sequel = await self._store._update(self.conn, old, new)
        now, behind = self._store.now(), board_rows.Behind()
        for query in _owing(old, new, now, quietly):
            behind += board_rows.behind(await query.rows(self.conn), now)
        self.made += filter(None, (Changed(new.id, new.revision, new, behind), sequel))
        return new


def readable(rows: Iterable[RowMapping], *, replay: bool = True) -> list[Match]:
    """Decode rows, leaving out any that cannot be read: one bad match must stop no other."""
    found = []
    for row in rows:
        try:
            found.append(codec.read_match(row, replay=replay))
        except UnreadableMatch as error:
            log.error("%s", error)
    return found


def _plays_on(old: Match, new: Match) -> bool:
    """Whether nothing changes but the match's own row and its boards', as with most moves."""
    if not (old.status is new.status is Status.PLAYING and new.sequel_id == old.sequel_id):
        return False
    same_seats = new.players == old.players and new.club_id == old.club_id
    return same_seats or codec.participant_values(new) == codec.participant_values(old)


def _owing(old: Match, new: Match, now: float, quietly: bool) -> list[Query]:
    has_work = not quietly or new.news != old.news
    return [board_rows.owing(new.id, new.revision, now, not quietly)] if has_work else []


async def _check_room(conn: AsyncConnection, old: Match | None, new: Match) -> None:
    """Lobbies count apart from running matches, so an unanswered challenge blocks no game."""
    if new.ended_at is not None or (old and old.status is Status.PLAYING):
        return
    if new.origin is Origin.TOURNAMENT:
        return  # One player's other matches must not hold up a whole round.
    starting = new.status is Status.PLAYING
    for player in new.players:
        seated_before = old is not None and player in old.players
        if player.user_id is None or player.invited or (seated_before and not starting):
            continue
        for status in {Status.PLAYING, new.status}:
            if await match_rows.count_of_user(conn, player.user_id, status) >= MAX_OPEN_MATCHES:
                raise Refused(Reason.TOO_MANY_MATCHES, player=player, limit=MAX_OPEN_MATCHES)
