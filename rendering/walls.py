"""Walls and fences: standing, on offer and broken."""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from engine.game import NOBODY, Seat
from rendering.colours import INK, REFUSED, SHADOW, TILE_EDGE, WHITE, Colour
from rendering.figures import Figure, Fill
from rendering.outlines import Outline, bar, disc, emblem, moved, turned
from rendering.seats import SEAT_STYLES

_OUTLINE = 2.2
_DEPTH = 2.5


class Beam(NamedTuple):
    """The size of a game's walls, chosen so that two that meet do not overlap."""

    reach: float
    """From the middle to the centre of a round end."""
    radius: float
    inlays: int

    def outline(self, horizontal: bool, margin: float = 0) -> Outline:
        return _laid(bar((-self.reach, 0), (self.reach, 0), self.radius + margin), horizontal)


def _laid(outline: Outline, horizontal: bool) -> Outline:
    return outline if horizontal else turned(outline, math.pi / 2)


def _inlay(seat: Seat, beam: Beam) -> Iterator[Fill]:
    """A pattern that tells walls apart where colour does not: dots, a line, diamonds, stripes."""
    if seat == NOBODY:
        return
    style, radius = SEAT_STYLES[seat - 1], beam.radius
    spots = [(n - beam.inlays // 2) * 2 * beam.reach / beam.inlays for n in range(beam.inlays)]
    if style.shape == "circle":
        yield from (Fill(disc(radius * 0.44, (x, 0)), WHITE) for x in spots)
    elif style.shape == "square":
        yield Fill(bar((spots[0] - 4, 0), (spots[-1] + 4, 0), radius * 0.24), WHITE)
    elif style.shape == "diamond":
        yield from (Fill(moved(emblem("diamond", radius * 0.6), x, 0), style.dark) for x in spots)
    else:
        slash = ((1, -radius), (7, -radius), (-1, radius), (-7, radius))
        yield from (Fill(moved(slash, x, 0), style.wash) for x in spots)


@cache
def standing(seat: Seat, beam: Beam, horizontal: bool, ring: Colour | None = None) -> Figure:
    """A ring round it singles it out. One that nobody built is bare wood."""
    style = None if seat == NOBODY else SEAT_STYLES[seat - 1]
    face, edge = (style.colour, style.dark) if style else (TILE_EDGE, INK)

    def layer(margin: float, down: float, colour: Colour) -> Fill:
        return Fill(moved(beam.outline(horizontal, margin), 0, down - _DEPTH / 2), colour)

    under = [layer(_OUTLINE + 0.5, _DEPTH + 2.5, SHADOW)]
    if ring:
        under = [layer(11, _DEPTH / 2, ring), layer(6.8, _DEPTH / 2, WHITE)]
    return Figure(
        *under,
        layer(_OUTLINE, _DEPTH, edge),
        layer(_OUTLINE, 0, edge),
        layer(0, 0, face),
        *(
            Fill(moved(_laid(outline, horizontal), 0, -_DEPTH / 2), colour)
            for outline, colour in _inlay(seat, beam)
        ),
    )


@cache
def slot(beam: Beam, horizontal: bool, edge: Colour, inside: Colour) -> Figure:
    """The outline of a wall that is not there yet."""
    return Figure(
        Fill(beam.outline(horizontal, 1), edge), Fill(beam.outline(horizontal, -2), inside)
    )


@cache
def rubble(horizontal: bool) -> Figure:
    """The two jagged stumps of a broken wall, and some chips."""
    stump = ((22, -8), (36, -8), (36, 8), (18, 8), (26, 2), (19, -2))
    chip = ((-5, -3), (4, -5), (2, 5))
    shards = [stump, disc(8, (36, 0)), moved(chip, 17, -19), moved(turned(chip, 1), 20, 20)]
    shards += [turned(shard, math.pi) for shard in shards]
    return Figure(*(Fill(_laid(shard, horizontal), REFUSED) for shard in shards))
