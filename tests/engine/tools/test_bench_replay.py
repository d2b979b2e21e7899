from dataclasses import replace

from engine.game import Setup
from engine.record import read_record
from engine.search.levels import Level
from engine.search.player import choose_move
from engine.tools import bench_replay
from tests.engine.tools.command import run

MAIN_LINE = (
    "wallgo show 2: e3 c3 e5 d5 f6e6s e5f6s b2b3e b6d6e b3c4e d6c5s c4b5e c5b6s b5b4e b6d6s e6f7s "
    "f6g6n f7d7w d6c6e d5f5e c3d3e e3e2e f2f4e e2d2n d3c2w d2c1w c2d1w c1d2e g6e6n f5e4e f4e3s "
    "e4e4s c6a6s e4f5s a6c6n f5d5w e3f2s d2d2s"
)
"""Half of its replays beat a Hard that has a steady budget and Challenger's variety."""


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


def test_wall_gos_hard_does_not_fall_for_its_main_line():
    win = bench_replay.Win(read_record(MAIN_LINE), 1)
    attempts = (bench_replay.Attempt(win, Level.HARD, Level.HARD, seed) for seed in range(30))
    assert sum(won for _, _, won in map(bench_replay.replay, attempts)) <= 1


def test_a_table_of_four_also_counts_the_wins_of_one_who_learned_nothing(capsys):
    options = "--setup", "korridor 4", "--wins", 1, "--tries", 2, "--jobs", 1
    status, out, _ = run(capsys, "bench", "replay", "7", *options)
    assert (status, "with nothing learned: " in out) == (0, True)
