"""The things on the board: squares, pawns, walls and the traces of the last move."""

import math
from collections.abc import Iterator
from functools import cache

from engine.game import Seat
from rendering.colours import INK, SHADOW, TILE, TILE_EDGE, WHITE, Colour
from rendering.figures import Figure, Fill, stroke
from rendering.layout import PITCH
from rendering.outlines import Outline, Point, bar, box, disc, emblem, grown, hollow, moved, turned
from rendering.seats import SEAT_STYLES

TILE_REACH = 46
TILE_ROUNDING = 11
PAWN_RADIUS = 29
WALL_RADIUS = 8
_OUTLINE = 2.2
_PAWN_DEPTH = 5
_WALL_DEPTH = 2.5
_TRAIL_OPACITY = 120


def _face(colour: Colour) -> Fill:
    return Fill(box(TILE_REACH, TILE_REACH, TILE_ROUNDING), colour)


@cache
def tile(colour: Colour = TILE) -> Figure:
    return Figure(Fill(moved(_face(colour).outline, 0, 2), TILE_EDGE), _face(colour))


@cache
def claimed_tile(seat: Seat) -> Figure:
    """A square that leans to a seat: projected territory, or its goal."""
    style = SEAT_STYLES[seat - 1]
    return Figure(_face(style.wash), Fill(emblem(style.shape, 9), style.ground))


@cache
def secured_tile(seat: Seat) -> Figure:
    style = SEAT_STYLES[seat - 1]
    return Figure(_face(style.ground), Fill(emblem(style.shape, 15), style.light))


@cache
def token(seat: Seat, radius: float) -> Figure:
    """The seat's shape, flat."""
    style = SEAT_STYLES[seat - 1]
    return Figure(Fill(emblem(style.shape, radius), style.colour))


@cache
def pawn(seat: Seat) -> Figure:
    style = SEAT_STYLES[seat - 1]

    def layer(radius: float, margin: float, down: float, colour: Colour) -> Fill:
        return Fill(moved(emblem(style.shape, radius, margin), 0, down - _PAWN_DEPTH / 2), colour)

    return Figure(
        layer(PAWN_RADIUS, _OUTLINE + 1.5, _PAWN_DEPTH + 3, SHADOW),
        *(layer(PAWN_RADIUS, _OUTLINE, down, style.dark) for down in range(_PAWN_DEPTH + 1)),
        layer(PAWN_RADIUS, 0, 0, style.light),
        layer(PAWN_RADIUS - 1.2, 0, 1.4, style.colour),
        layer(PAWN_RADIUS * 0.42, 0, 1.8, style.dark),
        layer(PAWN_RADIUS * 0.42, 0, 0, WHITE),
    )


@cache
def footprint(seat: Seat) -> Figure:
    """Where a pawn stood."""
    style = SEAT_STYLES[seat - 1]
    return Figure(
        Fill(emblem(style.shape, 13, 4.5), style.colour), Fill(emblem(style.shape, 13), TILE)
    )


@cache
def trail(seat: Seat, path: tuple[Point, ...]) -> Figure:
    """The way that a pawn came, from the origin through these points."""
    colour = (*SEAT_STYLES[seat - 1].colour, _TRAIL_OPACITY)
    return Figure(*stroke(((0, 0), *path), 7, colour))


@cache
def halo(colour: Colour) -> Figure:
    """A frame round one square."""
    outer = box(TILE_REACH + 1, TILE_REACH + 1, TILE_ROUNDING + 2)
    return Figure(
        Fill(hollow(outer, box(TILE_REACH - 4, TILE_REACH - 4, TILE_ROUNDING - 3)), colour)
    )


