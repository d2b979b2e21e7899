from itertools import islice

import numpy as np
import pytest

from engine.search.native import kernel
from engine.wallgo.ai.board import SIZE, SQUARES, Board, board_of, contested
from engine.wallgo.ai.network import judge, shipped_mind
from tests.engine.wallgo.ai.positions import SETUPS, random_game


@kernel
def value_of(mind, board):
    return judge(mind, board, contested(board))


def boards(setup):
    states = islice(random_game(setup, seed=2), 3, None, 4)
    return [board_of(state) for state in states if state.turn]


def squares(mask):
    return [square for square in range(SQUARES) if mask >> square & 1]


def open_pairs(board):
    return {(s, s + SIZE) for s in squares(board.north)} | {(s, s + 1) for s in squares(board.east)}


def moved(board, place):
    pairs = [sorted(map(place, pair)) for pair in open_pairs(board)]
    north, east = (sum(1 << a for a, b in pairs if b - a == gap) for gap in (SIZE, 1))
    pawns = tuple(sum(1 << place(square) for square in squares(mask)) for mask in board.pawns)
    return Board(north, east, pawns, *board[3:])


def joined(pairs, one, other):
    reached, size = {one}, 0
    while size < len(reached):
        size = len(reached)
        reached |= {square for pair in pairs if reached & set(pair) for square in pair}
    return other in reached


@pytest.mark.parametrize("setup", SETUPS, ids=str)
def test_a_turned_or_mirrored_board_is_judged_the_same(setup):
    mind = shipped_mind(setup.players)
    grid = np.arange(SQUARES).reshape(SIZE, SIZE)
    for board in boards(setup):
        for image in np.rot90(grid), grid.T:
            turned = moved(board, image.ravel().tolist().__getitem__)
            assert value_of(mind, turned) == value_of(mind, board)


def test_a_wall_on_a_square_marked_as_a_cut_would_split_its_region():
    mind, marked = shipped_mind(2), 0
    for board in boards(SETUPS[0]):
        value_of(mind, board)
        pairs = open_pairs(board)
        for square in squares(mind["cuts"][0]):
            marked += 1
            assert any(square in pair and not joined(pairs - {pair}, *pair) for pair in pairs)
    assert marked > 20


def walks(board, seat):
    """The steps to each square that the seat's pawns reach in six, past no other pawn."""
    pairs, taken = open_pairs(board), squares(sum(board.pawns))
    steps = dict.fromkeys(squares(board.pawns[seat]), 0)
    for count in range(6):
        edge = {s for s, n in steps.items() if n == count and (s not in taken or not count)}
        steps = {s: count + 1 for pair in pairs if edge & set(pair) for s in pair} | steps
    return steps


@pytest.mark.parametrize("setup", [setup for setup in SETUPS if setup.players > 2], ids=str)
def test_a_square_is_claimed_by_the_two_seats_that_reach_it_first(setup):
    mind = shipped_mind(setup.players)
    for board in boards(setup):
        value_of(mind, board)
        order = [(board.seat + wait) % board.players for wait in range(board.players)]
        steps = [walks(board, seat) for seat in range(board.players)]
        for square in range(SQUARES):
            racers = [seat for seat in order if square in steps[seat]]
            racers.sort(key=lambda seat: steps[seat][square])
            claims = [seat for row in mind["claims"] for seat in order if row[seat] >> square & 1]
            assert claims == racers[:2]
