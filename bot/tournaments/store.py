"""Tournaments in the database. A change holds the row, so that changes follow one another."""

from collections.abc import Callable
from dataclasses import replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.refusals import Refused
from bot.storage.database import Database
from bot.times import Now
from bot.tournaments import codec, rounds, tournament_rows
from bot.tournaments.model import Tournament
from bot.tournaments.reasons import Reason

Change = Callable[[Tournament, float], Tournament]

MOST_OPEN_IN_A_SERVER = 10
MOST_OPEN_OF_AN_ORGANISER = 3


class TournamentStore:
    def __init__(self, db: Database, now: Now) -> None:
        self.db = db
        self.now = now

    async def load(self, tournament_id: int) -> Tournament:
        async with self.db.read() as conn:
            return await self._read(conn, tournament_id, hold=False)

    async def hold(self, conn: AsyncConnection, tournament_id: int) -> Tournament:
        """Nobody else can change it until this transaction ends."""
        return await self._read(conn, tournament_id, hold=True)

    async def create(self, tournament: Tournament, cause: int | None) -> Tournament | None:
        """Leased to the caller, who posts it. None if another process got the same command."""
        async with self.db.write() as conn:
            lease = self.now() + tournament_rows.LEASE_SECONDS
            made = await self._insert(conn, tournament, cause=cause, leased_until=lease)
            organisers = await tournament_rows.organisers_of_open(conn, tournament.club_id)
            if made and len(organisers) > MOST_OPEN_IN_A_SERVER:
                raise Refused(Reason.TOO_MANY_HERE, limit=MOST_OPEN_IN_A_SERVER)
            if made and organisers.count(made.organiser_id) > MOST_OPEN_OF_AN_ORGANISER:
                raise Refused(Reason.TOO_MANY_OF_YOURS, limit=MOST_OPEN_OF_AN_ORGANISER)
        return made

    async def change(
        self, tournament_id: int, change: Change, *, quietly: bool = False
    ) -> Tournament:
        """A quiet change does not call for its message to be drawn again."""
        async with self.db.write() as conn:
            old = await self.hold(conn, tournament_id)
            new = await self.save(conn, old, change(old, self.now()))
            if quietly and old.shown == old.revision:
                await tournament_rows.save(conn, new.id, shown=new.revision)
        return new

    async def save(self, conn: AsyncConnection, old: Tournament, new: Tournament) -> Tournament:
        """Write over what `hold` returned, and leave it due for whatever must follow."""
        if new is old:
            return old
        new = replace(rounds.settled(new, self.now()), revision=old.revision + 1)
        await tournament_rows.save(conn, new.id, **codec.values(new), due_at=self.now())
        await tournament_rows.set_people(conn, new.id, codec.people(old), codec.people(new))
        if old.ended_at is None and (sequel := rounds.next_week(new)):
            await self._insert(conn, sequel)
        return new

    async def _insert(
        self, conn: AsyncConnection, tournament: Tournament, **extra: object
    ) -> Tournament | None:
        values = codec.values(tournament) | {"shown": 0, "due_at": self.now(), **extra}
        tournament_id = await tournament_rows.add(self.db, conn, values)
        if tournament_id is None:
            return None
        await tournament_rows.set_people(conn, tournament_id, {}, codec.people(tournament))
        return replace(tournament, id=tournament_id)

    async def _read(self, conn: AsyncConnection, tournament_id: int, *, hold: bool) -> Tournament:
        row = await tournament_rows.by_id(conn, tournament_id, hold=hold)
        if row is None:
            raise Refused(Reason.NO_SUCH_TOURNAMENT)
        return codec.read(row, await tournament_rows.people(conn, tournament_id))
