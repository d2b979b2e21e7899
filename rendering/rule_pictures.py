"""The pictures that explain the rules. Each shows a position that the rules really reach."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import cast

from PIL import Image

from engine.game import State
from engine.grid import Side
from engine.korridor.moves import Fence
from engine.korridor.rules import KorridorState
from engine.record import read_record
from engine.wallgo.rules import WallGoState
from rendering import overlays
from rendering.board import DEFAULT_SIZE, DRAWINGS, board_layout, board_scene, render_board
from rendering.canvas import compose, scene_png
from rendering.marks import KorridorMarks, Marks, WallGoMarks
from rendering.palette import to_png
from rendering.seats import SEAT_STYLES
from rendering.sheets import in_a_row

_WALK = "wallgo show 2: d4 e5 c2 g4 f6f7w c2c3e b2b1w e5e4s"
_TERRITORY = (
    "wallgo show 2: a3 e5 g3 c1 a3a3n e5e5n b2b3n f2f2w b3c3n g3g3n c3c3e e5f4n "
    "c1c2e f4f3n c2c1e f2f1w f6e6n f3f3w"
)
_BREAKER = "wallgo show 2 breaker: d4 e4 c5 b4 b2b2n c5c5s f6f6s e4e4w b4c4s e4e3w"
_JUMP = "korridor 2: e2 e8 e3 e7 e4 e6 a1h e5"
_SIDEWAYS_JUMP = f"{_JUMP} h1h d5h"
_FENCE = "korridor 2: e2 e8 e3 e7 e4 d4h"
_PAST_MIDDLE = -12
_CLOSE_UP_SIZE = 800
_CLOSE_UP_SQUARES = ("c7", "g3")
_CLOSE_UP_GAP = 18


@cache
def rule_pictures(game: str) -> dict[str, bytes]:
    """PNGs by topic, in the order of teaching."""
    return _PICTURES[game]()


def _after(record: str) -> State:
    """With no trace of the last move, which is not what the picture is about."""
    return replace(read_record(record).final_state(), last_move=None)


def _wallgo() -> dict[str, bytes]:
    state = cast(WallGoState, _after(_WALK))
    start, end = map(board_layout(state.setup).grid.parse, ("d4", "c5"))
    walk = WallGoMarks(projected=False, selected=start, targets=tuple(state.destinations(start)))
    build = WallGoMarks(projected=False, selected=start, landing=end, sides=tuple(Side))
    blocked = _after(_BREAKER)
    breaker = Marks(projected=False, suggested=blocked.parse_move("d4f4exd4e"))
    return {
        "walk": render_board(state, walk),
        "build": render_board(state, build),
        "territory": render_board(_after(_TERRITORY), Marks(projected=False)),
        "breaker": render_board(blocked, breaker),
    }


def _korridor() -> dict[str, bytes]:
    fenced = _after(_FENCE)
    preview = KorridorMarks(preview=cast(Fence, fenced.parse_move("e6h")))
    jumps = [_close_up(_JUMP), _close_up(_SIDEWAYS_JUMP)]
    return {
        "goal": _with_ways(_after("korridor 2:"), ("e1 e2 d2 d9", "e9 e8 f8 f1")),
        "jump": to_png(in_a_row(jumps, _CLOSE_UP_GAP)),
        "fence": _with_ways(fenced, ("e4 g4 g9",), preview),
        "four": _with_ways(_after("korridor 4:"), ("e1 e4", "a5 d5", "e9 e6", "i5 f5")),
    }


def _with_ways(state: State, ways: Iterable[str], marks: Marks | None = None) -> bytes:
    """The board with an arrow from a pawn along each list of squares."""
    scene, layout = board_scene(state, marks), board_layout(state.setup, DEFAULT_SIZE)
    seats = DRAWINGS[state.setup.game].pawns(state)
    for way in ways:
        start, *squares = map(layout.grid.parse, way.split())
        path, seat = tuple(layout.offset(start, square) for square in squares), seats[start]
        colour = SEAT_STYLES[seat - 1].colour
        scene.items.extend(overlays.proposed_walk(layout, seat, start, path, colour, _PAST_MIDDLE))
    return scene_png(scene)


def _close_up(record: str) -> Image.Image:
    """The middle of the board, with the steps on offer."""
    state = cast(KorridorState, _after(record))
    layout = board_layout(state.setup, _CLOSE_UP_SIZE)
    scene = board_scene(state, Marks(targets=tuple(state.pawn_targets())), _CLOSE_UP_SIZE)
    first, last = map(layout.grid.parse, _CLOSE_UP_SQUARES)
    left, top = layout.beside(first, -0.53, -0.53)
    right, bottom = layout.beside(last, 0.53, 0.53)
    return compose(scene).crop((round(left), round(top), round(right), round(bottom)))


_PICTURES: dict[str, Callable[[], dict[str, bytes]]] = {"wallgo": _wallgo, "korridor": _korridor}
