"""Which pawn to offer first, and whose squares one picture can show together.

Each wrong guess costs the player a tap and a picture. The rule looks at no move and no score, so
it gives no advice.
"""

from engine.grid import Square
from engine.wallgo.moves import GRID, Placement, Turn, Wall
from engine.wallgo.rules import WallGoState

_FAR = 6
_STEPS_A_WALL = 2
_MOST_LABELS = 16
"""A third of the board. One pawn alone can have thirteen."""


def likeliest_first(state: WallGoState, pawns: list[Square]) -> list[Square]:
    """Nearest to the last move, with each wall or rim beside a pawn counting as two steps nearer.

    Pawns that are sealed in their own territory come last.
    """
    own = (state.turn or 1) - 1
    sealed = sum(state.territories()[own])

    def unlikeliness(pawn: Square) -> tuple[int, int, bool]:
        calm = _steps_from_last_move(state, pawn) + _STEPS_A_WALL * len(state.open_sides(pawn))
        return sealed >> pawn & 1, calm, pawn != state.last_pawns[own]

    return sorted(pawns, key=unlikeliness)


def shown_together(state: WallGoState, pawns: list[Square], broken: Wall | None) -> list[Square]:
    """The first of these pawns, and each later one whose squares cannot be taken for another's."""
    shown: list[Square] = []
    labelled: set[Square] = set()
    sealed = sum(state.territories()[(state.turn or 1) - 1])
    for pawn in pawns:
        ends = set(state.destinations(pawn, broken))
        is_clear = not ends & labelled and len(ends | labelled) <= _MOST_LABELS
        if not shown or (is_clear and not sealed >> pawn & 1):
            shown.append(pawn)
            labelled |= ends
    return shown


def _steps_from_last_move(state: WallGoState, pawn: Square) -> int:
    match state.last_move:
        case Turn(end=square) | Placement(square=square):
            reached = 1 << square
        case _:
            return _FAR
    for steps in range(_FAR):
        if reached >> pawn & 1:
            return steps
        reached = GRID.spread(reached, state.barriers)
    return _FAR
