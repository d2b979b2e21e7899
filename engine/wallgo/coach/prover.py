"""Proofs for Wall Go puzzles: two players, `show`, no breaker, to the end of the game."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

import numpy as np

from engine.coach.games import UndecidedError
from engine.coach.search import ProofSearch, Words
from engine.game import Move, Seat
from engine.wallgo.ai.board import board_of, decode
from engine.wallgo.coach import kernel
from engine.wallgo.moves import GRID
from engine.wallgo.rules import WallGoState
from engine.wallgo.territory import inhabited_regions

_WIN, _DRAW = 1, 0
_CLEAR_MARGIN = 3
_CLOSE, _HOPELESS = 2, 6
_CONTESTED_SQUARES = range(5, 33)
_MOST_SKIPPED, _OTHER_MOVES = 7, 12
_FANCY = 2.5
_FEWEST_CHOICES = 4
_SQUARES_PER_HARDNESS = 3


class Prover(ProofSearch):
    grades = (4.9, 6.7)

    def __init__(self) -> None:
        super().__init__()
        self._stack = np.empty((kernel.STACK_ROWS, kernel.FIELDS), np.int64)
        self._moves = np.empty((kernel.MOST_MOVES + 1, kernel.SQUARES_LEFT + 1), np.int64)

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
        return _projected_lead(state, seat) - contested(state).bit_count() / (GRID.size**2 + 1)

    def greedy_moves(self, state: WallGoState) -> list[Move]:
        assert state.turn
        leads = {move: self.lead(state.play(move), state.turn) for move in state.legal_moves()}
        best = max(leads.values())
        return [move for move, lead in leads.items() if lead == best]

    def suits(self, state: WallGoState) -> bool:
        return not state.placing and contested(state).bit_count() in _CONTESTED_SQUARES

    def horizons(self, state: WallGoState) -> Sequence[None]:
        return (None,)

    def finishes(self, start: WallGoState, rng: Random) -> Iterator[tuple[WallGoState, Move]]:
        """Other moves in a hasty game. The end comes first, as its proofs help with the rest."""
        states = [start]
        while not states[-1].outcome:
            states.append(states[-1].play(next(self._hasty_moves(states[-1], rng))))
        for before in filter(self.suits, states[-2 - rng.randrange(_MOST_SKIPPED) :: -1]):
            for move in islice(self._hasty_moves(before, rng), _OTHER_MOVES):
                yield before, move

    def _hasty_moves(self, state: WallGoState, rng: Random) -> Iterator[Move]:
        """By counting, with a fancy for some moves, and content with a small lead."""
        rows = [] if state.placing else self._survey(state).tolist()
        if not rows:
            return iter([rng.choice(state.legal_moves())])
        enough = rng.randrange(_CLOSE + 1)

        def appeal(row: list[int]) -> float:
            lead = row[kernel.LEAD_AFTER]
            return float(min(lead, enough - (lead - enough) / 2)) + rng.random() * _FANCY

        return (decode(row[kernel.MOVE]) for row in sorted(rows, key=appeal, reverse=True))

    def lone_win(self, state: WallGoState, within: None) -> Move | None:
        if abs(_projected_lead(state, 1)) >= _HOPELESS:
            return None
        row = kernel.lone_win(self.memory, self._stack, len(self._survey(state)) + 1)
        if row < 0:
            raise UndecidedError("the proof is too large")
        return decode(self._moves[row, kernel.MOVE]) if row else None

    def is_trivial(self, state: WallGoState, within: None, solution: Move) -> bool:
        return len(self._survey(state)) < _FEWEST_CHOICES

    def hardness(self, state: WallGoState, within: None) -> float:
        return contested(state).bit_count() / _SQUARES_PER_HARDNESS

    def _survey(self, state: WallGoState) -> Words:
        assert state.turn
        self._load(state, state.turn)
        return self._moves[1 : kernel.survey(self._stack, self._moves)]

    def _reaches(self, state: WallGoState, hero: Seat, target: int) -> bool:
        self._load(state, hero)
        mover = kernel.HERO if state.turn == hero else kernel.RIVAL
        return self.settled(kernel.reaches(self.memory, self._stack, mover, target))

    def _load(self, state: WallGoState, hero: Seat) -> None:
        root = self._stack[0]
        root[:] = 0
        root[kernel.HERO], root[kernel.RIVAL] = state.pawns[hero - 1], state.pawns[_other(hero) - 1]
        root[kernel.NORTH], root[kernel.EAST] = board_of(state)[:2]


def _other(seat: Seat) -> Seat:
    return 3 - seat


def _projected_lead(state: WallGoState, seat: Seat) -> int:
    projected = state.projected()
    return projected[seat - 1].bit_count() - projected[_other(seat) - 1].bit_count()


def contested(state: WallGoState) -> int:
    regions = inhabited_regions(state.pawns, state.barriers)
    return sum(
        squares for squares, seats in regions if len(seats) > 1 and squares & ~state.occupied
    )
