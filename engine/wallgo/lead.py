"""When a game of Wall Go is being lost."""

from engine.game import Seat
from engine.wallgo.moves import GRID
from engine.wallgo.rules import WallGoState


def is_far_behind(state: WallGoState, seat: Seat) -> bool:
    """In projected territory, by more than a quarter of the squares that nobody has secured."""
    squares = state.projected_scores()
    secured = sum(state.scores()) - state.added(1)
    return 4 * (max(squares) - squares[seat - 1]) > GRID.size**2 - secured
