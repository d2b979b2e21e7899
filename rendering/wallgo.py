"""The picture of a Wall Go position."""

import math
from collections.abc import Iterator
from functools import cache

from engine.game import Move, Seat, Setup
from engine.grid import Barriers, Side, Square, squares_of
from engine.wallgo.moves import GRID, Placement, Turn, Wall, wall_at
from engine.wallgo.rules import WallGoState
from rendering import frame, overlays, pieces, signs
from rendering.colours import CHOSEN, INK, MUTED, WHITE, Colour
from rendering.figures import Figure, Fill
from rendering.layout import Layout
from rendering.marks import Marks, WallGoMarks
from rendering.outlines import Point, box, moved
from rendering.scene import Block, Item
from rendering.seats import SEAT_STYLES

_NO_CHOICES = WallGoMarks()


def backdrop(layout: Layout, setup: Setup) -> Iterator[Item]:
    return frame.empty_board(layout)


def position(layout: Layout, state: WallGoState, marks: Marks) -> Iterator[Item]:
    choices = marks if isinstance(marks, WallGoMarks) else _NO_CHOICES
    pawns = {square: seat for seat, own in enumerate(state.pawns, 1) for square in squares_of(own)}
    yield from frame.seat_chips(layout, state, state.scores(), [_squares_icon()] * len(state.pawns))
    yield from _territory(layout, state, marks.projected)
    if marks.column is not None:
        yield from frame.chosen_column(layout, marks.column)
    # Advice draws a move of its own, which the traces of the last one would muddle.
    last_move = None if marks.suggested or marks.mistake else state.last_move
    if last_move and state.last_mover:
        yield from _last_walk(layout, state, state.last_mover, last_move)
    if state.turn:
        yield from _chosen_walk(layout, state, state.turn, choices)
        if choices.landing is not None:
            pawns = {square: seat for square, seat in pawns.items() if square != choices.selected}
            pawns[choices.landing] = state.turn
    yield from _walls(layout, state, last_move, choices.broken)
    yield from (layout.on(pieces.pawn(seat), square) for square, seat in pawns.items())
    if state.turn is None:
        yield from _territory_sizes(layout, state)
        return
    yield from overlays.targets(layout, state.turn, marks, pawns)
    yield from _wall_choices(layout, state.turn, choices)
    for move, colour in overlays.judged_moves(marks):
        yield from _judged(layout, state, state.turn, move, colour)


@cache
def _squares_icon() -> Figure:
    corners = [(x, y) for x in (-6, 6) for y in (-6, 6)]
    return Figure(*(Fill(moved(box(4.6, 4.6, 1.5), x, y), MUTED) for x, y in corners))


def _territory(layout: Layout, state: WallGoState, projected: bool) -> Iterator[Item]:
    secured = [sum(own) for own in state.territories()]
    reached = state.projected() if projected else secured
    half = layout.pitch / 2
    for seat, (own, near) in enumerate(zip(secured, reached, strict=True), 1):
        for square in squares_of(near & ~own):
            yield layout.on(pieces.claimed_tile(seat), square)
        for square in squares_of(own):
            x, y = layout.centre(square)
            cell = round(x - half), round(y - half), round(x + half), round(y + half)
            yield Block(cell, SEAT_STYLES[seat - 1].light)
            yield layout.on(pieces.secured_tile(seat), square)


def _route(
    layout: Layout, barriers: Barriers, pawns: int, start: Square, end: Square, broken: Wall | None
) -> tuple[Point, ...]:
    """A way for a walk: over empty squares, and through the broken wall where it can."""
    via = list(squares_of(GRID.spread(1 << start, Barriers()) & ~pawns & ~(1 << start)))
    if broken:
        barriers = broken.toggled_in(barriers) if broken.stands_in(barriers) else barriers
        via.sort(key=lambda square: square not in broken.squares)
    return overlays.route(layout, start, end, barriers, via if start != end else ())


