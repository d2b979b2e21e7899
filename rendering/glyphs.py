"""Our own round lettering: the digits, and the few letters that squares and fences are named by.

Each glyph is a list of pen strokes. The baseline is y = 0, and a digit is ten units tall.
"""

import math
from collections.abc import Iterator

from rendering.outlines import Outline

DIGIT_HEIGHT = 10
PEN_RADIUS = 0.98
_SPACING = 3.3
_DEGREES_A_POINT = 12


def _arc(x: float, y: float, across: float, up: float, start: int = 0, end: int = 360) -> Outline:
    """Part of an ellipse, in degrees clockwise from the right."""
    steps = abs(end - start) // _DEGREES_A_POINT
    angles = (math.radians(start + (end - start) * n / steps) for n in range(steps + 1))
    return [(x + across * math.cos(angle), y + up * math.sin(angle)) for angle in angles]


_BOWL = _arc(3.2, -3.5, 3.2, 3.5)
_ASCENDER = (0, -10.6), (0, 0)

_GLYPHS: dict[str, list[Outline]] = {
    "0": [[*_arc(3.1, -6.4, 3.1, 3.6, 180, 360), *_arc(3.1, -3.6, 3.1, 3.6, 0, 180), (0, -6.4)]],
    "1": [[(0, -8), (3, -10), (3, 0)]],
    "2": [[*_arc(3, -7.2, 2.9, 2.8, 195, 395), (0, 0), (6, 0)]],
    "3": [[*_arc(2.8, -7.6, 2.7, 2.4, 210, 450), *_arc(2.8, -2.6, 3.1, 2.6, 270, 512)]],
    "4": [[(5.2, 0), (5.2, -10), (0, -2.6), (6.9, -2.6)]],
    "5": [[(5.4, -10), (1, -10), *_arc(2.7, -3.2, 3.2, 3.2, 228, 505)]],
    "6": [_arc(3.1, -3.1, 3.1, 3.1), [(4, -10), (0.45, -4.7)]],
    "7": [[(0, -10), (6, -10), (2, 0)]],
    "8": [_arc(3.1, -7.7, 2.6, 2.3), _arc(3.1, -2.7, 3.1, 2.7)],
    "9": [_arc(3.1, -6.9, 3.1, 3.1), [(2.2, 0), (5.75, -5.3)]],
    "a": [
        [*_arc(2.9, -4.7, 2.7, 2.4, 215, 360), (5.6, 0)],
        [(5.6, -3.9), *_arc(2.4, -1.9, 2.4, 1.9, 270, 65), (5.6, -1.9)],
    ],
    "b": [_ASCENDER, _BOWL],
    "c": [_arc(3.4, -3.5, 3.4, 3.5, 50, 310)],
    "d": [[(6.4, -10.6), (6.4, 0)], _BOWL],
    "e": [[(0, -3.6), *_arc(3.2, -3.5, 3.2, 3.5, 358, 52)]],
    "f": [[(1.6, 0), *_arc(3.8, -8.4, 2.2, 2.2, 180, 285)], [(0, -6.6), (4.2, -6.6)]],
    "g": [_arc(3.2, -3.8, 3.2, 3.2), [(6.4, -7), *_arc(3.3, 0.4, 3.1, 2.8, 0, 140)]],
    "h": [_ASCENDER, [*_arc(2.9, -4.1, 2.9, 2.9, 180, 360), (5.8, 0)]],
    "i": [[(0, -6.4), (0, 0)], _arc(0, -10.4, 0.25, 0.25)],
    "v": [[(0, -7), (3, 0), (6, -7)]],
    "%": [_arc(1.8, -8, 1.8, 2), _arc(8.2, -2, 1.8, 2), [(8, -10), (2, 0)]],
    "+": [[(0, -4.8), (5.6, -4.8)], [(2.8, -7.6), (2.8, -2)]],
    "-": [[(0, -4.5), (4, -4.5)]],
}
_WIDTHS = {name: max(x for path in paths for x, _ in path) for name, paths in _GLYPHS.items()}


def width(text: str) -> float:
    return sum(_WIDTHS[name] for name in text) + _SPACING * (len(text) - 1)


def strokes(text: str) -> Iterator[Outline]:
    """The pen strokes of a line of text, centred on the origin."""
    left = -width(text) / 2
    for name in text:
        for path in _GLYPHS[name]:
            yield [(left + x, y + DIGIT_HEIGHT / 2) for x, y in path]
        left += _WIDTHS[name] + _SPACING
