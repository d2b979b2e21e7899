from importlib import import_module

import pytest

from engine.search.levels import Level, SearchOptions
from tests.engine.games import after


@pytest.mark.parametrize("record", ["wallgo free 2:", "korridor 2: e2 e8 e3 e7 e4 e6"])
def test_the_seed_changes_a_levels_move_and_not_the_steady_yardsticks(record):
    state = after(record)

    def moves(name):
        choose = import_module(f"engine.{state.setup.game}.ai.{name}").choose
        return {choose(state, SearchOptions(Level.HARD, seed=seed)).move for seed in range(20)}

    assert len(moves("player")) > len(moves("steady")) == 1
