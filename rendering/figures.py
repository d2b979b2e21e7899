"""Small vector drawings, and how one becomes a smooth sprite."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from rendering.colours import Colour
from rendering.outlines import Outline, Point, bar

_SUPERSAMPLING = 4
# The embedded font has one weight; a stroke of this share of its size makes it bold.
_BOLDNESS = 0.028
_DIGIT_HEIGHT = 0.7
_WIDEST_GLYPH = 0.7


class Fill(NamedTuple):
    """A translucent fill replaces what its figure has drawn there, so it goes first."""

    outline: Outline
    colour: Colour


class Text(NamedTuple):
    text: str
    size: float
    colour: Colour
    centre: Point = (0, 0)

    @property
    def outline(self) -> Outline:
        (x, y), reach = self.centre, len(self.text) * self.size * _WIDEST_GLYPH / 2
        return (x - reach, y - self.size * 0.6), (x + reach, y + self.size * 0.7)


class Sprite(NamedTuple):
    image: Image.Image
    left: int
    top: int


class Figure:
    """Layers round an origin, bottom first. Equal only to itself, so it is a cheap cache key."""

    def __init__(self, *layers: Fill | Text, ground: Colour | None = None) -> None:
        self.layers = layers
        # Where what lies underneath is known, the sprite is opaque, which pastes much faster.
        self.ground = ground

    def paint(self, draw: ImageDraw.ImageDraw, origin: Point, scale: float) -> None:
        """Draw with hard edges: the caller smooths them by shrinking the picture."""
        left, top = origin
        for layer in self.layers:
            if isinstance(layer, Fill):
                points = [(left + x * scale, top + y * scale) for x, y in layer.outline]
                draw.polygon(points, layer.colour)
                continue
            (x, y), size = layer.centre, layer.size * scale
            baseline = left + x * scale, top + y * scale + size * _DIGIT_HEIGHT / 2
            font, stroke = _font(round(size)), round(size * _BOLDNESS)
            draw.text(baseline, layer.text, layer.colour, font, "ms", stroke_width=stroke)

    def sprite(self, scale: float, shift: Point = (0, 0)) -> Sprite:
        """The figure with its origin `shift` past the corner of a pixel."""
        xs = [x * scale + shift[0] for layer in self.layers for x, _ in layer.outline]
        ys = [y * scale + shift[1] for layer in self.layers for _, y in layer.outline]
        left, top = math.floor(min(xs)), math.floor(min(ys))
        width, height = math.floor(max(xs)) + 1 - left, math.floor(max(ys)) + 1 - top
        size = width * _SUPERSAMPLING, height * _SUPERSAMPLING
        image = Image.new("RGB", size, self.ground) if self.ground else Image.new("RGBA", size)
        origin = (shift[0] - left) * _SUPERSAMPLING, (shift[1] - top) * _SUPERSAMPLING
        self.paint(ImageDraw.Draw(image), origin, scale * _SUPERSAMPLING)
        return Sprite(image.reduce(_SUPERSAMPLING), left, top)


def stroke(path: Outline, radius: float, colour: Colour) -> Iterator[Fill]:
    """A line through the points, with round ends and joints."""
    return (Fill(bar(start, end, radius), colour) for start, end in pairwise(path))


@lru_cache(maxsize=8)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
