"""A picture as a list of things to paste."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from rendering.colours import FRAME, Colour
from rendering.figures import Figure, Fill, Sprite
from rendering.outlines import Point, disc

_ENLARGEMENT = 3

Box = tuple[int, int, int, int]


class Stamp(NamedTuple):
    figure: Figure
    at: Point
    """In pixels."""
    scale: float
    """Pixels for each of the figure's units."""


class Block(NamedTuple):
    box: Box
    colour: Colour


Item = Stamp | Block


@dataclass(frozen=True, slots=True, eq=False)
class Backdrop:
    """What every picture of one set-up and size has in common."""

    size: tuple[int, int]
    items: tuple[Item, ...] = ()


class Scene(NamedTuple):
    backdrop: Backdrop
    items: list[Item]


_kept_sprite = lru_cache(maxsize=512)(Figure.sprite)


def paste(
    image: Image.Image,
    items: Iterable[Item],
    sprite_of: Callable[[Figure, float, Point], Sprite] = _kept_sprite,
) -> None:
    """On an RGB picture, over whose edges they may hang."""
    for item in items:
        if isinstance(item, Block):
            image.paste(item.colour, item.box)
        else:
            column, row, shift = pixel_of(item.at)
            sprite, left, top = sprite_of(item.figure, item.scale, shift)
            image.paste(sprite, (column + left, row + top), None if item.figure.ground else sprite)


@lru_cache(maxsize=2048)
def pixel_of(at: Point) -> tuple[int, int, Point]:
    """Its column and row, and the rest to half a pixel, where the middle of a square lies."""
    column, half_x = divmod(math.floor(at[0] * 2 + 0.5), 2)
    row, half_y = divmod(math.floor(at[1] * 2 + 0.5), 2)
    return column, row, (half_x / 2, half_y / 2)


def paint_whole(scene: Scene) -> Image.Image:
    """The scene drawn large and shrunk, with no sprites: for figures that never come again."""
    width, height = scene.backdrop.size
    image = Image.new("RGB", (width * _ENLARGEMENT, height * _ENLARGEMENT), FRAME)
    draw = ImageDraw.Draw(image, "RGBA")
    for item in (*scene.backdrop.items, *scene.items):
        if isinstance(item, Block):
            left, top, right, bottom = (edge * _ENLARGEMENT for edge in item.box)
            image.paste(item.colour, (left, top, right, bottom))
        else:
            origin = item.at[0] * _ENLARGEMENT, item.at[1] * _ENLARGEMENT
            item.figure.paint(draw, origin, item.scale * _ENLARGEMENT)
    return image.reduce(_ENLARGEMENT)


def panel(area: Box, radius: int, colour: Colour) -> Iterator[Item]:
    """A rounded rectangle of any size, which needs no large sprite."""
    left, top, right, bottom = area
    for x in (left + radius, right - radius):
        for y in (top + radius, bottom - radius):
            yield Stamp(_unit_disc(colour), (x, y), radius)
    yield Block((left + radius, top, right - radius, bottom), colour)
    yield Block((left, top + radius, right, bottom - radius), colour)


@cache
def _unit_disc(colour: Colour) -> Figure:
    return Figure(Fill(disc(0.99), colour))
