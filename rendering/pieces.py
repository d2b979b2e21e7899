"""The things on the board: squares, pawns and the traces of the last move."""

from functools import cache

from engine.game import Seat
from rendering.colours import ADVICE, CHOSEN, GROUT, SHADOW, TILE, TILE_EDGE, WHITE, Colour
from rendering.figures import Figure, Fill, Line
from rendering.outlines import Point, box, emblem, hollow, moved
from rendering.seats import SEAT_STYLES

TILE_REACH = 46
_TILE_ROUNDING = 12
_PAWN_RADIUS = 29
_OUTLINE = 2.2
_PAWN_DEPTH = 5
_TRAIL_OPACITY = 130

_FACE = box(TILE_REACH, TILE_REACH, _TILE_ROUNDING)
_TILE_SIDE = Fill(moved(_FACE, 0, 2), TILE_EDGE)


@cache
def tile(colour: Colour = TILE) -> Figure:
    return Figure(_TILE_SIDE, Fill(_FACE, colour), ground=GROUT)


@cache
def projected_tile(seat: Seat) -> Figure:
    style = SEAT_STYLES[seat - 1]
    mark = Fill(emblem(style.shape, 11.5), style.ground)
    return Figure(*tile(style.wash).layers, mark, ground=GROUT)


@cache
def secured_tile(seat: Seat) -> Figure:
    style = SEAT_STYLES[seat - 1]
    return Figure(Fill(_FACE, style.ground), Fill(emblem(style.shape, 15.5), style.light))


@cache
def halo(colour: Colour) -> Figure:
    """A frame round one square."""
    outer = box(TILE_REACH + 2, TILE_REACH + 2, _TILE_ROUNDING + 2)
    inner = box(TILE_REACH - 4, TILE_REACH - 4, _TILE_ROUNDING - 4)
    return Figure(Fill(hollow(outer, inner), colour))


@cache
def spotlight() -> Figure:
    """The square of the pawn in hand."""
    return Figure(Fill(_FACE, CHOSEN), *halo(ADVICE).layers)


@cache
def token(seat: Seat, radius: float) -> Figure:
    """The seat's shape, flat."""
    style = SEAT_STYLES[seat - 1]
    return Figure(Fill(emblem(style.shape, radius), style.colour))


@cache
def pawn(seat: Seat, blank: bool = False) -> Figure:
    """A blank pawn is larger and has no inlay, to make room for a name."""
    style = SEAT_STYLES[seat - 1]
    size = _PAWN_RADIUS + 4 * blank

    def layer(radius: float, margin: float, down: float, colour: Colour) -> Fill:
        return Fill(moved(emblem(style.shape, radius, margin), 0, down - _PAWN_DEPTH / 2), colour)

    inlay = layer(size * 0.42, 0, 1.8, style.dark), layer(size * 0.42, 0, 0, WHITE)
    return Figure(
        layer(size, _OUTLINE + 1.5, _PAWN_DEPTH + 3, SHADOW),
        *(layer(size, _OUTLINE, down, style.dark) for down in range(_PAWN_DEPTH + 1)),
        layer(size, 0, 0, style.light),
        layer(size - 1.2, 0, 1.4, style.colour),
        *(() if blank else inlay),
    )


@cache
def ghost(seat: Seat) -> Figure:
    """Where a pawn would stand."""
    style = SEAT_STYLES[seat - 1]
    return Figure(
        Fill(emblem(style.shape, _PAWN_RADIUS - 3), style.colour),
        Fill(emblem(style.shape, _PAWN_RADIUS - 8), style.ground),
    )


@cache
def footprint(seat: Seat) -> Figure:
    """Where a pawn stood."""
    style = SEAT_STYLES[seat - 1]
    return Figure(Fill(emblem(style.shape, 18), style.colour), Fill(emblem(style.shape, 12), WHITE))


@cache
def trail(seat: Seat, path: tuple[Point, ...]) -> Figure:
    """The way that a pawn came, from the origin through these points."""
    colour = (*SEAT_STYLES[seat - 1].colour, _TRAIL_OPACITY)
    return Figure(Line(((0, 0), *path), 9.5, colour))
