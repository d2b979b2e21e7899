from dataclasses import replace
from functools import cache
from random import Random

import pytest

from engine.game import Setup
from engine.korridor import paths
from engine.korridor.ai import player, race
from engine.search.levels import Level, SearchOptions
from tests.engine.games import after, korridor_position, random_game

HORIZON = 11


@cache
def moves_to_the_end(state, horizon):
    """By the rules alone: odd if the mover wins, even if not, None if it is further off."""
    if state.outcome:
        return 0
    if not horizon:
        return None
    replies = [
        moves_to_the_end(replace(state.play(move), earlier=(), ply=0, last_move=None), horizon - 1)
        for move in state.legal_moves()
    ]
    if wins := [length for length in replies if length is not None and length % 2 == 0]:
        return min(wins) + 1
    return None if None in replies else max(replies) + 1


def close_races(seed):
    """Pawns that stand near each other, in the maze of a random game."""
    rng = Random(seed)
    maze = [state for state in random_game(Setup("korridor"), seed).states() if state.turn][-1]
    pairs = [
        (first, second)
        for first in range(81)
        for second in range(81)
        if abs(first - second) in (1, 2, 8, 9, 10, 18)
        and paths.distance(first, maze.goal(1), maze.barriers)
        and paths.distance(second, maze.goal(2), maze.barriers)
    ]
    for pawns in rng.sample(pairs, 8):
        yield replace(maze, pawns=pawns, turn=rng.choice((1, 2)), fences_left=(0, 0), earlier=())


@pytest.mark.parametrize("seed", range(3))
def test_the_solver_agrees_with_brute_force(seed):
    decided = 0
    for state in close_races(seed):
        mover = state.turn - 1
        length = race.solve(state)[mover, state.pawns[mover], state.pawns[1 - mover]]
        assert moves_to_the_end(state, HORIZON) == (length if 0 <= length <= HORIZON else None)
        decided += 0 <= length <= HORIZON
    assert decided


def test_a_jump_gives_the_open_race_to_the_second_player():
    state = replace(after("korridor 2:"), fences_left=(0, 0))
    assert race.solve(state)[0, state.pawns[0], state.pawns[1]] == 16
    assert player.analyse(state, 0.01, None).chances == pytest.approx((0, 1))


def test_a_race_is_won_in_the_fewest_moves():
    state = korridor_position(
        """
        6  . B .
        5  . A .
           d e f""",
        fences_left=0,
    )
    assert str(player.choose(state, SearchOptions(Level.NORMAL)).move) == "e7"
