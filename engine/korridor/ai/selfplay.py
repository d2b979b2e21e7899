"""Two-player games of the search against itself, written down as lessons for the network."""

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
from engine.korridor.ai.searcher import Searcher
from engine.korridor.rules import KorridorState
from engine.search.budget import UNLIMITED, Budget
from engine.search.native import kernel
from engine.search.optimiser import Lessons
from engine.search.weights import Mind

LESSON = np.dtype([("board", BOARD), ("chance", np.float32), ("move", np.int32)], align=True)
UNTAUGHT = -1
"""The move of a lesson whose search was led astray on purpose."""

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
TABLE_MOVES = 16
"""The search's table has room for the nodes of so many moves."""

_START = encode_board(KorridorState.start(Setup("korridor")))


def play_game(mind: Mind, nodes: int, random: np.random.Generator) -> Lessons:
    searcher, budget = Searcher(mind, Budget(nodes * TABLE_MOVES)), Budget(nodes)
    lessons, boards, chances = np.zeros(LONGEST_GAME, LESSON), _opening(random), []
    for ply in range(LONGEST_GAME):
        wild = random.random() < (WILD_IN_OPENING if ply < OPENING_PLIES else WILD_LATER)
        bonus = random.standard_normal(PASS_MOVE) * (WILD_NOISE if wild else NOISE)
        found = searcher.search(boards, bonus, budget)
        lessons["board"][ply] = boards[0]
        chances.append(found.chances[0])
        lessons["move"][ply] = found.move if not wild and found.scores[0] > -DECIDED else UNTAUGHT
        if abs(found.scores[0]) > DECIDED:
            break
        advance(boards, found.move)
    for ply in reversed(range(len(chances) - 1)):
        chances[ply] += LOOK_AHEAD * (1 - chances[ply + 1] - chances[ply])
    lessons["chance"][: len(chances)] = chances
    return lessons[: len(chances)]


def _opening(random: np.random.Generator) -> Array:
    """The start, after some steps that mostly head for the goal."""
    boards = _START.repeat(2)
    moves, distances = np.zeros(MAX_MOVES, np.int64), np.zeros((MAX_MOVES, 2), np.int64)
    for ply in range(random.integers(MOST_MARCHED)):
        count = survey(boards, moves, distances)
        left = np.where(moves[:count] >= FIRST_STEP, distances[:count, ply % 2], UNLIMITED)
        wild = random.random() < WILD_LATER
        advance(boards, moves[random.integers(count) if wild else left.argmin()])
    return boards


@kernel
def advance(boards: Array, move: int) -> None:
    play(boards[0], move)
