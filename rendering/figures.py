"""Small vector drawings, and how one becomes a smooth sprite."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from PIL import Image, ImageDraw

from rendering import glyphs
from rendering.colours import Colour
from rendering.outlines import Outline, Point, moved, scaled

_SUPERSAMPLING = 4
_GLYPH_UNITS_A_SIZE = 16


class Fill(NamedTuple):
    """In a sprite a translucent fill replaces what is there, so it must come first."""

    outline: Outline
    colour: Colour

    def bounds(self) -> Outline:
        return self.outline

    def paint(self, draw: ImageDraw.ImageDraw, origin: Point, scale: float) -> None:
        draw.polygon(moved(scaled(self.outline, scale), *origin), self.colour)


class Line(NamedTuple):
    """With round ends and joints."""

    path: Outline
    radius: float
    colour: Colour

    def bounds(self) -> Outline:
        return [
            at for reach in (-self.radius, self.radius) for at in moved(self.path, reach, reach)
        ]

    def paint(self, draw: ImageDraw.ImageDraw, origin: Point, scale: float) -> None:
        path, radius = moved(scaled(self.path, scale), *origin), self.radius * scale
        for (x0, y0), (x1, y1) in pairwise(path):
            angle = math.atan2(y1 - y0, x1 - x0)
            dx, dy = radius * math.sin(angle), -radius * math.cos(angle)
            corners = (x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy), (x0 - dx, y0 - dy)
            draw.polygon(corners, self.colour)
        for point in path:
            draw.circle(point, radius, self.colour)


class Text(NamedTuple):
    text: str
    size: float
    colour: Colour
    centre: Point = (0, 0)

    @property
    def width(self) -> float:
        return glyphs.width(self.text) * self.size / _GLYPH_UNITS_A_SIZE

    def _lines(self) -> Iterator[Line]:
        unit = self.size / _GLYPH_UNITS_A_SIZE
        for path in glyphs.strokes(self.text):
            yield Line(
                moved(scaled(path, unit), *self.centre), glyphs.PEN_RADIUS * unit, self.colour
            )

    def bounds(self) -> Outline:
        return [point for line in self._lines() for point in line.bounds()]

    def paint(self, draw: ImageDraw.ImageDraw, origin: Point, scale: float) -> None:
        for line in self._lines():
            line.paint(draw, origin, scale)


Layer = Fill | Line | Text


class Sprite(NamedTuple):
    image: Image.Image
    left: int
    top: int


class Figure:
    """Layers round an origin, bottom first. Equal only to itself, so it is a cheap cache key.

    Whatever makes figures for boards must keep them for good: a second one with the same looks
    would leave the first in the sprite cache, with outlines that weigh more than its pixels.
    """

    def __init__(self, *layers: Layer, ground: Colour | None = None) -> None:
        self.layers = layers
        # Where what lies underneath is known, the sprite is opaque, which pastes much faster.
        self.ground = ground

    def paint(self, draw: ImageDraw.ImageDraw, origin: Point, scale: float) -> None:
        """Draw with hard edges: the caller smooths them by shrinking the picture."""
        for layer in self.layers:
            layer.paint(draw, origin, scale)

    def sprite(self, scale: float, shift: Point = (0, 0)) -> Sprite:
        """The figure with its origin `shift` past the corner of a pixel."""
        points = [point for layer in self.layers for point in layer.bounds()]
        xs, ys = zip(*moved(scaled(points, scale), *shift), strict=True)
        left, top = math.floor(min(xs)), math.floor(min(ys))
        width, height = math.floor(max(xs)) + 1 - left, math.floor(max(ys)) + 1 - top
        size = width * _SUPERSAMPLING, height * _SUPERSAMPLING
        image = Image.new("RGB", size, self.ground) if self.ground else Image.new("RGBA", size)
        origin = (shift[0] - left) * _SUPERSAMPLING, (shift[1] - top) * _SUPERSAMPLING
        self.paint(ImageDraw.Draw(image), origin, scale * _SUPERSAMPLING)
        return Sprite(image.reduce(_SUPERSAMPLING), left, top)
