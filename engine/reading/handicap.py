"""A handicap, as people write it in a record."""

import re

from engine.registry import no_such_handicap

_WORD = r"(?<![a-z])(?:h[aá]ndicap|hcp|ハンディキャップ|ハンデ|핸디캡|让子|讓子|受让|受讓)(?![a-z])"
# `fences` may also begin a part of a position.
_UNIT = (
    r"(?:squares?|points?|fences?(?![\ =]*(?:/|[hv]?[a-i][0-9]))|casillas?|vallas?)"
    r"(?:\ (?:fewer|less))?(?![a-z])|マス|枚|칸|개|格|个|個"
)
HANDICAP = re.compile(
    rf"""
    (?<![a-z])(?:no|without(?:\ a)?|sin)\ {_WORD} | 不{_WORD}
    | {_WORD}[\ :=]{{0,9}}(?:none|off|no|なし|없음)(?![a-z])
    | (?:(?<![a-z])with\ (?:a\ )?)?(?P<word>{_WORD})
      (?: (?:[\s:=+,;、(]|-\ ){{0,9}}(?:(?:of|de)\ )?
          (?!1[.)]+\s*[hv]?[a-i][1-9])  # The first move's number.
          (?P<size>-?[0-9]++(?:[.,][0-9]++(?![.)]))?+)(?![a-z]|[\ -]players?)
          (?:\ ?(?:{_UNIT}))?
      )?
    """,
    re.VERBOSE,
)
NONE = re.compile(r"\s*(?:0|none|no|off|-|\?)?\s*")


def size_of(text: str, game: str) -> int:
    """Raises SetupError for anything but a whole number above 0."""
    found = re.fullmatch(rf"\s*\+?([0-9]{{1,3}})\ ?(?:{_UNIT})?\s*", text)
    if not found or not int(found[1]):
        raise no_such_handicap(game)
    return int(found[1])
