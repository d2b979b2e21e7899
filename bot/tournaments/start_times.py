"""When a tournament starts, read from what its organiser typed."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale

from bot.i18n import LANGUAGES
from bot.refusals import Refused
from bot.times import DAY, HOUR, MINUTE
from bot.tournaments.reasons import Reason

MOST_DAYS_AHEAD = 60

_UNITS = {
    MINUTE: "m min mins minute minutes minuto minutos 분 分 分钟 分鐘",
    HOUR: "h hr hrs hour hours hora horas 시간 時間 小时 小時",
    DAY: "d day days dia dias día días 일 日 天",
}
_SECONDS = {word: seconds for seconds, words in _UNITS.items() for word in words.split()}
_DAYS_AHEAD = dict.fromkeys(["today", "tonight", "hoy", "오늘", "今日", "今天"], 0)
_DAYS_AHEAD |= dict.fromkeys(["tomorrow", "mañana", "내일", "明日", "明天"], 1)
_AFTERNOON = r"p\.?m\.?|오후|저녁|午後|下午|晚上"
_MORNING = r"a\.?m\.?|오전|午前|上午"
# Only those that mean one thing. A place keeps its summer time, whichever form was typed.
_ABBREVIATIONS = {
    "Asia/Seoul": "kst",
    "Asia/Tokyo": "jst",
    "America/New_York": "et est edt",
    "America/Chicago": "ct cdt",
    "America/Denver": "mt mdt",
    "America/Los_Angeles": "pt pst pdt",
    "Europe/Paris": "cet cest",
    "Europe/London": "bst",
}

_STAMP = re.compile(r"<t:([0-9]{1,11})(?::[a-z])?>")
_PART = r"([0-9]{1,5}(?:\.[0-9]+)?) ?(" + "|".join(sorted(_SECONDS, key=len, reverse=True)) + ")"
_WAIT = re.compile(rf"(?:in |en |\+)?((?:{_PART} ?)+)(?:from now|후|뒤|後|后)?")
_HOURS_AND_MINUTES = re.compile(r"\b([0-9]h ?[0-9]{2})\b(?! ?m)")
"""As in `1h30`, which is a wait, while `20h30` is a time of day."""
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-])([0-9]{1,2})(?::?([0-5][0-9]))?")
_FILLERS = re.compile(r"\b(?:at|on|next|this|every|el|a las?)\b|,")
_MOMENT = re.compile(
    r"(?:(?P<date>[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2})[ t])?(?:(?P<day>[^0-9 ]+?)\.? ?)??"
    rf"(?P<before>{_AFTERNOON}|{_MORNING})? ?(?P<hour>[0-9]{{1,2}})"
    r"(?P<mark>[:.h시時点點] ?(?:(?P<minute>[0-9]{2})(?::00|[분分])?)?)?"
    rf" ?(?P<after>{_AFTERNOON}|{_MORNING})? ?(?P<rest>.*)"
)


def read_start(text: str, zone: str | None, now: float) -> tuple[float, str | None]:
    """The moment, and its time zone: the one in the text, or else the one given."""
    plain = _plain(text)
    if stamp := _STAMP.fullmatch(plain):
        moment = float(stamp[1])
    elif wait := _WAIT.fullmatch(_HOURS_AND_MINUTES.sub(r"\1m", plain)):
        moment = now + sum(float(n) * _SECONDS[unit] for n, unit in re.findall(_PART, wait[1]))
    else:
        moment, zone = _read_moment(text, zone, now)
    if moment < now:
        raise Refused(Reason.TIME_HAS_PASSED)
    if moment > now + MOST_DAYS_AHEAD * DAY:
        raise Refused(Reason.TOO_FAR_AHEAD, days=MOST_DAYS_AHEAD)
    return moment, zone


def read_zone(text: str) -> str:
    """The name to store: a place's, or an offset."""
    plain = _plain(text).replace("−", "-")
    if (offset := _OFFSET.fullmatch(plain)) and int(offset[2]) <= 14:
        return f"UTC{offset[1]}{int(offset[2]):02}:{offset[3] or '00'}"
    if name := _zones().get(plain.replace(" ", "_")):
        return name
    raise Refused(Reason.UNKNOWN_ZONE, text=text)


