"""What PGN, the format of chess games, puts around the moves. The text is normalised already."""

import re

from engine.errors import Refusal, SetupError
from engine.text import SQUARE

_TAG = re.compile(r"""\[ *([a-z_][a-z0-9_]*) +["“”']([^\n]*?)["“”'] *\]""")
_COMMENT = re.compile(r"\{[^{}]*\}|^%.*", re.MULTILINE)
# People also put semicolons between moves, so only a line's single one, before a word, counts.
_LINE_COMMENT = re.compile(
    r"^([^;\n]*);[ \t]*(?!(?:pass|horizontal|vertical)\b)(?=[^\W\d_]{2,}(?![\w]))[^;\n]*$",
    re.MULTILINE,
)
_VARIATION = re.compile(r"\(\s*[0-9]{1,3}\.[^()]*\)")
_MARK = re.compile(r"(?<=[0-9a-z)↑→↓←⬆➡⬇⬅])[!?+#]+|(?<!\S)(?:[!?]+|\$[0-9]{1,3})(?!\S)")
_SCORE = r"(?:[01]|1[/⁄]2|0\.5)"
_RESULT = re.compile(rf"(?<![^\s,;]){_SCORE}(?: ?[-:] ?{_SCORE}){{1,3}}[\s,;.]*\Z")
_DEEPEST_VARIATION = 8


def take_tags(text: str) -> tuple[dict[str, str], str]:
    """The tags by name, and the text without them and without comments."""
    tags: dict[str, str] = {}
    for name, value in _TAG.findall(text):
        if name in tags:
            raise SetupError(Refusal.SEVERAL_RECORDS)
        tags[name] = value
    return tags, _COMMENT.sub(" ", _TAG.sub(" ", text))


def bare_moves(text: str) -> str:
    """Without side lines, marks like `?!`, and the closing result."""
    text = _LINE_COMMENT.sub(r"\1", text)
    first_move = re.search(SQUARE, text)
    opening, rest = (
        (text[: first_move.end()], text[first_move.end() :]) if first_move else ("", text)
    )
    for _ in range(_DEEPEST_VARIATION):
        rest = _VARIATION.sub(" ", rest)
    return _RESULT.sub("", _MARK.sub("", opening + rest))
