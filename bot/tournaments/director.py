"""Runs each tournament by itself: pairs its rounds, opens its tables and keeps its message.

What is owed follows from the rows alone, so any process can take over at any point. Each step
checks the stored tournament before it commits.
"""

import logging
import math
from collections.abc import AsyncIterator, Collection, Iterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

from cachetools import LRUCache

from bot.accounts.blocks import Blocks
from bot.background import logged
from bot.boards.surface import BoardBarred, BoardFailed, BoardGone
from bot.club import practice
from bot.club.ratings import strengths
from bot.matches import live_games, roll_call
from bot.matches.model import Match
from bot.matches.parts.seats import RollCall
from bot.matches.store import MatchStore
from bot.matches.timing import ABANDONED_AFTER, ON_ITS_WAY_SECONDS
from bot.scheduler.service import LEASE_SECONDS, Job, Kind, Scheduler, TryLater
from bot.storage.documents import DocumentError
from bot.storage.hot_statement import Query
from bot.times import MINUTE
from bot.tournaments import endings, entries, games, stages, tournament_rows
from bot.tournaments.course import Outside
from bot.tournaments.formats import course_of
from bot.tournaments.model import Announcement, CallOff, Stage, Tournament
from bot.tournaments.opening import TableOpener
from bot.tournaments.store import ATTEND, TournamentStore
from bot.tournaments.venue import Venue
from bot.workers.lanes import Lane

log = logging.getLogger(__name__)

_pairings = Lane("pairings")
_TOURNAMENTS_REMEMBERED = 200
_PLAYERS_FOR_A_SECOND = 24
"""Between two edits of a large arena's message, which would use up its channel's share."""
_BETWEEN_HEAD_COUNTS = 5 * MINUTE
"""At the least. Discord does not tell the bot when someone leaves a server."""
_READ_END = Kind("tournament result", may_run_early=True)
"""Enter the result of the match with that number, once it is known who was there."""


