"""Judging a solver's move, and playing the other side."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import reduce
from itertools import islice

from engine.coach.games import Prover, UndecidedError, new_prover
from engine.coach.hints import explain
from engine.coach.puzzles.catalogue import Puzzle
from engine.coach.reasons import Reason, Theme
from engine.coach.themes import theme_of
from engine.game import Move, Seat, State

_PROOF_NODES = 50_000_000
"""Many times what any shipped puzzle needs."""
_SEQUEL_NODES = 3_000_000
_SEQUEL_LENGTH = 11


class Result(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    SOLVED = "solved"


@dataclass(frozen=True, slots=True)
class Verdict:
    result: Result
    line: tuple[Move, ...]
    """What follows the solver's move. It is empty when that move ended the game.

    RIGHT: one move, the best defence, and the solver moves again.
    WRONG: the refutation, which starts with the defender's move.
    SOLVED: how the game could go on.
    """


@dataclass(frozen=True, slots=True)
class Attempt:
    """A position on the way through a puzzle."""

    prover: Prover
    state: State
    solver: Seat
    within: int | None

    def play(self, move: Move) -> "Attempt":
        left = self.within
        if left and self.state.turn == self.solver:
            left -= 1
        return Attempt(self.prover, self.state.play(move), self.solver, left)

    def wins(self) -> bool:
        if self.state.outcome:
            return self.state.outcome.winners == {self.solver}
        return self.prover.wins(self.state, self.solver, self.within)

    def options(self) -> dict[Move, "Attempt"]:
        """Each legal move and where it leads, those that look best for the mover first."""
        mover = self.state.turn
        assert mover
        options = [(move, self.play(move)) for move in self.state.legal_moves()]
        return dict(sorted(options, key=lambda pair: -self.prover.lead(pair[1].state, mover)))

    def best_defence(self) -> Move:
        options = self.options()
        return max(options, key=lambda move: options[move]._resistance())

    def _resistance(self) -> tuple[bool, int]:
        # A defender who ends the game by losing it leaves the solver nothing to find.
        if self.state.outcome:
            return False, 0
        return True, self.prover.resistance(self.state, self.solver, self.within)


def respond(puzzle: Puzzle, line: tuple[Move, ...]) -> Verdict:
    """Judge the last move of `line`: all that was played since the start, ending in the solver's.

    Raises IllegalMoveError. It compiles a kernel on first use, so it belongs in the AI worker.
    """
    attempt = reduce(Attempt.play, line, begin(puzzle))
    if not line or attempt.state.last_mover != puzzle.solver:
        raise ValueError("a line ends in the solver's move")
    verdict = judge(attempt, puzzle.moves - len(line[::2]))
    if verdict.result is Result.RIGHT:
        return verdict
    return Verdict(verdict.result, _sequel(attempt, won=verdict.result is Result.SOLVED))


def judge(attempt: Attempt, moves_left: int) -> Verdict:
    """After the solver's move. Only a right one gets a line."""
    if not attempt.wins():
        return Verdict(Result.WRONG, ())
    if not attempt.state.outcome and moves_left > 0:
        defence = attempt.best_defence()
        if not attempt.state.play(defence).outcome:
            return Verdict(Result.RIGHT, (defence,))
    return Verdict(Result.SOLVED, ())


def explain_solution(puzzle: Puzzle) -> Reason:
    """Why the solution wins and the obvious move does not, with a proved line for each."""
    start = begin(puzzle)
    tempting = (*start.prover.greedy_moves(puzzle.state), *start.options())
    obvious = next(move for move in tempting if move != puzzle.solution)
    line, otherwise = (
        (move, *_sequel(start.play(move), won))
        for move, won in ((puzzle.solution, True), (obvious, False))
    )
    return explain(puzzle.state, line, otherwise, contrast=True)


def theme_of_solution(puzzle: Puzzle) -> Theme:
    """Where the coach has no simple reason, it takes looking ahead."""
    return theme_of(puzzle.game, explain_solution(puzzle).kind) or Theme.FORESIGHT


def begin(puzzle: Puzzle) -> Attempt:
    prover = new_prover(puzzle.game)
    prover.allow(_PROOF_NODES)
    return Attempt(prover, puzzle.state, puzzle.solver, puzzle.within)


def _sequel(attempt: Attempt, won: bool) -> tuple[Move, ...]:
    return tuple(islice(_play_on(attempt, won), _SEQUEL_LENGTH))


def _play_on(attempt: Attempt, won: bool) -> Iterator[Move]:
    """The side that holds the proof keeps it, and the other tries what looks best."""
    attempt.prover.allow(_SEQUEL_NODES)
    while not attempt.state.outcome:
        options = attempt.options()
        move: Move | None = next(iter(options))
        if (attempt.state.turn == attempt.solver) == won:
            move = next((move for move, after in options.items() if _keeps(after, won)), None)
        if move is None:
            return
        yield move
        if attempt.within == 0:
            return
        attempt = options[move]


def _keeps(attempt: Attempt, won: bool) -> bool:
    with suppress(UndecidedError):
        return attempt.wins() == won
    return False
