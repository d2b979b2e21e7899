"""Fitting the four-player weights to the results of self-play, by softmax regression."""

from collections.abc import Iterator
from random import Random

import numpy as np

from engine.game import Setup
from engine.korridor.ai import four_players
from engine.korridor.ai.board import MAX_SEATS, Array, encode_board
from engine.korridor.ai.maxn import TERMS, describe
from engine.korridor.ai.options import sensible_options
from engine.korridor.rules import KorridorState
from engine.search.budget import Budget
from engine.search.levels import Level, SearchOptions

FIRST_WEIGHTS = (0.2, 1.0, 2.0, 0.3, 1.0)
FLOORS = (0.05, 0.0, 0.0, 0.05, 0.0)
"""The leader draws the fences, so a free fit would teach a seat to dawdle and to waste its own."""
GAMES_PER_ROUND = 50
SLIPS = 0.08
"""How often a seat plays one of its next best moves, so that the games differ."""
SLIP_CHOICES = 6
SWEEPS = 50
RIDGE = 20.0


def train(games: int, nodes: int, seed: int) -> Iterator[tuple[int, Array]]:
    """After each round, the games that it played and the weights so far."""
    rng, weights = Random(seed), np.array(FIRST_WEIGHTS, np.float32)
    played: list[tuple[Array, Array]] = []
    while count := min(GAMES_PER_ROUND, games - len(played)):
        played += [_play_game(weights, Budget(nodes), rng) for _ in range(count)]
        terms, shares = zip(*played, strict=True)
        weights = fit(np.concatenate(terms), np.concatenate(shares), weights)
        yield count, weights


def fit(terms: Array, shares: Array, prior: Array) -> Array:
    """Weights near `prior` that predict `shares[position, seat]` from `terms[position, seat]`."""
    weights = prior.astype(np.float64)
    for term in [*range(TERMS)] * SWEEPS:
        odds, values = np.exp(terms @ weights), terms[:, :, term]
        chances = odds / odds.sum(axis=1, keepdims=True)
        centred = values - (chances * values).sum(axis=1, keepdims=True)
        slope = (shares * centred).sum() - RIDGE * (weights[term] - prior[term])
        curvature = (chances * centred**2).sum() + RIDGE
        weights[term] = max(weights[term] + slope / curvature, FLOORS[term])
    return weights.astype(np.float32)


def _play_game(weights: Array, budget: Budget, rng: Random) -> tuple[Array, Array]:
    state, seen = KorridorState.start(Setup("korridor", MAX_SEATS)), []
    while not state.outcome:
        seen.append(np.zeros((MAX_SEATS, TERMS)))
        describe(encode_board(state)[0], np.array(state.scores()), seen[-1])
        options = sensible_options(state, departed=False)
        rng.shuffle(options)
        candidates, _, _ = four_players.deepen(
            state, options, budget, SearchOptions(Level.HARD), weights
        )
        slips = rng.random() < SLIPS and any(state.fences_left)
        candidate = (
            rng.choice(candidates[:SLIP_CHOICES]) if slips else four_players.pick(candidates)
        )
        state = state.play(candidate.option.move)
    winners = state.outcome.winners
    shares = [(seat in winners) / len(winners) for seat in state.setup.seats]
    return np.array(seen), np.tile(shares, (len(seen), 1))
