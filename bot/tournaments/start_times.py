"""When a tournament starts: what is known of the time so far, and the moments that fit it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import NamedTuple, Self

from bot.refusals import Refused
from bot.times import DAY
from bot.tournaments import zones
from bot.tournaments.reasons import Reason

MOST_DAYS_AHEAD = 60
_WEEK = 7


@dataclass(frozen=True, slots=True)
class Start:
    at: float
    zone: str | None = None
    is_one_off_zone: bool = False
    weekly: bool = False


class By(StrEnum):
    """How a day is named. Its letter stands in buttons."""

    DATE = "d"
    DAYS_AHEAD = "a"
    WEEKDAY = "w"
    WEEK_FROM_NEXT_MONDAY = "m"
    WEEK_FROM_NEXT_SUNDAY = "s"


class Day(NamedTuple):
    """Not yet a date, since "tomorrow" depends on a zone that may still be unknown."""

    by: By
    number: int

    @classmethod
    def of(cls, day: date) -> Self:
        return cls(By.DATE, day.toordinal())

    def dates(self, today: date) -> list[date]:
        """It means the first of these on which the hour is still to come."""
        match self.by:
            case By.DATE:
                return [date.fromordinal(self.number)]
            case By.DAYS_AHEAD:
                ahead = [self.number]
            case By.WEEKDAY:
                coming = (self.number - today.weekday()) % _WEEK
                ahead = [coming, coming + _WEEK]
            case By.WEEK_FROM_NEXT_MONDAY:
                ahead = [_WEEK - today.weekday() + self.number]
            case By.WEEK_FROM_NEXT_SUNDAY:
                ahead = [_WEEK - today.isoweekday() % _WEEK + (self.number + 1) % _WEEK]
        return [today + timedelta(days) for days in ahead]


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """What was typed or chosen so far. Of several days or hours, any may be meant."""

    days: tuple[Day, ...] = ()
    """With none, it is the next time that the clock shows the hour."""
    hours: tuple[int, ...] = ()
    """From 24 on, they are in the night after the day."""
    minute: int = 0
    zone: str | None = None
    is_one_off_zone: bool = False
    weekly: bool = False

    def at(self, moment: float) -> Self:
        clock = zones.local(moment, self.zone)
        return replace(self, days=(Day.of(clock),), hours=(clock.hour,), minute=clock.minute)

    def start(self, moment: float) -> Start:
        return Start(moment, self.zone, self.is_one_off_zone, self.weekly)

    def moments(self, now: float) -> list[float]:
        """All that it may mean, those that cannot be used too."""
        return sorted({moment for clock in self._clocks(now) for moment in _moments_of(clock)})

    def doubt(self, now: float) -> Refused | None:
        """Why it is not yet one start."""
        if self.zone is None:
            return Refused(Reason.NEEDS_A_ZONE)
        if not self.hours:
            return Refused(Reason.NEEDS_AN_HOUR)
        if not all(map(_moments_of, self._clocks(now))):
            return Refused(Reason.SKIPPED_HOUR)
        moments = self.moments(now)
        if all(objection(moment, now) for moment in moments):
            return objection(moments[-1], now)
        return Refused(Reason.SEVERAL_TIMES) if len(moments) > 1 else None

    def _clocks(self, now: float) -> Iterator[datetime]:
        if self.zone is None:
            return
        today = zones.local(now, self.zone).date()
        any_day = [today + timedelta(days) for days in (-1, 0, 1)]
        for dates in [day.dates(today) for day in self.days] or [any_day]:
            for hour in self.hours:
                since = timedelta(hours=hour, minutes=self.minute)
                clocks = [
                    datetime.combine(d, time(), zones.clock_of(self.zone)) + since for d in dates
                ]
                to_come = (it for it in clocks if max(_moments_of(it) or [it.timestamp()]) > now)
                yield next(to_come, clocks[0])


def objection(moment: float, now: float) -> Refused | None:
    if moment < now:
        return Refused(Reason.TIME_HAS_PASSED)
    if moment > now + MOST_DAYS_AHEAD * DAY:
        return Refused(Reason.TOO_FAR_AHEAD, days=MOST_DAYS_AHEAD)
    return None


def week_after(moment: float, zone: str | None, not_before: float) -> float:
    """At the same hour of the local clock, whatever summer time does."""
    local = zones.local(moment, zone) + timedelta(weeks=1)
    while local.timestamp() <= not_before:
        local += timedelta(weeks=1)
    return local.timestamp()


def _moments_of(clock: datetime) -> list[float]:
    """None when summer time skips that hour, and two when its end repeats it."""
    first, second = clock.timestamp(), clock.replace(fold=1).timestamp()
    return sorted({first, second}) if first <= second else []
