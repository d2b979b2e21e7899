"""Wall Go positions: `pawns b2 f6 d5 c3 / b6 f2 d3 e4 walls c3n d4e / e5n used 1 turn 2`."""

from engine import position
from engine.errors import SetupError
from engine.game import Seat, Setup
from engine.grid import Barriers, squares_of
from engine.position import NUMBERS, SQUARES, Item, Parts, PositionFormat
from engine.wallgo.moves import GRID, Wall, wall_at
from engine.wallgo.notation import SIDE_WORDS, WALL_PATTERN
from engine.wallgo.refusals import WallGoRefusal
from engine.wallgo.rules import BREAKER, WallGoState


def _wall(text: str) -> Wall:
    found = WALL_PATTERN.fullmatch(text)
    assert found
    wall = wall_at(GRID.parse(found["square"]), SIDE_WORDS[found["side"]])
    if wall is None:
        raise SetupError(WallGoRefusal.WALL_ON_RIM, square=found["square"])
    return wall


def _build(setup: Setup, parts: Parts) -> WallGoState:
    pawns = position.pawns_of(setup, parts, GRID, each=4 if setup.players == 2 else 2)
    walls: dict[Wall, Seat] = {}
    barriers = Barriers()
    for name, builder in position.built(setup, parts, "walls"):
        if (wall := _wall(name)) in walls:
            raise SetupError(WallGoRefusal.WALL_TWICE, wall=name)
        walls[wall], barriers = builder, wall.toggled_in(barriers)
    used = position.seats_of(setup, parts, "used")
    if used and BREAKER not in setup.switches:
        raise SetupError(WallGoRefusal.USED_WITHOUT_BREAKER)
    return WallGoState(
        setup=setup,
        turn=position.turn_of(setup, parts),
        pawns=tuple(sum(1 << square for square in own) for own in pawns),
        breakers=tuple(BREAKER in setup.switches and seat not in used for seat in setup.seats),
        barriers=barriers,
        walls=tuple(walls.items()),
    ).judged()


def _describe(state: WallGoState) -> Parts | None:
    if state.placing:
        return None
    setup = state.setup
    used = [
        str(seat) for seat in setup.seats if state.has_breakers and not state.breakers[seat - 1]
    ]
    return {
        "pawns": [[GRID.name(square) for square in squares_of(own)] for own in state.pawns],
        "walls": position.by_builder(setup, state.walls),
        "used": [used],
        "turn": [[str(state.turn or 1)]],
    }


POSITIONS = PositionFormat(
    items={
        "pawns": SQUARES,
        "walls": Item(WALL_PATTERN, lambda text: str(_wall(text))),
        "used": NUMBERS,
        "turn": NUMBERS,
    },
    example="wallgo show 2 pawns b2 f6 d5 c3 / b6 f2 d3 e4 walls c3n d4e / e5n turn 2:",
    build=_build,
    describe=_describe,
)
