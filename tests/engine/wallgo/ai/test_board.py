import numba
import numpy as np
import pytest

from engine.wallgo.ai import board as compiled
from engine.wallgo.ai.board import MAX_MOVES, TIE_BREAK, board_of, decode, encode, list_moves
from tests.engine.wallgo.ai.positions import SETUPS, random_game


@numba.njit
def after(board, move):
    board = compiled.play(board, move)
    return board, compiled.contested(board) == 0


@numba.njit
def standing(board, seat):
    return compiled.standing(board, seat)


@pytest.mark.parametrize("setup", SETUPS, ids=str)
def test_the_compiled_moves_are_those_of_the_rules(setup):
    moves = np.zeros(MAX_MOVES, np.int32)
    for seed in range(4):
        for state in random_game(setup, seed):
            listed = moves[: list_moves(board_of(state), moves)]
            assert sorted(listed) == sorted(map(encode, state.legal_moves()))


@pytest.mark.parametrize("setup", SETUPS, ids=str)
def test_compiled_moves_lead_where_the_rules_do(setup):
    for state in random_game(setup, seed=9):
        for move in state.legal_moves()[::7]:
            assert decode(encode(move)) == move
            expected = state.play(move)
            board, over = after(board_of(state), encode(move))
            assert over == (expected.outcome is not None)
            assert board._replace(seat=0 if over else board.seat) == board_of(expected)
            if over:
                standings = [divmod(standing(board, seat - 1), TIE_BREAK) for seat in setup.seats]
                assert tuple(standings) == expected.standings()