class Director:
    def __init__(
        self,
        store: TournamentStore,
        matches: MatchStore,
        opener: TableOpener,
        scheduler: Scheduler,
        blocks: Blocks,
    ) -> None:
        self._store = store
        self._matches = matches
        self._opener = opener
        self._scheduler = scheduler
        self._blocks = blocks
        self._redrawn_at: LRUCache[int, float] = LRUCache(_TOURNAMENTS_REMEMBERED)
        self._counted_at: LRUCache[int, float] = LRUCache(_TOURNAMENTS_REMEMBERED)
        self._held_back: dict[int, float] = {}
        self._answering: list[int] = []
        scheduler.register(_READ_END, self._read_end)

    def attach(self, venue: Venue) -> None:
        self._scheduler.register(ATTEND, partial(self._attend, venue))

    def follow(self, old: Match | None, new: Match, _quietly: bool) -> Iterator[Query]:
        if not new.origin.tournament_id:
            return
        if new.result is None:
            is_news = old is not None and old.seats.departed != new.seats.departed
        else:
            is_news = not (old and old.result) or roll_call.asked(old) != roll_call.asked(new)
        if is_news:
            yield self._scheduler.owing(_READ_END, new.id)

    @asynccontextmanager
    async def answering(self, tournament: Tournament) -> AsyncIterator[None]:
        """Leave its message to the caller, who will show it in the answer to a tap or a command."""
        self._answering.append(tournament.id)
        try:
            yield
        finally:
            self._answering.remove(tournament.id)
            is_new = tournament.message_id is None
            owing = self._store.owing(tournament.id, tournament.club_id)
            again = self._scheduler.releasing(ATTEND, tournament.id) if is_new else owing
            await logged("a tournament's message", self._store.db.commit(again, durable=False))

    async def note_shown(self, tournament: Tournament, message_id: int) -> None:
        """Of two edits that cross, the one that lands last is noted last, and so put right."""
        db = self._store.db
        async with db.write(durable=message_id != tournament.message_id) as conn:
            if not await tournament_rows.note_shown(
                conn, tournament.id, message_id, tournament.revision
            ):
                await db.run(conn, self._store.owing(tournament.id, tournament.club_id))

    async def repost(self, club_id: int, deleted: Collection[int]) -> None:
        """Nobody can change a ladder whose buttons are gone, so this waits for no change."""
        db = self._store.db
        async with db.read() as conn:
            numbers = await tournament_rows.with_message(conn, club_id, deleted)
        for number in numbers:
            async with db.write() as conn:
                await tournament_rows.save(conn, number, shown=0)
                await db.run(conn, self._store.owing(number, club_id))

    async def ratings(self, tournament: Tournament) -> Mapping[int, float]:
        """For the draw."""
        if tournament.stage is not Stage.SIGN_UP:
            return {}
        users = [entrant.user_id for entrant in tournament.present if entrant.user_id]
        async with self._store.db.read() as conn:
            return await strengths(conn, users, tournament.plan.options.game, tournament.club_id)

    async def _read_end(self, job: Job) -> float | None:
        def end_of_call(match: Match) -> float:
            return roll_call.deadline(match, self._matches.pauses_after(match)) + ON_ITS_WAY_SECONDS

        def close_call(match: Match, now: float) -> Match:
            for seat in roll_call.asked(match) if end_of_call(match) <= now else ():
                match = roll_call.marked(match, seat, RollCall.MISSED)
            return match

        match = await self._matches.change(int(job.key), close_call)
        await self._enter(match)
        if not roll_call.asked(match):
            return None
        # The end of an outage cannot be known while it lasts.
        soon = self._store.now() + LEASE_SECONDS
        return min(end_of_call(match), max(roll_call.deadline(match) + ON_ITS_WAY_SECONDS, soon))

    async def _enter(self, match: Match) -> Tournament:
        return await self._store.change(
            match.origin.tournament_id or 0, lambda stored, _now: games.read(stored, match)
        )

    async def _catch_up(self, tournament: Tournament) -> Tournament:
        """Bring the matches in line with what has happened in the tournament."""
        latest = tournament
        for table in tournament.live_tables:
            if table.match_id and games.is_overtaken(tournament, table):
                change = partial(games.catch_up, tournament, table)
                match = await self._matches.change(table.match_id, change)
                if games.read(latest, match) is not latest:
                    latest = await self._enter(match)
        return latest

    async def _attend(self, venue: Venue, job: Job) -> float | None:
        failures: list[BoardFailed] = []
        # A table that waits for Discord keeps nobody else from being paired.
        async with self._opener.batch(venue) as batch:
            while True:
                looked_at = self._store.now()
                tournament = await self._catch_up(await self._advance(int(job.key), venue))
                for step in (self._show, self._announce, self._list) if not failures else ():
                    try:
                        await step(tournament, venue)
                    except BoardFailed as error:
                        failures.append(error)
                if await batch.open_all(tournament):
                    break
        failures += batch.failures()
        await self._count_heads(tournament, venue)
        gone = (failure for failure in failures if isinstance(failure, BoardGone))
        failure, now = next(gone, failures[-1] if failures else None), self._store.now()
        looks = (stages.next_look(tournament, looked_at), self._held_back.pop(tournament.id, None))
        again = min((at for at in looks if at is not None), default=None)
        if failure is None:
            return again
        is_barred_for_good = isinstance(failure, BoardBarred) and job.waited > ABANDONED_AFTER
        if isinstance(failure, BoardGone) or is_barred_for_good:
            log.warning("tournament %s cannot be reached: %s", tournament.id, failure)
            await self._call_off(tournament.id, CallOff.UNREACHABLE)
            return None
        # A board that comes up by itself starts a clock, so its call must not be far behind.
        owes_a_call = any(table.is_live and not table.is_called for table in tournament.tables)
        raise TryLater(failure, by=now + LEASE_SECONDS if owes_a_call else again or math.inf)

    async def _advance(self, tournament_id: int, venue: Venue) -> Tournament:
        tournament = await self._store.load(tournament_id)
        # Its start may be weeks after its command, and the server's settings may have changed.
        if not (tournament.rounds or tournament.ended_at or await venue.is_allowed(tournament)):
            return await self._call_off(tournament_id, CallOff.NOT_ALLOWED)
        if stages.keep_time(tournament, {}, self._store.now()) is not tournament:
            ratings = await self.ratings(tournament)
            tournament = await self._store.change(
                tournament_id, lambda stored, now: stages.keep_time(stored, ratings, now)
            )
        if stages.is_time_up(tournament, self._store.now()):
            return await self._close(tournament)
        if not stages.is_pairing_due(tournament, self._store.now()):
            return tournament
        return await self._pair(tournament)

    async def _count_heads(self, tournament: Tournament, venue: Venue) -> None:
        """Last of all, so that no pairing waits for the answer."""
        now, counted_at = self._store.now(), self._counted_at.get(tournament.id, -math.inf)
        is_due = tournament.stage is Stage.RUNNING and now >= counted_at + _BETWEEN_HEAD_COUNTS
        if not (is_due and course_of(tournament).is_for_members):
            return
        self._counted_at[tournament.id] = now
        users = [entrant.user_id for entrant in tournament.present if entrant.user_id]
        if gone := await venue.who_left(tournament.club_id, users):
            await self._store.change(tournament.id, lambda t, _now: entries.without(t, gone))

    async def _close(self, tournament: Tournament) -> Tournament:
        """Once every game that ended in time has been entered."""
        playing = (table.match_id or 0 for table in tournament.live_tables if table.ranks is None)
        running = await self._matches.load_readable(*playing)
        ended = [match for match in running if not games.outlasts(tournament, match)]
        for match in ended:
            tournament = await self._enter(match)
        if {match.id for match in ended} & {table.match_id for table in tournament.live_tables}:
            return tournament  # A forfeit waits to hear who was there.
        return await self._store.change(tournament.id, endings.close)

    async def _look_up(self, tournament: Tournament) -> Outside:
        course = course_of(tournament)
        if not (users := course.to_look_up(tournament)):
            return Outside()
        blocks = await self._blocks.among(users)
        if not course.wants_free_players:
            return Outside(blocks=blocks)
        async with self._store.db.read() as conn:
            busy = await live_games.of_users(conn, users)
            levels = await practice.even_levels(conn, users, tournament.plan.options.game)
        return Outside({*busy, *await self._awaited(users)}, blocks, levels)

    async def _awaited(self, users: Collection[int]) -> set[int]:
        """At the tables of their live rounds, from which an arena must not keep them."""
        async with self._store.db.read() as conn:
            numbers = await tournament_rows.open_with(conn, users)
        found: set[int] = set()
        for number in numbers:
            with suppress(DocumentError):
                other = await self._store.load(number)
                if other.plan.is_live and other.plan.format.has_rounds:
                    seats = (n for table in other.tables if table.needs_match for n in table.seats)
                    found.update(other.by_number[n].user_id or 0 for n in seats)
        return found

    async def _pair(self, tournament: Tournament) -> Tournament:
        course, outside = course_of(tournament), await self._look_up(tournament)
        if course.pairs_slowly:
            paired = await _pairings.run(course.pair, tournament, outside, self._store.now())

            def take(stored: Tournament, _now: float) -> Tournament:
                if stored.revision != tournament.revision or paired is tournament:
                    return stored
                return replace(paired, message_id=stored.message_id, shown=stored.shown)

            return await self._store.change(tournament.id, take)

        def pair(stored: Tournament, now: float) -> Tournament:
            is_due = stages.is_pairing_due(stored, now)
            return course.pair(stored, outside, now) if is_due else stored

        return await self._store.change(tournament.id, pair)

    async def _call_off(self, tournament_id: int, why: CallOff) -> Tournament:
        return await self._store.change(
            tournament_id, lambda stored, now: endings.call_off(stored, why, now)
        )

    async def _show(self, tournament: Tournament, venue: Venue) -> None:
        if tournament.shown == tournament.revision or tournament.id in self._answering:
            return
        pause = (
            len(tournament.entrants) // _PLAYERS_FOR_A_SECOND if tournament.plan.is_lively else 0
        )
        drawn_at, now = self._redrawn_at.get(tournament.id, 0), self._store.now()
        if tournament.stage is Stage.RUNNING and 0 <= now - drawn_at < pause:
            self._held_back[tournament.id] = drawn_at + pause
            return
        await self.note_shown(tournament, await venue.show(tournament))
        self._redrawn_at[tournament.id] = self._store.now()

    async def _list(self, tournament: Tournament, venue: Venue) -> None:
        hours = None if tournament.ended_at else course_of(tournament).hours(tournament)
        if hours == tournament.listed:
            return
        # The event links to its message, which may just have been posted.
        if (tournament := await self._store.load(tournament.id)).message_id:
            await venue.list_as_event(tournament, hours)
            await self._store.change(
                tournament.id, lambda stored, _now: replace(stored, listed=hours), quietly=True
            )

    async def _announce(self, tournament: Tournament, venue: Venue) -> None:
        def strike_off(sent: Announcement, stored: Tournament, _now: float) -> Tournament:
            return replace(
                stored, announcements=tuple(n for n in stored.announcements if n != sent)
            )

        for announcement in tournament.announcements:
            await venue.announce(tournament, announcement)
            await self._store.change(tournament.id, partial(strike_off, announcement), quietly=True)
