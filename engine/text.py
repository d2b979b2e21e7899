"""Typed and pasted text, brought to one form before any notation is read."""

import re
import unicodedata

import webencodings

from engine.errors import Refusal, SetupError

SQUARE = r"[a-z][0-9]{1,2}(?![0-9])"
GAP = r"[\s\-_>→:/.,=()]{0,5}"
"""What people put between the parts of one move."""
QUOTED_LENGTH = 24
"""The most of a user's text that a refusal repeats."""

_PIECE = 500
_DASHES = re.compile("[\u2010-\u2015\u2212\u30fc]")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff]")
_CONTROLS = re.compile("[\x01-\x08\x0e-\x19]")
_MOVE_NUMBER = re.compile("^[0-9]{1,3}[.)]+")
_MOVE_WRAPPING = " \t\r\n`'\"*.,;!?“”‘’"


def decode_text(data: bytes) -> str:
    """A file as people save it: Notepad adds a byte-order mark, PowerShell's `>` writes UTF-16."""
    try:
        return webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError:
        raise SetupError(Refusal.NOT_UNICODE) from None


def is_text(decoded: str) -> bool:
    """False for what was a picture, an archive or a word processor's file."""
    return not (decoded.startswith(("%PDF", "{\\rtf")) or _CONTROLS.search(decoded))


def normalise(text: str) -> str:
    """Lower case, with full-width characters narrowed and invisible ones dropped."""
    # In pieces, since the time to sort a run of accents grows with the square of its length.
    pieces = (text[at : at + _PIECE] for at in range(0, len(text), _PIECE))
    text = "".join(unicodedata.normalize("NFKC", piece) for piece in pieces)
    text = text.lower().replace("、", ",").replace("。", ".")
    return _DASHES.sub("-", _INVISIBLE.sub("", text))


def normalise_move(text: str) -> str:
    return _MOVE_NUMBER.sub("", normalise(text).strip(_MOVE_WRAPPING)).strip(_MOVE_WRAPPING)
