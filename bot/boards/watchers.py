"""Open web pages. They have no rows, and each asks for the whole position when it connects."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from bot.matches import match_rows
from bot.matches.changes import Changed
from bot.matches.store import MatchStore

_POLLED_AT_ONCE = 200
"""More would hold up the moves that arrive meanwhile."""


class Watchers:
    def __init__(self, store: MatchStore) -> None:
        self._store = store
        self._pages: dict[int, Counter[int | None]] = {}

    @contextmanager
    def watching(self, match_id: int, user_id: int | None) -> Iterator[None]:
        """A player with an open page has a way to move, whatever their boards do."""
        pages = self._pages.setdefault(match_id, Counter())
        pages[user_id] += 1
        try:
            yield
        finally:
            pages -= Counter([user_id])
            if not pages:
                del self._pages[match_id]

    def is_watched(self, match_id: int) -> bool:
        return match_id in self._pages

    def is_watching(self, match_id: int, user_id: int | None) -> bool:
        return user_id is not None and user_id in self._pages.get(match_id, ())

    async def poll(self) -> None:
        """Publish the changes that no notice told of, as behind a pooler or after an outage."""
        watched = iter(list(self._pages))
        while batch := list(islice(watched, _POLLED_AT_ONCE)):
            async with self._store.db.read() as conn:
                revisions = await match_rows.revisions(conn, batch)
            for match_id, revision in revisions:
                if revision > self._store.changes.latest(match_id):
                    self._store.changes.publish(Changed(match_id, revision))
