"""A smooth model of how often a level beats a higher one with a handicap, and its table."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.search.levels import LEVELS

MOST_STEPS = 6
"""No levels that are further apart play each other."""
_TOP = len(LEVELS) - 1
_NEWTON_STEPS = 25
_OWN_STEP_DOUBT = 0.25
"""How far one step of the ladder is expected to differ from its neighbours, in log odds."""
_TREND_DOUBT = 3.0
_FIRST_GUESS = 1.0
"""Before any game, one step is worth this much in log odds, and a fifth of the largest handicap."""
_STEPS_COVERED = 5
_WIDE_GAP = 4


class Game(NamedTuple):
    low: int
    high: int
    """Places on the ladder, from 0. The lower has seat 1."""
    handicap: int


def rows_from(even: Callable[[int, int], float], top: int, most: int) -> list[list[float]]:
    """The table, from what is known of so many levels. A higher opponent never calls for less.

    The curves say nothing of levels that did not meet. There the steps add up, as they nearly do
    between those that met, and the highest that was played is repeated.
    """
    rows = [[0.0] for _ in LEVELS]
    for low, row in enumerate(rows):
        for high in range(low + 1, len(LEVELS)):
            if high < top and high - low <= MOST_STEPS:
                size = even(low, high)
            else:
                last = min(high, top - 1)
                # A difference, so that what the first move is worth does not count at each step.
                size = row[-1] + even(last - 2, last) - even(last - 2, last - 1)
            row.append(min(max(size, row[-1]), most + 1))
    return list(map(in_proportion, rows))


def in_proportion(row: list[float]) -> list[float]:
    """A narrow gap needs at least its share of what a wide one does.

    Few games are played near no handicap, and there the curves overrate the first move.
    """
    wide = min(_WIDE_GAP, len(row) - 1)
    narrow = [max(size, row[wide] * steps / wide) for steps, size in enumerate(row[:wide])]
    return narrow + row[wide:]


class Model:
    """Logistic. A step's worth and a handicap's are both curves along the ladder."""

    def __init__(self, most: int, results: Sequence[tuple[Game, float]]) -> None:
        self._most = most
        count = len(self._features(Game(0, 0, 0)))
        guess = np.zeros(count)
        guess[:2] = -_FIRST_GUESS, _FIRST_GUESS * _STEPS_COVERED
        doubts = np.array([_TREND_DOUBT] * (count - _TOP) + [_OWN_STEP_DOUBT] * _TOP)
        games = np.array([self._features(game) for game, _ in results]).reshape(-1, count)
        points, self._weights = np.array([share for _, share in results]), guess
        for _ in range(_NEWTON_STEPS):
            expected = 1 / (1 + np.exp(-games @ self._weights))
            slope = games.T @ (points - expected) - (self._weights - guess) / doubts**2
            bend = games.T * (expected * (1 - expected)) @ games + np.diag(1 / doubts**2)
            change = np.linalg.solve(bend, slope)
            self._weights = self._weights + change / max(1, np.abs(change).max())

    def even(self, low: int, high: int) -> float:
        """Where the lower level's chance first reaches a half, or one more than is allowed."""
        before = 0.0
        for handicap in range(self._most + 2):
            odds = float(self._features(Game(low, high, handicap)) @ self._weights)
            if odds >= 0:
                return handicap - odds / (odds - before) if handicap else 0.0
            before = odds
        return self._most + 1.0

    def _features(self, game: Game) -> NDArray[np.float64]:
        steps, size = game.high - game.low, game.handicap / self._most
        height = (game.low + game.high) / _TOP - 1
        along = [
            steps * height,
            steps * height**2,
            size * height,
            size * height**2,
            size * height**3,
        ]
        bends = [size**2, size**2 * height, size * steps / _STEPS_COVERED, 1, height]
        crossed = [game.low <= step < game.high for step in range(_TOP)]
        return np.array([steps, size, *along, *bends, *crossed], np.float64)
