"""Proofs for Korridor puzzles: two players, and a win within a number of moves."""

from collections.abc import Iterator, Sequence

from engine.coach.search import ProofSearch
from engine.game import Move, Seat
from engine.korridor.ai.board import encode_board
from engine.korridor.coach import kernel
from engine.korridor.coach.routes import shortest_steps
from engine.korridor.moves import Fence
from engine.korridor.rules import MOVE_LIMIT, KorridorState

_LONGEST_WIN = 7
_SPARE_MOVES = 2
_CLOSE_RACE = 2
_MOST_DEFENDING_FENCES = 3
_ARRIVED = 100


class Prover(ProofSearch):
    grades = (5.0, 7.0)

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
        fences, against = _own_first(state.fences_left, state.turn)
        armed = fences > 0 and against <= _MOST_DEFENDING_FENCES
        return no_draw and armed and own < _LONGEST_WIN and other <= own + _CLOSE_RACE

    def horizons(self, state: KorridorState) -> Sequence[int]:
        assert state.turn
        steps = state.scores()[state.turn - 1]
        return range(max(1, steps - 1), min(steps + _SPARE_MOVES, _LONGEST_WIN) + 1)

    def detours(self, state: KorridorState) -> Iterator[tuple[tuple[Move, ...], KorridorState]]:
        """Both players run for their goals from a new fence on, with the others still in hand."""
        moves: tuple[Move, ...] = ()
        if isinstance(state.last_move, Fence) and min(state.fences_left) <= _MOST_DEFENDING_FENCES:
            while not state.outcome:
                moves = (*moves, shortest_steps(state)[0])
                state = state.play(moves[-1])
                yield moves, state

    def promises(self, state: KorridorState, within: int) -> bool:
        assert state.turn
        return self.wins(state, state.turn, within)

    def hardness(self, state: KorridorState, within: int) -> float:
        return within


def _own_first(by_seat: tuple[int, ...], seat: Seat) -> tuple[int, ...]:
    return by_seat if seat == 1 else by_seat[::-1]