def zones_like(text: str) -> list[str]:
    """What the text itself names comes first. With no text, the zones most often asked for."""
    if not (typed := _plain(text).replace(" ", "_")):
        return ["UTC", *_ABBREVIATIONS]
    found = sorted({name for key, name in _zones().items() if typed in key})
    found.sort(key=lambda name: not name.lower().rpartition("/")[2].startswith(typed))
    with suppress(Refused):
        found.insert(0, read_zone(text))
    return list(dict.fromkeys(found))


def week_after(moment: float, zone: str | None, not_before: float) -> float:
    """At the same hour of the local clock, whatever summer time does."""
    local = datetime.fromtimestamp(moment, _tzinfo(zone)) + timedelta(weeks=1)
    while local.timestamp() <= not_before:
        local += timedelta(weeks=1)
    return local.timestamp()


def _read_moment(text: str, zone: str | None, now: float) -> tuple[float, str]:
    unreadable = Refused(Reason.UNREADABLE_TIME, text=text)
    found = _MOMENT.fullmatch(" ".join(_FILLERS.sub(" ", _plain(text)).split()))
    half = found and (found["before"] or found["after"])
    if found is None or not (half or found["mark"]):
        raise unreadable
    day, rest, hour = found["day"], found["rest"], int(found["hour"])
    for word in rest.split():
        if day is None and (word in _DAYS_AHEAD or word in _weekdays()):
            day, rest = word, rest.replace(word, "").strip()
    if day and day not in _DAYS_AHEAD and day not in _weekdays():
        raise unreadable
    if half and hour <= 12:
        hour = hour % 12 + (12 if re.fullmatch(_AFTERNOON, half) else 0)
    try:
        clock = time(hour, int(found["minute"] or 0))
        on = date(*map(int, re.split("[-/.]", found["date"]))) if found["date"] else None
    except ValueError:
        raise unreadable from None
    zone = read_zone(rest) if rest else zone
    if zone is None:
        raise Refused(Reason.NEEDS_A_ZONE)
    today = datetime.fromtimestamp(now, _tzinfo(zone)).date()
    week = [today + timedelta(days) for days in range(8)]
    if on or day in _DAYS_AHEAD:
        days = [on or week[_DAYS_AHEAD[day]]]
    else:
        days = [each for each in week if day is None or each.weekday() == _weekdays()[day]]
    moments = [datetime.combine(each, clock, _tzinfo(zone)).timestamp() for each in days]
    return next((moment for moment in moments if moment > now), moments[0]), zone


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).strip("` ").lower().split())


def _tzinfo(zone: str | None) -> tzinfo:
    if offset := _OFFSET.fullmatch((zone or "").lower()):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    return ZoneInfo(zone) if zone else UTC


@cache
def _zones() -> dict[str, str]:
    """By their whole name, by their city, and by abbreviation."""
    # The signs of the zones under Etc are the wrong way round.
    places = sorted(n for n in available_timezones() if "/" in n and not n.startswith("Etc/"))
    zones = {key.lower(): name for name in places for key in (name, name.rpartition("/")[2])}
    zones |= {word: name for name, words in _ABBREVIATIONS.items() for word in words.split()}
    return zones | dict.fromkeys(["utc", "gmt", "z"], "UTC")


@cache
def _weekdays() -> dict[str, int]:
    """In every language that the bot speaks."""
    names = (Locale.parse(language).days["format"] for language in LANGUAGES)
    widths = (by_width[width] for by_width in names for width in ("abbreviated", "wide"))
    found = {name.lower(): day for days in widths for day, name in days.items()}
    return found | {"tues": 1, "thur": 3, "thurs": 3}
