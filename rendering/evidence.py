"""The picture of one step of the coach's explanation."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from engine.coach.evidence import Frame, Role
from engine.grid import Side, Square
from rendering.board import DRAWINGS, board_layout, board_scene
from rendering.canvas import scene_png
from rendering.colours import ADVICE, WHITE
from rendering.figures import Figure, Fill, Line
from rendering.layout import Layout
from rendering.marks import Marks
from rendering.outlines import disc
from rendering.scene import Item, Scene

_REACH, _ARM = 35, 13
_BRACKETS = Figure(
    *(
        Line(
            (
                (x * (_REACH - _ARM), y * _REACH),
                (x * _REACH, y * _REACH),
                (x * _REACH, y * (_REACH - _ARM)),
            ),
            3.4,
            ADVICE,
        )
        for x in (1, -1)
        for y in (1, -1)
    )
)
_DOTS_A_STEP = 3


def _marks_of(frame: Frame, top: Side) -> Marks:
    """Shading would compete with the marked squares, so it is left to a line that has none."""
    return Marks(
        top=top,
        projected=frame.role in (Role.LINE, Role.OTHERWISE) and not frame.squares,
        suggested=frame.move if frame.role in (Role.ADVICE, Role.OPTION) else None,
        mistake=frame.move if frame.role is Role.MISTAKE else None,
    )


def render_frame(frame: Frame, top: Side = Side.NORTH) -> bytes:
    setup = frame.state.setup
    scene, layout = board_scene(frame.state, _marks_of(frame, top)), board_layout(setup, top=top)
    pawns = list(DRAWINGS[setup.game].pawns(frame.state))
    marked = [layout.on(_BRACKETS, square) for square in frame.squares]
    way = _way(layout, frame.path, [*pawns, *frame.path[:1]])
    return scene_png(Scene(scene.backdrop, [*scene.items, *marked, *way]))


@cache
def _dot(radius: float) -> Figure:
    return Figure(Fill(disc(radius + 2.5), WHITE), Fill(disc(radius), ADVICE))


def _way(layout: Layout, path: Sequence[Square], covered: Sequence[Square]) -> Iterator[Item]:
    """A dotted line with a larger dot for each step, which leaves the pawns in sight."""
    for start, end in pairwise(path):
        (x, y), (far_x, far_y) = layout.centre(start), layout.centre(end)
        for dot, nearest in ((1, start), (2, end), (_DOTS_A_STEP, end)):
            if nearest not in covered:
                share = dot / _DOTS_A_STEP
                at = x + (far_x - x) * share, y + (far_y - y) * share
                yield layout.put(_dot(12 if dot == _DOTS_A_STEP else 5.5), at)
