"""The facts that speak for a Wall Go move."""

from collections.abc import Iterator
from dataclasses import replace

from engine.coach.reasons import Reason, counted, reason
from engine.coach.reasons import ReasonKind as Kind
from engine.game import Move, Seat
from engine.grid import squares_of
from engine.wallgo.moves import GRID, Placement, Turn
from engine.wallgo.rules import WallGoState
from engine.wallgo.territory import nearest_squares

_SMALL_TRAP = 3
_TRAP_WEIGHT = 8
_SMALLEST_THREAT = 3
# Facts are weighed in squares, and a square that is certain counts for more than a projected one.
_CERTAIN = 2

Fact = tuple[int, Reason]


def explain(before: WallGoState, move: Move, after: WallGoState) -> Reason:
    seat = before.turn
    assert seat
    if isinstance(move, Placement):
        return _placement(before, move, after, seat)
    if not isinstance(move, Turn):
        return reason(Kind.KEEPS_BREAKER)
    facts = [
        *_own_gains(before, after, seat),
        *(fact for rival in _rivals(before, seat) for fact in _harm(before, after, rival)),
        *_stopped_threat(before, after),
    ]
    if facts:
        return max(facts, key=lambda fact: fact[0])[1]
    home = sum(before.territories()[seat - 1])
    if home >> move.start & 1 and sum(after.territories()[seat - 1]) == home:
        return reason(Kind.WAITS)
    if quiet := _quiet_merit(before, after, seat):
        return quiet
    sizes = _projected(after)
    leader = max(_rivals(before, seat), key=lambda rival: sizes[rival - 1])
    return reason(Kind.LEAVES_TERRITORY, own=sizes[seat - 1], other=sizes[leader - 1], seat=leader)


def _placement(before: WallGoState, move: Placement, after: WallGoState, seat: Seat) -> Reason:
    old, new = (nearest_squares(s.pawns, s.barriers)[seat - 1].bit_count() for s in (before, after))
    if before.own_pawns and new - old > 1:
        return reason(Kind.CLAIMS, square=str(move), count=new - old)
    room = set(after.destinations(move.square)) - {move.square}
    return reason(Kind.HAS_ROOM, square=str(move), count=len(room))


def _own_gains(before: WallGoState, after: WallGoState, seat: Seat) -> Iterator[Fact]:
    old, new = (sum(state.territories()[seat - 1]) for state in (before, after))
    if new.bit_count() > old.bit_count():
        sealed = (new & ~old).bit_count()
        yield sealed * _CERTAIN, counted(sealed, Kind.SEALS_ONE, Kind.SEALS)
    if (gain := _projected(after)[seat - 1] - _projected(before)[seat - 1]) > 0:
        yield gain, counted(gain, Kind.GAINS_ONE, Kind.GAINS)


def _harm(before: WallGoState, after: WallGoState, rival: Seat) -> Iterator[Fact]:
    old, new = (state.territories()[rival - 1] for state in (before, after))
    if (reopened := (sum(old) & ~sum(new)).bit_count()) > 1:
        yield reopened * _CERTAIN, reason(Kind.BREAKS_IN, seat=rival, count=reopened)
    loss = _projected(before)[rival - 1] - _projected(after)[rival - 1]
    if loss < 0:
        return
    if loss:
        yield loss, counted(loss, Kind.DENIES_ONE, Kind.DENIES, seat=rival)
    for region in new:
        if (size := region.bit_count()) <= _SMALL_TRAP and not region & sum(old):
            square = GRID.name(next(squares_of(region & after.pawns[rival - 1])))
            trap = counted(size, Kind.TRAPS_ON_ONE, Kind.TRAPS, seat=rival, square=square)
            yield loss + _TRAP_WEIGHT - size, trap


def _stopped_threat(before: WallGoState, after: WallGoState) -> Iterator[Fact]:
    if after.turn is None:
        return
    threat = _largest_seal(replace(before, turn=after.turn))
    if threat >= _SMALLEST_THREAT and _largest_seal(after) <= threat // 2:
        owned = [state.scores()[after.turn - 1] for state in (before, after)]
        if owned[1] <= owned[0]:  # Handing the squares over is no way to stop a seal.
            yield threat, reason(Kind.STOPS_SEAL, seat=after.turn, count=threat)


def _quiet_merit(before: WallGoState, after: WallGoState, seat: Seat) -> Reason | None:
    """What speaks for a move that changes no score for the better."""
    rival = after.turn
    if rival is None:
        return None
    skipped = replace(before, turn=rival)
    threat, left = (
        max(_lead(state.play(move), rival, seat) for move in state.legal_moves())
        - _lead(before, rival, seat)
        for state in (skipped, after)
    )
    if threat >= _SMALLEST_THREAT and left < threat:
        return reason(Kind.DEFENDS, seat=rival, count=threat)
    lost = _room(skipped) - _room(after)
    return reason(Kind.CRAMPS, seat=rival, count=lost) if lost > 1 else None


def _lead(state: WallGoState, seat: Seat, other: Seat) -> int:
    sizes = _projected(state)
    return sizes[seat - 1] - sizes[other - 1]


def _room(state: WallGoState) -> int:
    """How many empty squares the seat to move could walk to."""
    pawns = list(squares_of(state.own_pawns))
    return len({end for pawn in pawns for end in state.destinations(pawn)} - set(pawns))


def _largest_seal(state: WallGoState) -> int:
    assert state.turn
    index = state.turn - 1
    best = max(state.play(move).scores()[index] for move in state.legal_moves())
    return best - state.scores()[index]


def _projected(state: WallGoState) -> list[int]:
    return [mask.bit_count() for mask in state.projected()]


def _rivals(state: WallGoState, seat: Seat) -> list[Seat]:
    return [other for other in state.setup.seats if other != seat]
