"""Shortest ways home, and what one more fence could do to them."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from engine.game import Move, Seat
from engine.grid import Square, squares_of
from engine.korridor import paths
from engine.korridor.moves import ALL_FENCES, GRID, Fence, Step
from engine.korridor.rules import KorridorState


def shortest_steps(state: KorridorState) -> list[Move]:
    """The pawn moves that end nearest to the goal."""
    assert state.turn
    left = {
        square: state.play(Step(square)).scores()[state.turn - 1] for square in state.pawn_targets()
    }
    return [Step(square) for square, steps in left.items() if steps == min(left.values())]


def way_home(state: KorridorState, seat: Seat) -> tuple[Square, ...]:
    """One shortest way, from the pawn's own square on."""
    way = [state.pawns[seat - 1]]
    for ring in _rings(state, seat):
        way.append(next(squares_of(GRID.spread(1 << way[-1], state.barriers) & ring)))
    return tuple(way)


def count_ways(state: KorridorState, seat: Seat) -> int:
    ways = Counter([state.pawns[seat - 1]])
    for ring in _rings(state, seat):
        earlier, ways = ways, Counter()
        for square, count in earlier.items():
            for beyond in squares_of(GRID.spread(1 << square, state.barriers) & ring):
                ways[beyond] += count
    return ways.total()


def _rings(state: KorridorState, seat: Seat) -> list[int]:
    """The squares that are one step nearer to the goal than the pawn, then two, and so on."""
    reached = state.goal(seat)
    rings = [reached]
    while not reached >> state.pawns[seat - 1] & 1:
        rings.append(GRID.spread(reached, state.barriers) & ~reached)
        reached |= rings[-1]
    return rings[-2::-1]


def fence_effects(state: KorridorState, builder: Seat) -> dict[Fence, tuple[int, ...]]:
    """Each fence that the seat could place if it had the move, and everyone's steps after it."""
    return _fitting(state) if state.fences_left[builder - 1] and state.turn else {}


@lru_cache(maxsize=16)
def _fitting(state: KorridorState) -> dict[Fence, tuple[int, ...]]:
    armed = replace(state, fences_left=(1,) * state.setup.players)
    racers = [(pawn, state.goal(seat)) for seat, pawn in enumerate(state.pawns, 1)]
    return {
        fence: tuple(
            paths.distance(pawn, goal, fence.added_to(state.barriers)) or 0 for pawn, goal in racers
        )
        for fence in ALL_FENCES
        if not armed.fence_refusal(fence)
    }
