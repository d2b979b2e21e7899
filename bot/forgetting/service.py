"""Removing a person from everything stored. Their seats stay, as those of a former player."""

import json
from dataclasses import replace

from sqlalchemy import RowMapping

from bot.accounts import sign_in_rows
from bot.accounts.preferences import Preferences
from bot.forgetting import forget_rows
from bot.matches import codec, lobby, results, turns
from bot.matches.errors import UnreadableMatch
from bot.matches.model import Match, MatchEnding, Status
from bot.matches.store import MatchStore, readable
from bot.tournaments import tournament_rows

# Small enough that other players' taps get their turn at the database.
_BATCH = 25


async def forget(store: MatchStore, preferences: Preferences, user_id: int) -> None:
    """If this is cut short, calling it again finishes the work."""
    db = store.db
    async with db.read() as conn:
        companions = await sign_in_rows.companions_of(conn, user_id)
    # The names of those who shared their device were typed by them.
    for guest_id in companions:
        await forget(store, preferences, guest_id)
    # First, so that no round seats them again.
    async with db.write() as conn:
        await tournament_rows.withdraw(conn, user_id, store.now())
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
                    await forget_rows.blank_seat(conn, row, user_id, _blank_details(row, user_id))
    # Last, since resigning has just changed the ratings.
    async with db.write() as conn:
        await forget_rows.delete_own_rows(conn, user_id)
    preferences.drop_cached(user_id)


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
    if match.status is Status.PLAYING and seat in match.people:
        return turns.resign(match, user_id, now)
    return match


def _nameless(match: Match, user_id: int) -> Match:
    seat = match.seat_of(user_id)
    if seat is None:
        return match
    player = replace(match.player(seat), user_id=None, name="", noticed_at=None)
    if match.seek:
        match = replace(match, seek=replace(match.seek, public_name="", rating=0))
    # No rematch can follow.
    offers = match.offers if match.ended_at is None else ()
    return replace(match.with_player(seat, player), offers=offers)


def _blank_details(row: RowMapping, user_id: int) -> str:
    try:
        return str(
            codec.match_values(_nameless(codec.read_match(row, replay=False), user_id))["details"]
        )
    except UnreadableMatch:
        name = json.dumps(row["name"], ensure_ascii=False)
        details: str = row["details"]
        return details.replace(str(user_id), "null").replace(f'"name":{name}', '"name":""')