def wall_outline(seat: Seat, squares: int, horizontal: bool, margin: float = 0) -> Outline:
    """Each seat's walls end in its own way: round, square, pointed or bevelled."""
    reach, side = squares * PITCH / 2 - 4, WALL_RADIUS
    rounding, tip = {
        "circle": (side - 0.1, 0.0),
        "square": (1.5, 0.0),
        "diamond": (1.0, side),
        "heart": (4.0, 0.0),
    }[SEAT_STYLES[seat - 1].shape]
    x, y = reach - rounding - (0 if tip else 2), side - rounding
    core = ((tip - x, -y), (x - tip, -y), (x, 0), (x - tip, y), (tip - x, y), (-x, 0))
    return _laid(grown(core, rounding + margin), horizontal)


def _laid(outline: Outline, horizontal: bool) -> Outline:
    return outline if horizontal else turned(outline, math.pi / 2)


def _inlay(seat: Seat, squares: int) -> Iterator[Fill]:
    """A pattern that tells walls apart where colour does not: dots, a line, diamonds, stripes."""
    style = SEAT_STYLES[seat - 1]
    count = 4 * squares - 1
    spots = [(n - count // 2) * 23 for n in range(count)]
    if style.shape == "circle":
        yield from (Fill(disc(3.8, (x, 0)), WHITE) for x in spots)
    elif style.shape == "square":
        yield Fill(box(spots[-1] + 6, 1.9), WHITE)
    elif style.shape == "diamond":
        yield from (Fill(moved(emblem("diamond", 4.6), x, 0), style.dark) for x in spots[1::2])
    else:
        slash = ((1, -WALL_RADIUS), (7, -WALL_RADIUS), (-1, WALL_RADIUS), (-7, WALL_RADIUS))
        yield from (Fill(moved(slash, x, 0), style.wash) for x in spots)


@cache
def wall(seat: Seat, squares: int, horizontal: bool, ring: Colour | None = None) -> Figure:
    """A wall or a fence. A ring round it singles it out."""
    style = SEAT_STYLES[seat - 1]

    def layer(margin: float, down: float, colour: Colour) -> Fill:
        outline = wall_outline(seat, squares, horizontal, margin)
        return Fill(moved(outline, 0, down - _WALL_DEPTH / 2), colour)

    under = [layer(_OUTLINE + 1, _WALL_DEPTH + 2.5, SHADOW)]
    if ring:
        under = [layer(10, _WALL_DEPTH / 2, ring), layer(6.2, _WALL_DEPTH / 2, WHITE)]
    return Figure(
        *under,
        layer(_OUTLINE, _WALL_DEPTH, style.dark),
        layer(_OUTLINE, 0, style.dark),
        layer(0, 0, style.colour),
        *(
            Fill(moved(_laid(outline, horizontal), 0, -_WALL_DEPTH / 2), colour)
            for outline, colour in _inlay(seat, squares)
        ),
    )


@cache
def wall_slot(squares: int, horizontal: bool, edge: Colour, inside: Colour) -> Figure:
    """The outline of a wall that is not there yet."""
    reach = squares * PITCH / 2 - 13
    return Figure(
        Fill(_laid(bar((-reach, 0), (reach, 0), WALL_RADIUS + 1), horizontal), edge),
        Fill(_laid(bar((-reach, 0), (reach, 0), WALL_RADIUS - 2), horizontal), inside),
    )


@cache
def rubble(horizontal: bool) -> Figure:
    """The two jagged stumps of a broken wall, and some chips."""
    stump = ((20, -8), (44, -8), (44, 8), (15, 8), (24, 2), (16, -2))
    chip = ((-4, -3), (4, -4), (1, 5))
    shards = [stump, moved(chip, 7, -15), moved(turned(chip, 1), 9, 17)]
    shards += [turned(shard, math.pi) for shard in shards]
    return Figure(*(Fill(_laid(shard, horizontal), INK) for shard in shards))


@cache
def ghost(seat: Seat) -> Figure:
    """Where a pawn would stand."""
    style = SEAT_STYLES[seat - 1]
    return Figure(
        Fill(emblem(style.shape, PAWN_RADIUS - 5, 4), style.colour),
        Fill(emblem(style.shape, PAWN_RADIUS - 5), style.ground),
        Fill(emblem(style.shape, PAWN_RADIUS * 0.36), WHITE),
    )
