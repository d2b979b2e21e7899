"""Matches in the database. Every change is committed on condition that nothing came between."""

import logging
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Protocol

from sqlalchemy import RowMapping
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clocks.heartbeat import Heartbeat
from bot.clocks.pauses import Span
from bot.clocks.scopes import TOUCH_BOARD
from bot.matches import codec, deadlines, live_games, lobby, match_rows, past_rows, timing
from bot.matches.changes import Changed, Changes
from bot.matches.errors import UnreadableMatch
from bot.matches.handicaps import Strengths
from bot.matches.limits import MAX_OPEN_MATCHES
from bot.matches.model import Match, Status
from bot.matches.offers import SEQUEL_WANTED
from bot.matches.parts.origin import Source
from bot.matches.reasons import Reason
from bot.pacing import give_way
from bot.refusals import Refused
from bot.scheduler.service import Scheduler
from bot.storage.database import Database
from bot.storage.documents import NewerDocument
from bot.storage.hot_statement import Query, Row
from bot.times import Now

log = logging.getLogger(__name__)

Change = Callable[[Match, float], Match]
"""Takes the stored match and the time. It may run again, should another change get in first."""
Alongside = Callable[[AsyncConnection, Match], Awaitable[object]]
"""Writes what belongs with a new match, such as its board, in the same transaction."""

Follower = Callable[[Match | None, Match, bool], Iterable[Query]]
"""What another feature writes with a change: from the old match, the new, and if it was quiet."""
Check = Callable[[AsyncConnection, Match | None, Match], Awaitable[None]]
"""Another feature's say in a match that opens, starts or ends, once its boards are written."""

OPEN = (Status.LOBBY, Status.PLAYING, codec.LEFT)
ENDED = (Status.FINISHED, Status.CLOSED)


class Scorer(Protocol):
    """Ratings, which are written in the transaction of the change that causes them."""

    async def decide_stakes(self, conn: AsyncConnection, match: Match) -> Match:
        """For a lobby at each change, and for a match as it starts."""

    async def count_result(self, conn: AsyncConnection, match: Match) -> Match:
        """For a match as it ends, with or without a result."""

    async def strengths(
        self, user_ids: Collection[int], game: str, club_id: int | None
    ) -> Strengths:
        """For a handicap against the AI, which has no lobby in which to be settled."""


class Overtaken(Exception):
    """Rolls the transaction back when another process changed the match first."""


