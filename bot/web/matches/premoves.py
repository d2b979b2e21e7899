"""What a waiting player may enter ahead of their turn. It is judged when that turn comes."""

from dataclasses import replace

from bot.matches.model import Match
from bot.matches.parts.seats import Chair
from bot.web.common.positions import Json, fence_choices
from engine.game import PASS, Seat
from engine.korridor.moves import GRID
from engine.korridor.rules import KorridorState
from engine.wallgo.rules import WallGoState, placement_order


def premove_view(match: Match, chairs: tuple[Chair, ...]) -> Json | None:
    """None where several share the device, since nobody could tell whose premove it was.

    A partner has one only once their side's next move is theirs.
    """
    playing = [chair for chair in chairs if chair in match.seats.in_play]
    if len(playing) != 1:
        return None
    state, seat = match.state, match.seats.seat_at(playing[0])
    if match.turn in (None, seat) or match.seats.acting_at(seat) not in playing:
        return None
    if isinstance(state, KorridorState):
        # Whoever has a fence may put it in the same places, so the mover's answer mostly serves.
        is_alike = state.fences_left[seat - 1] and state.fences_left[(state.turn or 1) - 1]
        fences, refused = fence_choices(state if is_alike else replace(state, turn=seat))
        return {"turn": seat, "legal": _steps(state, seat) + fences, "refused": refused}
    if isinstance(state, WallGoState):
        return {"turn": seat, "legal": _turns(state, seat)}
    return None


def _steps(state: KorridorState, seat: Seat) -> list[str]:
    """With those that the mover's own step would open, such as a jump over their pawn."""
    mover, pawns, squares = (state.turn or 1) - 1, list(state.pawns), set[int]()
    for square in (pawns[mover], *state.pawn_targets()):
        pawns[mover] = square
        squares.update(replace(state, turn=seat, pawns=tuple(pawns)).pawn_targets())
    return list(map(GRID.name, sorted(squares)))


def _turns(state: WallGoState, seat: Seat) -> list[str]:
    order = placement_order(state.setup)
    ply = order.index(seat, state.ply) if seat in order[state.ply :] else max(state.ply, len(order))
    moves = replace(state, turn=seat, ply=ply).legal_moves()
    return [str(move) for move in moves if move is not PASS]
