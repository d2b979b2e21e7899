"""A start as its organiser typed it. Each word is taken by a rule, or the start is asked about."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cache

from bot.refusals import Refused
from bot.times import DAY, HOUR, MINUTE
from bot.tournaments import time_words as words
from bot.tournaments import zones
from bot.tournaments.reasons import Reason
from bot.tournaments.start_times import By, Day, Draft, Start, objection
from bot.tournaments.time_words import NUMBER, Period, any_of, number


@dataclass(frozen=True, slots=True)
class Reading:
    draft: Draft
    """What was understood."""
    doubt: Refused | None = None
    moment: float | None = None
    """That of a wait or a timestamp, which needs no zone."""
    zones: tuple[str, ...] = ()
    """Those that may be meant, if there are several."""

    def start(self, now: float) -> Start | None:
        """None if it has to be asked about."""
        if self.doubt:
            return None
        return self.draft.start(self.draft.moments(now)[0] if self.moment is None else self.moment)


@dataclass(slots=True)
class _Said:
    """Each thing can be said once. A second hour, as in a range, is left unread."""

    now: float
    days: tuple[Day, ...] | None = None
    weekday: int | None = None
    week: tuple[By, ...] | None = None
    clock: tuple[int, int, bool] | None = None
    """The hour, the minute, and whether it is written as on a clock of 24 hours."""
    period: Period | None = None
    moment: float | None = None
    zones: list[str] | None = None
    weekly: bool | None = None
    is_iso: bool = False
    is_unsure: bool = False
    unread: list[str] = field(default_factory=list)

    def note(self, **facts: object) -> bool:
        if any(getattr(self, name) not in (None, fact) for name, fact in facts.items()):
            return False
        for name, fact in facts.items():
            setattr(self, name, fact)
        return True


_Rule = Callable[[_Said, re.Match[str]], bool]
_RULES: list[tuple[str, _Rule]] = []
_UNREAD = re.compile(r"[^\s,]+")
_LONGEST_PLACE = 40
_NOT_PLACES = {"christmas", "navidad", "easter", "pascua", "reunion", "wake", "center", "midway"}
_UNIT, _MONTH = any_of(words.UNITS), any_of(words.MONTHS)
_AMOUNT = rf"(?:[0-9]{{1,3}}\.[0-9]+|{NUMBER}|half an? |media |an? |半|반)"
_SPAN = rf"({_AMOUNT}) ?[个個]?(半)? ?({_UNIT})( ?[半반]| y media| and a half)?"
_HALF_AN_HOUR = ("half", "media", "半", "반")
_NO_CLOCK = rf"(?![0-9:时時시点點h]|\.[0-9]| ?{any_of(['am', 'pm', 'a.m', 'p.m'])})"
_AFTER_AN_HOUR = any_of([*words.PERIODS, "tonight", "o'clock"])
_AN_HOUR = rf"[0-9]:|[時时시点點]|\bat |\ba las? |{any_of(words.PERIODS)}"
_ORDINAL = "(?:st|nd|rd|th)"
_YEAR = r"(?:,? (?:de )?(?P<year>20[2-9][0-9])(?![0-9]))?"


def read_start(
    text: str, zone_text: str, usual_zone: str | None, now: float, *, weekly: bool = False
) -> Reading:
    """`zone_text` is the command's `timezone`, and `usual_zone` the one that the server has."""
    said = _read(zones.plain(text), now)
    chosen = zones.zones_named(zone_text)
    named = zones.distinct([*chosen, *(said.zones or ())])
    is_unknown = bool(zone_text.strip()) and not chosen
    draft = Draft(
        days=_days(said),
        hours=_hours(said),
        minute=said.clock[1] if said.clock else 0,
        zone=None if len(named) > 1 or is_unknown else next(iter(named), usual_zone),
        is_one_off_zone=bool(said.zones) and not chosen,
        weekly=weekly or bool(said.weekly),
    )
    is_tonight = (draft.days, draft.hours) == ((Day(By.DAYS_AHEAD, 0),), (24,))
    if is_tonight and not zones.local(now, draft.zone).hour:  # The night is under way.
        draft = replace(draft, hours=(0, 24))
    doubt = None
    if said.unread:
        doubt = Refused(Reason.UNREAD_WORDS, text=" ".join(said.unread))
    elif is_unknown:
        doubt = Refused(Reason.UNKNOWN_ZONE, text=zone_text)
    elif len(named) > 1:
        doubt = Refused(Reason.SEVERAL_ZONES)
    elif said.moment is None:
        doubt = draft.doubt(now)
    elif draft.days or said.clock or said.period:
        doubt = Refused(Reason.SEVERAL_TIMES)
    else:
        doubt = objection(said.moment, now)
    if said.is_unsure and not doubt:
        doubt = Refused(Reason.IS_THIS_THE_TIME)
    return Reading(draft, doubt, said.moment, tuple(named))