class RunningTurns:
    """What the heartbeat has to know about the running matches."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def any_live(self) -> bool:
        return bool(await self._db.fetch(match_rows.ANY_TICKING({})))

    async def oldest(self) -> float | None:
        at: float | None = (await self._db.fetch(match_rows.OLDEST_TURN({})))[0]["at"]
        return at


class MatchStore:
    def __init__(
        self,
        db: Database,
        now: Now,
        heartbeat: Heartbeat,
        scheduler: Scheduler,
        scorer: Scorer,
        changes: Changes,
    ) -> None:
        self.db = db
        self.now = now
        self.changes = changes
        self.followers: list[Follower] = []
        """The same in every process, or what one of them commits is missed."""
        self.checks: list[Check] = []
        """For `create` and `change`. A refusal undoes it all."""
        self.heartbeat = heartbeat
        self._scheduler = scheduler
        self._scorer = scorer
        self.strengths = scorer.strengths

    async def load(self, match_id: int) -> Match:
        rows = await self.db.fetch(match_rows.by_id(match_id))
        if not rows:
            raise Refused(Reason.NO_SUCH_MATCH)
        return self._timed(codec.read_match(rows[0]), self.heartbeat.ahead)

    async def read(self, rows: Iterable[RowMapping]) -> list[Match]:
        """With their positions, and with clocks that know their pauses."""
        return [self._timed(match, self.heartbeat.ahead) for match in await replayed(rows)]

    async def of_user(
        self, user_id: int, statuses: Collection[str], *, limit: int | None = None
    ) -> list[Match]:
        """The matches in which the user's seat has one of these statuses, latest ended first."""
        async with self.db.read() as conn:
            rows = await match_rows.of_user(conn, user_id, statuses, limit=limit)
        return await self.read(rows)

    async def load_readable(self, *match_ids: int, replay: bool = True) -> list[Match]:
        if not match_ids:
            return []
        async with self.db.read() as conn:
            rows = await match_rows.by_ids(conn, match_ids)
        return await self.read(rows) if replay else readable(rows, replay=False)

    async def revisions(self, match_ids: Collection[int]) -> list[tuple[int, int]]:
        async with self.db.read() as conn:
            return await match_rows.revisions(conn, match_ids)

    async def revisions_of_users(
        self, user_ids: Collection[int], statuses: Collection[str], *, limit: int | None = None
    ) -> list[tuple[int, int, int]]:
        """As `of_user`, but only the user, the match's id and its revision."""
        async with self.db.read() as conn:
            return await match_rows.revisions_of_users(conn, user_ids, statuses, limit)

    async def users_in(self, match_ids: Collection[int]) -> set[int]:
        async with self.db.read() as conn:
            return await match_rows.users_in(conn, match_ids)

    async def running_among_strangers(self, limit: int) -> list[Match]:
        """Latest first."""
        async with self.db.read() as conn:
            rows = await match_rows.running_without_club(conn, Source.SEEK, limit)
        return await self.read(rows)

    async def create(
        self, match: Match, cause: int | None = None, alongside: Alongside | None = None
    ) -> Match:
        """Given the `cause` of a match that is open already, it returns that one instead."""
        async with self.db.write() as conn:
            match = await self.insert(conn, match, cause, alongside)
            for check in self.checks:
                await check(conn, None, match)
        return match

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
            if alongside is None and _needs_no_reads(old, new):
                new = self._timed(new.at_revision(old.revision + 1))
                if await self.db.commit(*self._writes(old, new, quietly)):
                    return new
                continue
            with suppress(Overtaken):
                async with self.db.write() as conn:
                    new = await self.update(conn, old, new, quietly=quietly)
                    if alongside:
                        await alongside(conn, new)
                    for check in self.checks:
                        await check(conn, old, new)
                return new

    async def insert(
        self,
        conn: AsyncConnection,
        match: Match,
        cause: int | None = None,
        alongside: Alongside | None = None,
    ) -> Match:
        """Like `update`, it writes in the caller's transaction, and publishes once that commits."""
        await _check_room(conn, None, match)
        if match.status is Status.PLAYING:
            await live_games.check_start(conn, match, None)
        match = await self._scorer.decide_stakes(conn, match)
        values = codec.match_values(match, self.heartbeat.ahead) | {"cause": cause}
        match_id = await match_rows.add(self.db, conn, values)
        if match_id is None:
            earlier = codec.read_match(await match_rows.by_cause(conn, cause))
            return self._timed(earlier, self.heartbeat.ahead)
        match = self._timed(replace(match, id=match_id))
        await self._list_seats(conn, match)
        self.db.after_commit(conn, partial(self._publish, match))
        for query in self._following(None, match, quietly=False):
            await self.db.run(conn, query)
        if alongside:
            await alongside(conn, match)
        return match

    async def hold(self, conn: AsyncConnection, match: Match) -> None:
        """Keep the match as it is until the transaction ends, or raise `Overtaken`."""
        if not await match_rows.hold(conn, match.id, match.revision):
            raise Overtaken

    async def update(
        self, conn: AsyncConnection, old: Match, new: Match, *, quietly: bool = False
    ) -> Match:
        # What follows writes other rows, which only the process that holds this one may do.
        await self.hold(conn, old)
        await _check_room(conn, old, new)
        if old.status is Status.LOBBY and new.status is Status.PLAYING:
            await live_games.check_start(conn, new, old)
        elif new.turn and (back := set(new.seats.in_play) - set(old.seats.in_play)):
            await live_games.check_start(conn, new, None, back)
        new = new.at_revision(old.revision + 1)
        if new.result and not old.result:
            new = await self._scorer.count_result(conn, new)
        elif old.status is Status.LOBBY:
            new = await self._scorer.decide_stakes(conn, new)
        # First, since a restart frees its players' places before the next match takes them.
        if codec.participant_values(new) != codec.participant_values(old):
            await self._list_seats(conn, new)
        if new.sequel_id == SEQUEL_WANTED:
            await live_games.check_start(conn, sequel := lobby.sequel(new, self.now()), new)
            sequel = await self.insert(conn, sequel)
            new = new.with_result(sequel_id=sequel.id)
        new = self._timed(new)
        await self.db.run(conn, *self._writes(old, new, quietly))
        return new

    def pauses_after(self, match: Match) -> list[Span]:
        """The outages that its remaining players have met since it ended."""
        if match.ended_at is None:
            return []
        people = map(match.member, match.seats.in_play)
        return [s for p in people for s in self.heartbeat.pauses(p.way, p.user_id, match.ended_at)]

    def marking_seen(self, match: Match, at: float) -> Query:
        """Notes that the person to move can see this position, which starts their clock."""
        at = min(at, self.now())  # The host's clock may have been set back since.
        return match_rows.marking_seen(match.id, match.position, at + self.heartbeat.ahead)

    def owing_look(self, match: Match, at: float | None) -> Query:
        """Only a process that serves the way of the person to move can tell whether it works."""
        if at is None:
            return self._scheduler.dropping(deadlines.LOOK, match.id)
        way = match.mover.way if match.mover else None
        return self._scheduler.owing(
            deadlines.LOOK, match.id, at, None if way == TOUCH_BOARD else way
        )

    async def _list_seats(self, conn: AsyncConnection, match: Match) -> None:
        rows = [row | {"match_id": match.id} for row in codec.participant_values(match)]
        old = await match_rows.set_participants(conn, match.id, rows)
        if match.result:
            await past_rows.restate(self.db, conn, match, old, rows)

    def _timed(self, match: Match, ahead: float = 0) -> Match:
        """With its clock in the host's time, and told of the pauses of whoever it waits for."""
        waited_for = match.players[0] if match.status is Status.LOBBY else match.mover
        clock, outages = match.clock.shifted(-ahead), tuple[Span, ...]()
        if waited_for:
            outages = self.heartbeat.pauses(waited_for.way, waited_for.user_id, clock.began_at)
        return match.with_clock(replace(clock, outages=outages, as_of=self.now()))

    def _writes(self, old: Match, new: Match, quietly: bool) -> list[Query]:
        values = codec.match_values(new, self.heartbeat.ahead)
        replacing = match_rows.replacing(old.id, old.revision, values)
        return [
            replacing._replace(then=lambda _rows: self._publish(new)),
            *self._following(old, new, quietly),
        ]

    def _following(self, old: Match | None, new: Match, quietly: bool) -> Iterator[Query]:
        yield self.owing_look(new, deadlines.next_look(new, self.now()))
        for follower in self.followers:
            yield from follower(old, new, quietly)

    def _publish(self, match: Match) -> None:
        if timing.is_ticking(match):
            self.heartbeat.quicken()
        self.changes.publish(Changed(match.id, match.revision, match))


