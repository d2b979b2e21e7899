"""A player's matches, as lists."""

import math
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import partial
from itertools import product

from bot.club import history_rows
from bot.matches import codec, timing
from bot.matches.model import Match, Status
from bot.matches.past_rows import AI, ANYONE, APART, RATED, UNCOUNTED, UNRATED, kind_of
from bot.matches.store import OPEN, MatchStore, readable
from bot.times import DAY
from engine.registry import GAMES

LISTED_AFTER_THE_END = DAY
_BEGINNING, _END = (0.0, 0), (1e18, 0)


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    """What is left out lets every match through."""

    game: str | None = None
    result: str | None = None
    """As it counts in the player's figures, or `UNCOUNTED`."""
    with_people: bool | None = None
    rated: bool | None = None
    apart: bool = False
    """Only those that are listed apart, which count as neither with people nor without."""
    rival_id: int | None = None

    @property
    def kinds(self) -> list[str]:
        games = (game for game in GAMES if self.game in (None, game))
        results = (codec.WIN, codec.DRAW, codec.LOSS, UNCOUNTED)
        companies = [
            company
            for company in (AI, UNRATED, RATED)
            if self.with_people in (None, company != AI) and self.rated in (None, company == RATED)
        ]
        is_open = self.with_people is None and not self.rated
        companies = [*companies * (not self.apart), *[APART] * is_open]
        fitting = product(games, (it for it in results if self.result in (None, it)), companies)
        return [kind_of(*each) for each in fitting]


_ALL = Filter().kinds


@dataclass(frozen=True, slots=True)
class Stretch:
    """Some matches of a history, latest first."""

    matches: list[Match]
    newer_than: int | None
    older_than: int | None
    """What to ask with for the stretch on either side, if there is one."""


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
    if not match.is_played_by(user_id):
        return Urgency.OUT
    return Urgency.TO_MOVE if match.is_turn_of(user_id) else Urgency.WAITING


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
            rows = await history_rows.of_user(conn, user_id, _ALL, since, limit, offset)
        return readable(rows, replay=False)

    async def count_past_matches(
        self, user_id: int, *, since: float = 0, club_id: int | None = None
    ) -> int:
        async with self._db.read() as conn:
            return await history_rows.count_of_user(conn, user_id, _ALL, since, club_id)

    async def stretch(
        self, user_id: int, only: Filter, size: int, start: int = 0, *, older: bool = True
    ) -> Stretch:
        """Those older or newer than the match `start`. Without one, from the history's end.

        A game that ends meanwhile shifts no stretch, and a deep one costs what the first does.
        """
        async with self._db.read() as conn:
            beyond = partial(
                history_rows.beyond, conn, user_id, only.rival_id or ANYONE, only.kinds
            )
            mark = await history_rows.mark_of(conn, user_id, start) if start else None
            rows = await beyond(mark or (_END if older else _BEGINNING), size + 1, older=older)
            if mark and len(rows) < size and not (older and rows):  # Too near the end to fill one.
                mark = None
                rows = await beyond(_BEGINNING if older else _END, size + 1, older=not older)
                older = not older
        ids = [row["match_id"] for row in rows[:size]]
        found = {match.id: match for match in await self._store.load_readable(*ids)}
        behind, ahead = ids[0] if mark else None, ids[-1] if len(rows) > size else None
        listed = [found[id_] for id_ in ids if id_ in found]
        return Stretch(listed, behind, ahead) if older else Stretch(listed[::-1], ahead, behind)

    async def practice_ratings(self, user_id: int, game: str, limit: int) -> list[int]:
        """After the latest games against the AI, oldest first."""
        kinds = Filter(game=game, with_people=False).kinds
        async with self._db.read() as conn:
            rows = await history_rows.beyond(conn, user_id, ANYONE, kinds, _END, limit, older=True)
        return [row["practice"] for row in reversed(rows) if row["practice"] is not None]
