"""One fixed palette for every picture, which makes the files small and quick to write."""

import math
import struct
import zlib
from collections.abc import Iterator
from functools import cache

from isal import isal_zlib
from PIL import Image

from rendering.colours import (
    ADVICE,
    CHIP,
    CHOSEN,
    FRAME,
    GOLD,
    GROUT,
    INK,
    MUTED,
    REFUSED,
    SHADOW,
    TILE,
    TILE_EDGE,
    WHITE,
    Colour,
    mix,
)
from rendering.seats import SEAT_STYLES

# One index stays free, for the pixels that an animation leaves unchanged.
MAX_COLOURS = 255
# Pillow looks colours up at six bits a channel, so closer ones would be confused.
_LEAST_DISTANCE = 8
_BLEND_STEPS = 16
_QUICK_COMPRESSION = 2
_THOROUGH_COMPRESSION = 7
_SMALL_FILE_BYTES = 40_000
_MOST_HEADER_BYTES = 900
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_EIGHT_BIT_PALETTE = (8, 3, 0, 0, 0)


def _flat_colours() -> Iterator[Colour]:
    grounds: list[Colour] = [TILE, GROUT, TILE_EDGE, CHOSEN]
    yield from (FRAME, CHIP, MUTED, WHITE, ADVICE, REFUSED, GOLD, *grounds)
    for style in SEAT_STYLES:
        yield from (style.colour, style.dark, style.light, style.ground, style.wash)
        grounds += [style.ground, style.wash]
    for ground in grounds:
        yield mix(ground, SHADOW, SHADOW[-1] / 255)


def _meeting_colours() -> Iterator[tuple[Colour, Colour]]:
    """The pairs that share a smooth edge."""
    yield from ((INK, other) for other in (WHITE, TILE, GROUT, MUTED, GOLD, CHOSEN))
    yield from ((WHITE, other) for other in (ADVICE, REFUSED, TILE_EDGE))
    yield ADVICE, GROUT
    for style in SEAT_STYLES:
        yield from ((style.dark, other) for other in (TILE, GROUT, style.colour, style.ground))
        yield from ((style.colour, other) for other in (WHITE, CHIP, style.ground))
        yield from ((style.ground, other) for other in (INK, GROUT, style.wash))


@cache
def colours() -> tuple[Colour, ...]:
    """The flat colours, then the blends along edges, each time the one that is missed most."""
    chosen: list[Colour] = []
    for colour in _flat_colours():
        if all(math.dist(colour, other) >= _LEAST_DISTANCE for other in chosen):
            chosen.append(colour)
    blends = {
        mix(start, end, step / _BLEND_STEPS)
        for start, end in _meeting_colours()
        for step in range(1, _BLEND_STEPS)
    }
    error = {blend: min(math.dist(blend, other) for other in chosen) for blend in sorted(blends)}
    while len(chosen) < MAX_COLOURS:
        worst = max(error, key=error.__getitem__)
        if error[worst] < _LEAST_DISTANCE:
            break
        chosen.append(worst)
        error = {blend: min(old, math.dist(blend, worst)) for blend, old in error.items()}
    return tuple(chosen)


@cache
def palette_bytes() -> bytes:
    return bytes(channel for colour in colours() for channel in colour)


@cache
def _palette_image() -> Image.Image:
    image = Image.new("P", (1, 1))
    image.putpalette(palette_bytes())
    # Pillow allocates its look-up table on first use: do that before threads share it.
    Image.new("RGB", (1, 1)).quantize(palette=image, dither=Image.Dither.NONE)
    return image


def indexed(image: Image.Image) -> Image.Image:
    return image.quantize(palette=_palette_image(), dither=Image.Dither.NONE)


def to_png(image: Image.Image) -> bytes:
    """An RGB picture as a PNG in the fixed palette."""
    # Each row starts with its filter's number, and the padding that cropping adds says "none".
    return png_of_rows(indexed(image).crop((-1, 0, *image.size)).tobytes(), image.size)


def png_of_rows(rows: bytes | memoryview, size: tuple[int, int]) -> bytes:
    """From the palette's indexes, each row after a zero. Packed harder if it comes out large."""
    # Pillow's own writer is held to zlib, which takes four times as long for the same size.
    packed = isal_zlib.compress(rows, _QUICK_COMPRESSION)
    if len(packed) > _SMALL_FILE_BYTES - _MOST_HEADER_BYTES:
        packed = zlib.compress(rows, _THOROUGH_COMPRESSION)
    chunks = (
        b"IHDR" + struct.pack(">II5B", *size, *_EIGHT_BIT_PALETTE),
        b"PLTE" + palette_bytes(),
        b"IDAT" + packed,
        b"IEND",
    )
    return _PNG_SIGNATURE + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )
