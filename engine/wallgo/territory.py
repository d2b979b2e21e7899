"""Regions, territory and projected territory. `pawns` is one mask for each seat."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.game import Seat
from engine.grid import Barriers
from engine.wallgo.moves import GRID


class Region(NamedTuple):
    squares: int
    seats: tuple[Seat, ...]
    """Who has pawns in it. With exactly one, it is that seat's territory."""


def inhabited_regions(pawns: Sequence[int], barriers: Barriers) -> Iterator[Region]:
    unvisited = sum(pawns)
    while unvisited:
        squares = GRID.flood(unvisited & -unvisited, barriers)
        unvisited &= ~squares
        yield Region(squares, tuple(seat for seat, own in enumerate(pawns, 1) if own & squares))


@lru_cache(maxsize=16)  # One message asks several times.
def territories(pawns: tuple[int, ...], barriers: Barriers) -> tuple[tuple[int, ...], ...]:
    """Each seat's territories as masks, largest first."""
    regions = sorted(inhabited_regions(pawns, barriers), key=lambda r: -r.squares.bit_count())
    return tuple(
        tuple(region.squares for region in regions if region.seats == (seat,))
        for seat in range(1, len(pawns) + 1)
    )


def nearest_squares(pawns: Sequence[int], barriers: Barriers) -> tuple[int, ...]:
    """For each seat, the squares that its pawns are strictly nearest to."""
    reached, owned, claimed = list(pawns), list(pawns), sum(pawns)
    while True:
        reached = [GRID.spread(mask, barriers) for mask in reached]
        once = twice = 0
        for mask in reached:
            twice |= once & mask
            once |= mask
        if once == claimed:
            return tuple(owned)
        owned = [own | mask & ~claimed & ~twice for own, mask in zip(owned, reached, strict=True)]
        claimed = once
