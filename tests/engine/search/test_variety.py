from dataclasses import replace

import pytest

from engine.search.levels import Level
from engine.tools.contestants import Contestant
from tests.engine.games import after

RECORDS = [
    "wallgo free 2:",
    "wallgo free 3:",
    "korridor 2: e2 e8 e3 e7 e4 e6",
    "korridor 4: e2 b5 e8 h5",
]


@pytest.mark.parametrize("record", RECORDS)
def test_the_seed_changes_a_levels_move_and_not_the_steady_yardsticks(record):
    state = after(record)

    def moves(player):
        asked = (replace(player.options(seed), level=Level.HARD) for seed in range(20))
        return {player.choose(state, options) for options in asked}

    assert len(moves(Contestant(Level.CHALLENGER))) > len(moves(Contestant("steady"))) == 1
