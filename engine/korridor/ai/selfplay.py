"""Two-player games of the search against itself, as positions to learn from."""

import numpy as np

from engine.game import Setup
from engine.korridor.ai.alphabeta import DECIDED
from engine.korridor.ai.board import (
    BOARD,
    FIRST_STEP,
    MAX_MOVES,
    PASS_MOVE,
    Array,
    encode_board,
    play,
    survey,
)
from engine.korridor.ai.budget import UNLIMITED, Budget
from engine.korridor.ai.searcher import Searcher, chance_of
from engine.korridor.rules import KorridorState
from engine.search.native import kernel

SAMPLE = np.dtype([("board", BOARD), ("chance", np.float32), ("move", np.int32)], align=True)
UNTAUGHT = -1
"""The move of a sample whose search was led astray on purpose."""

LONGEST_GAME = 140
OPENING_PLIES = 14
WILD_IN_OPENING = 0.12
WILD_LATER = 0.02
WILD_NOISE = 150
NOISE = 8
"""Spreads, in score points, of the random bonus on root moves."""
MOST_MARCHED = 8
LOOK_AHEAD = 0.8
"""A position's target is this much the next one's, and the rest its own search's."""
TABLE_NODES = 1 << 15


def play_games(weights: Array, games: int, nodes: int, rng: np.random.Generator) -> Array:
    samples, count = np.zeros(games * LONGEST_GAME, SAMPLE), 0
    searcher, budget = Searcher(weights, TABLE_NODES), Budget(nodes)
    for _ in range(games):
        count += _play_game(searcher, budget, samples[count:], rng)
    return samples[:count].copy()


def _opening(rng: np.random.Generator) -> Array:
    """The start, after some steps that mostly head for the goal."""
    boards = encode_board(KorridorState.start(Setup("korridor"))).repeat(2)
    moves, distances = np.zeros(MAX_MOVES, np.int64), np.zeros((MAX_MOVES, 2), np.int64)
    for ply in range(rng.integers(MOST_MARCHED)):
        count = survey(boards, moves, distances)
        left = np.where(moves[:count] >= FIRST_STEP, distances[:count, ply % 2], UNLIMITED)
        advance(boards, moves[rng.integers(count) if rng.random() < WILD_LATER else left.argmin()])
    return boards


def _play_game(searcher: Searcher, budget: Budget, samples: Array, rng: np.random.Generator) -> int:
    boards, chances = _opening(rng), []
    noise = rng.standard_normal((LONGEST_GAME, PASS_MOVE))
    for ply in range(LONGEST_GAME):
        wild = rng.random() < (WILD_IN_OPENING if ply < OPENING_PLIES else WILD_LATER)
        bonus = noise[ply] * (WILD_NOISE if wild else NOISE)
        found = searcher.search(boards, bonus, budget)
        samples["board"][ply] = boards[0]
        chances.append(chance_of(found.score))
        samples["move"][ply] = found.move if not wild and found.score > -DECIDED else UNTAUGHT
        if abs(found.score) > DECIDED:
            break
        advance(boards, found.move)
    target = chances[-1]
    for ply in reversed(range(len(chances) - 1)):
        samples["chance"][ply + 1] = target
        target = chances[ply] + LOOK_AHEAD * (1 - target - chances[ply])
    samples["chance"][0] = target
    return len(chances)


@kernel
def advance(boards: Array, move: int) -> None:
    play(boards[0], move)
