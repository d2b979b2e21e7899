"""The picture of a Korridor position."""

from collections.abc import Iterator
from functools import cache, lru_cache

from engine.game import Move, Seat, Setup
from engine.grid import Side, Square
from engine.korridor.moves import GRID, Fence, Step
from engine.korridor.rules import GOAL_SIDES, KorridorState
from rendering import frame, overlays, pieces, signs, walls
from rendering.colours import ADVICE, INK, MUTED, REFUSED, WHITE, Colour
from rendering.figures import Figure, Fill, Text
from rendering.layout import Layout
from rendering.marks import KorridorMarks, Marks
from rendering.outlines import box, emblem, moved
from rendering.scene import Item, panel
from rendering.seats import SEAT_STYLES
from rendering.view import appears_as, lies_flat, on_screen

BEAM = walls.Beam(reach=78, radius=10.5, inlays=5)
_GOAL_BAND = 13
_HINTS = {True: walls.Beam(78, 6, 0), False: walls.Beam(39, 6, 0)}
"""By whether they lie flat. Upright hints are short, or they would run into one line."""
_PICKET = ((-3.5, -9), (0, -15), (3.5, -9), (3.5, 14), (-3.5, 14))
_FENCE_ICON = Figure(
    *(Fill(moved(_PICKET, x, 0), MUTED) for x in (-11, 0, 11)),
    *(Fill(moved(box(14, 1.6), 0, y), MUTED) for y in (-3, 7)),
)


def backdrop(layout: Layout, setup: Setup) -> Iterator[Item]:
    yield from _goal_bands(layout, setup)
    yield from frame.empty_board(layout)
    start = KorridorState.start(setup)
    for square in range(GRID.size**2):
        seats = tuple(seat for seat in setup.seats if start.goal(seat) >> square & 1)
        if seats:
            yield layout.on(_goal_tile(seats), square)


def _goal_bands(layout: Layout, setup: Setup) -> Iterator[Item]:
    """Tabs in the seats' colours that stick out from under the board."""
    left, top, right, bottom = layout.area(-frame.RIM)
    far_left, far_top, far_right, far_bottom = layout.area(frame.RIM + _GOAL_BAND)
    bands = {
        Side.NORTH: (left, far_top, right, top),
        Side.EAST: (right, top, far_right, bottom),
        Side.SOUTH: (left, bottom, right, far_bottom),
        Side.WEST: (far_left, top, left, bottom),
    }
    for style, side in zip(SEAT_STYLES, GOAL_SIDES[setup.players], strict=False):
        yield from panel(
            bands[appears_as(layout.up, side)], round(_GOAL_BAND * layout.unit), style.colour
        )


@cache
def _goal_tile(seats: tuple[Seat, ...]) -> Figure:
    """With four players, a corner is the goal of two."""
    first, *others = (SEAT_STYLES[seat - 1] for seat in seats)
    if not others:
        return Figure(*pieces.tile(first.wash).layers, Fill(emblem(first.shape, 17), first.ground))
    return Figure(
        *(
            Fill(moved(emblem(style.shape, 15), right, 0), style.ground)
            for style, right in zip((first, *others), (-20, 20), strict=True)
        )
    )


def pawns(state: KorridorState) -> dict[Square, Seat]:
    return {square: seat for seat, square in enumerate(state.pawns, 1)}


def position(layout: Layout, state: KorridorState, marks: Marks) -> Iterator[Item]:
    yield from frame.seat_chips(layout, state, state.fences_left, _FENCE_ICON)
    if marks.column is not None:
        yield from frame.chosen_column(layout, marks.column)
    last_move = overlays.shown_last_move(state, marks)
    if isinstance(last_move, Step) and state.last_mover and state.earlier:
        start = state.earlier[-1][0][state.last_mover - 1]
        path = overlays.route(layout, start, last_move.square, state.barriers, state.pawns)
        yield from overlays.walked(layout, state.last_mover, start, path)
    for fence, seat in state.fences:
        ring = SEAT_STYLES[seat - 1].dark if fence == last_move else None
        yield _fence(layout, fence, seat, ring)
    yield from overlays.pawns(layout, pawns(state), marks)
    if state.turn is None:
        return
    yield from overlays.targets(layout, state.turn, marks, pawns(state))
    if isinstance(marks, KorridorMarks):
        yield from _slots(layout, state.turn, marks)
        if marks.preview:
            yield from _preview(layout, state, state.turn, marks.preview, marks.preview_legal)
    for move, colour in overlays.judged_moves(marks):
        yield from _judged(layout, state, state.turn, move, colour)


@lru_cache(maxsize=2048)
def _fence(layout: Layout, fence: Fence, seat: Seat, ring: Colour | None) -> Item:
    figure = walls.standing(seat, BEAM, lies_flat(layout.up, fence.horizontal), ring)
    return layout.put(figure, layout.corner(fence.square))


@cache
def _hub(name: str) -> Figure:
    return Figure(
        Fill(box(31, 22, 22), INK), Fill(box(28.5, 19.5, 19.5), WHITE), Text(name, 35, INK)
    )


def _slots(layout: Layout, seat: Seat, marks: KorridorMarks) -> Iterator[Item]:
    """The middle of each fence on offer bears its name; a preview leaves only faint lines."""
    style = SEAT_STYLES[seat - 1]
    colours = (style.ground, style.wash) if marks.preview else (style.colour, WHITE)
    for slot in marks.slots:
        flat = lies_flat(layout.up, slot.horizontal)
        hint = walls.slot(_HINTS[flat], flat, *colours)
        yield layout.put(hint, layout.corner(slot.square))
    if not marks.preview:
        for square in sorted({slot.square for slot in marks.slots}):
            yield layout.piece(_hub(GRID.name(square)), layout.corner(square))


def _preview(
    layout: Layout, state: KorridorState, seat: Seat, fence: Fence, legal: bool
) -> Iterator[Item]:
    at, flat = layout.corner(fence.square), lies_flat(layout.up, fence.horizontal)
    if legal:
        yield _fence(layout, fence, seat, ADVICE)
        # The name goes on the square that it names, unless a pawn stands there.
        right, down = on_screen(layout.up, -1, -1)
        named = layout.beside(fence.square, *((0, down * 0.02) if flat else (right * 0.26, 0)))
        yield layout.piece(signs.tag(str(fence)), at if fence.square in state.pawns else named)
    else:
        yield layout.put(walls.slot(BEAM, flat, INK, REFUSED), at)
        yield layout.piece(signs.verdict(INK), at)


def _judged(
    layout: Layout, state: KorridorState, seat: Seat, move: Move, colour: Colour
) -> Iterator[Item]:
    if isinstance(move, Fence):
        yield _fence(layout, move, seat, colour)
        yield layout.piece(signs.verdict(colour), layout.corner(move.square))
    elif isinstance(move, Step):
        start = state.pawns[seat - 1]
        path = overlays.route(layout, start, move.square, state.barriers, state.pawns)
        yield from overlays.proposed_pawn(layout, seat, move.square, colour)
        yield from overlays.proposed_walk(layout, seat, start, path, colour)
        yield overlays.verdict(layout, move.square, colour)
