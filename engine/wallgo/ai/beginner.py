"""A beginner who minds their own pawns, notices only some moves and never looks ahead."""

from random import Random

from engine.game import Move
from engine.search.levels import Choice
from engine.wallgo.moves import GRID
from engine.wallgo.rules import WallGoState
from engine.wallgo.territory import nearest_squares

MOVES_NOTICED = 4
_ROOM_WORTH = 0.3
"""What a square within a walk of a pawn adds, beside a square that the pawns are nearest to."""
_HARMFUL_SQUARES = 2


def choose(state: WallGoState, seed: int) -> Choice:
    """The most comfortable of the first few harmless moves that catch its eye."""
    own = (state.turn or 1) - 1
    moves = state.legal_moves()
    Random(f"easy {seed} {state.ply}").shuffle(moves)
    seen: list[tuple[bool, bool, float, Move]] = []
    for move in moves:
        after = state.play(move)
        harmless = _is_harmless(state, after, own)
        # It is glad to end a game that it wins, and loath to end one that it loses.
        seen.append((harmless, harmless == bool(after.outcome), _comfort(after, own), move))
        if sum(look[0] for look in seen) == MOVES_NOTICED:
            break
    return Choice(max(seen, key=lambda look: look[:3])[3], nodes=len(seen), depth=1)


def _nearest(state: WallGoState, own: int) -> int:
    return nearest_squares(state.pawns, state.barriers)[own].bit_count()


def _comfort(state: WallGoState, own: int) -> float:
    room = GRID.spread(GRID.spread(state.pawns[own], state.barriers), state.barriers)
    return _nearest(state, own) + _ROOM_WORTH * (room & ~state.occupied).bit_count()


def _is_harmless(before: WallGoState, after: WallGoState, own: int) -> bool:
    """It does not lose at once, shut a pawn in or give up territory, and walks away from little."""
    if after.outcome:
        return before.turn in after.outcome.winners
    return (
        _shut_in(after, own) <= _shut_in(before, own)
        and after.scores()[own] >= before.scores()[own]
        and _nearest(after, own) >= _nearest(before, own) - _HARMFUL_SQUARES
    )


def _shut_in(state: WallGoState, own: int) -> int:
    """How many of the seat's pawns are sealed in with almost no room."""
    return sum(
        (region & state.pawns[own]).bit_count()
        for region in state.territories()[own]
        if region.bit_count() <= _HARMFUL_SQUARES
    )
