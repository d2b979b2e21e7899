"""Turns a scene into pixels, by pasting sprites that are in the palette's indexes already.

In RGB, each pixel of each picture would be blended and then looked up in the palette. Here the
insides of a sprite are copied, and its few translucent pixels come from a table of all blends.
"""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from rendering.colours import FRAME, Colour
from rendering.figures import Figure
from rendering.outlines import Point
from rendering.palette import colours, indexed, palette_bytes, png_of_rows
from rendering.scene import Backdrop, Block, Item, Scene, pixel_of

_OPACITIES = 16
_SPRITES_KEPT = 1000
"""Of about 12 KB each."""
_BACKDROPS_KEPT = 8
_LARGEST_KEPT_SIZE = 720

Pixels = NDArray[np.uint8]


class _Sprite(NamedTuple):
    left: int
    top: int
    pixels: Pixels
    solid: NDArray[np.bool_]
    edge: NDArray[np.intp]
    """Where the translucent pixels lie, counted along the picture's rows from the first."""
    blends: NDArray[np.intp]
    """For each of those, where its blends with every index begin in `_blends`."""


_SpriteMaker = Callable[[Figure, float, Point, int], _Sprite]


def scene_png(scene: Scene) -> bytes:
    return png_of_rows(_rows(scene).data, scene.backdrop.size)


def compose(scene: Scene) -> Image.Image:
    """The scene as an RGB picture."""
    image = Image.fromarray(_rows(scene)[:, 1:])
    image.putpalette(palette_bytes())
    return image.convert("RGB")


def _rows(scene: Scene) -> Pixels:
    """As PNG wants them, each after a zero. All of the scene must lie inside its backdrop."""
    if max(scene.backdrop.size) > _LARGEST_KEPT_SIZE:
        # A rare large picture must not push out what every tap needs.
        sprite_of = cache(_sprite)
        rows = _blank(scene.backdrop, sprite_of)
    else:
        sprite_of = _kept_sprite
        rows = _kept_blank(scene.backdrop, sprite_of).copy()
    _paste(rows, scene.items, sprite_of)
    return rows


def _blank(backdrop: Backdrop, sprite_of: _SpriteMaker) -> Pixels:
    width, height = backdrop.size
    rows = np.zeros((height, 1 + width), np.uint8)
    _paste(rows, (Block((0, 0, width, height), FRAME), *backdrop.items), sprite_of)
    return rows


def _paste(rows: Pixels, items: Iterable[Item], sprite_of: _SpriteMaker) -> None:
    picture, in_line, stride, table = rows[:, 1:], rows.ravel(), rows.shape[1], _blends()
    for item in items:
        if isinstance(item, Block):
            left, top, right, bottom = item.box
            picture[top:bottom, left:right] = _index(item.colour)
            continue
        figure, at, scale = item
        x, y, shift = pixel_of(at)
        left, top, pixels, solid, edge, blends = sprite_of(figure, scale, shift, stride)
        x, y, (height, width) = x + left, y + top, pixels.shape
        if figure.ground:
            picture[y : y + height, x : x + width] = pixels
        else:
            np.copyto(picture[y : y + height, x : x + width], pixels, where=solid)
            onward = in_line[y * stride + 1 + x :]
            onward[edge] = table[blends + onward[edge]]


def _sprite(figure: Figure, scale: float, shift: Point, stride: int) -> _Sprite:
    image, left, top = figure.sprite(scale, shift)
    pixels = np.asarray(indexed(image.convert("RGB")))
    opacity = np.rint(np.asarray(image.convert("RGBA"))[..., 3] / 255 * _OPACITIES).astype(np.intp)
    ys, xs = np.nonzero(opacity % _OPACITIES)
    blends = (opacity[ys, xs] * len(colours()) + pixels[ys, xs]) * len(colours())
    return _Sprite(left, top, pixels, opacity == _OPACITIES, ys * stride + xs, blends)


_kept_sprite = lru_cache(_SPRITES_KEPT)(_sprite)
_kept_blank = lru_cache(_BACKDROPS_KEPT)(_blank)


@cache
def _blends() -> Pixels:
    """By opacity, the index on top and the index underneath."""
    under = Image.fromarray(np.array([colours()] * len(colours()), np.uint8))
    over = under.transpose(Image.Transpose.TRANSPOSE)
    mixed = (Image.blend(under, over, step / _OPACITIES) for step in range(_OPACITIES))
    return np.frombuffer(b"".join(indexed(each).tobytes() for each in mixed), np.uint8)


@cache
def _index(colour: Colour) -> int:
    return indexed(Image.new("RGB", (1, 1), colour)).tobytes()[0]
