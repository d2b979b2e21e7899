"""Fitting the two-player network to self-play samples, by AdamW."""

import math
from collections.abc import Iterator

import numpy as np

from engine.korridor.ai.board import MAX_MOVES, Array, list_moves, step_targets
from engine.korridor.ai.features import (
    FITTING,
    LAYER,
    LAYER_BIAS,
    MIRRORED,
    ROWS,
    SIGHT,
    VALUE,
    Sight,
    move_rows,
    see,
)
from engine.korridor.ai.learned import aligned
from engine.korridor.ai.network import evaluate, move_logit, move_vector
from engine.korridor.ai.selfplay import UNTAUGHT, play_games
from engine.korridor.ai.vectors import LANES, Vector, row, set_row, splat, total, where_positive
from engine.korridor.ai.wide import load, widen
from engine.search.native import inline, inner, kernel

BATCH = 1024
POLICY_WEIGHT = 0.1
MOMENTUM = 0.9
MEMORY = 0.995
DECAY = 0.05
EPSILON = 1e-3
FEATURE_SPREAD = 0.03
LAYER_SPREAD = 0.2
GAMES_PER_ROUND = 600
FORGOTTEN = 1 / 3
"""The oldest share of the rounds is no longer studied."""
ROUND_DRAWS = 12
"""The samples drawn after a round, for each new one."""
FINAL_DRAWS = 5
"""The samples drawn at the end, for each one still studied."""
FIRST_RATE, LAST_RATE = 4e-3, 1e-4


def train(games: int, nodes: int, seed: int) -> Iterator[tuple[int, Array]]:
    """After each round, the games that it played and the weights so far."""
    rng = np.random.default_rng(seed)
    learner, rounds = Learner(rng), []
    for done in range(0, games, GAMES_PER_ROUND):
        count = min(GAMES_PER_ROUND, games - done)
        rounds.append(play_games(learner.weights, count, nodes, rng))
        samples = np.concatenate(rounds[int(len(rounds) * FORGOTTEN) :])
        last = done + count == games
        draws = FINAL_DRAWS * len(samples) if last else ROUND_DRAWS * len(rounds[-1])
        learner.fit(samples, draws, FIRST_RATE, LAST_RATE)
        yield count, learner.weights


class Learner:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self.weights = aligned(rng.normal(0, FEATURE_SPREAD, (ROWS, LANES)))
        self.weights[LAYER:LAYER_BIAS] = rng.normal(0, LAYER_SPREAD, (LANES, LANES))
        self.weights[LAYER_BIAS] = LAYER_SPREAD
        self._mean, self._square = np.zeros((2, ROWS, LANES), np.float32)

    def fit(self, samples: Array, draws: int, first_rate: float, last_rate: float) -> Array:
        """Learn from that many samples drawn at random. Gives the mean value and move losses."""
        rates = np.linspace(first_rate, last_rate, max(draws // BATCH, 1))
        losses, gradient = np.zeros(2), np.zeros_like(self.weights)
        sights, moves, odds = np.zeros(1, SIGHT), np.zeros(MAX_MOVES, np.int64), np.zeros(MAX_MOVES)
        for rate in rates:
            batch = samples.take(self._rng.integers(len(samples), size=BATCH))
            _add_gradient(self.weights, gradient, batch, sights, moves, odds, losses)
            _descend(self.weights, gradient, self._mean, self._square, rate)
        return losses / (len(rates) * BATCH)


@inline
def _add(gradient: Array, index: int, change: Vector) -> None:
    set_row(gradient, index, row(gradient, index) + change)


@inner
def _back_through_layers(weights: Array, gradient: Array, sight: Sight, error: Vector) -> None:
    error = where_positive(row(sight.activations, 1), error)
    _add(gradient, LAYER_BIAS, error)
    for lane in range(LANES):
        active = sight.activations[lane]
        if active > 0:
            _add(gradient, LAYER + lane, error * splat(active))
            sight.activations[lane] = total(error * row(weights, LAYER + lane))
    for index in range(sight.count):
        _add(gradient, sight.rows[index], row(sight.activations, 0))


@kernel
def _add_gradient(
    weights: Array,
    gradient: Array,
    batch: Array,
    sights: Array,
    moves: Array,
    odds: Array,
    losses: Array,
) -> None:
    sight = sights[0]
    for number in range(len(batch)):
        sample = batch[number]
        board = sample.board
        see(board, sight, number & MIRRORED)
        miss = 1 / (1 + math.exp(-evaluate(weights, board, sight))) - sample.chance
        losses[0] += miss * miss
        hidden = row(sight.activations, 1)
        _add(gradient, VALUE, hidden * splat(miss))
        error = row(weights, VALUE) * splat(miss)
        if sample.move != UNTAUGHT:
            fences = load(sight.masks, FITTING) if board.fences[board.turn] else widen(0)
            count, all_odds = list_moves(step_targets(board), fences, moves), 0.0
            for index in range(count):
                odds[index] = math.exp(move_logit(weights, sight, moves[index]))
                all_odds += odds[index]
            for index in range(count):
                share = odds[index] / all_odds
                if moves[index] == sample.move:
                    losses[1] -= math.log(share)
                    share -= 1
                pull = splat(POLICY_WEIGHT * share)
                error += move_vector(weights, sight, moves[index]) * pull
                for move_row in move_rows(sight, moves[index]):
                    _add(gradient, move_row, hidden * pull)
        _back_through_layers(weights, gradient, sight, error)


@kernel
def _descend(weights: Array, gradient: Array, mean: Array, square: Array, rate: float) -> None:
    for index in range(ROWS):
        for lane in range(LANES):
            slope = gradient[index, lane]
            # The tiny terms keep unused rows from decaying into slow subnormal numbers.
            mean[index, lane] = MOMENTUM * mean[index, lane] + (1 - MOMENTUM) * slope + 1e-20
            square[index, lane] = MEMORY * square[index, lane] + (1 - MEMORY) * (slope**2 + EPSILON)
            step = mean[index, lane] / math.sqrt(square[index, lane])
            weights[index, lane] -= rate * (step + DECAY * weights[index, lane])
            gradient[index, lane] = 0
