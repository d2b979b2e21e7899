"""The threats that a Wall Go move makes, and those that it stops."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.coach.reasons import Fact, Threat, fact
from engine.game import Move, Seat
from engine.grid import squares_of
from engine.wallgo.coach.reasons import WallGoReason as Kind
from engine.wallgo.moves import GRID
from engine.wallgo.rules import WallGoState

SMALL_TRAP = 3
TRAP_WEIGHT = 7
_HEM_WEIGHT = 2
_SMALLEST_SEAL = 3
_SMALLEST_GAIN = 2
# A threat can still be answered, so it counts for less than what has happened.
_UNCERTAIN = 0.6


class Effect(NamedTuple):
    """What one move does for its player against one rival. The masks are of squares."""

    move: Move
    sealed: int
    trapped: int
    """A small region into which it shuts a pawn of the rival's."""
    hemmed: int
    """The rival's pawns that had an empty square to step to, and now have none."""
    gain: int
    """The change of the lead in projected territory."""
    turned: int
    """The projected squares that the player wins or the rival loses."""


def effects(state: WallGoState, seat: Seat, rival: Seat) -> list[Effect]:
    """Of every move that the seat could play if it had the move."""
    state, found = replace(state, turn=seat), []
    own, theirs = seat - 1, rival - 1
    land, near = [sum(each) for each in state.territories()], state.projected()
    stuck = _without_a_step(state, rival)
    for move in state.legal_moves():
        after = state.play(move)
        regions, then = after.territories(), after.projected()
        traps = [r for r in regions[theirs] if r.bit_count() <= SMALL_TRAP and not r & land[theirs]]
        won, taken = (then[i].bit_count() - near[i].bit_count() for i in (own, theirs))
        turned = then[own] & ~near[own] | near[theirs] & ~then[theirs]
        sealed = sum(regions[own]) & ~land[own]
        hemmed = _without_a_step(after, rival) & ~stuck
        found.append(Effect(move, sealed, traps[0] if traps else 0, hemmed, won - taken, turned))
    return found


def made(before: WallGoState, after: WallGoState, seat: Seat, rival: Seat) -> Iterator[Fact]:
    """Only what the mover could not have done at once is a new threat."""
    old, new = effects(before, seat, rival), effects(after, seat, rival)
    if (seal := _best_seal(new)) and _size(seal) > _size(_best_seal(old)) + 1:
        yield fact(
            _size(seal) * _UNCERTAIN,
            Kind.THREATENS_SEAL,
            threat=Threat(seat, seal.move),
            squares=tuple(squares_of(seal.sealed)),
            count=_size(seal),
        )
    if (trap := _best_trap(new)) and not _best_trap(old):
        yield _trap(Kind.THREATENS_TRAP, after, trap, seat, rival, rival)
    best = max(new, key=lambda each: each.gain)
    earlier = next((each.gain for each in old if each.move == best.move), 0)
    if best.gain >= _SMALLEST_GAIN and best.gain > earlier:
        yield fact(
            (best.gain - max(earlier, 0)) * _UNCERTAIN / 2,
            Kind.THREATENS_GAIN,
            threat=Threat(seat, best.move),
            squares=tuple(squares_of(best.turned)),
            count=best.gain,
            seat=rival,
        )


def stopped(before: WallGoState, after: WallGoState, seat: Seat, rival: Seat) -> Iterator[Fact]:
    """A threat is stopped only if the rival has nothing as good in its place."""
    old, new = effects(before, rival, seat), effects(after, rival, seat)
    given, shut_in = (
        after.scores()[each - 1] - before.scores()[each - 1] for each in (rival, seat)
    )
    now = {each.move: each for each in new}
    seal, trap = _best_seal(old), _best_trap(old)
    if seal and given + max(_size(_best_seal(new)), _size(now.get(seal.move))) <= _size(seal) // 2:
        yield fact(
            _size(seal) * _UNCERTAIN + seal.gain / 2,
            Kind.STOPS_SEAL,
            threat=Threat(rival, seal.move),
            squares=tuple(squares_of(seal.sealed)),
            count=_size(seal),
            seat=rival,
        )
    still_open = trap and trap.move in now and now[trap.move].trapped
    if trap and not (still_open or _best_trap(new) or 0 < shut_in <= SMALL_TRAP):
        yield _trap(Kind.STOPS_TRAP, before, trap, rival, seat, rival)
    hems = [each for each in old if each.hemmed and each.gain + _HEM_WEIGHT > 0]
    stuck = _without_a_step(after, seat) & ~_without_a_step(before, seat)
    if hems and not (stuck or any(each.hemmed for each in new)):
        hem = max(hems, key=lambda each: each.gain)
        pawn, threat = next(squares_of(hem.hemmed)), Threat(rival, hem.move)
        name = GRID.name(pawn)
        yield fact(
            _HEM_WEIGHT, Kind.STOPS_HEM, threat=threat, squares=(pawn,), square=name, seat=rival
        )
    best = max(old, key=lambda each: each.gain)
    still = now[best.move].gain if best.move in now else 0
    saved = best.gain - max(each.gain for each in new)
    conceded = _lead(after, rival, seat) - _lead(before, rival, seat)
    if best.gain >= _SMALLEST_GAIN and still <= best.gain // 2 and saved > max(conceded, 0):
        yield fact(
            saved - max(conceded, 0),
            Kind.STOPS_GAIN,
            threat=Threat(rival, best.move),
            squares=tuple(squares_of(best.turned)),
            count=best.gain,
            seat=rival,
        )


def _trap(
    kind: Kind, state: WallGoState, trap: Effect, trapper: Seat, victim: Seat, named: Seat
) -> Fact:
    pawn = next(squares_of(trap.trapped & state.pawns[victim - 1]))
    return fact(
        (TRAP_WEIGHT - trap.trapped.bit_count() + trap.gain) * _UNCERTAIN,
        kind,
        threat=Threat(trapper, trap.move),
        squares=tuple(squares_of(trap.trapped)),
        square=GRID.name(pawn),
        seat=named,
    )


def _without_a_step(state: WallGoState, seat: Seat) -> int:
    pawns = (1 << pawn for pawn in squares_of(state.pawns[seat - 1]))
    return sum(pawn for pawn in pawns if not GRID.spread(pawn, state.barriers) & ~state.occupied)


def _best_seal(options: list[Effect]) -> Effect | None:
    """A seal that gives up more than it gains is no threat."""
    seals = [each for each in options if _size(each) >= _SMALLEST_SEAL and each.gain >= 0]
    return max(seals, key=lambda each: (_size(each), each.gain), default=None)


def _best_trap(options: list[Effect]) -> Effect | None:
    traps = [each for each in options if each.trapped and each.gain > 0]
    return max(traps, key=lambda each: each.gain, default=None)


def _size(seal: Effect | None) -> int:
    return seal.sealed.bit_count() if seal else 0


def _lead(state: WallGoState, seat: Seat, other: Seat) -> int:
    near = state.projected()
    return near[seat - 1].bit_count() - near[other - 1].bit_count()
