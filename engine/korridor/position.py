"""Korridor positions: `pawns e4 / e6 fences c3h d5v left 8 / 10 turn 2`."""

from dataclasses import replace
from itertools import combinations

from engine import position
from engine.errors import SetupError
from engine.game import NOBODY, Outcome, Seat, Setup
from engine.grid import Barriers
from engine.korridor import notation, paths
from engine.korridor.endings import KorridorEnding
from engine.korridor.moves import GRID, Fence
from engine.korridor.refusals import KorridorRefusal
from engine.korridor.rules import TOTAL_FENCES, KorridorState, fences_at_the_start
from engine.position import NUMBERS, SQUARES, Item, Parts, PositionFormat


def _fence(text: str) -> Fence:
    fence = notation.parse_move(text)
    assert isinstance(fence, Fence)
    if not fence.on_board:
        raise SetupError(KorridorRefusal.FENCE_OFF_BOARD, square=GRID.name(fence.square))
    return fence


def _build(setup: Setup, parts: Parts) -> KorridorState:
    pawns = tuple(own[0] for own in position.pawns_of(setup, parts, GRID, each=1))
    fences = tuple((_fence(name), seat) for name, seat in position.built(setup, parts, "fences"))
    if len(fences) > TOTAL_FENCES:
        raise SetupError(KorridorRefusal.TOO_MANY_FENCES, found=len(fences), count=TOTAL_FENCES)
    state = KorridorState(
        setup=setup,
        turn=position.turn_of(setup, parts),
        pawns=pawns,
        barriers=_barriers([fence for fence, _ in fences]),
        fences=fences,
        fences_left=_fences_left(setup, parts, [builder for _, builder in fences]),
    )
    for seat, pawn in enumerate(pawns, 1):
        if paths.distance(pawn, state.goal(seat), state.barriers) is None:
            raise SetupError(KorridorRefusal.NO_PATH, seat=seat)
    home = frozenset(seat for seat, steps in enumerate(state.scores(), 1) if not steps)
    if len(home) > 1:
        raise SetupError(KorridorRefusal.SEVERAL_AT_GOAL)
    return (
        replace(state, turn=None, outcome=Outcome(home, KorridorEnding.GOAL_REACHED))
        if home
        else state
    )


def _barriers(fences: list[Fence]) -> Barriers:
    for one, other in combinations(fences, 2):
        if any(a & b for a, b in zip(one.barriers, other.barriers, strict=True)):
            raise SetupError(KorridorRefusal.FENCES_OVERLAP, one=str(one), other=str(other))
        if one.square == other.square:
            raise SetupError(KorridorRefusal.FENCES_CROSS, one=str(one), other=str(other))
    barriers = Barriers()
    for fence in fences:
        barriers = fence.added_to(barriers)
    return barriers


def _fences_left(setup: Setup, parts: Parts, builders: list[Seat]) -> tuple[int, ...]:
    shares = fences_at_the_start(setup)
    example = "left " + " / ".join(map(str, [shares[0] - 2, *shares[1:]]))
    left = follows = [max(0, share - builders.count(seat)) for seat, share in enumerate(shares, 1)]
    if "left" in parts:
        left = [int(number) for numbers in parts["left"] for number in numbers]
        if len(left) != setup.players:
            raise SetupError(KorridorRefusal.LEFT_BY_SEAT, example=example)
    elif NOBODY in builders:
        raise SetupError(KorridorRefusal.LEFT_NEEDED, example=example)
    for seat, count, expected, share in zip(setup.seats, left, follows, shares, strict=True):
        if builders and NOBODY not in builders and count != expected:
            raise SetupError(KorridorRefusal.LEFT_DISAGREES, seat=seat, count=expected, found=count)
        if (owned := count + builders.count(seat)) > share:
            cause = KorridorRefusal.TOO_MANY_FOR_SEAT
            if share < shares[0]:
                cause = KorridorRefusal.TOO_MANY_FOR_HANDICAP
            raise SetupError(cause, seat=seat, found=owned, count=share)
    if (total := sum(left) + len(builders)) > TOTAL_FENCES:
        raise SetupError(KorridorRefusal.TOO_MANY_FENCES, found=total, count=TOTAL_FENCES)
    if total > sum(shares):
        raise SetupError(KorridorRefusal.HANDICAP_LEAVES, found=total, count=sum(shares))
    return tuple(left)


def _describe(state: KorridorState) -> Parts:
    parts = {
        "pawns": [[GRID.name(square)] for square in state.pawns],
        "fences": position.by_builder(state.setup, state.fences),
        "turn": [[str(state.turn or 1)]],
    }
    in_play = len(state.fences) + sum(state.fences_left)
    whole_box = in_play == sum(fences_at_the_start(state.setup))
    if len(parts["fences"]) == 1 or not whole_box:
        parts["fences"] = [[str(fence) for fence, _ in state.fences]]
        parts["left"] = [[str(count)] for count in state.fences_left]
    return parts


POSITIONS = PositionFormat(
    items={
        "pawns": SQUARES,
        "fences": Item(notation.FENCE_PATTERN, lambda text: str(_fence(text))),
        "left": NUMBERS,
        "turn": NUMBERS,
    },
    example="korridor 2 pawns e4 / e6 fences c3h f3h / d5v turn 2:",
    build=_build,
    describe=_describe,
)
