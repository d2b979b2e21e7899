"""Counting move sequences with the compiled move generator."""

import numpy as np

from engine.korridor.ai.board import (
    MAX_MOVES,
    Array,
    encode_board,
    goal_of,
    legal_fences,
    list_moves,
    play,
    step_targets,
)
from engine.korridor.ai.wide import size, widen
from engine.korridor.rules import MOVE_LIMIT, KorridorState
from engine.search.native import kernel


def count(state: KorridorState, depth: int) -> int:
    """The sequences of `depth` moves. A win or the move limit ends one; a repetition does not."""
    if depth == 0 or state.turn is None:
        return int(depth == 0)
    if state.ply + depth > MOVE_LIMIT:
        return 0
    boards = encode_board(state).repeat(depth + 1)
    return _count(boards, np.zeros((depth, MAX_MOVES), np.int64), 0, depth)


@kernel
def _count(boards: Array, moves: Array, ply: int, depth: int) -> int:
    board, after = boards[ply], boards[ply + 1]
    steps, fences = step_targets(board), legal_fences(boards, ply)
    if depth == 1:
        return max(size(steps) + size(fences), 1)
    total = 0
    for index in range(list_moves(steps, fences, moves[ply])):
        boards[ply + 1] = board
        play(after, moves[ply, index])
        if not goal_of(board, board.turn) & widen(1) << after.pawns[board.turn]:
            total += _count(boards, moves, ply + 1, depth - 1)
    return total
