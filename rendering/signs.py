"""The signs laid over the board: labels, numbers, arrows, and the ticks and crosses of advice."""

import math
from functools import cache

from engine.game import Seat
from engine.grid import Side
from rendering.colours import ADVICE, GOLD, INK, SHADOW, WHITE, Colour
from rendering.figures import Figure, Fill, Line, Text
from rendering.layout import HEADINGS
from rendering.outlines import Point, box, disc, grown, moved, scaled, turned
from rendering.seats import SEAT_STYLES

_BADGE_RADIUS = 23
_RIM = 3
_TICK = ((-10, 1), (-3, 8), (10, -7))
_CROSS = (((-8, -8), (8, 8)), ((-8, 8), (8, -8)))
_ARROW_HEAD = ((-22, -17), (0, 0), (-22, 17))
_CROWN = ((-1, -0.5), (-0.46, 0), (0, -0.8), (0.46, 0), (1, -0.5), (0.78, 0.66), (-0.78, 0.66))


@cache
def _plate(half_width: float, half_height: float, rim: Colour, face: Colour) -> tuple[Fill, ...]:
    outer = box(half_width + _RIM, half_height + _RIM, half_height + _RIM)
    return (
        Fill(moved(outer, 0, 3), SHADOW),
        Fill(outer, rim),
        Fill(box(half_width, half_height, half_height), face),
    )


def _badge(colour: Colour) -> tuple[Fill, ...]:
    return _plate(_BADGE_RADIUS, _BADGE_RADIUS, WHITE, colour)


@cache
def target(seat: Seat, face: Colour = WHITE) -> Figure:
    """A key on a square that can be chosen. Its name goes on top."""
    style = SEAT_STYLES[seat - 1]
    key = box(35, 31, 14)
    return Figure(
        Fill(moved(key, 0, 2), style.dark),
        Fill(moved(key, 0, -1), style.colour),
        Fill(moved(box(31, 27, 10), 0, -1), face),
    )


@cache
def lettering(text: str, size: float, colour: Colour) -> Figure:
    return Figure(Text(text, size, colour))


@cache
def tag(text: str, colour: Colour = INK) -> Figure:
    """A small label that can lie over a piece."""
    return Figure(*_plate(10 + 11 * len(text), 21, WHITE, colour), Text(text, 37, WHITE))


@cache
def number(value: int) -> Figure:
    return Figure(*_badge(INK), Text(str(value), 39 if value < 10 else 31, WHITE))


@cache
def territory_size(seat: Seat, squares: int) -> Figure:
    dark = SEAT_STYLES[seat - 1].dark
    return Figure(*_plate(31, 31, dark, WHITE), Text(str(squares), 42, dark))


@cache
def side_arrow(side: Side) -> Figure:
    right, down = HEADINGS[side]
    lines = (((-12, 0), (12, 0)), ((2, -10), (12, 0), (2, 10)))
    angle = math.atan2(down, right)
    arrow = (Line(turned(line, angle), 3.2, WHITE) for line in lines)
    return Figure(*_badge(INK), *arrow)


@cache
def verdict(colour: Colour) -> Figure:
    """A tick on the colour of advice, a cross on any other."""
    lines = (_TICK,) if colour == ADVICE else _CROSS
    return Figure(*_badge(colour), *(Line(line, 3.6, WHITE) for line in lines))


@cache
def arrow(path: tuple[Point, ...], colour: Colour, short: float) -> Figure:
    """From the origin through these points, stopping that much short of the last."""
    *bends, (x, y) = ((0.0, 0.0), *path)
    angle = math.atan2(y - bends[-1][1], x - bends[-1][0])
    head = moved(turned(moved(_ARROW_HEAD, -short, 0), angle), x, y)
    line = (*bends, *moved(turned(((_ARROW_HEAD[0][0] - short, 0),), angle), x, y))
    return Figure(
        Line(line, 10, WHITE),
        Fill(grown(head, 6), WHITE),
        Line(line, 7, colour),
        Fill(grown(head, 3), colour),
    )


@cache
def crown(radius: float) -> Figure:
    return Figure(*crown_layers(radius))


def crown_layers(radius: float) -> list[Fill]:
    outline = scaled(_CROWN, radius)
    jewels = [outline[index] for index in (0, 2, 4)]
    return [
        Fill(shape, colour)
        for margin, colour in ((radius * 0.14, INK), (0, GOLD))
        for shape in (
            grown(outline, margin + radius * 0.04),
            *(disc(radius * 0.17 + margin, jewel) for jewel in jewels),
        )
    ]
