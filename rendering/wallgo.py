"""The picture of a Wall Go position."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import cycle

from engine.game import Move, Seat, Setup
from engine.grid import Barriers, Side, Square, squares_of
from engine.wallgo.moves import GRID, Placement, Turn, Wall, wall_at
from engine.wallgo.rules import WallGoState
from rendering import frame, overlays, pieces, signs, walls
from rendering.colours import CHOSEN, MUTED, TILE_EDGE, WHITE, Colour
from rendering.figures import Figure, Fill
from rendering.layout import PITCH, Layout
from rendering.marks import Marks, WallGoMarks
from rendering.outlines import Point, box, moved
from rendering.scene import Block, Item
from rendering.seats import SEAT_STYLES

_NO_CHOICES = WallGoMarks()
BEAM = walls.Beam(reach=35.5, radius=8.5, inlays=3)
_ARROW_DISTANCE = 0.62
_SQUARES_ICON = Figure(
    *(Fill(moved(box(4.6, 4.6, 1.5), x, y), MUTED) for x in (-6, 6) for y in (-6, 6))
)


def backdrop(layout: Layout, setup: Setup) -> Iterator[Item]:
    return frame.empty_board(layout)


def pawns(state: WallGoState) -> dict[Square, Seat]:
    return {square: seat for seat, own in enumerate(state.pawns, 1) for square in squares_of(own)}


def position(layout: Layout, state: WallGoState, marks: Marks) -> Iterator[Item]:
    choices = marks if isinstance(marks, WallGoMarks) else _NO_CHOICES
    seats, territories = pawns(state), state.territories()
    secured = [sum(own) for own in territories]
    counts = [own.bit_count() for own in secured]
    yield from frame.seat_chips(layout, state, counts, _SQUARES_ICON, state.setup.handicap)
    if marks.projected:
        for seat, (near, own) in enumerate(zip(state.projected(), secured, strict=True), 1):
            tile = pieces.projected_tile(seat)
            yield from [layout.on(tile, at) for at in squares_of(near & ~own)]
    for seat, own in enumerate(secured, 1):
        yield from _secured(layout, seat, own)
    if marks.column is not None:
        yield from frame.chosen_column(layout, marks.column)
    if state.turn:
        yield from _chosen_walk(layout, state, state.turn, choices)
        if choices.landing is not None:
            seats = {square: seat for square, seat in seats.items() if square != choices.selected}
            seats[choices.landing] = state.turn
    last_move = overlays.shown_last_move(state, marks)
    if last_move and state.last_mover:
        yield from _last_walk(layout, state, state.last_mover, last_move)
    judged = list(overlays.judged_moves(marks))
    broken = {choices.broken, *(move.broken for move, _ in judged if isinstance(move, Turn))}
    yield from _walls(layout, state, last_move, broken)
    yield from overlays.pawns(layout, seats, marks)
    if state.turn is None:
        yield from _territory_sizes(layout, territories, state.occupied)
        return
    tints = cycle((SEAT_STYLES[state.turn - 1].ground, CHOSEN, TILE_EDGE))
    faces = {at: tint for (_, own), tint in zip(choices.others, tints, strict=False) for at in own}
    yield from overlays.targets(layout, state.turn, marks, seats, faces)
    yield from _wall_choices(layout, state.turn, choices)
    for move, colour in judged:
        yield from _judged(layout, state, state.turn, move, colour)


def _secured(layout: Layout, seat: Seat, own: int) -> Iterator[Item]:
    """Squares whose joints are coloured too, so that they read as one piece of land."""
    east = own >> 1 & ~GRID.files[-1]
    pairs, touched = own & east, (own | east) & ~GRID.files[-1]
    # The corner between four squares is coloured when at least three of them are owned.
    corners = pairs & touched >> GRID.size | touched & pairs >> GRID.size
    reach = pieces.TILE_REACH / PITCH
    joints = (
        (pairs, (0, -reach), (1, reach)),
        (own & own >> GRID.size, (-reach, -1), (reach, 0)),
        (corners, (reach, reach - 1), (1 - reach, -reach)),
    )
    for mask, top_left, bottom_right in joints:
        for square in squares_of(mask):
            left, top = layout.beside(square, *top_left)
            right, bottom = layout.beside(square, *bottom_right)
            area = round(left), round(top), round(right), round(bottom)
            yield Block(area, SEAT_STYLES[seat - 1].light)
    yield from (layout.on(pieces.secured_tile(seat), square) for square in squares_of(own))


def route(
    layout: Layout,
    barriers: Barriers,
    occupied: int,
    start: Square,
    end: Square,
    broken: Wall | None,
) -> tuple[Point, ...]:
    """A way for a walk: over empty squares, and through the broken wall where it can."""
    via = list(squares_of(GRID.spread(1 << start, Barriers()) & ~occupied & ~(1 << start)))
    if broken:
        barriers = broken.toggled_in(barriers) if broken.stands_in(barriers) else barriers
        via.sort(key=lambda square: square not in broken.squares)
    return overlays.route(layout, start, end, barriers, via if start != end else ())


def _last_walk(layout: Layout, state: WallGoState, seat: Seat, move: Move) -> Iterator[Item]:
    if isinstance(move, Placement):
        yield layout.on(pieces.halo(SEAT_STYLES[seat - 1].colour), move.square)
    elif isinstance(move, Turn) and move.start != move.end:
        before = state.walls[-1][0].toggled_in(state.barriers)
        path = route(layout, before, state.occupied, move.start, move.end, move.broken)
        yield from overlays.walked(layout, seat, move.start, path)


def _chosen_walk(
    layout: Layout, state: WallGoState, seat: Seat, marks: WallGoMarks
) -> Iterator[Item]:
    square = marks.selected if marks.landing is None else marks.landing
    if square is None:
        return
    yield from (layout.on(pieces.spotlight(), lit) for lit in (square, *dict(marks.others)))
    if marks.selected is not None and marks.selected != square:
        path = route(layout, state.barriers, state.occupied, marks.selected, square, marks.broken)
        yield from overlays.walked(layout, seat, marks.selected, path)


@lru_cache(maxsize=1024)
def _wall(layout: Layout, wall: Wall, seat: Seat, ring: Colour | None = None) -> Item:
    return layout.put(walls.standing(seat, BEAM, wall.side is Side.NORTH, ring), layout.edge(*wall))


def _rubble(layout: Layout, wall: Wall) -> Item:
    return layout.put(walls.rubble(wall.side is Side.NORTH), layout.edge(*wall))


def _walls(
    layout: Layout, state: WallGoState, last_move: Move | None, broken: set[Wall | None]
) -> Iterator[Item]:
    newest = None
    if isinstance(last_move, Turn):
        newest = wall_at(last_move.end, last_move.side)
        if last_move.broken:
            yield _rubble(layout, last_move.broken)
    for wall, seat in state.walls:
        if wall in broken:
            yield _rubble(layout, wall)
        else:
            yield _wall(layout, wall, seat, SEAT_STYLES[seat - 1].dark if wall == newest else None)


def _wall_choices(layout: Layout, seat: Seat, marks: WallGoMarks) -> Iterator[Item]:
    if marks.landing is not None:
        style = SEAT_STYLES[seat - 1]
        for side in marks.sides:
            slot = walls.slot(BEAM, side in (Side.NORTH, Side.SOUTH), style.colour, WHITE)
            yield layout.put(slot, layout.edge(marks.landing, side))
        for side in marks.sides:
            yield layout.put(
                signs.side_arrow(side), layout.edge(marks.landing, side, _ARROW_DISTANCE)
            )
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
    if wall := wall_at(move.end, move.side):
        yield _wall(layout, wall, seat, colour)
    if move.start != move.end:
        path = route(layout, state.barriers, state.occupied, move.start, move.end, move.broken)
        yield from overlays.proposed_walk(layout, seat, move.start, path, colour)
    yield overlays.verdict(layout, move.end, colour, move.side)


def _territory_sizes(
    layout: Layout, territories: Sequence[Sequence[int]], occupied: int
) -> Iterator[Item]:
    for seat, own in enumerate(territories, 1):
        for territory in own:
            size = territory.bit_count()
            if empty := territory & ~occupied:
                yield layout.on(signs.territory_size(seat, size), _most_central(empty))
            else:
                at = layout.beside(_most_central(territory), 0.2, 0.22)
                yield layout.put(signs.tag(str(size), SEAT_STYLES[seat - 1].dark), at)


def _most_central(mask: int) -> Square:
    places = {square: divmod(square, GRID.size) for square in squares_of(mask)}
    return min(places, key=lambda one: sum(math.dist(places[one], at) for at in places.values()))
