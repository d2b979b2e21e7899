"""Marks that mean the same in both games."""

from collections.abc import Iterator, Mapping, Sequence

from engine.game import Move, Seat, State
from engine.grid import Barriers, Side, Square
from rendering import pieces, signs
from rendering.colours import ADVICE, INK, WHITE, Colour
from rendering.layout import Layout
from rendering.marks import Marks
from rendering.outlines import Point
from rendering.scene import Item
from rendering.seats import SEAT_STYLES

_CLEAR_OF_A_PAWN = 24
_NAME_SIZE = 44
_NAME_ON_PAWN_SIZE = 38


def route(
    layout: Layout, start: Square, end: Square, barriers: Barriers, via: Sequence[Square]
) -> tuple[Point, ...]:
    """The points after `start` on a way of two steps that bends on the first fit of `via`."""

    between = layout.grid.spread(1 << start, barriers) & layout.grid.spread(1 << end, barriers)
    bends = [square for square in via if between >> square & 1 and square not in (start, end)]
    return tuple(layout.offset(start, square) for square in (*bends[:1], end))


def walked(layout: Layout, seat: Seat, start: Square, path: tuple[Point, ...]) -> Iterator[Item]:
    yield layout.on(pieces.trail(seat, path), start)
    yield layout.on(pieces.footprint(seat), start)


def pawns(layout: Layout, seats: Mapping[Square, Seat], marks: Marks) -> Iterator[Item]:
    for square, seat in seats.items():
        yield layout.piece(pieces.pawn(seat, square in marks.targets), layout.centre(square))


def targets(
    layout: Layout,
    seat: Seat,
    marks: Marks,
    seats: Mapping[Square, Seat],
    faces: Mapping[Square, Colour] | None = None,
) -> Iterator[Item]:
    """Each target's name, on a key or on the pawn that stands there."""
    for square in marks.targets:
        if square in seats:
            size, colour = _NAME_ON_PAWN_SIZE, SEAT_STYLES[seats[square] - 1].writing
        else:
            size, colour = _NAME_SIZE, INK
            face = (faces or {}).get(square, WHITE)
            yield layout.piece(signs.target(seat, face), layout.centre(square))
        name = signs.lettering(layout.grid.name(square), size, colour)
        yield layout.piece(name, layout.beside(square, 0, -0.025))


def judged_moves(marks: Marks) -> Iterator[tuple[Move, Colour]]:
    """The wrong move, then the advice on top, each with its colour."""
    for move, colour in ((marks.mistake, INK), (marks.suggested, ADVICE)):
        if move:
            yield move, colour


def proposed_pawn(layout: Layout, seat: Seat, square: Square, colour: Colour) -> Iterator[Item]:
    yield layout.on(pieces.halo(colour), square)
    yield layout.piece(pieces.ghost(seat), layout.centre(square))


def proposed_walk(
    layout: Layout,
    seat: Seat,
    start: Square,
    path: tuple[Point, ...],
    colour: Colour,
    short: float = _CLEAR_OF_A_PAWN,
) -> Iterator[Item]:
    yield layout.on(signs.arrow(path, colour, short), start)
    yield layout.piece(pieces.pawn(seat), layout.centre(start))


def shown_last_move(state: State, marks: Marks) -> Move | None:
    """Advice draws a move of its own, which the traces of the last one would muddle."""
    return None if marks.suggested or marks.mistake else state.last_move


def verdict(layout: Layout, square: Square, colour: Colour, away_from: Side | None = None) -> Item:
    """A tick or a cross on a corner of the square, clear of one of its sides."""
    right = -0.4 if away_from is Side.EAST else 0.4
    down = 0.4 if away_from is Side.NORTH else -0.4
    return layout.piece(signs.verdict(colour), layout.beside(square, right, down))
