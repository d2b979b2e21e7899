"""A match under a vote, read once for all the voters who come within a second.

No vote rests on it: each is written on condition that the match is still at that revision.
"""

from typing import NamedTuple

from cachetools import LRUCache

from bot.boards.store import BoardStore
from bot.crowds import rules
from bot.matches.model import Match
from bot.matches.store import MatchStore
from bot.places import Place

_FRESH_SECONDS = 1
_MATCHES_REMEMBERED = 200


class Reading(NamedTuple):
    match: Match
    places: list[Place]
    """Those of its shared boards."""

    def seen_from(self, place_id: int) -> Place | None:
        return next((it for it in self.places if place_id in (it.id, it.parent_id)), None)


class Recent:
    def __init__(self, store: MatchStore, boards: BoardStore) -> None:
        self._store = store
        self._boards = boards
        self._read: LRUCache[int, Reading] = LRUCache(_MATCHES_REMEMBERED)

    async def get(self, match_id: int, position: int = 0) -> Reading:
        """The caller may have seen that position before this process has heard of it."""
        kept = self._read.get(match_id)
        if kept and kept.match.position >= position and self._still_holds(kept.match):
            return kept
        return await self.read(match_id)

    async def read(self, match_id: int) -> Reading:
        match, boards = await self._store.load(match_id), await self._boards.of_match(match_id)
        reading = Reading(match, [board.place for board in boards if board.user_id is None])
        self._read.pop(match_id, None)
        # A clock starts with no new revision.
        if match.crowd and match.clock.seen_at is not None:
            self._read[match_id] = reading
        return reading

    def _still_holds(self, match: Match) -> bool:
        """Whether the time is up is asked afresh, since a pause may have been found meanwhile."""
        now = self._store.now()
        return (
            0 <= now - match.clock.as_of < _FRESH_SECONDS
            and self._store.changes.latest(match.id) <= match.revision
            and not rules.is_time_up(match, now)
        )
