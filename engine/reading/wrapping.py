"""What PGN and chats put around a record: tags, comments, links, code fences and emphasis."""

import re
from dataclasses import dataclass

from engine.errors import Refusal, SetupError
from engine.reading.words import COMMENT, FENCE, ON_A_BOARD
from engine.text import QUOTED_LENGTH

_LINE_BREAK = re.compile("\r\n?|[\v\f\x1a\x1c-\x1e\x85\u2028\u2029]")
_WRAPPER = re.compile(
    r"""
    \[\ *(?P<tag>[a-z_][a-z0-9_]*)\ +["“”'](?P<value>[^\n"]{0,255}?|[^\n\[\]]*)["“”']\ *\]
    | (?P<comment>\{[^{}]*\})
    | (?P<link>https?://(?:(?![,;])[!-~])+ | <[@\#][!&]?[0-9]+> | <a?:\w+:[0-9]+>
        | <t:[0-9]+(?::[a-z])?> | (?<!\S):[a-z_]{2,}:)
    | (?P<fence>```(?:(?:text|plaintext|txt|pgn|md|csv|tsv)(?=\s))?)
    """,
    re.VERBOSE,
)
_CODE = re.compile(r"`([^`]*)`")
# `~~` is left standing: what is struck out must not be played.
_EMPHASIS = re.compile(
    r"[`*\"'“”‘’«»「」『』|]|(?<![^\W_])_|_(?![^\W_])|^[ \t]*(?:>+|[-•] )", re.MULTILINE
)
_TAGS_THAT_DESCRIBE = re.compile(
    "event|site|round|white|black|red|blue|player.*|annotator|opening|eco|position|fen|.*id"
)


@dataclass(frozen=True, slots=True)
class Unwrapped:
    text: str
    tags: dict[str, str]
    hides_moves: bool
    """Whether a comment or a tag has something in it that looks like a move."""


def unwrap(text: str) -> Unwrapped:
    """From text that is normalised already. Raises SetupError."""
    tags: dict[str, str] = {}
    comments = []

    def take(found: re.Match[str]) -> str:
        if found["fence"]:
            return FENCE
        if name := found["tag"]:
            if name in tags:
                raise SetupError(Refusal.SEVERAL_RECORDS)
            if re.search(ON_A_BOARD, found["value"]) and not _TAGS_THAT_DESCRIBE.fullmatch(name):
                raise SetupError(Refusal.MOVES_IN_A_TAG, tag=name[:QUOTED_LENGTH])
            tags[name] = found["value"]
        if name != "position":
            comments.append(found[0])
        return COMMENT

    text = _WRAPPER.sub(take, _LINE_BREAK.sub("\n", text))
    text = _CODE.sub(lambda code: FENCE + code[1] + FENCE if ":" in code[1] else code[0], text)
    hides_moves = bool(re.search(ON_A_BOARD, " ".join(comments)))
    return Unwrapped(_EMPHASIS.sub(" ", text), tags, hides_moves)
