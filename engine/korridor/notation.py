"""Reading Korridor moves as people type them."""

import re

from engine.errors import InvalidMoveError, Refusal
from engine.game import PASS, Move
from engine.korridor.moves import GRID, Fence, Step
from engine.text import GAP, SQUARE, normalise_move

# A direction is never followed by a digit: that is how the direction "h" differs from the file "h".
MOVE_PATTERN = re.compile(
    rf"(?P<square>{SQUARE})(?:{GAP}(?P<direction>horizontal|vertical|h|v)(?![0-9])\)?)?"
)


def parse_move(text: str) -> Move:
    text = normalise_move(text)
    if text == "pass":
        return PASS
    parts = MOVE_PATTERN.fullmatch(text)
    if not parts:
        raise InvalidMoveError(Refusal.NOT_A_KORRIDOR_MOVE)
    square = GRID.parse(parts["square"])
    if parts["direction"]:
        return Fence(square, horizontal=parts["direction"].startswith("h"))
    return Step(square)
