"""The picture of a vote: each leading move in a colour of its own, with its number and votes."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

from engine.game import Move, State
from engine.grid import Side, Square
from engine.korridor.moves import Fence, Step
from engine.korridor.rules import KorridorState
from engine.wallgo.moves import Placement, Turn, wall_at
from engine.wallgo.rules import WallGoState
from rendering import overlays, signs, wallgo
from rendering.board import DEFAULT_SIZE, DRAWINGS, board_layout, board_scene
from rendering.canvas import scene_png
from rendering.colours import ADVICE, INK, REFUSED, WHITE, Colour
from rendering.figures import Figure, Fill, Line
from rendering.layout import PITCH, Layout
from rendering.marks import Marks
from rendering.outlines import Point, bar, disc, moved
from rendering.scene import Item, Scene
from rendering.seats import SEAT_STYLES
from rendering.view import lies_flat

INKS = ((ADVICE, "🟣"), (SEAT_STYLES[3].colour, "🟢"), (INK, "⚫"))
"""A colour for each proposal that is shown, and the emoji that stands for it in text."""

_LANE = 0.2
"""In squares, between two marks that would overlap."""
_HALF_HEIGHT, _DIGIT, _TIMES, _MARGIN = 23, 24, 22, 11
_OFFSETS = [(x / 4, y / 4) for x, y in product(range(-6, 7), repeat=2)]


class Shown(NamedTuple):
    move: Move
    number: int
    votes: int


class _Beam(NamedTuple):
    at: Point
    is_flat: bool
    reach: int


class _Plan(NamedTuple):
    """What a move of either game does."""

    start: Square | None = None
    end: Square | None = None
    path: tuple[Point, ...] = ()
    wall: _Beam | None = None
    broken: Point | None = None


class _Spot(NamedTuple):
    """Something that a label should not hide, in pixels."""

    at: Point
    half_width: float
    half_height: float
    worth: float

    def hidden_by(self, other: "_Spot") -> float:
        wide = self.half_width + other.half_width - abs(self.at[0] - other.at[0])
        high = self.half_height + other.half_height - abs(self.at[1] - other.at[1])
        if wide <= 0 or high <= 0:
            return 0
        return self.worth * min(1, wide / self.half_width / 2) * min(1, high / self.half_height / 2)


def render_proposals(
    state: State, shown: Sequence[Shown], marks: Marks | None = None, size: int = DEFAULT_SIZE
) -> bytes:
    marks = marks or Marks()
    scene, layout = board_scene(state, marks, size), board_layout(state.setup, size, marks.top)
    plans = [_plan(layout, state, each.move) for each in shown]
    pawns = DRAWINGS[state.setup.game].pawns(state)
    reach = layout.pitch * 0.34
    spots = [_Spot(layout.centre(square), reach, reach, 5) for square in pawns]
    spots += [_spot_of(layout, beam, 0.7) for beam in _standing(layout, state)]
    items = [*scene.items, *_moves(layout, plans, spots)]
    if state.turn:  # The arrows come out from under their pawns.
        walkers = {plan.start: state.turn for plan in plans if plan.start is not None}
        items += overlays.pawns(layout, walkers, marks)
    labels: list[Item] = []
    for each, plan, (colour, _emoji) in zip(shown, plans, INKS, strict=False):
        if plan.wall or plan.end is not None:
            anchor = plan.wall.at if plan.wall else layout.centre(plan.end or 0)
            spots.append(spot := _free_spot(layout, anchor, _half_width(each), spots))
            labels += _label(layout, spot.at, each, colour)
    return scene_png(Scene(scene.backdrop, items + labels))


def _plan(layout: Layout, state: State, move: Move) -> _Plan:
    if isinstance(move, Placement):
        return _Plan(end=move.square)
    if isinstance(move, Fence):
        return _Plan(wall=_fence(layout, move))
    if isinstance(move, Step) and isinstance(state, KorridorState):
        start = state.pawns[(state.turn or 1) - 1]
        path = overlays.route(layout, start, move.square, state.barriers, state.pawns)
        return _Plan(start, move.square, path)
    if isinstance(move, Turn) and isinstance(state, WallGoState):
        built = wall_at(move.end, move.side)
        path = wallgo.route(
            layout, state.barriers, state.occupied, move.start, move.end, move.broken
        )
        return _Plan(
            move.start,
            move.end,
            path if move.start != move.end else (),
            _wall(layout, *built) if built else None,
            layout.edge(*move.broken) if move.broken else None,
        )
    return _Plan()


def _wall(layout: Layout, square: Square, side: Side) -> _Beam:
    return _Beam(layout.edge(square, side), side is Side.NORTH, 36)


def _fence(layout: Layout, fence: Fence) -> _Beam:
    return _Beam(layout.corner(fence.square), lies_flat(layout.up, fence.horizontal), 78)


def _standing(layout: Layout, state: State) -> list[_Beam]:
    if isinstance(state, KorridorState):
        return [_fence(layout, fence) for fence, _seat in state.fences]
    walls = state.walls if isinstance(state, WallGoState) else ()
    return [_wall(layout, *wall) for wall, _seat in walls]


def _spot_of(layout: Layout, beam: _Beam, worth: float) -> _Spot:
    long, thick = (units * layout.pitch / PITCH for units in (beam.reach + 8, 11))
    return _Spot(beam.at, *((long, thick) if beam.is_flat else (thick, long)), worth)


def _moves(layout: Layout, plans: Sequence[_Plan], spots: list[_Spot]) -> Iterator[Item]:
    """Walls that would overlap lie side by side. It adds what it draws to the spots."""
    for index, (plan, (colour, _emoji)) in enumerate(zip(plans, INKS, strict=False)):
        if wall := plan.wall:
            met = [n for n, it in enumerate(plans) if it.wall and _overlap(layout, wall, it.wall)]
            lane, (x, y) = _lane(index, met) * layout.pitch, wall.at
            figure = _beam(wall.reach, wall.is_flat, 12 if len(met) == 1 else 8.5, colour)
            yield layout.put(figure, (x, y + lane) if wall.is_flat else (x + lane, y))
            spots.append(_spot_of(layout, wall, 8))
        if plan.broken:
            yield layout.put(_cross(colour), plan.broken)
            spots.append(_Spot(plan.broken, layout.pitch / 5, layout.pitch / 5, 5))
        if plan.end is not None and not plan.path:
            inner = sum(other.end == plan.end and not other.path for other in plans[:index])
            yield layout.on(_ring(40 - 6 * inner, colour), plan.end)
            spots.append(_Spot(layout.centre(plan.end), layout.pitch / 3, layout.pitch / 3, 4))
    yield from _arrows(layout, plans, spots)


def _arrows(layout: Layout, plans: Sequence[_Plan], spots: list[_Spot]) -> Iterator[Item]:
    """Walks that share a square get a lane each. The same walk is drawn once."""
    walks: dict[_Plan, Colour] = {}
    for plan, (colour, _emoji) in zip(plans, INKS, strict=False):
        if plan.path:
            walk = _Plan(plan.start, plan.end, plan.path)
            walks[walk] = REFUSED if walk in walks else colour
    scale, reach = layout.pitch / PITCH, layout.pitch * 0.16
    for index, (walk, colour) in enumerate(walks.items()):
        lane = _lane(index, [n for n, it in enumerate(walks) if _cross_paths(layout, walk, it)])
        right, down = walk.path[-1]
        # Across both legs of a walk that turns a corner.
        x, y = layout.beside(walk.start or 0, lane, -lane if right * down > 0 else lane)
        yield layout.put(signs.arrow(walk.path, colour, -8), (x, y))
        for (x0, y0), (x1, y1) in pairwise(((0, 0), *walk.path)):
            for share in (0.5, 0.9):
                at = x + (x0 + (x1 - x0) * share) * scale, y + (y0 + (y1 - y0) * share) * scale
                spots.append(_Spot(at, reach, reach, 4))


def _lane(index: int, among: Sequence[int]) -> float:
    return (among.index(index) - (len(among) - 1) / 2) * _LANE


def _overlap(layout: Layout, one: _Beam, other: _Beam) -> bool:
    is_parallel = one.is_flat == other.is_flat
    return is_parallel and _spot_of(layout, one, 1).hidden_by(_spot_of(layout, other, 1)) > 0.1


def _cross_paths(layout: Layout, one: _Plan, other: _Plan) -> bool:
    def squares(plan: _Plan) -> set[Point]:
        right, down = layout.offset(0, plan.start or 0)
        return {(right + x, down + y) for x, y in plan.path}

    return not squares(one).isdisjoint(squares(other))


def _zoom(layout: Layout) -> float:
    return layout.piece(_cross(INK), (0, 0)).scale


def _half_width(shown: Shown) -> int:
    digits = len(f"{shown.number}{shown.votes}")
    return (digits * _DIGIT + _TIMES) // 2 + 2 * _MARGIN


def _free_spot(layout: Layout, anchor: Point, half_width: int, spots: Sequence[_Spot]) -> _Spot:
    """As near to the anchor as it can be without hiding much."""
    wide, high = (half_width + 4) * _zoom(layout), (_HALF_HEIGHT + 4) * _zoom(layout)
    left, top, right, bottom = layout.area(14)
    near = [spot for spot in spots if math.dist(spot.at, anchor) < 3.5 * layout.pitch]

    def at(offset: Point) -> _Spot:
        x = min(max(anchor[0] + offset[0] * layout.pitch, left + wide), right - wide)
        y = min(max(anchor[1] + offset[1] * layout.pitch, top + high), bottom - high)
        return _Spot((round(x), round(y)), wide, high, 400)

    def cost(label: _Spot) -> float:
        hidden = sum(spot.hidden_by(label) for spot in near)
        return hidden + math.dist(label.at, anchor) / layout.pitch

    return min(map(at, _OFFSETS), key=cost)


def _label(layout: Layout, at: Point, shown: Shown, colour: Colour) -> Iterator[Item]:
    """Put together from digits, since figures are kept for good and the counts have no end."""
    number, votes, half_width = str(shown.number), str(shown.votes), _half_width(shown)
    yield layout.piece(_plate(half_width, len(number), colour), at)
    parts = ((number, _MARGIN, WHITE), (votes, 3 * _MARGIN + len(number) * _DIGIT + _TIMES, INK))
    for digits, begins, ink in parts:
        for place, digit in enumerate(digits):
            right = (begins + (place + 0.5) * _DIGIT - half_width) * _zoom(layout)
            yield layout.piece(signs.lettering(digit, 40, ink), (at[0] + right, at[1]))


@cache
def _plate(half_width: int, digits: int, colour: Colour) -> Figure:
    """The number stands on the colour, and the votes on white, after a times sign."""
    end, joint = half_width - _HALF_HEIGHT, 2 * _MARGIN + digits * _DIGIT - half_width
    return Figure(
        Fill(bar((-end, 0), (end, 0), _HALF_HEIGHT + 6), WHITE),
        Fill(bar((-end, 0), (end, 0), _HALF_HEIGHT + 3.5), colour),
        Fill(bar((joint + _HALF_HEIGHT - 1, 0), (end, 0), _HALF_HEIGHT - 1), WHITE),
        *(Line(moved(((-6, -y), (6, y)), joint + 18, 2), 2, INK) for y in (-6, 6)),
    )


@cache
def _beam(reach: int, is_flat: bool, radius: float, colour: Colour) -> Figure:
    """Hollow, so that it is not taken for a wall that stands."""
    line = [(each, 0) if is_flat else (0, each) for each in (-reach, reach)]
    layers = ((radius + 2.5, WHITE), (radius, colour), (radius * 0.25, WHITE))
    return Figure(*(Line(line, *layer) for layer in layers))


@cache
def _ring(radius: int, colour: Colour) -> Figure:
    circle = disc(radius)
    return Figure(Line([*circle, circle[0]], 4.5, colour))


@cache
def _cross(colour: Colour) -> Figure:
    lines = [((-13, -y), (13, y)) for y in (-13, 13)]
    return Figure(
        *(Line(line, radius, ink) for radius, ink in ((9, WHITE), (5, colour)) for line in lines)
    )