def _read(text: str, now: float) -> _Said:
    said, at = _Said(now), 0
    while at < len(text):
        if text[at] in " ,.()@、。":
            at += 1
        elif end := _place(said, text, at) or _by_rule(said, text, at):
            at = end
        elif word := _UNREAD.match(text, at):
            said.unread.append(word[0])
            at = word.end()
    return said


def _by_rule(said: _Said, text: str, at: int) -> int | None:
    for pattern, rule in _compiled_rules():
        if found := pattern.match(text, at):
            return found.end() if rule(said, found) else None
    return None


@cache
def _compiled_rules() -> list[tuple[re.Pattern[str], _Rule]]:
    return [(re.compile(pattern), rule) for pattern, rule in _RULES]


def _place(said: _Said, text: str, at: int) -> int | None:
    for end in range(min(len(text), at + _LONGEST_PLACE), at + 1, -1):
        name = text[at:end]
        runs_on = name.isascii() and re.match(r"[a-z]| ?[+-] ?[0-9]", text[end:])
        if zones.is_a_name(name) and not runs_on and name not in _NOT_PLACES:
            return end if said.note(zones=zones.zones_named(name)) else None
    return None


def _rule(*patterns: str) -> Callable[[_Rule], _Rule]:
    """The first rule whose pattern matches decides, so their order matters."""

    def register(rule: _Rule) -> _Rule:
        _RULES.extend((pattern, rule) for pattern in patterns)
        return rule

    return register


@_rule(r"<t:([0-9]{1,11})(?::[a-z])?>")
def _timestamp(said: _Said, found: re.Match[str]) -> bool:
    return said.note(moment=float(found[1]))


@_rule(rf"(?:utc|gmt) ?{zones.OFFSET}(?![0-9a-z:.]| ?[ap]\.?m\b)", r"(?<=[0-9])z(?![a-z])")
def _offset(said: _Said, found: re.Match[str]) -> bool:
    named = ["UTC"] if found[0] == "z" else zones.zones_named(found[0])
    return bool(named) and said.note(zones=named)


@_rule(
    r"(?P<year>[0-9]{4})[-/.](?P<month>[0-9]{1,2})[-/.](?P<day>[0-9]{1,2})(?![0-9])(?P<iso>t?)",
    rf"(?:(?P<year>[0-9]{{4}})[年년] ?)?(?P<month>{NUMBER})[月월] ?(?P<day>{NUMBER})[日일号號]",
    rf"(?P<month>{_MONTH})\.? ?(?P<day>[0-9]{{1,2}}){_ORDINAL}?{_NO_CLOCK}{_YEAR}",
    rf"(?P<day>[0-9]{{1,2}}){_ORDINAL}? ?(?:of |de )?(?P<month>{_MONTH}){_YEAR}",
    rf"(?P<day>[0-9]{{1,2}}){_ORDINAL}(?![a-z])",
    rf"(?P<day>{NUMBER})[日일号號](?! ?[후뒤後后]|[0-9 ]+(?:時間|시간))",
)
def _date(said: _Said, found: re.Match[str]) -> bool:
    parts = found.groupdict()
    month = parts.get("month")
    in_month = words.MONTHS.get(month) or number(month) if month else None
    day = _coming(said, parts.get("year"), in_month, number(parts["day"]))
    said.is_iso = "iso" in parts
    return day is not None and said.note(days=(day,))


@_rule(r"([0-9]{1,2})/([0-9]{1,2})(?:/([0-9]{4}))?(?![0-9/])")
def _date_in_either_order(said: _Said, found: re.Match[str]) -> bool:
    one, other = int(found[1]), int(found[2])
    days = (_coming(said, found[3], *order) for order in ((one, other), (other, one)))
    possible = tuple(dict.fromkeys(day for day in days if day))
    return bool(possible) and said.note(days=possible)


