"""The rules of Korridor, for two and four players."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Self

from engine.errors import IllegalMoveError, Refusal
from engine.game import PASS, Move, Outcome, Seat, Setup, State
from engine.grid import Barriers, Side, Square
from engine.korridor import notation, paths
from engine.korridor.endings import KorridorEnding
from engine.korridor.moves import ALL_FENCES, GRID, Fence, Step
from engine.korridor.refusals import KorridorRefusal

MOVE_LIMIT = 300
REPETITION_LIMIT = 3
TOTAL_FENCES = 20

STARTS = {2: ("e1", "e9"), 4: ("e1", "a5", "e9", "i5")}
GOAL_SIDES = {2: (Side.NORTH, Side.SOUTH), 4: (Side.NORTH, Side.EAST, Side.SOUTH, Side.WEST)}
_EDGES = {
    Side.NORTH: GRID.ranks[-1],
    Side.EAST: GRID.files[-1],
    Side.SOUTH: GRID.ranks[0],
    Side.WEST: GRID.files[0],
}
_SIDEWAYS = {
    Side.NORTH: (Side.WEST, Side.EAST),
    Side.SOUTH: (Side.WEST, Side.EAST),
    Side.EAST: (Side.NORTH, Side.SOUTH),
    Side.WEST: (Side.NORTH, Side.SOUTH),
}


def fences_at_the_start(setup: Setup) -> tuple[int, ...]:
    share = TOTAL_FENCES // setup.players
    return tuple(share - setup.handicap * (seat == 2) for seat in setup.seats)


@dataclass(frozen=True, slots=True, kw_only=True)
class KorridorState(State):
    pawns: tuple[Square, ...]
    fences_left: tuple[int, ...]
    barriers: Barriers = Barriers()  # noqa: RUF009
    fences: tuple[tuple[Fence, Seat], ...] = ()
    """The fences and their builders, oldest first."""
    earlier: tuple[tuple[tuple[Square, ...], Seat], ...] = ()
    """Pawns and turn of the earlier positions since the last fence: only those can come again."""

    @classmethod
    def start(cls, setup: Setup) -> Self:
        return cls(
            setup=setup,
            pawns=tuple(GRID.parse(name) for name in STARTS[setup.players]),
            fences_left=fences_at_the_start(setup),
        )

    def goal(self, seat: Seat) -> int:
        return _EDGES[GOAL_SIDES[self.setup.players][seat - 1]]

    def scores(self) -> tuple[int, ...]:
        return tuple(self._distance(seat, self.barriers) or 0 for seat in self.setup.seats)

    def position_key(self) -> Hashable:
        return self.setup.game, self.pawns, self.barriers, self.turn

    def standings(self) -> tuple[tuple[int, ...], ...]:
        if self.outcome and self.outcome.ending is not KorridorEnding.GOAL_REACHED:
            return ((0,),) * self.setup.players
        return tuple((-steps,) for steps in self.scores())

    def pawn_targets(self) -> list[Square]:
        if self.turn is None:
            return []
        targets: set[Square | None] = set()
        for side in Side:
            ahead = GRID.step(self.pawns[self.turn - 1], side, self.barriers)
            if ahead is None or ahead not in self.pawns:
                targets.add(ahead)
                continue
            behind = GRID.step(ahead, side, self.barriers)
            if behind is not None and behind not in self.pawns:
                targets.add(behind)
            else:
                targets.update(GRID.step(ahead, turn, self.barriers) for turn in _SIDEWAYS[side])
        return sorted(
            square for square in targets if square is not None and square not in self.pawns
        )

    def fence_refusal(self, fence: Fence) -> IllegalMoveError | None:
        """Why the player to move may not place this fence, or None if they may."""
        if self.turn is None:
            return IllegalMoveError(Refusal.GAME_OVER)
        if not self.fences_left[self.turn - 1]:
            return IllegalMoveError(KorridorRefusal.NO_FENCES_LEFT)
        if not fence.on_board:
            return IllegalMoveError(KorridorRefusal.FENCE_OFF_BOARD, square=GRID.name(fence.square))
        own = fence.barriers
        if own.north & self.barriers.north or own.east & self.barriers.east:
            return IllegalMoveError(KorridorRefusal.FENCE_OVERLAPS)
        if fence.square in [other.square for other, _ in self.fences]:
            return IllegalMoveError(KorridorRefusal.FENCE_CROSSES)
        if not paths.closes_a_loop(fence, self.barriers):
            return None
        barriers = fence.added_to(self.barriers)
        for seat in self.setup.seats:
            if self._distance(seat, barriers) is None:
                return IllegalMoveError(KorridorRefusal.FENCE_CUTS_OFF, seat=seat)
        return None

    def legal_moves(self) -> list[Move]:
        if self.turn is None:
            return []
        moves: list[Move] = [Step(square) for square in self.pawn_targets()]
        if self.fences_left[self.turn - 1]:
            moves.extend(fence for fence in ALL_FENCES if not self.fence_refusal(fence))
        return moves or [PASS]

    def must_pass(self) -> bool:
        return not self.pawn_targets() and self.legal_moves() == [PASS]

    def parse_move(self, text: str) -> Move:
        return notation.parse_move(text)

    def move_pattern(self) -> re.Pattern[str]:
        return notation.MOVE_PATTERN

    def play(self, move: Move) -> Self:
        seat = self.turn
        if seat is None:
            raise IllegalMoveError(Refusal.GAME_OVER)
        after = replace(
            self,
            turn=seat % self.setup.players + 1,
            ply=self.ply + 1,
            last_move=move,
            last_mover=seat,
            earlier=(*self.earlier, (self.pawns, seat)),
        )
        if isinstance(move, Step):
            self._check_step(seat, move.square)
            after = replace(after, pawns=(*self.pawns[: seat - 1], move.square, *self.pawns[seat:]))
        elif isinstance(move, Fence):
            if refusal := self.fence_refusal(move):
                raise refusal
            left = self.fences_left
            after = replace(
                after,
                barriers=move.added_to(self.barriers),
                fences=(*self.fences, (move, seat)),
                fences_left=(*left[: seat - 1], left[seat - 1] - 1, *left[seat:]),
                earlier=(),
            )
        elif move != PASS or not self.must_pass():
            raise IllegalMoveError(Refusal.CANNOT_PASS)
        outcome = after._result(seat)
        return replace(after, turn=None, outcome=outcome) if outcome else after

    def _distance(self, seat: Seat, barriers: Barriers) -> int | None:
        return paths.distance(self.pawns[seat - 1], self.goal(seat), barriers)

    def _check_step(self, seat: Seat, square: Square) -> None:
        if square == self.pawns[seat - 1]:
            raise IllegalMoveError(KorridorRefusal.NO_NULL_MOVE, square=GRID.name(square))
        if square in self.pawns:
            raise IllegalMoveError(Refusal.OCCUPIED, square=GRID.name(square))
        if square not in self.pawn_targets():
            raise IllegalMoveError(KorridorRefusal.CANNOT_STEP, square=GRID.name(square))

    def _result(self, mover: Seat) -> Outcome | None:
        if self.goal(mover) >> self.pawns[mover - 1] & 1:
            return Outcome(frozenset({mover}), KorridorEnding.GOAL_REACHED)
        if self.earlier.count((self.pawns, self.turn)) + 1 >= REPETITION_LIMIT:
            return Outcome(frozenset(self.setup.seats), KorridorEnding.REPETITION)
        if self.ply >= MOVE_LIMIT:
            return Outcome(frozenset(self.setup.seats), KorridorEnding.MOVE_LIMIT)
        return None
