"""Marks that mean the same in both games."""

from collections.abc import Collection, Iterator, Sequence

from engine.game import Move, Seat
from engine.grid import Barriers, Side, Square
from rendering import pieces, signs
from rendering.colours import ADVICE, INK, Colour
from rendering.layout import Layout
from rendering.marks import Marks
from rendering.outlines import Point
from rendering.scene import Item

_NAME_SIZE = 42


def route(
    layout: Layout, start: Square, end: Square, barriers: Barriers, via: Sequence[Square]
) -> tuple[Point, ...]:
    """The points after `start` on a way of two steps that bends on the first fit of `via`."""

    def joined(one: Square, other: Square) -> bool:
        return any(layout.grid.step(one, side, barriers) == other for side in Side)

    bends = [square for square in via if joined(start, square) and joined(square, end)]
    return tuple(layout.offset(start, square) for square in (*bends[:1], end))


def walked(layout: Layout, seat: Seat, start: Square, path: tuple[Point, ...]) -> Iterator[Item]:
    yield layout.on(pieces.trail(seat, path), start)
    yield layout.on(pieces.footprint(seat), start)


def targets(layout: Layout, seat: Seat, marks: Marks, pawns: Collection[Square]) -> Iterator[Item]:
    for square in marks.targets:
        name = layout.grid.name(square)
        if square in pawns:
            yield layout.put(signs.tag(name), layout.beside(square, 0, 0.24))
        else:
            yield layout.on(signs.target(seat), square)
            yield layout.put(
                signs.lettering(name, _NAME_SIZE, INK), layout.beside(square, 0, -0.02)
            )


def judged_moves(marks: Marks) -> Iterator[tuple[Move, Colour]]:
    """The wrong move, then the advice on top, each with its colour."""
    for move, colour in ((marks.mistake, INK), (marks.suggested, ADVICE)):
        if move:
            yield move, colour


def proposed_pawn(layout: Layout, seat: Seat, square: Square, colour: Colour) -> Iterator[Item]:
    yield layout.on(pieces.halo(colour), square)
    yield layout.on(pieces.ghost(seat), square)


def verdict(layout: Layout, square: Square, colour: Colour, away_from: Side | None = None) -> Item:
    """A tick or a cross on a corner of the square, clear of one of its sides."""
    right = -0.4 if away_from is Side.EAST else 0.4
    down = 0.4 if away_from is Side.NORTH else -0.4
    return layout.put(signs.verdict(colour), layout.beside(square, right, down))
