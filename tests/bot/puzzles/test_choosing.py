"""The dealing and rating of puzzles, against solvers of a known strength."""

from random import Random
from statistics import mean

import pytest

from bot.devtools.bench.puzzles import Try, report
from bot.puzzles import choosing
from bot.puzzles.choosing import MOST_SHIFT, Solver
from engine.coach.puzzles.ratings import ratings
from engine.registry import GAMES


def solves(strength, rating, rng):
    return rng.random() < 1 / (1 + 10 ** ((rating - strength) / 400))


@pytest.mark.parametrize("strength", [700, 1200, 1700])
def test_a_solver_settles_near_their_strength_and_solves_most(strength):
    rng, solver, results = Random(strength), Solver.new("wallgo"), []
    offered = {str(rating): rating for rating in range(200, 2400, 2)}
    for _ in range(130):
        rating = offered.pop(choosing.next_rated(solver, offered, rng))
        results.append(solves(strength, rating, rng))
        solver = solver.after(rating, results[-1])
    assert abs(solver.rating - strength) < 150
    assert 0.55 <= mean(results[30:]) <= 0.85


def test_one_result_moves_a_puzzle_little_and_no_number_moves_it_far():
    liar, shift = Solver("wallgo", 3000, 90, 50, 50), 0
    assert 0 < choosing.shift_after(1000, 0, liar, solved=False) < 18
    assert choosing.shift_after(1000, 0, Solver("wallgo", 100, 90, 50, 0), solved=False) < 0.2
    for _ in range(100):
        shift = choosing.shift_after(1000, shift, liar, solved=False)
    assert shift == MOST_SHIFT


@pytest.mark.parametrize("game", GAMES)
def test_a_rush_gets_harder_and_never_repeats(game):
    asked, rng = [], Random(1)
    for number in range(150):
        asked.append(choosing.next_in_rush(game, number, asked, rng))
    climb = [ratings(game).tags[name].rating for name in asked[:30]]
    assert climb == sorted(climb) and climb[-1] > climb[0] + 600
    assert len(set(asked)) == len(asked)


def test_the_benchmark_counts_each_trio_and_solver_where_means_would_pass(capsys):
    def careers(*ratings):
        return [[Try(number % 10 < 7, rating) for number in range(70)] for rating in ratings]

    levels = {"1": (800, 800), "2": (900, 900), "3": (900, 1400), "8": (1500, 1300)}
    assert not report({k: careers(*v) for k, v in (levels | {"13": (1900, 1900)}).items()})
    printed = capsys.readouterr().out
    assert "1 of 2 trios are in order" in printed and "6 of 6 solvers" in printed
