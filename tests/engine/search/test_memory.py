from dataclasses import replace

import pytest

from engine.search import memory
from engine.search.levels import Level, SearchOptions
from tests.engine.games import after

STATE, NAMED = after("korridor 2:"), SearchOptions(Level.CHALLENGER, game=1)


@pytest.fixture(autouse=True)
def nothing_kept(monkeypatch):
    monkeypatch.setattr(memory, "_kept", {})


def test_only_the_same_seat_of_the_same_game_gets_it_back():
    memory.keep(STATE, NAMED, "table", 1)
    for other in ({"game": 2}, {"game": None}, {"level": Level.LEVEL_15}, {"seconds": 1}):
        assert memory.recall(STATE, replace(NAMED, **other)) is None
    assert memory.recall(after("korridor 2: e2"), NAMED) is None
    assert memory.recall(after("korridor 2: e2 e8"), replace(NAMED, seed=9)) == "table"


@pytest.mark.parametrize("options", [replace(NAMED, game=None), replace(NAMED, level=Level.HARD)])
def test_a_search_that_must_repeat_or_is_rated_below_the_top_keeps_nothing(options):
    memory.keep(STATE, options, "table", 1)
    assert memory.recall(STATE, options) is None


def test_the_game_that_moved_longest_ago_makes_room():
    games = [replace(NAMED, game=number) for number in range(3)]
    for game in games:
        memory.keep(STATE, game, game.game, memory.OTHERS_BYTES)
    assert [memory.recall(STATE, game) for game in reversed(games)] == [2, 1, None]


def test_a_large_table_outlasts_lower_levels_but_not_another_games_search():
    for between, expected in (({"level": Level.LEVEL_15}, "table"), ({"game": 2}, None)):
        memory.keep(STATE, NAMED, "table", memory.OTHERS_BYTES + 1)
        memory.recall(STATE, replace(NAMED, **between))
        assert memory.recall(STATE, NAMED) == expected
