"""How much luck has a say among nearly equal moves, with two players. It needs no numba."""

from typing import NamedTuple

from engine.korridor.rules import KorridorState


class Variety(NamedTuple):
    """The most that luck adds to a move's score.

    Less only reorders the same moves, which leads back into a game that someone has learned.
    """

    early: int
    late: int
    early_plies: int


VARIETY = Variety(early=34, late=14, early_plies=20)


def variety_at(state: KorridorState) -> int:
    return VARIETY.early if state.ply < VARIETY.early_plies else VARIETY.late
