"""The words for times in our six languages, as `zones.plain` spells them."""

import re
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import TypeVar

from babel import Locale

from bot.i18n import LANGUAGES
from bot.times import DAY, HOUR, MINUTE
from bot.tournaments.zones import plain

T = TypeVar("T")


class Period(Enum):
    AM = auto()
    MORNING = auto()
    NOON = auto()
    PM = auto()
    NIGHT = auto()
    MIDNIGHT = auto()


def _meanings(words: Mapping[T, str]) -> dict[str, T]:
    return {word: meaning for meaning, listed in words.items() for word in listed.split(",")}


def any_of(words: Iterable[str]) -> str:
    """The longest that fits. A Latin word must end where a word ends."""
    longest_first = sorted(words, key=len, reverse=True)
    endings = (re.escape(it) + ("(?![a-z])" if it.isascii() else "") for it in longest_first)
    return f"(?:{'|'.join(endings)})"


def _from_babel(kind: str) -> dict[str, int]:
    by_width = (getattr(Locale.parse(language), kind)["format"] for language in LANGUAGES)
    widths = (names[width] for names in by_width for width in ("abbreviated", "wide"))
    return {plain(name).rstrip("."): number for it in widths for number, name in it.items()}


UNITS = _meanings(
    {
        MINUTE: "m,min,mins,minute,minutes,minuto,minutos,분,分,分钟,分鐘",
        HOUR: "h,hr,hrs,hour,hours,hora,horas,시간,時間,小时,小時,钟头,鐘頭",
        DAY: "d,day,days,dia,dias,일,日,天",
        7 * DAY: "w,week,weeks,semana,semanas,주,주일,週間,周,週",
    }
)
DAYS_AHEAD = _meanings(
    {
        0: "today,hoy,오늘,今日,本日,きょう,今天",
        1: "tomorrow,tmrw,tmr,manana,내일,明日,あした,あす,明天",
        2: "day after tomorrow,pasado manana,모레,내일모레,明後日,あさって,后天,後天",
    }
)
PERIODS = _meanings(
    {
        Period.AM: "am,a.m,a. m,madrugada,새벽,凌晨",
        Period.MORNING: "morning,de la manana,por la manana,en la manana,"
        "오전,아침,午前,朝,上午,早上,早晨",
        Period.NOON: "noon,midday,mediodia,정오,낮,正午,昼,中午",
        Period.PM: "pm,p.m,p. m,afternoon,tarde,오후,午後,夕方,下午,傍晚",
        Period.NIGHT: "evening,night,noche,저녁,밤,夜,晩,深夜,晚上,晚,夜里,半夜",
        Period.MIDNIGHT: "midnight,medianoche,자정,真夜中,午夜",
    }
)
DAYS_WITH_PERIODS = _meanings(
    {
        (0, Period.MORNING): "this morning,esta manana,今朝,今早",
        (0, Period.PM): "this afternoon,esta tarde",
        (0, Period.NIGHT): "tonight,this evening,esta noche,今夜,今晩,今晚",
        (1, Period.MORNING): "明朝,明早",
        (1, Period.NIGHT): "明晩,明晚",
    }
)
WEEKDAYS = _from_babel("days") | {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}
WEEKDAYS |= {f"{day}曜": number for number, day in enumerate("月火水木金土日")}
WEEKDAYS |= {
    week + day: min(number, 6)
    for week in ("周", "週", "星期", "礼拜", "禮拜")
    for number, day in enumerate("一二三四五六日天")
}
MONTHS = {name: it for name, it in _from_babel("months").items() if name.isalpha()}

NEXT = "next,proximo,que viene,다음,次の"
NEXT_WEEK = "next week,proxima semana,semana que viene,다음 주,다음주,담주,来週,下个,下個,下"
EVERY = "every,every week,weekly,cada,todos los,매주,毎週,每个,每個,每"
LINKS = (
    "at,on,the,of,in,this,from,starts,o'clock,sharp,el,la,al,a,de,del,en,por,este,en punto,"
    "에,부터,이번 주,이번주,이번,정각,の,に,から,今週,的,在,整,这个,這個,这,這,本,"
    "time,hora de,시간,기준,時間,时间"
)
"""Words that say nothing by themselves."""

_NUMBERS = {
    word: number
    for words in (
        "one two three four five six seven eight nine ten eleven twelve",
        "una dos tres cuatro cinco seis siete ocho nueve diez once doce",
        "한 두 세 네 다섯 여섯 일곱 여덟 아홉 열 열한 열두",
    )
    for number, word in enumerate(words.split(), 1)
} | {"un": 1, "两": 2, "兩": 2, "零": 0}
_DIGITS = "一二三四五六七八九"
NUMBER = rf"(?:[0-9]{{1,5}}(?![0-9])|[{_DIGITS}]?十[{_DIGITS}]?|[{_DIGITS}]|{any_of(_NUMBERS)})"


def number(word: str) -> int:
    if word.isascii() and word.isdigit():
        return int(word)
    if word in _NUMBERS:
        return _NUMBERS[word]
    tens, ten, ones = word.rpartition("十")
    return (10 * (number(tens) if tens else 1) if ten else 0) + (
        _DIGITS.index(ones) + 1 if ones else 0
    )
