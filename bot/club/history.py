"""A player's matches, as lists."""

import math
from enum import IntEnum, auto

from bot.club import history_rows
from bot.matches import codec, timing
from bot.matches.model import Match, Status
from bot.matches.store import OPEN, MatchStore, readable
from bot.times import DAY

LISTED_AFTER_THE_END = DAY


class Urgency(IntEnum):
    """What an open match asks of a player, the most pressing first."""

    TO_MOVE = auto()
    CHALLENGED = auto()
    WAITING = auto()
    GATHERING = auto()
    OUT = auto()


def urgency(match: Match, user_id: int) -> Urgency:
    seat = match.seat_of(user_id)
    if match.status is Status.LOBBY:
        return Urgency.CHALLENGED if seat and match.player(seat).invited else Urgency.GATHERING
    if seat not in match.seats.people:
        return Urgency.OUT
    return Urgency.TO_MOVE if seat == match.turn else Urgency.WAITING


class History:
    def __init__(self, store: MatchStore) -> None:
        self._store = store
        self._db = store.db

    async def open_matches(self, user_id: int) -> list[Match]:
        """By urgency, and then by deadline."""
        matches = await self._store.of_user(user_id, (*OPEN, codec.INVITED))
        return sorted(
            matches, key=lambda m: (urgency(m, user_id), timing.deadline(m) or math.inf, m.id)
        )

    async def past_matches(
        self, user_id: int, limit: int, offset: int = 0, *, since: float = 0
    ) -> list[Match]:
        """Latest first. Without lobbies, and matches that were called off in the first round."""
        async with self._db.read() as conn:
            rows = await history_rows.of_user(conn, user_id, since, limit, offset)
        return readable(rows, replay=False)

    async def count_past_matches(
        self, user_id: int, *, since: float = 0, club_id: int | None = None
    ) -> int:
        async with self._db.read() as conn:
            return await history_rows.count_of_user(conn, user_id, since, club_id)
