"""The AI's levels as solvers of puzzles, and the ratings that follow from their results."""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from engine.coach.puzzles import Puzzle, Result, Verdict
from engine.coach.puzzles.answers import begin, judge, theme_of_solution
from engine.coach.puzzles.ratings import Ratings, Tag
from engine.coach.reasons import Theme
from engine.game import Move
from engine.search.ladder import ai_stamp
from engine.search.levels import Level, SearchOptions
from engine.search.player import choose_move
from engine.tools.selfplay import SEEDS

TRIES = {Level("1"): 4, Level("3"): 3, Level("5"): 3, Level("8"): 3, Level("10"): 1, Level("13"): 2}
"""The weaker a level, the more it owes to luck."""
_FIRST_LEVELS_RATING = 800
_POINTS_PER_LOGIT = 400 / math.log(10)
_SPREAD = 3.0
"""Of puzzles round their mean, in logits. It places those that every level solves, or none."""
_ROUNDS = 300


class Measured(NamedTuple):
    id: str
    theme: Theme
    solved: tuple[int, ...]
    """How many of each level's `TRIES`."""


class Trial:
    """One puzzle, for solvers who are told no more than its position."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle, self._start = puzzle, begin(puzzle)
        self._verdicts: dict[tuple[Move, ...], Verdict] = {}

    def is_solved_by(self, level: Level, seed: int) -> bool:
        attempt, line = self._start, tuple[Move, ...]()
        while True:
            move = choose_move(attempt.state, SearchOptions(level, seed=seed)).move
            if not line and move != self._puzzle.solution:
                return False
            attempt, line = attempt.play(move), (*line, move)
            if line not in self._verdicts:
                self._verdicts[line] = judge(attempt, self._puzzle.moves - len(line))
            verdict = self._verdicts[line]
            if verdict.result is not Result.RIGHT:
                return verdict.result is Result.SOLVED
            attempt = attempt.play(verdict.line[0])


def measure(puzzle: Puzzle) -> Measured:
    # A seed decides whether a level is careless, so puzzles that shared seeds would share luck.
    trial, rng = Trial(puzzle), Random(puzzle.id)
    solved = (
        sum(trial.is_solved_by(level, rng.randrange(SEEDS)) for _ in range(tries))
        for level, tries in TRIES.items()
    )
    return Measured(puzzle.id, theme_of_solution(puzzle), tuple(solved))


def fit(game: str, results: Sequence[Measured]) -> Ratings:
    """Rates levels and puzzles together on Elo's scale, as if each try had been a game."""
    solved, tries = np.array([each.solved for each in results]), np.array([*TRIES.values()])
    levels, puzzles = np.zeros(len(TRIES)), np.zeros(len(results))
    for _ in range(_ROUNDS):
        chances = 1 / (1 + np.exp(puzzles[:, None] - levels))
        surprise, weight = solved - tries * chances, tries * chances * (1 - chances)
        # Half of Newton's step, since both sides move at once.
        pull = 1 / _SPREAD**2
        puzzles -= (surprise.sum(1) + pull * puzzles) / (weight.sum(1) + pull) / 2
        levels += (surprise.sum(0) - pull * levels) / (weight.sum(0) + pull) / 2

    def points(logit: float) -> int:
        return round(_FIRST_LEVELS_RATING + _POINTS_PER_LOGIT * float(logit - levels[0]))

    return Ratings(
        ai_stamp(game),
        dict(zip(TRIES, map(points, np.maximum.accumulate(levels)), strict=True)),
        {it.id: Tag(it.theme, points(own)) for it, own in zip(results, puzzles, strict=True)},
    )
