"""What the `tv` clock may play for someone who is late."""

from engine.game import Move, State
from engine.wallgo.moves import Turn


def late_moves(state: State) -> list[Move]:
    """The pawn stays on its square if it can, and the player's breaker is not spent for them."""
    legal = state.legal_moves()
    plain = [move for move in legal if not (isinstance(move, Turn) and move.broken)] or legal
    return [move for move in plain if isinstance(move, Turn) and move.start == move.end] or plain
