"""Removing a person from everything stored. Their seats stay, as those of a former player."""

import json
from dataclasses import replace

from sqlalchemy import RowMapping

from bot.accounts.preferences import Preferences
from bot.accounts.sign_ins import SignIns
from bot.forgetting import forget_rows
from bot.matches import codec, lobby, results, turns
from bot.matches.errors import UnreadableMatch
from bot.matches.model import Match, Status
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Person
from bot.matches.store import MatchStore, readable
from bot.tournaments.store import TournamentStore

# Small enough that other players' taps get their turn at the database.
_BATCH = 25


class Forgetting:
    def __init__(
        self,
        store: MatchStore,
        tournaments: TournamentStore,
        preferences: Preferences,
        sign_ins: SignIns,
    ) -> None:
        self._store = store
        self._tournaments = tournaments
        self._preferences = preferences
        self._sign_ins = sign_ins

    async def forget(self, user_id: int) -> None:
        """If this is cut short, calling it again finishes the work."""
        store, db = self._store, self._store.db
        # The names of those who shared their device were typed by them.
        for guest_id in await self._sign_ins.companions(user_id):
            await self.forget(guest_id)
        # First, so that no round seats them again.
        await self._tournaments.withdraw(user_id)
        while True:
            async with db.read() as conn:
                rows = await forget_rows.matches_of(conn, user_id, _BATCH)
            if not rows:
                break
            still_open = readable(row for row in rows if row["ended_at"] is None)
            to_leave = [match.id for match in still_open if match.seat_of(user_id)]
            for match_id in to_leave:
                await _withdraw(store, match_id, user_id)
            async with db.write() as conn:
                for row in rows:
                    if row["id"] not in to_leave:
                        await forget_rows.blank_seat(
                            conn, row, user_id, _blank_details(row, user_id)
                        )
        # Last, since resigning has just changed the ratings.
        async with db.write() as conn:
            await forget_rows.delete_own_rows(conn, user_id)
        self._preferences.drop_cached(user_id)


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
    if match.status is Status.PLAYING and seat in match.seats.people:
        return turns.resign(match, user_id, now)
    return match


def _nameless(match: Match, user_id: int) -> Match:
    seat = match.seat_of(user_id)
    if seat is None:
        return match
    player = replace(match.player(seat), side=Person(None))
    if match.seek:
        match = match.with_seek(replace(match.seek, public_name="", rating=0))
    # No rematch can follow.
    offers = match.offers.open if match.ended_at is None else ()
    return match.with_player(seat, player).with_offers(open=offers)


def _blank_details(row: RowMapping, user_id: int) -> str:
    try:
        return str(
            codec.match_values(_nameless(codec.read_match(row, replay=False), user_id))["details"]
        )
    except UnreadableMatch:
        name = json.dumps(row["name"], ensure_ascii=False)
        details: str = row["details"]
        return details.replace(str(user_id), "null").replace(f'"name":{name}', '"name":""')