def readable(rows: Iterable[Row], *, replay: bool = True) -> list[Match]:
    """Decode rows, leaving out any that cannot be read: one bad match must stop no other."""
    found = []
    for row in rows:
        try:
            found.append(codec.read_match(row, replay=replay))
        except UnreadableMatch as error:
            log.error("%s", error)
        except NewerDocument as error:
            log.warning("match %s: %s", row["id"], error)
    return found


async def replayed(rows: Iterable[Row]) -> list[Match]:
    """`readable`, for a list that may hold many long games."""
    found = []
    for row in rows:
        await give_way()
        found += readable([row])
    return found


def _needs_no_reads(old: Match, new: Match) -> bool:
    """Whether the change needs nothing read or decided inside its transaction, like most moves."""
    if not (old.status is new.status is Status.PLAYING):
        return False
    return new.seats == old.seats or codec.participant_values(new) == codec.participant_values(old)


async def _check_room(conn: AsyncConnection, old: Match | None, new: Match) -> None:
    """Lobbies count apart from running matches, so an unanswered challenge blocks no game."""
    if new.ended_at is not None or (old and old.status is Status.PLAYING):
        return
    if new.origin.source is Source.TOURNAMENT:
        return  # One player's other matches must not hold up a whole round.
    starting = new.status is Status.PLAYING
    seated = [it.user_id for it in old.players if not it.invited] if old else []
    for player in new.seats.members:
        seated_before = player.user_id in seated
        if player.user_id is None or player.invited or (seated_before and not starting):
            continue
        for status in {Status.PLAYING, new.status}:
            if await match_rows.count_of_user(conn, player.user_id, status) >= MAX_OPEN_MATCHES:
                raise Refused(Reason.TOO_MANY_MATCHES, player=player, limit=MAX_OPEN_MATCHES)
