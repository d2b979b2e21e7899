"""A player's path: the lessons in the foothills, and the levels up to the summit.

The touch board draws the same scenery and trail, in its own colours.
"""

import math
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from random import Random
from typing import NamedTuple

from rendering import pieces, signs
from rendering.colours import (
    ADVICE,
    CHIP,
    CHOSEN,
    FRAME,
    GOLD,
    INK,
    MUTED,
    REFUSED,
    WHITE,
    Colour,
)
from rendering.figures import Figure, Fill, Layer, Line, Text
from rendering.outlines import Outline, Point, box, disc, moved
from rendering.palette import to_png
from rendering.scene import Backdrop, Scene, Stamp, paint_whole
from rendering.seats import SEAT_STYLES

SIZE = (720, 820)
_MIDDLE = SIZE[0] / 2
_ROWS = ((752, 276), (616, 276), (490, 240), (378, 212), (266, 186))
"""The height of each row of the trail, and how far it reaches to either side."""
_IN_A_ROW = 5
_RISE = 9
_SUMMIT = (_MIDDLE, 132)
_BEND = 62
_CURVE_POINTS = 12
_REACH = 36
_STARS = 46

PLACES: tuple[Point, ...] = (
    *(
        (_MIDDLE + (-1) ** row * reach * (column - 2) / 2, y - _RISE * (column - 2) / 2)
        for row, (y, reach) in enumerate(_ROWS)
        for column in range(_IN_A_ROW)
    ),
    _SUMMIT,
)


def _hill(height: float, swell: float, phase: float) -> Outline:
    ridge = [(x, height + swell * math.sin(x / 105 + phase)) for x in range(0, SIZE[0] + 1, 20)]
    return [*ridge, SIZE, (0, SIZE[1])]


SCENERY: dict[str, Outline] = {
    "range": [(0, 270), (62, 178), (128, 250), (360, 330), (590, 215), (648, 150), (720, 250),
              (720, 600), (0, 600)],
    "rock": [(0, 560), (52, 420), (84, 388), (128, 240), (196, 186), (246, 160), (360, 30),
             (452, 140), (508, 162), (590, 232), (634, 380), (672, 420), (720, 540), (720, 600),
             (0, 600)],
    "snow": [(196, 186), (246, 160), (360, 30), (452, 140), (508, 162), (540, 189), (478, 206),
             (440, 184), (396, 214), (350, 188), (300, 212), (262, 188), (226, 204)],
    "hills": _hill(553, 9, 0.6),
    "meadow": _hill(686, 6, 2.6),
}  # fmt: skip
"""Back to front."""
_GREEN, _BLUE = SEAT_STYLES[3], SEAT_STYLES[1]
_PAINTS = {
    "range": CHIP,
    "rock": _BLUE.dark,
    "snow": _BLUE.wash,
    "hills": _GREEN.dark,
    "meadow": _GREEN.colour,
}


class Standing(Enum):
    AHEAD = auto()
    NEXT = auto()
    DONE = auto()


class Stop(NamedTuple):
    number: int
    is_lesson: bool
    standing: Standing


def trail() -> list[Outline]:
    """The way from each place to the next. It swings outwards at the end of a row."""
    ways: list[Outline] = []
    for index, ((x0, y0), (x1, y1)) in enumerate(pairwise(PLACES), 1):
        bend = 0 if index % _IN_A_ROW else math.copysign(_BEND, x0 - _MIDDLE)
        shares = (step / _CURVE_POINTS for step in range(_CURVE_POINTS + 1))
        ways.append(
            [
                (x0 + (x1 - x0) * share + 3 * bend * share * (1 - share), y0 + (y1 - y0) * share)
                for share in shares
            ]
        )
    return ways


def render_mountain(stops: Sequence[Stop]) -> bytes:
    """One stop for each of `PLACES`."""
    layers: list[Layer] = [*_sky(), *(Fill(SCENERY[name], _PAINTS[name]) for name in SCENERY)]
    for way, (start, end) in zip(trail(), pairwise(stops), strict=True):
        if start.standing is Standing.DONE and end.standing is not Standing.AHEAD:
            layers += [Line(way, 10, INK), Line(way, 6.5, GOLD)]
        else:
            layers += [Line(way, 8, INK), Line(way, 4, MUTED)]
    stamps = [Stamp(Figure(*layers), (0, 0), 1)]
    for stop, (x, y) in zip(stops, PLACES, strict=True):
        scale = 1.3 if (x, y) == _SUMMIT else 1
        stamps.append(Stamp(Figure(*_stop(stop)), (x, y), scale))
        if (x, y) == _SUMMIT:
            stamps.append(Stamp(signs.crown(34), (x, y - 70), 1))
        if stop.standing is Standing.NEXT:
            stamps.append(Stamp(pieces.pawn(1), (x - 30 * scale, y - 36 * scale), 0.8))
    return to_png(paint_whole(Scene(Backdrop(SIZE), [*stamps])))


def _sky() -> Iterator[Layer]:
    chance = Random(5)
    for _ in range(_STARS):
        at = chance.uniform(12, SIZE[0] - 12), chance.uniform(12, 230)
        yield Fill(disc(chance.uniform(1.5, 3.2), at), chance.choice((MUTED, WHITE, REFUSED)))
    yield Fill(disc(34, (104, 78)), GOLD)
    yield Fill(disc(30, (120, 68)), FRAME)


def _stop(stop: Stop) -> Iterator[Layer]:
    """A lesson is a square of the board, and a level is round."""
    colours: dict[Standing, tuple[Colour, Colour, Colour]] = {
        Standing.AHEAD: (MUTED, CHIP, WHITE),
        Standing.NEXT: (WHITE, ADVICE, WHITE),
        Standing.DONE: (WHITE, GOLD, INK),
    }
    rim, face, writing = colours[stop.standing]

    def shape(margin: float) -> Outline:
        reach = _REACH + margin
        return box(reach - 1, reach - 1, 14 + margin) if stop.is_lesson else disc(reach)

    if stop.standing is Standing.NEXT:
        yield Fill(shape(14), CHOSEN)
        yield Fill(shape(9), ADVICE)
    else:
        yield Fill(moved(shape(5), 0, 4), INK)
    yield Fill(shape(4), rim)
    yield Fill(shape(0), face)
    yield Text(str(stop.number), 56 if stop.number < 10 else 46, writing)
    if stop.standing is Standing.DONE:
        yield Fill(disc(18, (30, -30)), WHITE)
        yield Fill(disc(15, (30, -30)), _GREEN.dark)
        yield Line(moved(((-7, 0), (-2, 6), (7, -5)), 30, -30), 2.8, WHITE)
