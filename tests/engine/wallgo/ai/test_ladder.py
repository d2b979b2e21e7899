"""Short seeded matches. They catch a broken player; `wallgo arena` measures strength."""

import pytest

from engine.registry import make_setup, start
from engine.search.levels import Level, SearchOptions
from engine.wallgo.ai import baseline, casual, player
from tests.engine.wallgo.ai.positions import block, position


def at(level):
    return lambda state, seed: player.choose(state, SearchOptions(level, seed=seed))


def casual_player(state, seed):
    return casual.choose(state, SearchOptions(Level.EASY, seed=seed))


def wins(first, others, games, players=2):
    won = 0
    for game in range(games):
        state, seat = start(make_setup("wallgo", players)), game % players + 1
        while state.turn:
            state = state.play((first if state.turn == seat else others)(state, game).move)
        won += state.outcome.winners == {seat}
    return won


def test_a_casual_player_usually_beats_easy():
    assert wins(casual_player, at(Level.EASY), games=12) >= 8


@pytest.mark.parametrize(("upper", "lower"), [("normal", "easy"), ("hard", "normal")])
def test_a_level_beats_the_one_below(upper, lower):
    assert wins(at(Level(upper)), at(Level(lower)), games=4) >= 3


def test_hard_wins_more_than_its_share_against_two_normals():
    assert wins(at(Level.HARD), at(Level.NORMAL), games=3, players=3) >= 2


@pytest.mark.parametrize("rules", ["show", "free"])
def test_easy_neither_shuts_itself_in_nor_cuts_off_its_own_squares(rules):
    state = position(rules, ["a1 b1 c1 c2", block("c2", "g4"), "a7 b7 c7"], ["b1 b7", "g4"])
    for seed in range(30):
        after = state.play(at(Level.EASY)(state, seed).move)
        assert after.scores()[0] == 3


def test_the_baseline_takes_the_larger_end_of_a_corridor():
    state = position("show", [block("a1", "g1")], ["c1", "f1"])
    assert str(baseline.choose(state, SearchOptions(Level.HARD, seconds=1)).move) == "c1e1e"