def _coming(said: _Said, year: str | None, month: int | None, day: int) -> Day | None:
    """The first such date from yesterday on, which is still today somewhere."""
    if year:
        with suppress(ValueError):
            named = date(int(year), month or 0, day)
            return Day.of(min(max(named, date(2000, 1, 1)), date(2500, 1, 1)))
        return None
    today = zones.local(said.now, None).date()
    dates = (today + timedelta(days) for days in range(-1, 365))
    return next((Day.of(it) for it in dates if it.day == day and month in (None, it.month)), None)


@_rule(
    rf"(?P<hour>{NUMBER}) ?(?P<mark>[時时시点點])(?![間间간])[钟鐘]?"
    rf"(?: ?(?:(?P<half>[半반])|(?P<minute>{NUMBER}) ?[分분]"
    r"|(?P<digits>[0-9]{2})(?![0-9日일])))?",
    rf"(?:(?:at|a las?) )?(?![0-9]\.(?:25|50|75) ?{_UNIT})"
    r"(?P<hour>[0-9]{1,2})[:.](?P<minute>[0-9]{2})"
    r"(?::00)?(?![0-9])(?: ?(?:h|hs|hrs|horas)(?![a-z]))?",
    r"(?:(?:at|a las?) |(?=(?:[0-9]{2}|[6-9])h[0-9]))(?P<hour>[0-9]{1,2}) ?h(?:s|rs|oras)?"
    r"(?P<minute>[0-9]{2})?(?![0-9a-z]| m)",
    rf"(?:at|a las?) (?P<hour>{NUMBER})(?![:./])(?P<half> y media)?",
    rf"(?P<hour>{NUMBER})(?P<half> y media)?"
    rf"(?= ?(?:in the |at |de la )?{_AFTER_AN_HOUR})",
)
def _clock(said: _Said, found: re.Match[str]) -> bool:
    parts = found.groupdict()
    hour = number(parts["hour"])
    minute = 30 if parts.get("half") else number(parts.get("minute") or parts.get("digits") or "0")
    # Japanese listings count on past midnight.
    latest = 29 if parts.get("mark") == "時" else 24
    is_exact = parts["hour"].startswith("0") or not 0 < hour <= 12
    is_exact |= said.is_iso and len(parts["hour"]) == 2 and ":" in found[0]
    return (
        hour <= latest
        and minute < 60
        and not said.clock
        and said.note(clock=(hour, minute, is_exact))
    )


