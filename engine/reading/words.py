"""What looks like a move, and what stands in the text for the parts that were read already."""

import re

COMMENT = "{}"
NAME = "{=}"
"""A game's name in a title or a remark."""
HEADING = "{:}"
"""A set-up with its colon. Users cannot write these three: in their text each is a comment."""
FENCE = "\f"
"""The edge of a piece of code."""

ON_A_BOARD = r"(?<![a-z0-9])(?:horizontal|vertical|[hv])?[a-i][1-9](?![0-9])"
LIKE_A_MOVE = (
    r"(?<![a-z0-9])(?:[a-z]*[a-i][1-9](?![0-9])"
    r"|[a-zα-ӿ]{1,2}[0-9]"  # A slip of the finger, or a Cyrillic keyboard.
    r"|(?:[1-9][a-i]|[a-i][ -][1-9])[hvnesw]?(?![a-z0-9])(?![ -]?[a-z]{3})"
    r"|pass(?![a-z]))"
)
"""Wider than `ON_A_BOARD`, since a mistyped move must not pass for a remark."""
FIGURES = r"[0-9]+(?:[-:/.][0-9]+)+"
"""A score, a date or a reading of the clock."""

_WORD = re.compile(r"\{[=:]?\}|[^\s,;)\]]+|.", re.DOTALL)


def word_at(text: str, at: int) -> str:
    found = _WORD.match(text, at)
    return found[0] if found else ""
