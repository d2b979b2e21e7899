"""Why a move is good, in one sentence that is true of the position."""

from engine.coach.games import explainer
from engine.coach.reasons import Reason, ReasonKind
from engine.game import Move, State

__all__ = ["Reason", "ReasonKind", "explain"]


def explain(state: State, move: Move) -> Reason:
    """The weightiest fact about a legal move. It tries every reply: keep it off an event loop."""
    after = state.play(move)
    if after.outcome and after.outcome.winners == {state.turn}:
        return Reason(ReasonKind.WINS)
    if len(state.legal_moves()) == 1:
        return Reason(ReasonKind.ONLY_MOVE)
    return explainer(state.setup.game).explain(state, move, after)
