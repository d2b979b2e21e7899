"""Proofs for Wall Go puzzles: two players, `show`, no breaker, to the end of the game."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.coach.games import UndecidedError
from engine.coach.search import ProofSearch
from engine.game import Move, Seat
from engine.wallgo.ai.board import board_of
from engine.wallgo.coach import kernel
from engine.wallgo.moves import GRID, Turn
from engine.wallgo.rules import WallGoState
from engine.wallgo.territory import inhabited_regions

_WIN, _DRAW = 1, 0
_CLEAR_MARGIN = 3
_CLOSE, _HOPELESS = 2, 8
_CONTESTED_SQUARES = range(5, 23)
_QUICK_TO_PROVE = range(7, 21)
_SQUARES_PER_HARDNESS = 3


class Prover(ProofSearch):
    grades = (4.9, 6.7)

    def __init__(self) -> None:
        super().__init__()
        self._stack = np.empty((kernel.STACK_ROWS, kernel.FIELDS), np.int64)

    def wins(self, state: WallGoState, solver: Seat, within: None) -> bool:
        claims = [(solver, _WIN), (_other(solver), _DRAW)]
        # The likelier claim goes first, as failing to prove one costs more than proving the other.
        if _projected_lead(state, solver) <= 0:
            claims.reverse()
        for hero, target in claims:
            if self._reaches(state, hero, target):
                return hero == solver
        raise UndecidedError("the result depends on who runs out of waiting moves")

    def resistance(self, state: WallGoState, solver: Seat, within: None) -> int:
        margin = 0
        while margin < _CLEAR_MARGIN and self._reaches(
            state, solver, margin * kernel.PER_SQUARE + kernel.PER_SQUARE // 2
        ):
            margin += 1
        return -margin

    def lead(self, state: WallGoState, seat: Seat) -> float:
        """The lead in projected territory. Of equal leads, the one nearer to the end is better."""
        return _projected_lead(state, seat) - _contested(state).bit_count() / (GRID.size**2 + 1)

    def greedy_moves(self, state: WallGoState) -> list[Move]:
        assert state.turn
        leads = {move: self.lead(state.play(move), state.turn) for move in state.legal_moves()}
        best = max(leads.values())
        return [move for move, lead in leads.items() if lead == best]

    def suits(self, state: WallGoState) -> bool:
        return _contested(state).bit_count() in _CONTESTED_SQUARES

    def horizons(self, state: WallGoState) -> Sequence[None]:
        return (None,)

    def detours(self, state: WallGoState) -> Iterator[tuple[tuple[Move, ...], WallGoState]]:
        """One or two other turns that leave the game close."""
        if abs(_projected_lead(state, 1)) < _HOPELESS and self.suits(state):
            for first, between in _close_turns(state):
                yield (first,), between
                for second, after in _close_turns(between):
                    yield (first, second), after

    def promises(self, state: WallGoState, within: None) -> bool:
        assert state.turn
        self._load(state, state.turn)
        return kernel.hides_one_win(self.memory, self._stack)

    def hardness(self, state: WallGoState, within: None) -> float:
        return _contested(state).bit_count() / _SQUARES_PER_HARDNESS

    def _reaches(self, state: WallGoState, hero: Seat, target: int) -> bool:
        self._load(state, hero)
        mover = kernel.HERO if state.turn == hero else kernel.RIVAL
        return self.settled(kernel.reaches(self.memory, self._stack, mover, target))

    def _load(self, state: WallGoState, hero: Seat) -> None:
        root = self._stack[0]
        root[:] = 0
        root[kernel.HERO], root[kernel.RIVAL] = state.pawns[hero - 1], state.pawns[_other(hero) - 1]
        root[kernel.NORTH], root[kernel.EAST] = board_of(state)[:2]


def _close_turns(state: WallGoState) -> Iterator[tuple[Move, WallGoState]]:
    contested = _contested(state)
    for move in state.legal_moves():
        if isinstance(move, Turn) and contested >> move.start & 1:
            after = state.play(move)
            close = abs(_projected_lead(after, 1)) <= _CLOSE
            if close and _contested(after).bit_count() in _QUICK_TO_PROVE:
                yield move, after


def _other(seat: Seat) -> Seat:
    return 3 - seat


def _projected_lead(state: WallGoState, seat: Seat) -> int:
    projected = state.projected()
    return projected[seat - 1].bit_count() - projected[_other(seat) - 1].bit_count()


def _contested(state: WallGoState) -> int:
    regions = inhabited_regions(state.pawns, state.barriers)
    return sum(
        squares for squares, seats in regions if len(seats) > 1 and squares & ~state.occupied
    )
