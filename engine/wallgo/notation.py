"""Reading Wall Go moves as people type them."""

import re

from engine.errors import InvalidMoveError
from engine.game import PASS, Move
from engine.grid import Side
from engine.text import GAP, SQUARE, normalise_move
from engine.wallgo.moves import GRID, Placement, Turn, wall_at
from engine.wallgo.refusals import WallGoRefusal

SIDE_WORDS = {
    word: side
    for side, words in {
        Side.NORTH: "north up top ↑ ⬆ n",
        Side.EAST: "east right → ➡ e",
        Side.SOUTH: "south down bottom ↓ ⬇ s",
        Side.WEST: "west left ← ⬅ w",
    }.items()
    for word in words.split()
}
# A side is never followed by a digit: that is how the side "e" differs from the file "e".
_SIDE = f"(?:{'|'.join(SIDE_WORDS)})(?![0-9])"

WALL_PATTERN = re.compile(rf"(?P<square>{SQUARE})[ \-_]?(?P<side>{_SIDE})(?![a-z])")
PLACEMENT_PATTERN = re.compile(SQUARE)
TURN_PATTERN = re.compile(
    rf"(?P<start>{SQUARE})(?:{GAP}(?:to\s)?(?P<end>{SQUARE}))?{GAP}(?P<side>{_SIDE})"
    rf"(?:{GAP}(?:x|\u00d7|break){GAP}(?P<broken>{SQUARE}){GAP}(?P<broken_side>{_SIDE}))?\)?"
)


def parse_move(text: str) -> Move:
    text = normalise_move(text)
    if text == "pass":
        return PASS
    if PLACEMENT_PATTERN.fullmatch(text):
        return Placement(GRID.parse(text))
    parts = TURN_PATTERN.fullmatch(text)
    if not parts:
        raise InvalidMoveError(WallGoRefusal.NOT_A_WALLGO_MOVE)
    start = GRID.parse(parts["start"])
    end = GRID.parse(parts["end"]) if parts["end"] else start
    broken = None
    if parts["broken"]:
        broken = wall_at(GRID.parse(parts["broken"]), SIDE_WORDS[parts["broken_side"]])
        if broken is None:
            raise InvalidMoveError(WallGoRefusal.NOTHING_TO_BREAK, square=parts["broken"])
    return Turn(start, end, SIDE_WORDS[parts["side"]], broken)
