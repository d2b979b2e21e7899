"""The exact result of a two-player race with no fences left, jumps and blocking included."""

import numpy as np

from engine.korridor.ai.board import SQUARES, Array, encode_board, goal_of, step_targets
from engine.korridor.ai.wide import load, lowest, store, widen, without_lowest
from engine.korridor.rules import KorridorState
from engine.search.native import kernel

ENDLESS = -1
_PAIRS = SQUARES * SQUARES


def solve(state: KorridorState) -> Array:
    """The moves until the end with best play, by mover (from 0), their square and the other's.

    An odd number is a win for the mover and an even one a loss. ENDLESS is a draw.
    """
    lengths = np.full(2 * _PAIRS, ENDLESS, np.int64)
    _work_back(encode_board(state), lengths, np.zeros(4 * _PAIRS, np.int64))
    return lengths.reshape(2, SQUARES, SQUARES)


@kernel
def _work_back(boards: Array, lengths: Array, targets: Array) -> None:
    board = boards[0]
    for position in range(2 * _PAIRS):
        mover, own, other = position // _PAIRS, position // SQUARES % SQUARES, position % SQUARES
        if goal_of(board, 1 - mover) & widen(1) << other:
            lengths[position] = 0
        elif own != other:
            board.turn, board.pawns[mover], board.pawns[1 - mover] = mover, own, other
            store(targets, position, step_targets(board))
    length, changed = 0, True
    while changed:
        length, changed = length + 1, False
        for position in range(2 * _PAIRS):
            steps = load(targets, position)
            if lengths[position] != ENDLESS or not steps:
                continue
            replies = (1 - position // _PAIRS) * _PAIRS + position % SQUARES * SQUARES
            wins, loses = False, True
            while steps:
                reply, steps = lengths[replies + lowest(steps)], without_lowest(steps)
                wins |= reply == length - 1
                loses &= reply != ENDLESS and reply & 1 == 1
            if wins if length & 1 else loses:
                lengths[position], changed = length, True
