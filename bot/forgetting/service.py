"""Removing a person from everything stored. Their seats stay, as those of a former player."""

import json
from dataclasses import replace

from sqlalchemy import RowMapping

from bot.accounts import aliases, blocks
from bot.accounts.id_ranges import is_guest
from bot.accounts.preferences import FORGOTTEN, Preferences
from bot.accounts.sign_ins import SignIns
from bot.club import former_players
from bot.club.chores import Chores
from bot.crowds import vote_rows
from bot.crowds.votes import COUNT
from bot.forgetting import forget_rows, ledger
from bot.forgetting.ledger import FORGET
from bot.matches import codec, lobby, partners, results, turns
from bot.matches.changes import Changed
from bot.matches.errors import UnreadableMatch
from bot.matches.model import Match, Status
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Departure, Person
from bot.matches.store import MatchStore
from bot.scheduler.service import Job, Kind, Scheduler
from bot.storage.broadcast import Broadcast
from bot.times import HOUR
from bot.tournaments import removals
from bot.tournaments.store import TournamentStore

SWEEP = Kind("aliases")
"""Drops an alias from where it has done its work."""

# Small enough that other players' taps get their turn at the database.
_BATCH = 25


class Forgetting:
    def __init__(
        self,
        store: MatchStore,
        tournaments: TournamentStore,
        preferences: Preferences,
        sign_ins: SignIns,
        chores: Chores,
        scheduler: Scheduler,
        broadcast: Broadcast,
    ) -> None:
        self._store = store
        self._db = store.db
        self._tournaments = tournaments
        self._preferences = preferences
        self._sign_ins = sign_ins
        self._chores = chores
        self._scheduler = scheduler
        self._broadcast = broadcast
        scheduler.register(FORGET, lambda job: self._forget(int(job.key)))
        scheduler.register(SWEEP, self._sweep)

    async def start(self) -> None:
        await ledger.catch_up(self._db, self._scheduler)

    async def forget(self, user_id: int) -> None:
        await ledger.enter(self._db, self._scheduler, user_id, self._store.now)
        await self._forget(user_id)

    async def _forget(self, user_id: int) -> None:
        db = self._db
        # The names of those who shared their device were typed by them.
        for guest_id in await self._sign_ins.companions(user_id):
            await self._forget(guest_id)
        async with db.write() as conn:
            alias = await aliases.make(db, conn, user_id)
        await removals.keep_under(self._tournaments, user_id, alias)
        # First, so that no round seats them again.
        await self._tournaments.withdraw(user_id)
        while await self._leave_some_matches(user_id, alias):
            pass
        # Only now, since resigning has just changed the ratings.
        async with db.read() as conn:
            pools = await former_players.pools_of(conn, user_id)
        for pool in pools:
            async with db.write(durable=False) as conn:
                await former_players.keep_career(conn, pool, user_id, alias)
        async with db.write(durable=False) as conn:
            if not is_guest(user_id):  # A guest's id is never used again.
                await blocks.keep_under(conn, user_id, alias)
                await former_players.keep_limits(db, conn, user_id, alias)
                await db.run(conn, self._scheduler.owing(SWEEP, ""))
            for role in await forget_rows.roles_of(conn, user_id):
                await db.run(conn, self._chores.taking_role(**role))
        async with db.write() as conn:
            voted_in = await vote_rows.running_of(conn, user_id)
            await forget_rows.delete_own_rows(conn, user_id)
            for match_id, club_id in voted_in:
                await db.run(conn, self._scheduler.owing(COUNT, match_id, None, club_id))
            await db.run(conn, self._scheduler.dropping(FORGET, user_id))
        self._preferences.drop_cached(user_id)
        self._broadcast.send(FORGOTTEN, str(user_id))
        self._sign_ins.tell_of_sign_out(user_id)

    async def _leave_some_matches(self, user_id: int, alias: int) -> bool:
        """False if there were none left. Ended ones call for no new board."""
        store, db = self._store, self._db
        async with db.read() as conn:
            rows = await forget_rows.matches_of(conn, user_id, _BATCH)
        if not rows:
            return False
        read = {match.id: match for row in rows if (match := _read(row))}
        to_leave = [id_ for id_, m in read.items() if m.ended_at is None and m.seat_of(user_id)]
        blank = {id_: _nameless(match, user_id) for id_, match in read.items()}
        details = {
            (row["id"], row["revision"]): _details(row, user_id, blank.get(row["id"]))
            for row in rows
            if row["id"] not in to_leave
        }
        async with db.write(durable=False) as conn:
            await former_players.keep_seats(db, conn, user_id, alias, read.values(), store.now())
            done = await forget_rows.blank_seats(conn, user_id, details)
        for match in (blank[match_id] for match_id in done if match_id in blank):
            shown = replace(match, revision=match.revision + 1)
            store.changes.publish(Changed(shown.id, shown.revision, shown))
        for match_id in to_leave:
            await _withdraw(store, match_id, user_id)
        return True

    async def _sweep(self, _job: Job) -> float | None:
        now = self._store.now()
        async with self._db.write() as conn:
            left = [await former_players.sweep(conn, now), await removals.sweep(conn)]
        return now + HOUR if any(left) else None


def _read(row: RowMapping) -> Match | None:
    try:
        return codec.read_match(row, replay=row["ended_at"] is None)
    except UnreadableMatch:
        return None


async def _withdraw(store: MatchStore, match_id: int, user_id: int) -> None:
    """Two changes, so that the opponents are rated against the user's real rating."""
    match = await store.change(match_id, lambda stored, now: _leave(stored, user_id, now))
    if match.seat_of(user_id):
        await store.change(
            match_id, lambda stored, now: _nameless(_leave(stored, user_id, now), user_id)
        )


def _leave(match: Match, user_id: int, now: float) -> Match:
    seat = match.seat_of(user_id)
    if seat and match.seek:
        return results.close(match, MatchEnding.CANCELLED, now)
    if seat and match.status is Status.LOBBY:
        return lobby.leave(match, user_id, now)
    if match.status is Status.PLAYING and match.is_played_by(user_id):
        return partners.hand_on(match, turns.chair_in_play(match, user_id), Departure.RESIGNED, now)
    return match


def _nameless(match: Match, user_id: int) -> Match:
    chair = match.chair_of(user_id)
    if chair is None:
        return match
    player = replace(match.member(chair), side=Person(None))
    if match.seek:
        match = match.with_seek(replace(match.seek, public_name="", rating=0))
    # No rematch can follow.
    offers = match.offers.open if match.ended_at is None else ()
    return match.with_member(chair, player).with_offers(open=offers)


def _details(row: RowMapping, user_id: int, nameless: Match | None) -> str:
    """A match that cannot be read is cleared as text."""
    if nameless:
        return str(codec.match_values(nameless)["details"])
    name = json.dumps(row["name"], ensure_ascii=False)
    details: str = row["details"]
    return details.replace(str(user_id), "null").replace(f'"name":{name}', '"name":""')
