"""The table of handicaps, and how it is fitted."""

import math
from itertools import pairwise
from random import Random

import pytest

from engine.registry import GAMES
from engine.search import handicaps
from engine.search.ladder import ai_stamp, rating
from engine.search.levels import LEVELS, Level
from engine.tools import bench_handicaps
from engine.tools.handicap_fit import Game, Model, rows_from


@pytest.mark.parametrize("game", GAMES)
def test_the_table_was_measured_with_this_ai(game):
    remedy = f"the AI has changed: run `wallgo bench handicaps --game {game} --write`"
    assert handicaps.table(game).stamp == ai_stamp(game), remedy


@pytest.mark.parametrize("game", GAMES)
def test_auto_is_the_tables_at_the_levels_and_in_range_for_any_ratings(game):
    rows, most = handicaps.table(game).rows, GAMES[game].most_handicap
    ratings = [rating(game, level) for level in LEVELS]
    for low, row in enumerate(rows):
        for steps, needed in enumerate(row):
            assert handicaps.needed(game, ratings[low], ratings[low + steps]) == pytest.approx(
                needed
            )
    for helped in range(-500, 5000, 230):
        sizes = [
            handicaps.even_handicap(game, helped, helped + lead) for lead in (-99, 0, 1, 600, 9000)
        ]
        assert sizes[:3] == [0, 0, 0] and 0 < sizes[3] <= sizes[4] == most


@pytest.mark.parametrize("game", GAMES)
def test_every_level_gets_help_against_the_next(game):
    """Without any it scores about a third."""
    ratings = [rating(game, level) for level in LEVELS]
    assert all(handicaps.even_handicap(game, low, high) for low, high in pairwise(ratings))


def test_the_fit_finds_the_handicaps_of_made_up_players(tmp_path, monkeypatch):
    """Each step is worth three squares at the bottom of their ladder, and two at the top."""
    random, results = Random(1), []

    def even(low, high):
        return sum(3 - step / 14 for step in range(low, high))

    for _ in range(3000):
        low = random.randrange(12)
        high = low + random.randint(1, 4)
        size = max(round(random.gauss(even(low, high), 2.5)), 0)
        chance = 1 / (1 + math.exp(0.4 * (even(low, high) - size)))
        results.append((Game(low, high, size), float(random.random() < chance)))
    rows = rows_from(Model(20, results).even, 14, 20)
    for low in range(12):
        assert rows[low][1:5] == pytest.approx([even(low, low + n) for n in range(1, 5)], abs=1.2)
    assert rows[13][2] == pytest.approx(2 * (rows[11][2] - rows[11][1]))
    assert all(less <= more for row in rows for less, more in pairwise(row))

    monkeypatch.setattr(handicaps, "table_file", lambda _game: tmp_path / "handicaps.csv")
    handicaps.write_table("wallgo", handicaps.Table("abc", rows))
    written = handicaps.table.__wrapped__("wallgo")
    assert written == ("abc", [pytest.approx(row, abs=0.051) for row in rows])


def test_a_seeded_game_is_played_with_its_handicap_and_reported():
    top = Level.NORMAL.number - 1
    plays = [
        bench_handicaps.play(bench_handicaps.Task("wallgo", Game(top, top + 1, size), seed, blind))
        for size, blind in ((0, None), (20, 2))
        for seed in range(4)
    ]
    even, helped = (sum(won for _, won in half) for half in (plays[:4], plays[4:]))
    assert even < helped
    report = bench_handicaps.report("wallgo", [(task.game, won) for task, won in plays[4:]])
    assert f"20: {helped / 4:4.0%} of 4" in report
