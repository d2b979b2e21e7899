"""Reading Korridor moves as people type them."""

import re

from engine.errors import InvalidMoveError
from engine.game import PASS, Move
from engine.korridor.moves import GRID, Fence, Step
from engine.korridor.refusals import KorridorRefusal
from engine.text import GAP, SQUARE, normalise_move

# A direction is never followed by a digit: that is how the direction "h" differs from the file "h".
DIRECTION = "(?:horizontal|vertical|h|v)(?![0-9])"
MOVE_PATTERN = re.compile(
    rf"(?:(?P<before>{DIRECTION}){GAP})?(?P<square>{SQUARE})"
    rf"(?(before)|(?:{GAP}(?P<after>{DIRECTION})(?![a-z])\)?)?)"
)
FENCE_PATTERN = re.compile(rf"(?:{SQUARE}[ \-_]?{DIRECTION}|{DIRECTION}[ \-_]?{SQUARE})(?![a-z])")


def parse_move(text: str) -> Move:
    text = normalise_move(text)
    if text == "pass":
        return PASS
    parts = MOVE_PATTERN.fullmatch(text)
    if not parts:
        raise InvalidMoveError(KorridorRefusal.NOT_A_KORRIDOR_MOVE)
    square = GRID.parse(parts["square"])
    if direction := parts["before"] or parts["after"]:
        return Fence(square, horizontal=direction.startswith("h"))
    return Step(square)
