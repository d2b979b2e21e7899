"""Whether two boards are the same one, mirrored or turned, whoever owns their pieces."""

from engine.game import State
from engine.grid import squares_of
from engine.registry import GAMES

Shape = frozenset[tuple[int, int]]
"""Where pawns stand and which edges are closed, in half squares from the middle of the board."""


def shape_of(state: State) -> Shape:
    grid, pawns, barriers = GAMES[state.setup.game].pieces(state)
    middle = grid.size - 1
    return frozenset(
        (2 * grid.file(square) + right - middle, 2 * grid.rank(square) + up - middle)
        for mask, right, up in ((pawns, 0, 0), (barriers.north, 0, 1), (barriers.east, 1, 0))
        for square in squares_of(mask)
    )


def images_of(shape: Shape) -> set[Shape]:
    """The shape itself, and all that mirroring and turning make of it."""
    return {
        frozenset((right * x, up * y) for x, y in points)
        for points in (shape, {(y, x) for x, y in shape})
        for right in (1, -1)
        for up in (1, -1)
    }


def difference(one: Shape, other: Shape) -> int:
    """How many pawns and edges must be moved, added or taken away to make one into the other."""
    return max(len(one - other), len(other - one))


def closed_edges(shape: Shape) -> int:
    return sum((x + y) % 2 for x, y in shape)
