"""Time zones, by the names that people give them in any of our languages."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

from babel import Locale
from babel.core import get_global

from bot.i18n import ENGLISH, LANGUAGES

OFFSET = r"([+-])([0-9]{1,2})(?::?([0-5][0-9]))?"
COMMON = (
    *("America/Los_Angeles", "America/Denver", "America/Mexico_City", "America/Chicago"),
    *("America/Bogota", "America/New_York", "America/Santiago", "America/Argentina/Buenos_Aires"),
    *("America/Sao_Paulo", "UTC", "Europe/London", "Europe/Madrid", "Europe/Paris"),
    *("Europe/Berlin", "Asia/Kolkata", "Asia/Singapore", "Asia/Shanghai", "Asia/Taipei"),
    *("Asia/Seoul", "Asia/Tokyo", "Australia/Sydney"),
)
OF_LANGUAGE = {
    "es": "Europe/Madrid",
    "ja": "Asia/Tokyo",
    "ko": "Asia/Seoul",
    "zh_CN": "Asia/Shanghai",
    "zh_TW": "Asia/Taipei",
}
"""Offered first, and never assumed."""

_OFFSET = re.compile(rf"(?:utc|gmt) ?{OFFSET}")
_LARGEST_OFFSET = 14
# What Babel's data lacks. A name that stands for several zones is asked about.
_OTHER_NAMES = {
    "UTC": "utc,gmt",
    "Asia/Seoul": "kst,korea,corea,한국,busan,부산",
    "Asia/Tokyo": "jst,osaka,大阪",
    "Asia/Shanghai": "cst,beijing,peking,pekin,北京,베이징,북경",
    "Asia/Taipei": "臺灣,臺北",
    "Asia/Kolkata": "ist,delhi,new delhi,mumbai",
    "Asia/Jerusalem": "ist",
    "America/New_York": "et,est,edt,eastern,nyc,boston,miami,georgia",
    "America/Chicago": "ct,cst,cdt,central",
    "America/Denver": "mt,mst,mdt,mountain",
    "America/Phoenix": "mst,arizona",
    "America/Los_Angeles": "pt,pst,pdt,pacific,california,san francisco,seattle",
    "America/Mexico_City": "cdmx,central",
    "Europe/Paris": "cet,cest",
    "Europe/London": "bst,uk,england",
    "Europe/Dublin": "ist",
    "Europe/Madrid": "barcelona,cordoba,merida,la rioja",
}
_ONE_OFFICIAL_TIME = {"CN": ["Asia/Shanghai"]}
_ACCENTS = re.compile("[\u0300-\u036f\u200b-\u200f\ufeff`]")
_DASHES = re.compile("[\u2010-\u2015\u2212]")


def plain(text: str) -> str:
    """In lower case, without accents, and with full-width characters narrowed."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    bare = bare.replace("_", " ").replace("’", "'")
    return " ".join(_DASHES.sub("-", unicodedata.normalize("NFC", bare)).lower().split())


def zones_named(text: str) -> list[str]:
    """One for each of the different times that the name may mean."""
    name = plain(text)
    if found := _OFFSET.fullmatch(name):
        sign, hours, minutes = found[1], int(found[2]), int(found[3] or 0)
        written = f"UTC{sign}{hours}" + (f":{minutes:02}" if minutes else "")
        return [written] if hours <= _LARGEST_OFFSET else []
    return distinct(sorted(_by_name().get(name, ()), key=_obscurity))


def is_a_name(plain_text: str) -> bool:
    return plain_text in _by_name()


def distinct(zones: Iterable[str]) -> list[str]:
    """The first of those whose clocks agree all year."""
    months = [datetime(datetime.now(UTC).year, month, 15) for month in range(1, 13)]
    found: dict[object, str] = {}
    for zone in zones:
        found.setdefault(tuple(map(clock_of(zone).utcoffset, months)), zone)
    return list(found.values())


def zones_like(text: str) -> list[str]:
    """What the text itself names comes first. With no text, the zones most often asked for."""
    if not (typed := plain(text)):
        return list(COMMON)
    found = [
        (not name.startswith(typed), _obscurity(zone), zone)
        for name, zones in _by_name().items()
        if typed in name
        for zone in zones
    ]
    return list(dict.fromkeys([*zones_named(text), *(zone for *_, zone in sorted(found))]))


def from_west_to_east(now: float) -> list[str]:
    """A city for each way in which the world sets its clocks."""
    return sorted(_main_zones(), key=lambda zone: (offset(now, zone), zone))


def city_of(zone: str, language: str | None) -> str:
    city = _cities(language or ENGLISH).get(zone)
    return city or zone.rpartition("/")[2].replace("_", " ")


def clock_of(zone: str | None) -> tzinfo:
    if found := _OFFSET.fullmatch((zone or "").lower()):
        ahead = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(ahead if found[1] == "+" else -ahead)
    return ZoneInfo(zone) if zone else UTC


def local(moment: float, zone: str | None) -> datetime:
    return datetime.fromtimestamp(moment, clock_of(zone))


def offset(moment: float, zone: str | None) -> timedelta:
    return local(moment, zone).utcoffset() or timedelta()


def is_zone(zone: str) -> bool:
    """As we store it, or as a release did."""
    is_offset = zone.startswith("UTC") and _OFFSET.fullmatch(zone.lower()) and zones_named(zone)
    return bool(is_offset) or zone == "UTC" or _canonical(zone) in _places()


def load() -> None:
    """Reads all that the first use of a name or a menu would."""
    _by_name()
    from_west_to_east(0)


def _obscurity(zone: str) -> tuple[bool, bool, str]:
    return zone not in COMMON, zone not in _main_zones(), zone


def _canonical(zone: str) -> str:
    return str(get_global("zone_aliases").get(zone, zone))


@cache
def _places() -> frozenset[str]:
    # The signs of the zones under Etc are the wrong way round.
    zones = map(_canonical, get_global("zone_territories"))
    return frozenset(zone for zone in zones if "/" in zone and not zone.startswith("Etc/"))


@cache
def _main_zones() -> frozenset[str]:
    main = map(_canonical, get_global("windows_zone_mapping").values())
    return _places().intersection(main).union(COMMON)


@cache
def _cities(language: str) -> dict[str, str]:
    zones: dict[str, Any] = dict(Locale.parse(language).time_zones)
    return {_canonical(zone): names["city"] for zone, names in zones.items() if "city" in names}


@cache
def _by_name() -> dict[str, set[str]]:
    found = defaultdict(set)
    for name, zone in _names():
        if zone in _places() or zone == "UTC":
            found[plain(name)].add(zone)
    return dict(found)


def _names() -> Iterator[tuple[str, str]]:
    for name in (*_places(), *get_global("zone_aliases")):
        if "/" in name:
            yield name, _canonical(name)
            yield name.rpartition("/")[2], _canonical(name)
    yield from ((name, zone) for zone, names in _OTHER_NAMES.items() for name in names.split(","))
    countries = {**get_global("territory_zones"), **_ONE_OFFICIAL_TIME}
    for language in LANGUAGES:
        yield from ((city, zone) for zone, city in _cities(language).items())
        for code, country in Locale.parse(language).territories.items():
            yield from ((country, _canonical(zone)) for zone in countries.get(code, ()))
