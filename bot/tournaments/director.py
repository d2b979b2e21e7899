"""Runs each tournament by itself: pairs its rounds, opens its tables and keeps its message.

What is owed follows from the rows alone, so any process can take over at any point. The lease
only spares two from doing the same: each step checks the stored tournament before it commits.
"""

import asyncio
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.background import Background
from bot.boards.delivery import Delivery
from bot.boards.surface import BoardBarred, BoardFailed, BoardGone
from bot.club.ratings import strengths
from bot.matches.clocks import ABANDONED_AFTER
from bot.matches.model import Match, Origin
from bot.matches.store import MatchStore
from bot.times import MINUTE
from bot.tournaments import games, pairing, rounds, tournament_rows
from bot.tournaments.model import CallOff, Notice, Stage, Tournament
from bot.tournaments.opening import TableOpener
from bot.tournaments.store import TournamentStore
from bot.tournaments.tournament_rows import LEASE_SECONDS
from bot.tournaments.venue import Venue

log = logging.getLogger(__name__)

_SHORTEST_RETRY_SECONDS = 5
_LONGEST_RETRY_SECONDS = 10 * MINUTE


class Director:
    def __init__(
        self,
        store: TournamentStore,
        matches: MatchStore,
        opener: TableOpener,
        delivery: Delivery,
        background: Background,
    ) -> None:
        self._store = store
        self._matches = matches
        self._opener = opener
        self._delivery = delivery
        self._background = background
        self.venue: Venue | None = None
        """None in a process that shows no tournaments."""
        self._at_work: dict[int, bool] = {}
        """Whether it was called for again meanwhile."""
        self._answering: list[int] = []
        self._failing_since: dict[int, float] = {}

    def wants(self, match: Match) -> bool:
        return match.origin is Origin.TOURNAMENT

    async def take(self, conn: AsyncConnection, match: Match) -> None:
        stored = await self._store.hold(conn, match.origin_id or 0)
        await self._store.save(conn, stored, games.read_end(stored, match))

    async def taken(self, match: Match) -> None:
        await self.sweep()

    async def sweep(self) -> None:
        if self.venue and self._delivery.shards.ids:
            async with self._store.db.read() as conn:
                due = await tournament_rows.due(conn, self._delivery.shards, self._store.now())
            for tournament_id in due:
                self.attend(tournament_id)

    def attend(self, tournament_id: int) -> None:
        """Do, in the background, whatever a tournament of this process's servers is owed."""
        was_at_work = tournament_id in self._at_work
        self._at_work[tournament_id] = True
        if not was_at_work:
            self._background.spawn(f"tournament {tournament_id}", self._attend(tournament_id))

    @contextmanager
    def answering(self, tournament_id: int) -> Iterator[None]:
        """Leave its message to the caller, who will show it in the answer to a tap."""
        self._answering.append(tournament_id)
        try:
            yield
        finally:
            self._answering.remove(tournament_id)
            self.attend(tournament_id)

    async def note_shown(self, tournament: Tournament, message_id: int) -> None:
        """Of two edits that cross, the one that lands last is noted last, and so put right."""
        async with self._store.db.write(durable=message_id != tournament.message_id) as conn:
            await tournament_rows.note_shown(
                conn, tournament.id, message_id, tournament.revision, self._store.now()
            )

    async def release(self, tournament_id: int) -> None:
        await self._lease(tournament_id, None)

    async def ratings(self, tournament: Tournament) -> Mapping[int, float]:
        """For the draw."""
        if tournament.stage is not Stage.SIGN_UP:
            return {}
        users = [entrant.user_id for entrant in tournament.present if entrant.user_id]
        async with self._store.db.read() as conn:
            return await strengths(conn, users, tournament.plan.options.game, tournament.club_id)

    async def _attend(self, tournament_id: int) -> None:
        try:
            while self.venue and self._at_work[tournament_id]:
                self._at_work[tournament_id] = False
                async with self._store.db.write(durable=False) as conn:
                    if not await tournament_rows.claim(conn, tournament_id, self._store.now()):
                        return
                renewal = self._background.spawn("a lease", self._keep_lease(tournament_id))
                try:
                    tournament, due_at = await self._work(tournament_id, self.venue)
                finally:
                    renewal.cancel()
                async with self._store.db.write(durable=False) as conn:
                    if not await tournament_rows.settle(
                        conn, tournament_id, tournament.revision, due_at
                    ):
                        self._at_work[tournament_id] = True
        finally:
            del self._at_work[tournament_id]

    async def _keep_lease(self, tournament_id: int) -> None:
        while True:
            await self._background.sleep(LEASE_SECONDS / 4)
            await self._lease(tournament_id, self._store.now() + LEASE_SECONDS)

    async def _lease(self, tournament_id: int, until: float | None) -> None:
        async with self._store.db.write(durable=False) as conn:
            await tournament_rows.save(conn, tournament_id, leased_until=until)

    async def _work(self, tournament_id: int, venue: Venue) -> tuple[Tournament, float | None]:
        """Returns the tournament as it was found, and when to look again if it is still so."""
        tournament = await self._advance(tournament_id, venue)
        for table in tournament.all_tables():
            if table.match_id and games.is_overtaken(tournament, table):
                await self._matches.change(
                    table.match_id, partial(games.catch_up, tournament, table)
                )
        failure = None
        for step in (self._show, self._announce, self._opener.open_all):
            try:
                await step(tournament, venue)
            except BoardFailed as error:
                failure = failure if isinstance(failure, BoardGone) else error
        if failure:
            return tournament, await self._after(failure, tournament)
        self._failing_since.pop(tournament_id, None)
        return tournament, rounds.next_look(tournament, self._store.now())

    async def _advance(self, tournament_id: int, venue: Venue) -> Tournament:
        tournament = await self._store.load(tournament_id)
        # Its start may be weeks after its command, and the server's settings may have changed.
        if not (tournament.rounds or tournament.ended_at or await venue.is_allowed(tournament)):
            return await self._call_off(tournament_id, CallOff.NOT_ALLOWED)
        if rounds.keep_time(tournament, {}, self._store.now()) is not tournament:
            ratings = await self.ratings(tournament)
            tournament = await self._store.change(
                tournament_id, lambda stored, now: rounds.keep_time(stored, ratings, now)
            )
        if not rounds.is_round_due(tournament, self._store.now()):
            return tournament
        tables = await asyncio.to_thread(pairing.next_round, tournament)

        def begin(stored: Tournament, now: float) -> Tournament:
            is_same = stored.revision == tournament.revision
            return rounds.begin_round(stored, tables, now) if is_same else stored

        return await self._store.change(tournament_id, begin)

    async def _call_off(self, tournament_id: int, why: CallOff) -> Tournament:
        return await self._store.change(
            tournament_id, lambda stored, now: rounds.call_off(stored, why, now)
        )

    async def _show(self, tournament: Tournament, venue: Venue) -> None:
        if tournament.shown != tournament.revision and tournament.id not in self._answering:
            await self.note_shown(tournament, await venue.show(tournament))

    async def _announce(self, tournament: Tournament, venue: Venue) -> None:
        def strike_off(sent: Notice, stored: Tournament, _now: float) -> Tournament:
            return replace(stored, notices=tuple(n for n in stored.notices if n != sent))

        for notice in tournament.notices:
            await venue.announce(tournament, notice)
            await self._store.change(tournament.id, partial(strike_off, notice), quietly=True)

    async def _after(self, failure: BoardFailed, tournament: Tournament) -> float | None:
        """When to try again. A tournament whose channel is lost is called off."""
        log.warning("tournament %s cannot be reached: %s", tournament.id, failure)
        now = self._store.now()
        since = self._failing_since.setdefault(tournament.id, now)
        is_barred_for_good = isinstance(failure, BoardBarred) and now - since > ABANDONED_AFTER
        if isinstance(failure, BoardGone) or is_barred_for_good:
            await self._call_off(tournament.id, CallOff.UNREACHABLE)
            return None
        # A board that comes up by itself starts a clock, so its call must not be far behind.
        owes_a_call = any(table.is_live and not table.is_called for table in tournament.tables)
        longest = LEASE_SECONDS if owes_a_call else _LONGEST_RETRY_SECONDS
        wait = min(max((now - since) / 2, _SHORTEST_RETRY_SECONDS), longest)
        return min(now + wait, rounds.next_look(tournament, now) or now + wait)