@_rule(
    r"(?P<lead>in |en |dentro de |\+)?"
    rf"(?P<spans>(?:{_SPAN}(?: ?(?:and |y )?(?={_AMOUNT} ?{_UNIT}))?)+?)"
    rf"(?! ?(?:and |y )?{_AMOUNT} ?{_UNIT})(?: ?(?P<minutes>(?<=h)[0-9]{{2}}|(?<=h )[0-9]{{2}}$))?"
    r" ?(?P<tail>from now|later|후|뒤|[以之]?[後后])?"
)
def _wait(said: _Said, found: re.Match[str]) -> bool:
    spans = re.findall(_SPAN, found["spans"])
    seconds = int(found["minutes"] or 0) * MINUTE + sum(
        (_amount(amount.strip()) + (0.5 if before or after else 0)) * words.UNITS[unit]
        for amount, before, unit, after in spans
    )
    rest = found.string[: found.start()] + found.string[found.end() :]
    if not seconds % DAY and re.search(_AN_HOUR, rest):
        return said.note(days=(Day(By.DAYS_AHEAD, min(int(seconds // DAY), 999)),))
    # In Spanish `20h` is a time of day.
    is_bare = not (found["lead"] or found["tail"]) and re.fullmatch(r"[0-9]+ ?h", found["spans"])
    if is_bare and not found["minutes"] and seconds < DAY and (rest.strip() or seconds > 12 * HOUR):
        hour = int(seconds // HOUR)
        if not said.note(clock=(hour, 0, hour > 12)):
            return False
        if said.days or said.weekday is not None:
            return True
    return said.moment is None and said.note(moment=said.now + seconds)


def _amount(word: str) -> float:
    if word.startswith(_HALF_AN_HOUR):
        return 0.5
    return 1 if word in ("a", "an") else float(word) if "." in word else number(word)


@_rule(any_of(words.DAYS_WITH_PERIODS))
def _day_with_period(said: _Said, found: re.Match[str]) -> bool:
    ahead, period = words.DAYS_WITH_PERIODS[found[0]]
    return said.note(days=(Day(By.DAYS_AHEAD, ahead),)) and _note_period(said, period)


@_rule(any_of(words.PERIODS))
def _period(said: _Said, found: re.Match[str]) -> bool:
    return _note_period(said, words.PERIODS[found[0]])


def _note_period(said: _Said, period: Period) -> bool:
    both = {said.period, period}
    if both == {Period.NIGHT, Period.MIDNIGHT}:
        said.period = Period.NIGHT
        return said.note(clock=said.clock or (12, 0, False))
    if both == {Period.NIGHT, Period.PM}:
        said.period = Period.NIGHT
    elif both in ({Period.MORNING, Period.AM}, {Period.PM, Period.NOON}):
        said.period = Period.AM if Period.AM in both else Period.NOON
    elif both == {Period.NIGHT, Period.AM}:
        said.period, said.is_unsure = Period.NIGHT, True
    else:
        return said.note(period=period)
    return True


@_rule(any_of(words.DAYS_AHEAD))
def _days_ahead(said: _Said, found: re.Match[str]) -> bool:
    return said.note(days=(Day(By.DAYS_AHEAD, words.DAYS_AHEAD[found[0]]),))


@_rule(any_of(words.NEXT_WEEK.split(",")))
def _next_week(said: _Said, _found: re.Match[str]) -> bool:
    return said.week is None and said.note(
        week=(By.WEEK_FROM_NEXT_MONDAY, By.WEEK_FROM_NEXT_SUNDAY)
    )


@_rule(any_of(words.NEXT.split(",")))
def _next(said: _Said, _found: re.Match[str]) -> bool:
    """On a Wednesday, "next Friday" is in two days for some, and in nine for others."""
    return said.week is None and said.note(week=(By.WEEKDAY, By.WEEK_FROM_NEXT_MONDAY))


@_rule(any_of(words.EVERY.split(",")))
def _every(said: _Said, _found: re.Match[str]) -> bool:
    return said.note(weekly=True)


@_rule(any_of(words.WEEKDAYS))
def _weekday(said: _Said, found: re.Match[str]) -> bool:
    return said.note(weekday=words.WEEKDAYS[found[0]])


@_rule(any_of(words.LINKS.split(",")))
def _link(_said: _Said, _found: re.Match[str]) -> bool:
    return True


@_rule(r"([01]?[0-9]|2[0-3])(?![^\s,])")
def _bare_number(said: _Said, found: re.Match[str]) -> bool:
    """Beside a word like "tonight" it is an hour. Otherwise it may be a date or a wait."""
    hour = int(found[1])
    said.is_unsure |= said.period is None
    return not said.clock and said.note(clock=(hour, 0, not 0 < hour <= 12))


def _days(said: _Said) -> tuple[Day, ...]:
    if said.weekday is None:
        said.is_unsure |= bool(said.week or (said.weekly and said.days))
        return said.days or ()
    by_weekday = tuple(Day(by, said.weekday) for by in said.week or (By.WEEKDAY,))
    if not said.days:
        return by_weekday
    dates = [day for day in said.days if day.by is By.DATE]
    agreeing = tuple(it for it in dates if date.fromordinal(it.number).weekday() == said.weekday)
    return agreeing or (*said.days, *by_weekday)


def _hours(said: _Said) -> tuple[int, ...]:
    """Each that may be meant."""
    period = said.period
    if said.clock is None:
        return {Period.NOON: (12,), Period.MIDNIGHT: (0, 24)}.get(period or Period.AM, ())
    hour, _minute, is_exact = said.clock
    if period is None:
        return (hour,) if is_exact else (12, 24) if hour == 12 else (hour, hour + 12)
    if hour > 12:
        fits = period in (Period.PM, Period.NIGHT) or (period, hour) == (Period.MIDNIGHT, 24)
        return (hour,) if fits else (hour - 12, hour)
    match period, hour:
        case Period.NIGHT, 0 | 12:
            return (24,)
        case (Period.AM, 12) | (Period.MIDNIGHT, 0 | 12):
            return (0, 24)
        case Period.MORNING, 12:
            return (0, 12)
        case Period.NIGHT | Period.MIDNIGHT, 1 | 2 | 3 | 4:
            return (hour, hour + 24)
        case Period.NIGHT, 5:
            return (17, 29)
        case (Period.AM | Period.MORNING, _) | (Period.NOON, 10 | 11):
            return (hour,)
        case (Period.MIDNIGHT, _) | (Period.NOON, 6 | 7 | 8 | 9):
            return (hour, hour + 12)
    return (hour % 12 + 12,)
