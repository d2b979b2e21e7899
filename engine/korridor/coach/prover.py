"""Proofs for Korridor puzzles: two players, and a win within a number of moves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations, product
from random import Random

import numpy as np

from engine.coach.search import ProofSearch
from engine.game import Move, Seat
from engine.korridor.ai.board import MAX_MOVES, decode_move, encode_board, survey
from engine.korridor.coach import kernel
from engine.korridor.coach.routes import shortest_steps, way_home
from engine.korridor.moves import GRID, Fence, Step
from engine.korridor.rules import MOVE_LIMIT, KorridorState

_LONGEST_WIN = 7
_SPARE_MOVES = 2
_CLOSE_RACE = 2
_MOST_DEFENDING_FENCES = 3
_ARRIVED = 100
_SHORTEST_RUN = 3
_MOST_FENCES, _RACES_TRIED = 4, 12
_KEEN, _IDLE = 0.75, 0.5
"""How often a hasty player builds, when behind and when ahead."""
_FANCY = 2.5


class Prover(ProofSearch):
    grades = (5.0, 7.0)

    def __init__(self) -> None:
        super().__init__()
        self._moves = np.empty(MAX_MOVES, np.int64)
        self._steps = np.empty((MAX_MOVES, 2), np.int64)

    def wins(self, state: KorridorState, solver: Seat, within: int) -> bool:
        boards, solving = encode_board(state).repeat(2 * within + 2), int(state.turn == solver)
        return self.settled(kernel.arrives_within(self.memory, boards, solving, within))

    def resistance(self, state: KorridorState, solver: Seat, within: int) -> int:
        while within > 1 and self.wins(state, solver, within - 1):
            within -= 1
        return within

    def lead(self, state: KorridorState, seat: Seat) -> float:
        """The lead in steps. Of equal leads, the one that spends no fence is better."""
        own, other = _own_first(state.scores(), seat)
        return other - own + state.fences_left[seat - 1] / _ARRIVED if own else _ARRIVED

    def greedy_moves(self, state: KorridorState) -> list[Move]:
        return shortest_steps(state)

    def suits(self, state: KorridorState) -> bool:
        assert state.turn
        own, other = _own_first(state.scores(), state.turn)
        seen = (*state.earlier, (state.pawns, state.turn))
        # The kernel knows no draws, so neither kind may be near.
        no_draw = len(set(seen)) == len(seen) and state.ply + 2 * _LONGEST_WIN < MOVE_LIMIT
        provable = _own_first(state.fences_left, state.turn)[1] <= _MOST_DEFENDING_FENCES
        return no_draw and provable and own < _LONGEST_WIN and other <= own + _CLOSE_RACE

    def horizons(self, state: KorridorState) -> Sequence[int]:
        assert state.turn
        steps = state.scores()[state.turn - 1]
        return range(max(2, steps - 1), min(steps + _SPARE_MOVES, _LONGEST_WIN) + 1)

    def finishes(self, start: KorridorState, rng: Random) -> Iterator[tuple[KorridorState, Move]]:
        """After each of the last fences, both pawns run on until the race is close."""
        # Most puzzles would otherwise be to stop a pawn on its very last step.
        state, nearest = start, rng.choice((1, 2, 2, 2, 2, 3, 3, 3))
        while not state.outcome and any(state.fences_left):
            state = state.play(self._hasty_move(state, rng))
            if isinstance(state.last_move, Fence) and max(state.fences_left) <= _MOST_FENCES:
                races = list(_races(state, nearest))
                yield from rng.sample(races, min(len(races), _RACES_TRIED))

    def _hasty_move(self, state: KorridorState, rng: Random) -> Move:
        """It builds more often when behind: a fence that hurts, or one that takes its fancy."""
        assert state.turn
        own, other = _own_first(state.scores(), state.turn)
        keenness = _IDLE if other > own else _KEEN
        if not state.fences_left[state.turn - 1] or rng.random() > keenness:
            return rng.choice(shortest_steps(state))
        count = survey(encode_board(state).repeat(2), self._moves, self._steps)
        ours, theirs = self._steps[:count, state.turn - 1], self._steps[:count, 2 - state.turn]
        fancies = np.array([rng.random() for _ in range(count)]) ** 8 * _FANCY
        appeal = np.minimum(theirs - ours, _CLOSE_RACE) + fancies
        return decode_move(self._moves[appeal.argmax()])

    def lone_win(self, state: KorridorState, within: int) -> Move | None:
        boards = encode_board(state).repeat(2 * within + 2)
        found = kernel.lone_win(self.memory, boards, self._moves, within)
        return decode_move(found) if found >= 0 else None

    def is_trivial(self, state: KorridorState, within: int, solution: Move) -> bool:
        """A step onto the goal, or one straight ahead, or a stroll that is no race."""
        assert state.turn
        own, other = _own_first(state.scores(), state.turn)
        if solution not in shortest_steps(state):
            return own == 1
        ahead = Step(state.pawns[state.turn - 1] + (GRID.size, -GRID.size)[state.turn - 1])
        return solution == ahead or other > own + 1 or within < _SHORTEST_RUN

    def hardness(self, state: KorridorState, within: int) -> float:
        return within


def _races(state: KorridorState, nearest: int) -> Iterator[tuple[KorridorState, Move]]:
    """The pawns further along their ways home, and the step that the defender is about to make."""
    ways = {seat: way_home(state, seat)[-_LONGEST_WIN:][::-1] for seat in state.setup.seats}
    for (solver, way), (defender, other_way) in permutations(ways.items()):
        for own, other in product(range(2, len(way)), range(nearest, len(other_way) - 1)):
            pawn, rival, onward = way[own], other_way[other + 1], other_way[other]
            if abs(own - other) <= _CLOSE_RACE and pawn not in (rival, onward):
                pawns = _own_first((pawn, rival), solver)
                yield replace(state, pawns=pawns, turn=defender), Step(onward)


def _own_first(by_seat: tuple[int, ...], seat: Seat) -> tuple[int, ...]:
    return by_seat if seat == 1 else by_seat[::-1]
