"""Whether a name would pass for "Former player", in any of our languages."""

import re
import unicodedata
from functools import lru_cache

FORMER_PLAYER = (
    "Former player",
    "Exjugador",
    "元プレイヤー",
    "떠난 플레이어",
    "已离开的玩家",
    "已離開的玩家",
)
"""As in the catalogues, which take too long to load for this. A test compares them."""

_STYLED_LETTER = re.compile(r"(?:LATIN|REGIONAL INDICATOR) (?:.+ )?(?:LETTER|CAPITAL) ([A-Z])\b")
_ALIKE = {
    "a": "4@\u0430\u03b1\u0251",
    "d": "\u0501",
    "e": "3\u0435\u0451\u0454\u03b5\u212e",
    "f": "\u03dd\u0493",
    "j": "\u0458\u03f3",
    "l": "1i|!\u0456\u04cf\u03b9\u01c0",
    "m": "\u043c\u03bc",
    "o": "0\u043e\u03bf\u03c3\u0585",
    "p": "\u0440\u03c1",
    "r": "\u0433\u044f",
    "u": "\u057d",
    "x": "\u0445\u03c7\u00d7",
    "y": "\u0443\u04af\u03b3\u03c5",
    "已": "己巳",
    "离": "離",
    "开": "開",
    "ヤ": "ャゃや",
    "イ": "ィ亻",
    "ー": "一",
}
"""Digits and signs, Cyrillic, Greek and Armenian letters, and characters a stroke apart."""
_PLAIN = {ord(char): plain for plain, chars in _ALIKE.items() for char in chars}
_DASHES = re.compile("(?<=ヤ)[-\u2010-\u2015\u2212\u2500]")


@lru_cache(maxsize=1024)
def passes_for_former(name: str) -> bool:
    shape = _shape(name)
    return any(_is_like(shape, reserved) for reserved in _RESERVED)


def _shape(name: str) -> str:
    """Its letters alone, without case, accents or style."""
    letters = []
    for char in unicodedata.normalize("NFKD", _DASHES.sub("ー", name)).casefold():
        styled = _STYLED_LETTER.search(unicodedata.name(char, ""))
        letters.append(styled[1].lower() if styled else char)
    plain = "".join(letters).translate(_PLAIN)
    return "".join(filter(str.isalnum, plain)).replace("rn", "m")


def _is_like(shape: str, reserved: str) -> bool:
    """No list of look-alikes is complete, so among Latin letters a few others may stand for any."""
    if len(shape) != len(reserved) or not reserved.isascii():
        return shape == reserved
    others = [own for own, wanted in zip(shape, reserved, strict=True) if own != wanted]
    return len(others) <= len(reserved) // 2 and not any(map(str.isascii, others))


_RESERVED = frozenset(map(_shape, FORMER_PLAYER))