def _last_walk(layout: Layout, state: WallGoState, seat: Seat, move: Move) -> Iterator[Item]:
    if isinstance(move, Placement):
        yield layout.on(pieces.halo(SEAT_STYLES[seat - 1].light), move.square)
    elif isinstance(move, Turn) and move.start != move.end:
        before = state.walls[-1][0].toggled_in(state.barriers)
        path = _route(layout, before, state.occupied, move.start, move.end, move.broken)
        yield from overlays.walked(layout, seat, move.start, path)


def _chosen_walk(
    layout: Layout, state: WallGoState, seat: Seat, marks: WallGoMarks
) -> Iterator[Item]:
    square = marks.selected if marks.landing is None else marks.landing
    if square is None:
        return
    yield layout.on(pieces.tile(CHOSEN), square)
    yield layout.on(pieces.halo(INK), square)
    if marks.selected is not None and marks.selected != square:
        path = _route(layout, state.barriers, state.occupied, marks.selected, square, marks.broken)
        yield from overlays.walked(layout, seat, marks.selected, path)


def _wall(layout: Layout, wall: Wall, seat: Seat, ring: Colour | None = None) -> Item:
    return layout.put(pieces.wall(seat, 1, wall.side is Side.NORTH, ring), layout.edge(*wall))


def _rubble(layout: Layout, wall: Wall) -> Item:
    return layout.put(pieces.rubble(wall.side is Side.NORTH), layout.edge(*wall))


def _walls(
    layout: Layout, state: WallGoState, last_move: Move | None, broken: Wall | None
) -> Iterator[Item]:
    newest = None
    if isinstance(last_move, Turn):
        newest = wall_at(last_move.end, last_move.side)
        if last_move.broken:
            yield _rubble(layout, last_move.broken)
    for wall, seat in state.walls:
        if wall == broken:
            yield _rubble(layout, wall)
        else:
            yield _wall(
                layout, wall, seat, SEAT_STYLES[seat - 1].colour if wall == newest else None
            )


def _wall_choices(layout: Layout, seat: Seat, marks: WallGoMarks) -> Iterator[Item]:
    if marks.landing is not None:
        style = SEAT_STYLES[seat - 1]
        for side in marks.sides:
            slot = pieces.wall_slot(1, side in (Side.NORTH, Side.SOUTH), style.colour, WHITE)
            yield layout.put(slot, layout.edge(marks.landing, side))
        for side in marks.sides:
            yield layout.put(signs.side_arrow(side), layout.edge(marks.landing, side, 0.62))
    for number, wall in enumerate(marks.breakable, 1):
        yield layout.put(signs.number(number), layout.edge(*wall))


def _judged(
    layout: Layout, state: WallGoState, seat: Seat, move: Move, colour: Colour
) -> Iterator[Item]:
    if isinstance(move, Placement):
        yield from overlays.proposed_pawn(layout, seat, move.square, colour)
        yield overlays.verdict(layout, move.square, colour)
    if not isinstance(move, Turn):
        return
    if move.start == move.end:
        yield layout.on(pieces.halo(colour), move.end)
    else:
        yield from overlays.proposed_pawn(layout, seat, move.end, colour)
        path = _route(layout, state.barriers, state.occupied, move.start, move.end, move.broken)
        yield layout.on(signs.arrow(path, colour), move.start)
        yield layout.on(pieces.pawn(seat), move.start)
    if wall := wall_at(move.end, move.side):
        yield _wall(layout, wall, seat, colour)
    yield overlays.verdict(layout, move.end, colour, move.side)


def _territory_sizes(layout: Layout, state: WallGoState) -> Iterator[Item]:
    for seat, own in enumerate(state.territories(), 1):
        for territory in own:
            size = territory.bit_count()
            if empty := territory & ~state.occupied:
                yield layout.on(signs.territory_size(seat, size), _most_central(empty))
            else:
                at = layout.beside(_most_central(territory), 0.2, 0.22)
                yield layout.put(signs.tag(str(size), SEAT_STYLES[seat - 1].dark), at)


def _most_central(mask: int) -> Square:
    places = {square: divmod(square, GRID.size) for square in squares_of(mask)}
    return min(places, key=lambda one: sum(math.dist(places[one], at) for at in places.values()))
