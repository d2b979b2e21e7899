"""The facts that speak for a Korridor move."""

from dataclasses import replace

from engine.coach.reasons import Reason, counted, reason
from engine.coach.reasons import ReasonKind as Kind
from engine.game import Move, Seat
from engine.grid import Square
from engine.korridor.moves import GRID, Fence, Step
from engine.korridor.rules import KorridorState

_JUMP = 2
_SMALLEST_THREAT = 2


def explain(before: KorridorState, move: Move, after: KorridorState) -> Reason:
    seat = before.turn
    assert seat
    steps = after.scores()
    # Of rivals who are hit equally, the one nearest to their goal is named.
    rivals = sorted(set(before.setup.seats) - {seat}, key=lambda rival: before.scores()[rival - 1])
    if isinstance(move, Step):
        found = _step(before, move, after, seat)
    else:
        found = _fence(before, after, seat, rivals)
    leader = min(rivals, key=lambda rival: steps[rival - 1])
    return found or reason(
        Kind.LEAVES_DISTANCE, own=steps[seat - 1], other=steps[leader - 1], seat=leader
    )


def shortest_steps(state: KorridorState) -> list[Move]:
    """The pawn moves that end nearest to the goal."""
    assert state.turn
    left = {
        square: state.play(Step(square)).scores()[state.turn - 1] for square in state.pawn_targets()
    }
    return [Step(square) for square, steps in left.items() if steps == min(left.values())]


def _step(before: KorridorState, move: Step, after: KorridorState, seat: Seat) -> Reason | None:
    gain, left = -_added(before, after, seat), after.scores()[seat - 1]
    if left == 1:
        return reason(Kind.NEARLY_HOME)
    if gain == _JUMP:
        return reason(Kind.JUMPS, seat=_jumped(before, before.pawns[seat - 1], move.square))
    if gain > 0:
        return reason(Kind.ADVANCES, count=left)
    direct = [before.play(step) for step in shortest_steps(before)]
    risky = all(_added(before, state, seat) < 0 and _offers_jump(state, seat) for state in direct)
    if risky and after.turn and not _offers_jump(after, seat):
        return reason(Kind.DENIES_JUMP, seat=after.turn)
    return None


def _fence(
    before: KorridorState, after: KorridorState, seat: Seat, rivals: list[Seat]
) -> Reason | None:
    victim = max(rivals, key=lambda rival: _added(before, after, rival))
    delay = _added(before, after, victim)
    threat = _worst_fence(before, seat, rivals)
    averted = threat - _worst_fence(after, seat, rivals) - _added(before, after, seat)
    if threat >= _SMALLEST_THREAT and averted > delay:
        return reason(Kind.GUARDS, count=threat)
    return counted(delay, Kind.DELAYS_BY_ONE, Kind.DELAYS, seat=victim) if delay else None


def _added(before: KorridorState, after: KorridorState, seat: Seat) -> int:
    return after.scores()[seat - 1] - before.scores()[seat - 1]


def _worst_fence(state: KorridorState, seat: Seat, rivals: list[Seat]) -> int:
    """The most steps that one fence of a rival's could add to the seat's path."""
    armed = replace(state, turn=max(rivals, key=lambda rival: state.fences_left[rival - 1]))
    fences = (move for move in armed.legal_moves() if isinstance(move, Fence))
    return max((_added(state, armed.play(fence), seat) for fence in fences), default=0)


def _offers_jump(state: KorridorState, seat: Seat) -> bool:
    """Whether the player to move can jump over the seat's pawn."""
    if state.turn is None:
        return False
    start = state.pawns[state.turn - 1]
    steps = GRID.spread(1 << start, state.barriers)
    jumps = (end for end in state.pawn_targets() if not steps >> end & 1)
    return any(_jumped(state, start, end) == seat for end in jumps)


def _jumped(state: KorridorState, start: Square, end: Square) -> Seat:
    between = GRID.spread(1 << start, state.barriers) & GRID.spread(1 << end, state.barriers)
    return next(seat for seat, pawn in enumerate(state.pawns, 1) if between >> pawn & 1)
