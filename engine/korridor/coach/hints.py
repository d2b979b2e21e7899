"""The facts that speak for a Korridor move."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.coach.reasons import Fact, Phase, Theme, Threat, fact
from engine.game import Move, Seat
from engine.grid import Square
from engine.korridor.coach.reasons import KorridorReason as Kind
from engine.korridor.coach.routes import count_ways, fence_effects, shortest_steps, way_home
from engine.korridor.moves import GRID, Fence, Step
from engine.korridor.rules import KorridorState

KINDS = Kind
BY_COUNT = frozenset({Kind.TURNS_RACE, Kind.DELAYS, Kind.JUMPS, Kind.KEEPS_LEAD, Kind.RUNS})
THEMES = {
    Theme.RACE: (
        Kind.RUNS,
        Kind.UNOPPOSED,
        Kind.KEEPS_LEAD,
        Kind.ADVANCES,
        Kind.THREATENS_WIN,
        Kind.SAVES_FENCES,
        Kind.FENCE_CAN_WAIT,
    ),
    Theme.DETOUR: (Kind.TURNS_RACE, Kind.DELAYS, Kind.STOPS_WIN),
    Theme.THREAT: (Kind.PREPARES, Kind.NARROWS),
    Theme.DEFENCE: (Kind.FORBIDS, Kind.BLUNTS, Kind.CLEAR_RUN, Kind.AVOIDS),
    Theme.JUMP: (Kind.JUMPS, Kind.DENIES_JUMP),
    Theme.FORESIGHT: (Kind.LINE_GAINS, Kind.BETTER_ANSWERED),
}
BLUNDER_SIZE = 3
MUCH_GROUND = 3
_JUMP = 2
_SMALLEST_THREAT = 2
_DECISIVE = 20
_UNCERTAIN = 0.6
_SLIGHT = 0.5
_OPENING_ROUNDS, _LAST_STEPS, _LAST_FENCES = 7, 3, 4


class _Blow(NamedTuple):
    """The fence that would lengthen a path most, and the steps to go after it."""

    fence: Fence | None
    steps: int


def lead(state: KorridorState, seat: Seat) -> float:
    """In steps, over the rival who is nearest to their goal."""
    steps = list(state.scores())
    own = steps.pop(seat - 1)
    return min(steps) - own


def phase(state: KorridorState) -> Phase:
    if min(state.scores()) <= _LAST_STEPS or sum(state.fences_left) <= _LAST_FENCES:
        return Phase.END
    is_early = state.ply < _OPENING_ROUNDS * state.setup.players and not state.setup.position
    return Phase.OPENING if is_early else Phase.MIDDLE


def facts(before: KorridorState, move: Move, after: KorridorState) -> Iterator[Fact]:
    seat = before.turn
    assert seat
    if after.turn is None:
        return
    # The nearest to their goal comes first, and so is named where rivals are hit equally.
    rivals = sorted(set(before.setup.seats) - {seat}, key=lambda rival: _steps(before, rival))
    yield from _race(before, after, seat, rivals)
    yield from _guard(before, after, seat, rivals)
    yield from _against_the_direct_step(before, move, after, seat)
    for rival in rivals:
        yield from _attack(before, after, seat, rival)
    if isinstance(move, Step) and _steps(after, seat) < _steps(before, seat):
        yield from _advance(before, move, after, seat, rivals)


def _steps(state: KorridorState, seat: Seat) -> int:
    return state.scores()[seat - 1]


def _blow(state: KorridorState, builder: Seat, victim: Seat) -> _Blow:
    effects = fence_effects(state, builder)
    fence = max(
        effects, key=lambda f: (effects[f][victim - 1], -effects[f][builder - 1]), default=None
    )
    return _Blow(fence, effects[fence][victim - 1] if fence else _steps(state, victim))


def _winning_step(state: KorridorState, seat: Seat) -> Step | None:
    ends = replace(state, turn=seat).pawn_targets()
    return next((Step(end) for end in ends if state.goal(seat) >> end & 1), None)


def _race(
    before: KorridorState, after: KorridorState, seat: Seat, rivals: list[Seat]
) -> Iterator[Fact]:
    for rival in rivals:
        if (win := _winning_step(before, rival)) and not _winning_step(after, rival):
            yield fact(2 * _DECISIVE, Kind.STOPS_WIN, threat=Threat(rival, win), seat=rival)
    own, way = _steps(after, seat), way_home(after, seat)
    if lead(after, seat) > 0:
        other = own + int(lead(after, seat))
        open_before = any(_blow(before, r, seat).steps > _steps(before, seat) for r in rivals)
        if not any(after.fences_left[rival - 1] for rival in rivals):
            if own < _steps(before, seat):
                yield fact(3, Kind.UNOPPOSED, path=way, own=own, other=other)
        elif all(_blow(after, rival, seat).steps == own for rival in rivals):
            weight = _DECISIVE if open_before else 2 if own < _steps(before, seat) else _SLIGHT
            yield fact(weight, Kind.CLEAR_RUN, path=way, own=own, other=other)
    if (win := _winning_step(after, seat)) and not _winning_step(before, seat):
        yield fact(2.5, Kind.THREATENS_WIN, threat=Threat(seat, win))


def _attack(before: KorridorState, after: KorridorState, seat: Seat, rival: Seat) -> Iterator[Fact]:
    was, now, own = _steps(before, rival), _steps(after, rival), _steps(after, seat)
    net, way = now - was - (own - _steps(before, seat)), way_home(after, rival)
    if now > was and net > 0:
        if was < _steps(before, seat) and lead(after, seat) > 0:
            kind, weight = Kind.TURNS_RACE, net + 3
            yield fact(weight, kind, path=way, seat=rival, before=was, after=now, own=own)
        yield fact(net + 0.2, Kind.DELAYS, path=way, seat=rival, before=was, after=now)
    next_blow = _blow(after, seat, rival)
    if next_blow.fence and next_blow.steps - now >= _SMALLEST_THREAT:
        alone = fence_effects(before, seat).get(next_blow.fence, before.scores())[rival - 1] - was
        if (more := next_blow.steps - now - alone) > 0:
            yield _threat(more * _UNCERTAIN, Kind.PREPARES, after, next_blow, seat, rival, rival)
    ways = count_ways(before, rival), count_ways(after, rival)
    if now == was and net >= 0 and ways[1] < ways[0]:
        yield fact(_SLIGHT, Kind.NARROWS, path=way, seat=rival, before=ways[0], after=ways[1])


def _threat(
    weight: float,
    kind: Kind,
    state: KorridorState,
    blow: _Blow,
    builder: Seat,
    victim: Seat,
    named: Seat,
) -> Fact:
    assert blow.fence
    return fact(
        weight,
        kind,
        threat=Threat(builder, blow.fence),
        path=way_home(replace(state, turn=builder).play(blow.fence), victim),
        seat=named,
        before=_steps(state, victim),
        after=blow.steps,
    )


def _guard(
    before: KorridorState, after: KorridorState, seat: Seat, rivals: list[Seat]
) -> Iterator[Fact]:
    """A fence is stopped only if no other would now do as much harm."""
    rival = max(rivals, key=lambda other: before.fences_left[other - 1] > 0)
    blow, was, now = _blow(before, rival, seat), _steps(before, seat), _steps(after, seat)
    saved = blow.steps - _blow(after, rival, seat).steps - max(was - now, 0)
    if not blow.fence or blow.steps - was < _SMALLEST_THREAT or saved < 1:
        return
    still = fence_effects(after, rival).get(blow.fence)
    if still is None:
        yield _threat(saved + 0.5, Kind.FORBIDS, before, blow, rival, seat, rival)
    elif 2 * (still[seat - 1] - now) <= blow.steps - was:
        yield _threat(saved + 0.5, Kind.BLUNTS, before, blow, rival, seat, rival)


def _against_the_direct_step(
    before: KorridorState, move: Move, after: KorridorState, seat: Seat
) -> Iterator[Fact]:
    """What the plain step towards the goal would have run into."""
    direct, rival = shortest_steps(before), after.turn
    if not direct or move in direct or rival is None:
        return
    hasty = {step: state for step in direct if (state := before.play(step)).turn}
    if len(hasty) < len(direct):
        return
    step = min(hasty, key=lambda each: _blow(hasty[each], rival, seat).steps)
    blow, most = _blow(hasty[step], rival, seat), _blow(after, rival, seat).steps
    if blow.fence and blow.steps > most:
        yield fact(
            blow.steps - most,
            Kind.AVOIDS,
            otherwise=(step, blow.fence),
            path=way_home(hasty[step].play(blow.fence), seat),
            answer=str(blow.fence),
            seat=rival,
            count=blow.steps,
            most=most,
        )
    jumps = [_jump_over(state, seat) for state in hasty.values()]
    if all(jumps) and jumps[0] and not _jump_over(after, seat):
        line = (direct[0], jumps[0])
        yield fact(1, Kind.DENIES_JUMP, otherwise=line, answer=str(jumps[0]), seat=rival)


def _advance(
    before: KorridorState, move: Step, after: KorridorState, seat: Seat, rivals: list[Seat]
) -> Iterator[Fact]:
    own, way = _steps(after, seat), way_home(after, seat)
    if _steps(before, seat) - own == _JUMP:
        yield fact(_JUMP, Kind.JUMPS, path=way, seat=_jumped(before, move.square))
    if not before.fences_left[seat - 1]:
        if move in shortest_steps(before):
            yield fact(1, Kind.RUNS, path=way)
        return
    old = before.scores()
    gains = [
        steps[rival - 1] - old[rival - 1] - (steps[seat - 1] - old[seat - 1])
        for steps in fence_effects(before, seat).values()
        for rival in rivals
    ]
    if max(gains, default=0) <= 1:
        yield fact(1.2, Kind.SAVES_FENCES, path=way)
    for rival in rivals:
        blow = _blow(after, seat, rival)
        if blow.steps - _steps(after, rival) >= _SMALLEST_THREAT:
            yield _threat(1.1, Kind.FENCE_CAN_WAIT, after, blow, seat, rival, rival)
    if (ahead := int(lead(after, seat))) > 0:
        yield fact(1, Kind.KEEPS_LEAD, path=way, own=own, other=own + ahead)
    yield fact(_SLIGHT, Kind.ADVANCES, path=way)


def _jump_over(state: KorridorState, seat: Seat) -> Step | None:
    """A jump over the seat's pawn that brings the player to move two steps nearer."""
    mover = state.turn or 1
    for step in map(Step, state.pawn_targets()):
        nearer = _steps(state, mover) - _steps(state.play(step), mover)
        if nearer == _JUMP and _jumped(state, step.square) == seat:
            return step
    return None


def _jumped(state: KorridorState, end: Square) -> Seat:
    start = state.pawns[(state.turn or 1) - 1]
    between = GRID.spread(1 << start, state.barriers) & GRID.spread(1 << end, state.barriers)
    return next(seat for seat, pawn in enumerate(state.pawns, 1) if between >> pawn & 1)
