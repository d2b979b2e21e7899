"""Typed and pasted text, brought to one form before any notation is read."""

import re
import unicodedata

SQUARE = r"[a-z][0-9]{1,2}(?![0-9])"
GAP = r"[\s\-_>→:/.,=()]{0,5}"
"""What people put between the parts of one move."""

_DASHES = re.compile("[\u2010-\u2015\u2212\u30fc]")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff]")
_MOVE_NUMBER = re.compile("^[0-9]{1,3}[.)]+")
_MOVE_WRAPPING = " \t\r\n`'\"*.,;!“”‘’"


def normalise(text: str) -> str:
    """Lower case, with full-width characters narrowed and invisible ones dropped."""
    text = unicodedata.normalize("NFKC", text).lower().replace("、", ",").replace("。", ".")
    return _DASHES.sub("-", _INVISIBLE.sub("", text))


def normalise_move(text: str) -> str:
    return _MOVE_NUMBER.sub("", normalise(text).strip(_MOVE_WRAPPING)).strip(_MOVE_WRAPPING)
