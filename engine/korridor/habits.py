"""How other sources write Korridor games."""

import re
from collections.abc import Sequence

from engine.errors import IllegalMoveError, RefusalError
from engine.game import Move, Setup
from engine.korridor.moves import FENCE_LINES, GRID, Fence, Step
from engine.korridor.notation import DIRECTION
from engine.korridor.refusals import KorridorRefusal
from engine.korridor.rules import KorridorState
from engine.text import SQUARE

_LEADING = rf"(?={DIRECTION} *{SQUARE}(?![a-z]))"
_AFTER_A_BREAK = re.compile(rf"(?<=[,\n\t]) *{_LEADING}")
_AFTER_A_SPACE = re.compile(rf"\s{_LEADING}")
_JOINED_LEADING = re.compile(rf"(?<![a-z0-9]){DIRECTION}[a-i][1-9]")
_STRANDED = re.compile(rf"{SQUARE} *[,\n\t] *{DIRECTION} *(?:[,\n\t]|\Z)")
_OF_A_FENCE = re.compile(
    r"(?:[hv]|hor|ver|wall|fence|valla|muro|flat|across|upright)(?![a-z])|hor[iz]|vert"
    "|[横橫縦纵縱竖豎壁墙牆]|水平|垂直|よこ|たて|ヨコ|タテ|가로|세로|벽"
)
_END_OF_MOVE = ";"


def readings(text: str) -> list[str]:
    """In `e3 h d8` the direction may end one fence or begin the next."""
    # A direction that stands alone between commas shows that they do not divide the moves.
    if not _STRANDED.search(text):
        text = _AFTER_A_BREAK.sub(_END_OF_MOVE, text)
    leading = _AFTER_A_SPACE.sub(_END_OF_MOVE, text)
    order = (leading, text) if _JOINED_LEADING.search(text) else (text, leading)
    return list(dict.fromkeys(order))


def may_go_on(move: Move, text: str, at: int) -> bool:
    """`e3 (wall)` and `e3 - horizontl` are fences that cannot be read, and no pawn moves."""
    return isinstance(move, Step) and bool(_OF_A_FENCE.match(text, at))


def other_habit(setup: Setup, moves: Sequence[Move], played: int) -> RefusalError | None:
    """Only a record's first pawn moves tell where its pawns start."""
    steps = [number for number, move in enumerate(moves) if isinstance(move, Step)]
    if setup.position or played not in steps[: setup.players]:
        return None
    turned = [_turned(move) for move in moves]
    if played == steps[0] and _playable(setup, turned) > played:
        record = " ".join([f"{setup}:", *map(str, turned)])
        return RefusalError(KorridorRefusal.STARTS_ON_E9, record=record)
    four = Setup(setup.game, 4)
    if setup != four and _playable(four, moves) >= max(played + 2, min(len(moves), four.players)):
        return RefusalError(KorridorRefusal.FOUR_PLAYERS)
    return None


def _turned(move: Move) -> Move:
    if isinstance(move, Step):
        return Step(GRID.size**2 - 1 - move.square)
    if isinstance(move, Fence) and move.on_board:
        last = GRID.square(FENCE_LINES - 1, FENCE_LINES - 1)
        return Fence(last - move.square, move.horizontal)
    return move


def _playable(setup: Setup, moves: Sequence[Move]) -> int:
    state = KorridorState.start(setup)
    for move in moves:
        try:
            state = state.play(move)
        except IllegalMoveError:
            break
    return state.ply
