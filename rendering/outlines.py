"""Plane geometry: every shape is a polygon, with x to the right and y down."""

import math
from collections.abc import Sequence

Point = tuple[float, float]
Outline = Sequence[Point]

_ARC_STEP = math.pi / 24


def grown(core: Outline, radius: float) -> Outline:
    """The clockwise outline pushed out all round, with round corners. Two points give a bar."""
    points: list[Point] = []
    for index, (x, y) in enumerate(core):
        (x0, y0), (x1, y1) = core[index - 1], core[(index + 1) % len(core)]
        start = math.atan2(x0 - x, y - y0)
        turn = (math.atan2(x - x1, y1 - y) - start) % math.tau
        if turn > math.pi * 1.001:
            # An inward corner stays sharp.
            half = (turn - math.tau) / 2
            points.append(_polar((x, y), radius / math.cos(half), start + half))
            continue
        steps = math.ceil(turn / _ARC_STEP) or 1
        points += [_polar((x, y), radius, start + turn * n / steps) for n in range(steps + 1)]
    return points


def _polar(centre: Point, radius: float, angle: float) -> Point:
    return centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)


def disc(radius: float, centre: Point = (0, 0)) -> Outline:
    steps = round(2 * math.tau / _ARC_STEP)
    return [_polar(centre, radius, math.tau * n / steps) for n in range(steps)]


def bar(start: Point, end: Point, radius: float) -> Outline:
    return grown((start, end), radius)


def box(half_width: float, half_height: float, radius: float = 0) -> Outline:
    x, y = max(half_width - radius, 0.01), max(half_height - radius, 0.01)
    return grown(((-x, -y), (x, -y), (x, y), (-x, y)), radius)


def hollow(outer: Outline, inner: Outline) -> Outline:
    return [*outer, outer[0], inner[0], *reversed(inner)]


def moved(outline: Outline, right: float, down: float) -> Outline:
    return [(x + right, y + down) for x, y in outline]


def scaled(outline: Outline, factor: float) -> Outline:
    return [(x * factor, y * factor) for x, y in outline]


def turned(outline: Outline, angle: float) -> Outline:
    """Rotated clockwise about the origin."""
    cos, sin = math.cos(angle), math.sin(angle)
    return [(x * cos - y * sin, x * sin + y * cos) for x, y in outline]


def _heart() -> Outline:
    lobe = [_polar((0.43, -0.3), 0.5, math.radians(degrees)) for degrees in range(-140, 41, 10)]
    return [(0, -0.56), *lobe, (0, 0.84), *((-x, y) for x, y in reversed(lobe))]


# For each shape a core and the radius that rounds it, sized to look as large as the unit circle.
_EMBLEMS: dict[str, tuple[Outline, float]] = {
    "circle": (disc(0.5), 0.5),
    "square": (((-0.64, -0.64), (0.64, -0.64), (0.64, 0.64), (-0.64, 0.64)), 0.26),
    "diamond": (((0, -0.88), (0.88, 0), (0, 0.88), (-0.88, 0)), 0.23),
    "heart": (_heart(), 0.14),
}


def emblem(shape: str, radius: float, margin: float = 0) -> Outline:
    """A seat's shape, with an even margin added round it."""
    core, rounding = _EMBLEMS[shape]
    return grown(scaled(core, radius), rounding * radius + margin)
