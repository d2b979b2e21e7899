"""Whether two boards are the same one, mirrored or turned, whoever owns their pieces."""

from functools import cache, lru_cache, reduce
from hashlib import blake2b
from operator import xor
from struct import Struct

from engine.game import State
from engine.grid import Grid, squares_of
from engine.registry import GAMES

Shape = frozenset[tuple[int, int]]
"""Where pawns stand and which edges are closed, in half squares from the middle of the board."""

_KEYS = Struct("<8q")


def shape_of(state: State) -> Shape:
    grid, pawns, barriers = GAMES[state.setup.game].pieces(state)
    return frozenset().union(
        _points(grid, pawns, 0, 0),
        _points(grid, barriers.north, 0, 1),
        _points(grid, barriers.east, 1, 0),
    )


@lru_cache(16)  # From one move to the next, most of them stay as they are.
def _points(grid: Grid, mask: int, right: int, up: int) -> Shape:
    middle = grid.size - 1
    return frozenset(
        (2 * grid.file(square) + right - middle, 2 * grid.rank(square) + up - middle)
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


def key_of(shape: Shape) -> int:
    """A number that the shape shares with its images alone. It is stored, so it never changes."""
    return _key(_hashes(shape))


def keys_with_a_wall_less(shape: Shape) -> set[int]:
    """Of each shape that lacks one closed edge, or two in a line, as a fence has."""
    whole, keys = _hashes(shape), set()
    for x, y in shape:
        if (x + y) % 2:
            without = whole ^ _point_hashes(x, y)
            keys.add(_key(without))
            if (onward := (x + 2, y) if y % 2 else (x, y + 2)) in shape:
                keys.add(_key(without ^ _point_hashes(*onward)))
    return keys


def _key(hashes: int) -> int:
    key: int = min(_KEYS.unpack(hashes.to_bytes(_KEYS.size, "little")))
    return key


def _hashes(shape: Shape) -> int:
    """Those of its eight images, side by side in one number."""
    return reduce(xor, (_point_hashes(x, y) for x, y in shape), 0)


@cache
def _point_hashes(x: int, y: int) -> int:
    images = ((r * a, u * b) for a, b in ((x, y), (y, x)) for r in (1, -1) for u in (1, -1))
    hashes = (blake2b(f"{a} {b}".encode(), digest_size=8).digest() for a, b in images)
    return int.from_bytes(b"".join(hashes), "little")
