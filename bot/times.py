"""Times are seconds since 1970, and lengths of time are seconds."""

import datetime
from collections.abc import Callable

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY

Now = Callable[[], float]


def day_of(now: float) -> int:
    """Days since 1970, in UTC."""
    return int(now // DAY)


def date_of(day: int) -> datetime.date:
    return datetime.datetime.fromtimestamp(day * DAY, datetime.UTC).date()
