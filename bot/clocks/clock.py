"""The clock of one match. Time left is always worked out from pauses, and never given back."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Self

from bot.clocks.pauses import Span, moment_of, time_used
from engine.game import Seat

LAG_GAINED = 1.0
MOST_LAG = 7.0


@dataclass(frozen=True, slots=True)
class Stop:
    """A pause of one seat: its player had no board to move on."""

    since: float
    noticed_at: float
    until: float | None = None
    is_lost: bool = False
    """The board's place was gone, locked or hidden, through no fault of ours or Discord's."""
    claimants: tuple[Seat, ...] | None = None
    """Who may claim the win, should it last too long. None until its player is being told."""
    is_overdue: bool = False
    """It has lasted too long."""

    @property
    def span(self) -> Span:
        return Span(self.since, math.inf if self.until is None else self.until)


@dataclass(frozen=True, slots=True)
class SeatTime:
    """What one seat had when this turn began."""

    bank: float | None = None
    """Its seconds on a whole-game clock, once that has started."""
    lag: float = LAG_GAINED
    """How much of a slow line's delay it can be forgiven."""
    lost: float = 0
    """How long it has been stopped for lost boards."""


@dataclass(frozen=True, slots=True)
class Clock:
    began_at: float
    """Of this turn. In a lobby, the time of its last change."""
    seen_at: float | None = None
    """When the player to move could first see this turn. Until then the clock waits."""
    stops: tuple[Stop, ...] = ()
    seats: tuple[SeatTime, ...] = ()
    inherited: float | None = None
    """The seconds that were left of this turn when a partner handed it on."""
    outages: tuple[Span, ...] = field(default=(), compare=False)
    """The pauses of everything that the player to move depends on. They are stored apart."""
    as_of: float = field(default=0, compare=False)
    """When those were looked up."""

    @property
    def stop(self) -> Stop | None:
        """The one that still lasts."""
        return self.stops[-1] if self.stops and self.stops[-1].until is None else None

    @property
    def banks(self) -> tuple[float, ...]:
        return tuple(own.bank for own in self.seats if own.bank is not None)

    @property
    def paused_until(self) -> float | None:
        """Infinite if nobody knows. None while it runs, or will once the board shows this turn."""
        ends = (pause.until for pause in (*self.outages, *(stop.span for stop in self.stops)))
        return max((end for end in ends if end > max(self.as_of, self.began_at)), default=None)

    def used(self, now: float) -> float:
        return time_used(Span(self.began_at, now), self._pauses())

    def reaches(self, seconds: float) -> float:
        """When the turn will have used that much, should every pause that still lasts end now."""
        now = max(self.as_of, self.began_at)
        ended = (
            Span(p.since, max(p.since, now)) if p.until == math.inf else p for p in self._pauses()
        )
        return moment_of(seconds, self.began_at, ended)

    def lost(self, seat: Seat, now: float) -> float:
        """How long the seat to move has been without its board, in the whole match."""
        spans = (Span(s.since, min(now, s.span.until)) for s in self.stops if s.is_lost)
        return self.seats[seat - 1].lost + sum(time_used(span, self.outages) for span in spans)

    def stopped_for(self, now: float) -> float:
        """Since the stop that lasts was noticed."""
        return time_used(Span(self.stop.noticed_at, now), self.outages) if self.stop else 0

    def forgiven(self, seat: Seat, at: float, thought: float) -> float:
        """The part of a move's time that was its line's, as far as the seat's store covers it."""
        return min(self.seats[seat - 1].lag, max(0.0, self.used(at) - thought))

    def charged(self, seat: Seat, at: float, forgiven: float, increment: float | None) -> Self:
        """Settle the turn of the seat to move. With an increment, even of 0, it made a move."""
        own = self.seats[seat - 1]
        bank = own.bank
        if bank is not None:
            bank = round(max(0.0, bank - self.used(at) + forgiven) + (increment or 0), 3)
        lag = min(MOST_LAG, own.lag - forgiven + LAG_GAINED * (increment is not None))
        own = SeatTime(bank, round(lag, 3), round(self.lost(seat, at), 3))
        return replace(self, seats=(*self.seats[: seat - 1], own, *self.seats[seat:]))

    def with_banks(self, seconds: float) -> Self:
        return replace(self, seats=tuple(replace(a, bank=seconds) for a in self.seats))

    def next_turn(self, now: float, *, is_seen: bool) -> "Clock":
        return Clock(now, now if is_seen else None, seats=self.seats)

    def stopped(self, since: float, now: float, *, is_lost: bool) -> Self:
        """A stop for another cause takes over from the one that lasts."""
        if self.stop and self.stop.is_lost == is_lost:
            return self
        since = now if self.stop else min(max(since, self.began_at), now)
        ended = self._with_stop(until=now)
        return replace(ended, stops=(*ended.stops, Stop(since, now, is_lost=is_lost)))

    def seen(self, now: float) -> Self:
        """The player to move can do so from now on."""
        clock = self._with_stop(until=max(now, self.stop.since)) if self.stop else self
        return replace(clock, seen_at=now) if clock.seen_at is None else clock

    def claimable_by(self, claimants: tuple[Seat, ...]) -> Self:
        return self._with_stop(claimants=claimants)

    def overdue(self) -> Self:
        return self._with_stop(is_overdue=True)

    def shifted(self, seconds: float) -> Self:
        """The same on a clock that is that far ahead."""
        if not seconds:
            return self

        def moved(at: float | None) -> float | None:
            return None if at is None else at + seconds

        stops = tuple(
            replace(
                s, since=s.since + seconds, noticed_at=s.noticed_at + seconds, until=moved(s.until)
            )
            for s in self.stops
        )
        return replace(
            self, began_at=self.began_at + seconds, seen_at=moved(self.seen_at), stops=stops
        )

    def _with_stop(self, **changes: Any) -> Self:
        if self.stop is None:
            return self
        return replace(self, stops=(*self.stops[:-1], replace(self.stop, **changes)))

    def _pauses(self) -> list[Span]:
        unseen = Span(self.began_at, math.inf if self.seen_at is None else self.seen_at)
        return [unseen, *self.outages, *(stop.span for stop in self.stops)]
