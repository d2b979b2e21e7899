"""People's names, made fit to stand in a line of ours, wherever they came from."""

import re
import unicodedata
from enum import Enum
from functools import lru_cache

from bot.accounts.lookalikes import passes_for_former
from bot.i18n import N_
from bot.refusals import Refused

LONGEST_NAME = 32
"""As for a nickname in Discord."""

_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_JOINERS = "\u200c\u200d"
"""Invisible, but emoji and some scripts need them."""
_BLANK_LETTERS = re.compile("[\u115f\u1160\u2800\u3164\uffa0\U0001d159]")
_MOST_STACKED_MARKS = 3
_RIGHT_TO_LEFT = ("R", "AL", "AN")


def one_line(text: str) -> str:
    """Users' text without line breaks, or controls that would reorder what follows it."""
    text = _DIRECTION_CONTROLS.sub("", text)
    return " ".join("".join(" " if unicodedata.category(c) == "Cc" else c for c in text).split())


@lru_cache(maxsize=1024)
def cleaned(name: str) -> str:
    """One line without invisible characters or towers of accents. Empty if nothing shows."""
    kept, stacked = [], 0
    for char in _BLANK_LETTERS.sub(" ", one_line(unicodedata.normalize("NFC", name))):
        category = unicodedata.category(char)
        if category in ("Cf", "Cs") and char not in _JOINERS:
            continue
        stacked = stacked + 1 if category.startswith("M") or char in _JOINERS else 0
        if stacked <= _MOST_STACKED_MARKS:
            kept.append(char)
    shows = (unicodedata.category(char)[0] not in "MZ" and char not in _JOINERS for char in kept)
    return " ".join("".join(kept).split()) if any(shows) else ""


def isolated(text: str) -> str:
    """Right-to-left writing would otherwise drag the scores and names beside it along."""
    if text.isascii() or not any(unicodedata.bidirectional(c) in _RIGHT_TO_LEFT for c in text):
        return text
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


class NameRefusal(Enum):
    TOO_LONG = N_("A name can have at most {limit} characters.")
    RESERVED = N_("That name stands for people who were forgotten. Please choose another.")


def clean_name(text: str) -> str | None:
    """A name as it is stored, or None if nothing of it shows."""
    name = cleaned(text)
    if len(name) > LONGEST_NAME:
        raise Refused(NameRefusal.TOO_LONG, limit=LONGEST_NAME)
    if passes_for_former(name):
        raise Refused(NameRefusal.RESERVED)
    return name or None
