"""The facts that speak for a Wall Go move."""

from collections.abc import Iterator
from dataclasses import replace

from engine.coach.reasons import Fact, Phase, Theme, fact
from engine.game import Move, Seat
from engine.grid import Square, squares_of
from engine.wallgo.coach import threats
from engine.wallgo.coach.reasons import WallGoReason as Kind
from engine.wallgo.moves import GRID, Placement, Turn, wall_at
from engine.wallgo.rules import WallGoState
from engine.wallgo.territory import nearest_squares

KINDS = Kind
BY_COUNT = frozenset(
    {Kind.CLAIMS, Kind.CROWDS, Kind.DOOR_GAINS, Kind.DOOR_DENIES, Kind.RACE_GAINS, Kind.RACE_DENIES}
)
THEMES = {
    Theme.SEAL: (Kind.SEALS, Kind.THREATENS_SEAL, Kind.DOOR_GAINS, Kind.DOOR_DENIES, Kind.DETOUR),
    Theme.TRAP: (Kind.TRAPS, Kind.TRAPS_ON_ONE, Kind.THREATENS_TRAP, Kind.CRAMPS),
    Theme.RACE: (
        Kind.RACE_GAINS,
        Kind.RACE_DENIES,
        Kind.THREATENS_GAIN,
        Kind.CLAIMS,
        Kind.CROWDS,
        Kind.HAS_ROOM,
        Kind.FREES,
        Kind.BREAKS_OUT,
    ),
    Theme.DEFENCE: (Kind.STOPS_SEAL, Kind.STOPS_TRAP, Kind.STOPS_HEM, Kind.STOPS_GAIN),
    Theme.FORESIGHT: (Kind.LINE_GAINS, Kind.BETTER_ANSWERED),
}
BLUNDER_SIZE = 8
MUCH_GROUND = 5
_CERTAIN = 2
"""A square that is sealed counts for more than a projected one."""
_SLIGHT = 0.1
_OPENING_WALLS, _LATE_WALLS = 10, 26


def lead(state: WallGoState, seat: Seat) -> float:
    """In projected territory and the handicap, over the best of the rivals."""
    sizes = [mask.bit_count() for mask in _near(state)]
    sizes[0] += state.setup.handicap
    return sizes.pop(seat - 1) - max(sizes)


def phase(state: WallGoState) -> Phase:
    if len(state.walls) >= _LATE_WALLS or 2 * sum(state.scores()) > GRID.size**2:
        return Phase.END
    return Phase.OPENING if len(state.walls) < _OPENING_WALLS else Phase.MIDDLE


def facts(before: WallGoState, move: Move, after: WallGoState) -> Iterator[Fact]:
    seat = before.turn
    assert seat
    rivals = [other for other in before.setup.seats if other != seat]
    if isinstance(move, Placement):
        yield from _placement(before, move.square, after, seat, rivals)
    elif isinstance(move, Turn):
        yield from _sealing(before, after, seat, rivals)
        yield from _race(before, move, after, seat, rivals)
        if after.turn:
            leader = max(rivals, key=lambda rival: after.projected()[rival - 1].bit_count())
            yield from threats.made(before, after, seat, leader)
            yield from threats.stopped(before, after, seat, after.turn)
            yield from _room(before, move, after, seat, after.turn)
    elif before.breakers[seat - 1]:
        yield fact(1, Kind.KEEPS_BREAKER)


def _near(state: WallGoState) -> tuple[int, ...]:
    """Projected territory, which the rules leave empty while pawns are placed."""
    return nearest_squares(state.pawns, state.barriers) if state.placing else state.projected()


def _marked(mask: int) -> tuple[Square, ...]:
    return tuple(squares_of(mask))


def _placement(
    before: WallGoState, square: Square, after: WallGoState, seat: Seat, rivals: list[Seat]
) -> Iterator[Fact]:
    old, new, name = _near(before), _near(after), GRID.name(square)
    claimed = new[seat - 1] & ~old[seat - 1]
    if before.occupied and (count := claimed.bit_count()) > 1:
        yield fact(count, Kind.CLAIMS, squares=_marked(claimed), square=name, count=count)
    for rival in rivals:
        had, has = old[rival - 1].bit_count(), new[rival - 1].bit_count()
        if had > has > 1:
            lost = _marked(old[rival - 1] & ~new[rival - 1])
            yield fact(had - has, Kind.CROWDS, squares=lost, seat=rival, before=had, after=has)
    free = squares_of(GRID.everything & ~before.occupied)
    rooms = {place: set(before.destinations(place)) - {place} for place in free}
    if len(room := rooms[square]) == max(map(len, rooms.values())):
        yield fact(1, Kind.HAS_ROOM, squares=tuple(sorted(room)), square=name, count=len(room))


