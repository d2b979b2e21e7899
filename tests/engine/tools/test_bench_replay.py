from dataclasses import replace

from engine.game import Setup
from engine.search.levels import Level
from engine.search.player import choose_move
from engine.tools import bench_replay
from tests.engine.tools.command import run


def test_a_level_that_never_varies_loses_to_its_own_game_every_time(monkeypatch):
    monkeypatch.setattr(
        bench_replay, "choose_move", lambda state, asked: choose_move(state, replace(asked, seed=0))
    )
    win = bench_replay.find_win((Setup("korridor"), Level.LEVEL_8, 1))
    attempt = bench_replay.Attempt(win, Level.LEVEL_8, Level.EASY, seed=2)
    assert bench_replay.replay(attempt) == (win, len(win.record.moves), True)
    assert not bench_replay.replay(replace(attempt, stand_in=Level.LEVEL_8, learned=False))[2]


def test_a_replayed_win_does_not_beat_hard(capsys):
    options = "--setup", "korridor", "--wins", 2, "--tries", 6, "--jobs", 1
    status, out, _ = run(capsys, "bench", "replay", "hard", *options)
    assert (status, "Won again: 0 of 6" in out) == (0, True)


def test_a_table_of_four_also_counts_the_wins_of_one_who_learned_nothing(capsys):
    options = "--setup", "korridor 4", "--wins", 1, "--tries", 2, "--jobs", 1
    status, out, _ = run(capsys, "bench", "replay", "7", *options)
    assert (status, "with nothing learned: " in out) == (0, True)
