"""The picture of a Korridor position."""

from collections.abc import Iterator
from functools import cache

from engine.game import Move, Seat, Setup
from engine.grid import Side
from engine.korridor.moves import GRID, Fence, Step
from engine.korridor.rules import GOAL_SIDES, KorridorState
from rendering import frame, overlays, pieces, signs
from rendering.colours import INK, MUTED, REFUSED, WHITE, Colour
from rendering.figures import Figure, Fill, Text
from rendering.layout import Layout
from rendering.marks import KorridorMarks, Marks
from rendering.outlines import bar, box, disc, emblem, moved
from rendering.scene import Item, panel
from rendering.seats import SEAT_STYLES

_FENCE_SQUARES = 2
_GOAL_BAND = 13
_ARM = 42


def backdrop(layout: Layout, setup: Setup) -> Iterator[Item]:
    yield from _goal_bands(layout, setup)
    yield from frame.empty_board(layout)
    start = KorridorState.start(setup)
    for square in range(GRID.size**2):
        seats = tuple(seat for seat in setup.seats if start.goal(seat) >> square & 1)
        if len(seats) == 1:
            yield layout.on(pieces.claimed_tile(seats[0]), square)
        elif seats:
            yield layout.on(_shared_goal(seats), square)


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
        yield from panel(bands[side], round(_GOAL_BAND * layout.unit), style.colour)


@cache
def _shared_goal(seats: tuple[Seat, ...]) -> Figure:
    styles = [SEAT_STYLES[seat - 1] for seat in seats]
    return Figure(
        *(
            Fill(moved(emblem(style.shape, 9), right, 0), style.ground)
            for style, right in zip(styles, (-14, 14), strict=True)
        )
    )


@cache
def _fence_icon() -> Figure:
    return Figure(*(Fill(moved(box(3.4, 15, 3), x, 0), MUTED) for x in (-6, 6)))


def position(layout: Layout, state: KorridorState, marks: Marks) -> Iterator[Item]:
    yield from frame.seat_chips(
        layout, state, state.fences_left, [_fence_icon()] * len(state.pawns)
    )
    if marks.column is not None:
        yield from frame.chosen_column(layout, marks.column)
    last_move = None if marks.suggested or marks.mistake else state.last_move
    if isinstance(last_move, Step) and state.last_mover and state.earlier:
        start = state.earlier[-1][0][state.last_mover - 1]
        path = overlays.route(layout, start, last_move.square, state.barriers, state.pawns)
        yield from overlays.walked(layout, state.last_mover, start, path)
    for fence, seat in state.fences:
        yield _fence(
            layout, fence, seat, SEAT_STYLES[seat - 1].colour if fence == last_move else None
        )
    yield from (layout.on(pieces.pawn(seat), square) for seat, square in enumerate(state.pawns, 1))
    if state.turn is None:
        return
    yield from overlays.targets(layout, state.turn, marks, state.pawns)
    if isinstance(marks, KorridorMarks):
        yield from _fence_choices(layout, state.turn, marks)
    for move, colour in overlays.judged_moves(marks):
        yield from _judged(layout, state, state.turn, move, colour)


def _fence(layout: Layout, fence: Fence, seat: Seat, ring: Colour | None) -> Item:
    figure = pieces.wall(seat, _FENCE_SQUARES, fence.horizontal, ring)
    return layout.put(figure, layout.corner(fence.square))


@cache
def _slot_arms(seat: Seat, horizontal: bool) -> Figure:
    x, y = (_ARM, 0) if horizontal else (0, _ARM - 2)
    return Figure(Fill(bar((-x, -y), (x, y), 6), SEAT_STYLES[seat - 1].light))


@cache
def _slot_number(rank: int) -> Figure:
    return Figure(Fill(disc(25), INK), Fill(disc(22), WHITE), Text(str(rank), 36, INK))


def _fence_choices(layout: Layout, seat: Seat, marks: KorridorMarks) -> Iterator[Item]:
    """The middle of each fence on offer bears its rank, and arms the ways that it can lie."""
    fence = marks.preview
    if fence is None:
        for slot in marks.slots:
            yield layout.put(_slot_arms(seat, slot.horizontal), layout.corner(slot.square))
        for square in sorted({slot.square for slot in marks.slots}):
            yield layout.put(_slot_number(GRID.rank(square) + 1), layout.corner(square))
        return
    at = layout.corner(fence.square)
    if marks.preview_legal:
        yield _fence(layout, fence, seat, INK)
        yield layout.put(signs.tag(str(fence)), at)
    else:
        yield layout.put(pieces.wall_slot(_FENCE_SQUARES, fence.horizontal, INK, REFUSED), at)
        yield layout.put(signs.verdict(INK), at)


def _judged(
    layout: Layout, state: KorridorState, seat: Seat, move: Move, colour: Colour
) -> Iterator[Item]:
    if isinstance(move, Fence):
        yield _fence(layout, move, seat, colour)
        yield layout.put(signs.verdict(colour), layout.corner(move.square))
    elif isinstance(move, Step):
        start = state.pawns[seat - 1]
        path = overlays.route(layout, start, move.square, state.barriers, state.pawns)
        yield from overlays.proposed_pawn(layout, seat, move.square, colour)
        yield layout.on(signs.arrow(path, colour), start)
        yield layout.on(pieces.pawn(seat), start)
        yield overlays.verdict(layout, move.square, colour)