def _sealing(
    before: WallGoState, after: WallGoState, seat: Seat, rivals: list[Seat]
) -> Iterator[Fact]:
    old, new = ([sum(own) for own in state.territories()] for state in (before, after))
    gain = lead(after, seat) - lead(before, seat)
    sealed = new[seat - 1] & ~old[seat - 1]
    if (count := sealed.bit_count()) > 1 and count + gain > 0:
        yield fact(count * _CERTAIN + gain, Kind.SEALS, squares=_marked(sealed), count=count)
    for rival in rivals:
        reopened = old[rival - 1] & ~new[rival - 1]
        if (count := reopened.bit_count()) > 1:
            marked = _marked(reopened)
            yield fact(count * _CERTAIN, Kind.BREAKS_IN, squares=marked, seat=rival, count=count)
        for region in after.territories()[rival - 1]:
            size = region.bit_count()
            if size <= threats.SMALL_TRAP and not region & old[rival - 1] and gain >= 0:
                yield fact(
                    threats.TRAP_WEIGHT - size + gain,
                    Kind.TRAPS if size > 1 else Kind.TRAPS_ON_ONE,
                    squares=_marked(region),
                    square=GRID.name(next(squares_of(region & after.pawns[rival - 1]))),
                    seat=rival,
                    count=size,
                )


def _race(
    before: WallGoState, move: Turn, after: WallGoState, seat: Seat, rivals: list[Seat]
) -> Iterator[Fact]:
    """The wall gets the credit where the walk alone would have done less than half as much."""
    wall = wall_at(move.end, move.side)
    assert wall
    old, new = before.projected(), after.projected()
    unwalled = nearest_squares(after.pawns, wall.toggled_in(after.barriers))
    changes = [b.bit_count() - a.bit_count() for a, b in zip(old, new, strict=True)]
    one, other = map(GRID.name, wall.squares)
    for whose in (seat, *rivals):
        at, own = whose - 1, whose == seat
        sign = 1 if own else -1
        change = sign * changes[at]
        net = changes[seat - 1] - (max(changes[r - 1] for r in rivals) if own else changes[at])
        if change <= 0 or net <= 0:
            continue
        details: dict[str, int | str] = {
            "before": old[at].bit_count(),
            "after": new[at].bit_count(),
        }
        if not own:
            details["seat"] = whose
        if 2 * sign * (unwalled[at].bit_count() - old[at].bit_count()) < change:
            kind = Kind.DOOR_GAINS if own else Kind.DOOR_DENIES
            details |= {"one": one, "other": other}
        else:
            kind = Kind.RACE_GAINS if own else Kind.RACE_DENIES
        turned = new[at] & ~old[at] if own else old[at] & ~new[at]
        weight = (change + net) / 2
        yield Fact(weight, replace(fact(0, kind, squares=_marked(turned)).reason, details=details))


def _room(
    before: WallGoState, move: Turn, after: WallGoState, seat: Seat, rival: Seat
) -> Iterator[Fact]:
    """What speaks for a move that changes no count yet."""
    home = sum(before.territories()[seat - 1])
    if home >> move.start & 1 and sum(after.territories()[seat - 1]) == home:
        yield fact(1, Kind.WAITS, squares=_marked(home))
    old, new = _walks(before, rival), _walks(after, rival)
    if len(lost := old - new) > 1 and len(new) < len(old):
        marked = tuple(sorted(lost))
        yield fact(len(lost) * _SLIGHT, Kind.CRAMPS, squares=marked, seat=rival, count=len(lost))
    old, new = _walks(before, seat), _walks(after, seat)
    if (more := len(new) - len(old)) > 1:
        marked = tuple(sorted(new - old))
        yield fact(more * _SLIGHT, Kind.FREES, squares=marked, before=len(old), after=len(new))
    old = set(before.destinations(move.start)) - {move.start}
    new = set(after.destinations(move.end)) - {move.end}
    if (more := len(new) - len(old)) > 1:
        name, marked = GRID.name(move.start), tuple(sorted(new))
        yield fact(
            more * _SLIGHT,
            Kind.BREAKS_OUT,
            squares=marked,
            square=name,
            before=len(old),
            after=len(new),
        )
    wall = wall_at(move.end, move.side)
    for square in wall.squares if wall else ():
        was, now = _steps(before, rival, square), _steps(after, rival, square)
        if was and now and now > was and not after.occupied >> square & 1:
            yield fact(
                (now - was) * 2 * _SLIGHT,
                Kind.DETOUR,
                squares=(square,),
                square=GRID.name(square),
                seat=rival,
                before=was,
                after=now,
            )


def _walks(state: WallGoState, seat: Seat) -> set[Square]:
    """The empty squares that the seat could walk to in one turn."""
    pawns = list(squares_of(state.pawns[seat - 1]))
    return {end for pawn in pawns for end in state.destinations(pawn)} - set(pawns)


def _steps(state: WallGoState, seat: Seat, square: Square) -> int | None:
    """From the seat's nearest pawn, round walls and other pawns."""
    reached, steps = state.pawns[seat - 1], 0
    while not reached >> square & 1:
        grown = reached | GRID.spread(reached, state.barriers) & ~state.occupied
        if grown == reached:
            return None
        reached, steps = grown, steps + 1
    return steps
