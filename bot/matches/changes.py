"""Word of every committed change, in this process and in the others on the same database.

A lost word costs only time, since the scheduler and the open pages read the rows.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from cachetools import LRUCache

from bot.matches.model import Match

log = logging.getLogger(__name__)

TOPIC = "match"
_MATCHES_REMEMBERED = 10_000


@dataclass(frozen=True, slots=True)
class Changed:
    match_id: int
    revision: int
    match: Match | None = None
    """None when another process made the change."""


Listener = Callable[[Changed], None]
"""Must return at once, and leave anything slow to a task."""


class Changes:
    def __init__(self, tell_others: Callable[[str, str], None] | None = None) -> None:
        self._tell_others = tell_others
        self._listeners: list[Listener] = []
        self._latest: LRUCache[int, int] = LRUCache(_MATCHES_REMEMBERED)

    def subscribe(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def latest(self, match_id: int) -> int:
        """The highest revision that this process has heard of, or 0."""
        return self._latest.get(match_id, 0)

    def publish(self, changed: Changed) -> None:
        self._latest[changed.match_id] = max(changed.revision, self.latest(changed.match_id))
        if changed.match and self._tell_others:
            self._tell_others(TOPIC, f"{changed.match_id}:{changed.revision}")
        for listener in self._listeners:
            try:
                listener(changed)
            except Exception:
                # The change is committed, so its author must not be told that it failed.
                log.exception("match %s: a listener failed", changed.match_id)

    def on_broadcast(self, topic: str, payload: str) -> None:
        match_id, _colon, revision = payload.partition(":")
        if topic == TOPIC and match_id.isdecimal() and revision.isdecimal():
            self.publish(Changed(int(match_id), int(revision)))
