"""Which positions are remembered."""

from cachetools import LRUCache

from bot.matches import positions
from engine.game import Setup
from tests.engine.games import random_game


def test_finished_games_do_not_take_the_room_of_a_running_one(monkeypatch):
    monkeypatch.setattr(positions, "_known", LRUCache(2))
    running = positions.after(Setup("korridor"), ("e2",))

    for seed in range(3):
        record = random_game(Setup("wallgo", 2, "show"), seed)
        moves = tuple(map(str, record.moves))
        for ply in range(len(moves) + 1):
            end = positions.after(record.setup, moves[:ply])
        assert end.outcome == record.final_state().outcome
        assert positions.after(record.setup, moves) is end

    assert positions.after(Setup("korridor"), ("e2",)) is running
