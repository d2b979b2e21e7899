"""A picture as a list of things to paste, and the cache that makes pasting them quick."""

import math
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from rendering.colours import FRAME, Colour
from rendering.figures import Figure, Fill, Sprite
from rendering.outlines import Point, disc

CACHE_BYTES = 18_000_000
_LARGEST_CACHED_SIZE = 720
_BYTES_A_PIXEL = 4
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


class SpriteCache:
    """Keeps the most recently used sprites, up to a number of bytes."""

    def __init__(self, budget: int) -> None:
        self._room = budget
        self._sprites: OrderedDict[Hashable, Sprite] = OrderedDict()
        # Making a backdrop asks for the sprites on it, so the lock is taken twice.
        self._lock = threading.RLock()

    def get(self, key: Hashable, make: Callable[[], Sprite]) -> Sprite:
        with self._lock:
            if key in self._sprites:
                self._sprites.move_to_end(key)
                return self._sprites[key]
            sprite = self._sprites[key] = make()
            self._room -= _weight(sprite)
            while self._room < 0:
                self._room += _weight(self._sprites.popitem(last=False)[1])
            return sprite


def _weight(sprite: Sprite) -> int:
    return sprite.image.width * sprite.image.height * _BYTES_A_PIXEL


_SHARED = SpriteCache(CACHE_BYTES)


def compose(scene: Scene) -> Image.Image:
    """The scene as an RGB picture."""
    backdrop = scene.backdrop
    if max(backdrop.size) > _LARGEST_CACHED_SIZE:
        # A rare large picture must not push out what every tap needs.
        sprites = SpriteCache(CACHE_BYTES)
        image = _blank(backdrop, sprites)
    else:
        sprites = _SHARED
        image = sprites.get(backdrop, lambda: Sprite(_blank(backdrop, sprites), 0, 0)).image.copy()
    paste(image, scene.items, sprites)
    return image


def _blank(backdrop: Backdrop, sprites: SpriteCache) -> Image.Image:
    image = Image.new("RGB", backdrop.size, FRAME)
    paste(image, backdrop.items, sprites)
    return image


def paste(image: Image.Image, items: Iterable[Item], sprites: SpriteCache = _SHARED) -> None:
    for item in items:
        if isinstance(item, Block):
            image.paste(item.colour, item.box)
        else:
            _paste_stamp(image, item, sprites)


def _paste_stamp(image: Image.Image, stamp: Stamp, sprites: SpriteCache) -> None:
    figure, (x, y), scale = stamp
    # To the nearest half pixel, where the middle of a square lies.
    column, half_x = divmod(math.floor(x * 2 + 0.5), 2)
    row, half_y = divmod(math.floor(y * 2 + 0.5), 2)
    shift = half_x / 2, half_y / 2
    sprite = sprites.get((figure, scale, shift), lambda: figure.sprite(scale, shift))
    mask = None if figure.ground else sprite.image
    image.paste(sprite.image, (column + sprite.left, row + sprite.top), mask)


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
