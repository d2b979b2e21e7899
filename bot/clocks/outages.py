"""What was out of order, as one heartbeat found it. All times here are steady time."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.clocks import scopes
from bot.clocks.pauses import Span


class Beat(NamedTuple):
    """A row of `beats`."""

    scope: str
    beat_at: float
    expires_at: float
    worked_at: float
    address: str | None
    resumed_at: float
    ahead: float


class Pause(NamedTuple):
    scope: str
    user_id: int | None
    span: Span


@dataclass(frozen=True, slots=True)
class Outages:
    found_at: float = 0
    good_until: float = 0
    """With no new heartbeat by then, this process or the database has stalled."""
    beats: Mapping[str, Beat] = field(default_factory=dict)
    pauses: Sequence[Pause] = ()
    """In the order of their ends."""
    cut_off: Mapping[int, float] = field(default_factory=dict)
    """The players whose pages are on a process that has fallen silent, and since when."""

    def touching(self, way: int | None, user_id: int | None, turn: Span) -> Iterator[Span]:
        """The pauses of a player's turn so far."""
        for pause in self.pauses[bisect_right(self.pauses, turn.since, key=_end) :]:
            is_theirs = way == scopes.TOUCH_BOARD and pause.user_id == user_id is not None
            if is_theirs or pause.scope == scopes.EVERYTHING or scopes.carries(pause.scope, way):
                yield pause.span
        if turn.until > self.good_until:
            yield Span(self.found_at)
        carriers = [beat for beat in self.beats.values() if scopes.carries(beat.scope, way)]
        if all(map(self.is_silent, carriers)):
            yield Span(max((beat.beat_at for beat in carriers), default=0))
        if way == scopes.TOUCH_BOARD and user_id is not None and user_id in self.cut_off:
            yield Span(self.cut_off[user_id])

    def is_silent(self, beat: Beat) -> bool:
        return beat.expires_at < self.found_at

    def silent_since(self, scope: str) -> float | None:
        """None if it works. One that has never had a heartbeat has never worked."""
        if scope in self.beats and not self.is_silent(self.beats[scope]):
            return None
        earlier = (b.beat_at for b in self.beats.values() if scopes.took_over(scope, b.scope))
        return max(earlier, default=0)

    def processes(self, *, silent: bool) -> list[Beat]:
        found = (beat for beat in self.beats.values() if beat.scope.startswith(scopes.PROCESS))
        return [beat for beat in found if self.is_silent(beat) == silent]

    @property
    def state(self) -> object:
        """Differs between two heartbeats whenever a pause has begun or ended."""
        silent = {beat.scope for beat in self.beats.values() if self.is_silent(beat)}
        ahead = len(self.pauses) - bisect_right(self.pauses, self.found_at, key=_end)
        return silent, set(self.cut_off), self.pauses[-1:], len(self.pauses), ahead


def _end(pause: Pause) -> float:
    return pause.span.until
