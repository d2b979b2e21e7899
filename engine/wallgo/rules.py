"""The rules of Wall Go, in both rule sets."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from engine.errors import IllegalMoveError, Refusal
from engine.game import PASS, Move, Outcome, Seat, Setup, State
from engine.grid import Barriers, Side, Square, squares_of
from engine.wallgo import notation, territory
from engine.wallgo.endings import WallGoEnding
from engine.wallgo.moves import GRID, Placement, Turn, Wall, wall_at
from engine.wallgo.refusals import WallGoRefusal

SHOW = "show"
FREE = "free"
BREAKER = "breaker"
_SHOW_START = (("b2", "f6"), ("b6", "f2"))


def placement_order(setup: Setup) -> tuple[Seat, ...]:
    if setup.position:
        return ()
    seats = tuple(setup.seats)
    if setup.rules == SHOW:
        return seats + seats[::-1]
    return seats * (4 if setup.players == 2 else 2)


@dataclass(frozen=True, slots=True, kw_only=True)
class WallGoState(State):
    pawns: tuple[int, ...]
    """A mask of squares for each seat."""
    breakers: tuple[bool, ...]
    """Whether each seat can still break a wall."""
    barriers: Barriers = Barriers()  # noqa: RUF009
    walls: tuple[tuple[Wall, Seat], ...] = ()
    """The standing walls and their builders, oldest first."""
    last_pawns: tuple[Square | None, ...] = (None,) * 4
    """Where each seat's most recently moved or placed pawn stands."""

    @classmethod
    def start(cls, setup: Setup) -> Self:
        pawns = (0,) * setup.players
        if setup.rules == SHOW and setup.players == 2:
            pawns = tuple(sum(1 << GRID.parse(name) for name in own) for own in _SHOW_START)
        return cls(setup=setup, pawns=pawns, breakers=(BREAKER in setup.switches,) * setup.players)

    @property
    def placing(self) -> bool:
        return self.ply < len(placement_order(self.setup))

    @property
    def has_breakers(self) -> bool:
        """Whether the game is played with them, spent or not."""
        return BREAKER in self.setup.switches

    @property
    def occupied(self) -> int:
        return sum(self.pawns)

    @property
    def own_pawns(self) -> int:
        return self.pawns[self.turn - 1] if self.turn else 0

    def territories(self) -> tuple[tuple[int, ...], ...]:
        """Each seat's territories as masks, largest first."""
        if self.placing:
            return ((),) * self.setup.players
        return territory.territories(self.pawns, self.barriers)

    def projected(self) -> tuple[int, ...]:
        """For each seat, a mask of its territory and the squares that it is strictly nearest to."""
        if self.placing or self.outcome:
            return tuple(sum(own) for own in self.territories())
        return territory.nearest_squares(self.pawns, self.barriers)

    def added(self, seat: Seat) -> int:
        """The handicap's squares in the seat's score, which lie in no territory."""
        return self.setup.handicap if seat == 1 and not self.placing else 0

    def scores(self) -> tuple[int, ...]:
        return self._counted(map(sum, self.territories()))

    def projected_scores(self) -> tuple[int, ...]:
        return self._counted(self.projected())

    def position_key(self) -> Hashable:
        return self.setup.game, self.pawns, self.barriers, self.turn

    def standings(self) -> tuple[tuple[int, ...], ...]:
        largest = (own[0].bit_count() if own else 0 for own in self.territories())
        return tuple(zip(self.scores(), largest, strict=True))

    def destinations(self, start: Square, broken: Wall | None = None) -> list[Square]:
        """Where the pawn can end its walk and then build, with `broken` removed first."""
        barriers = broken.toggled_in(self.barriers) if broken else self.barriers
        origin, empty = 1 << start, ~self.occupied
        first = GRID.spread(origin, barriers) & empty
        ends = GRID.spread(first, barriers) & (empty | origin)
        if self.setup.rules == FREE:
            if GRID.spread(origin, barriers) != origin:
                ends |= origin
        elif broken:
            sides = sum(1 << square for square in broken.squares)
            if origin & sides:
                ends &= GRID.spread(first & sides, barriers)
            else:
                # A second step across the wall starts on one of its sides and ends on the other.
                ends &= sides & ~first if first & sides else 0
        return list(squares_of(ends))

    def open_sides(self, square: Square, broken: Wall | None = None) -> list[Side]:
        barriers = broken.toggled_in(self.barriers) if broken else self.barriers
        return [side for side in Side if GRID.step(square, side, barriers) is not None]

    def movable_pawns(self, broken: Wall | None = None) -> list[Square]:
        return [pawn for pawn in squares_of(self.own_pawns) if self.destinations(pawn, broken)]

    def breakable_walls(self) -> list[Wall]:
        if self.turn is None or not self.breakers[self.turn - 1]:
            return []
        near = self.own_pawns
        if self.setup.rules == SHOW:
            near = GRID.spread(near, self.barriers)
        return sorted(
            wall for wall, _ in self.walls if _touches(wall, near) and self.movable_pawns(wall)
        )

    def legal_moves(self) -> list[Move]:
        if self.outcome:
            return []
        if self.placing:
            return [Placement(square) for square in squares_of(GRID.everything & ~self.occupied)]
        moves: list[Move] = [*self._turns(None)] or [PASS]
        for wall in self.breakable_walls():
            moves.extend(self._turns(wall))
        return moves

    def must_pass(self) -> bool:
        return not (self.outcome or self.placing or self.movable_pawns() or self.breakable_walls())

    def parse_move(self, text: str) -> Move:
        return notation.parse_move(text)

    def move_pattern(self) -> re.Pattern[str]:
        return notation.PLACEMENT_PATTERN if self.placing else notation.TURN_PATTERN

    def play(self, move: Move) -> Self:
        seat = self.turn
        if seat is None:
            raise IllegalMoveError(Refusal.GAME_OVER)
        if self.placing:
            return self._place(seat, move)
        if isinstance(move, Turn):
            return self._take_turn(seat, move)
        if move != PASS:
            raise IllegalMoveError(WallGoRefusal.ALL_PLACED)
        if self.movable_pawns():
            raise IllegalMoveError(Refusal.CANNOT_PASS)
        turn = seat % self.setup.players + 1
        return replace(self, turn=turn, ply=self.ply + 1, last_move=move, last_mover=seat)

    def _counted(self, masks: Iterable[int]) -> tuple[int, ...]:
        return tuple(mask.bit_count() + self.added(seat) for seat, mask in enumerate(masks, 1))

    def _turns(self, broken: Wall | None) -> Iterator[Turn]:
        for start in squares_of(self.own_pawns):
            for end in self.destinations(start, broken):
                for side in self.open_sides(end, broken):
                    yield Turn(start, end, side, broken)

    def _place(self, seat: Seat, move: Move) -> Self:
        if not isinstance(move, Placement):
            raise IllegalMoveError(WallGoRefusal.STILL_PLACING)
        if self.occupied >> move.square & 1:
            raise IllegalMoveError(Refusal.OCCUPIED, square=GRID.name(move.square))
        turn = (*placement_order(self.setup), 1)[self.ply + 1]
        return self._with_pawn_moved(seat, move, 0, move.square, turn)

    def _take_turn(self, seat: Seat, move: Turn) -> Self:
        self._check_walk(seat, move)
        barriers, walls, breakers = self.barriers, self.walls, self.breakers
        if move.broken:
            barriers = move.broken.toggled_in(barriers)
            walls = tuple(built for built in walls if built[0] != move.broken)
            breakers = (*breakers[: seat - 1], False, *breakers[seat:])
        wall = wall_at(move.end, move.side)
        if wall is None:
            raise IllegalMoveError(WallGoRefusal.WALL_ON_RIM, square=GRID.name(move.end))
        if wall.stands_in(barriers):
            raise IllegalMoveError(WallGoRefusal.WALL_EXISTS, square=GRID.name(move.end))
        turn = seat % self.setup.players + 1
        after = replace(
            self._with_pawn_moved(seat, move, 1 << move.start, move.end, turn),
            barriers=wall.toggled_in(barriers),
            walls=(*walls, (wall, seat)),
            breakers=breakers,
        )
        return after.judged()

    def judged(self) -> Self:
        """This position, with its outcome if no region is contested."""
        return self if self._contested() else replace(self, turn=None, outcome=self._result())

    def _with_pawn_moved(
        self, seat: Seat, move: Move, lifted: int, end: Square, turn: Seat
    ) -> Self:
        own = self.own_pawns & ~lifted | 1 << end
        return replace(
            self,
            pawns=(*self.pawns[: seat - 1], own, *self.pawns[seat:]),
            last_pawns=(*self.last_pawns[: seat - 1], end, *self.last_pawns[seat:]),
            turn=turn,
            ply=self.ply + 1,
            last_move=move,
            last_mover=seat,
        )

    def _check_walk(self, seat: Seat, move: Turn) -> None:
        start, end = GRID.name(move.start), GRID.name(move.end)
        if not self.own_pawns >> move.start & 1:
            raise IllegalMoveError(WallGoRefusal.NOT_YOUR_PAWN, square=start)
        if move.broken:
            self._check_break(seat, move.broken)
        if move.end in self.destinations(move.start, move.broken):
            return
        if move.start != move.end and self.occupied >> move.end & 1:
            raise IllegalMoveError(Refusal.OCCUPIED, square=end)
        if move.broken and move.end in self.destinations(move.start):
            raise IllegalMoveError(WallGoRefusal.BREAK_NOT_CROSSED)
        if move.start != move.end:
            raise IllegalMoveError(WallGoRefusal.OUT_OF_REACH, start=start, end=end)
        # Under the free rules only a pawn with no open side is left, and its wall is refused next.
        if self.setup.rules == SHOW:
            raise IllegalMoveError(WallGoRefusal.CANNOT_STAY, square=start)

    def _check_break(self, seat: Seat, wall: Wall) -> None:
        if not self.has_breakers:
            raise IllegalMoveError(WallGoRefusal.BREAKER_OFF)
        if not self.breakers[seat - 1]:
            raise IllegalMoveError(WallGoRefusal.BREAKER_USED)
        if not wall.stands_in(self.barriers):
            raise IllegalMoveError(WallGoRefusal.NOTHING_TO_BREAK, square=GRID.name(wall.square))
        if self.setup.rules == FREE and not _touches(wall, self.own_pawns):
            raise IllegalMoveError(WallGoRefusal.BREAK_NOT_TOUCHING)

    def _contested(self) -> bool:
        playable = ~self.occupied if self.setup.rules == SHOW else GRID.everything
        regions = territory.inhabited_regions(self.pawns, self.barriers)
        return any(len(region.seats) > 1 and region.squares & playable for region in regions)

    def _result(self) -> Outcome:
        standings = self.standings()
        best = max(standings)
        winners = frozenset(seat for seat, own in enumerate(standings, 1) if own == best)
        if len(winners) > 1:
            return Outcome(winners, WallGoEnding.TIED_TERRITORY)
        level_on_total = sum(own[0] == best[0] for own in standings) > 1
        return Outcome(
            winners,
            WallGoEnding.LARGEST_TERRITORY if level_on_total else WallGoEnding.MOST_TERRITORY,
        )


def _touches(wall: Wall, mask: int) -> bool:
    return any(mask >> square & 1 for square in wall.squares)
