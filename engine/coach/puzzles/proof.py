"""What makes a position a puzzle, and the proof of it."""

import math
from bisect import bisect
from contextlib import suppress
from dataclasses import replace

from engine.coach.games import UndecidedError
from engine.coach.puzzles.answers import Attempt, begin
from engine.coach.puzzles.catalogue import MAX_MOVES, Difficulty, Puzzle
from engine.game import Move
from engine.registry import make_setup

_MOST_LINES = 4
"""A puzzle ends once the solver has more ways than this to go on winning."""


def only_win(attempt: Attempt) -> Move | None:
    """The one move that wins, if there is exactly one."""
    winning = (move for move in attempt.state.legal_moves() if attempt.play(move).wins())
    first, second = next(winning, None), next(winning, None)
    return None if second else first


def playable_moves(attempt: Attempt, solution: Move, most: int = MAX_MOVES) -> int:
    """How many moves the solver can be asked for, with a proved verdict on every possible try."""
    lines, moves = [attempt.play(solution)], 1
    with suppress(UndecidedError):
        while moves < most and len(lines) <= _MOST_LINES:
            defended = [line.play(line.best_defence()) for line in lines if not line.state.outcome]
            tries = [line.play(move) for line in defended for move in line.state.legal_moves()]
            if not tries:
                break
            lines, moves = [line for line in tries if line.wins()], moves + 1
    return moves


def grade(attempt: Attempt, solution: Move) -> Difficulty:
    """Harder with a larger fight, and with each doubling of the moves that look better."""
    if solution in attempt.prover.greedy_moves(attempt.state):
        return Difficulty.EASY
    rank = list(attempt.options()).index(solution) + 1
    hardness = math.log2(rank) + attempt.prover.hardness(attempt.state, attempt.within)
    return list(Difficulty)[bisect(attempt.prover.grades, hardness)]


def flaw(puzzle: Puzzle) -> str | None:
    """Prove the puzzle again, and say what is wrong with it, if anything."""
    attempt = begin(puzzle)
    usual = replace(puzzle.record.setup, position=None) == make_setup(puzzle.game)
    covered = usual and attempt.prover.suits(attempt.state)
    if not covered or puzzle.within not in attempt.prover.horizons(attempt.state):
        return "the prover does not cover this kind of position"
    greedy = attempt.prover.greedy_moves(attempt.state)
    try:
        if only_win(attempt) != puzzle.solution:
            return f"{puzzle.solution} is not the only winning move"
        if puzzle.difficulty != Difficulty.EASY and puzzle.solution in greedy:
            return f"{puzzle.solution} is a greedy move, and the puzzle is not an easy one"
    except UndecidedError as error:
        return str(error)
    if playable_moves(attempt, puzzle.solution, puzzle.moves) != puzzle.moves:
        return "a later try has no proved verdict"
    return None
