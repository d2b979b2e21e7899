import itertools
from dataclasses import replace

import pytest

from engine.errors import IllegalMoveError
from engine.game import Setup
from engine.korridor.ai import casual, player
from engine.korridor.endings import KorridorEnding
from engine.korridor.moves import Fence, Step
from engine.search.budget import Budget
from engine.search.levels import NAMED_LEVELS, Level, SearchOptions
from tests.engine.games import after, korridor_position, random_game

FAR_AHEAD = """
    7  . A .
    6  . . .
       a b c"""
ON_THE_BRINK = """
    9  . . .
    8  . A .
       a b c"""


def options_for(level, **more):
    """Challenger's full budget is too dear for a test, so it gets a short time."""
    return SearchOptions(level, 0.05 if level is Level.CHALLENGER else None, **more)


def ai_move(state, level, **more):
    return player.choose(state, options_for(level, **more)).move


def finish(state, *movers):
    """Every position until the end, where each seat has a function that gives its move."""
    states = [state]
    while state.turn:
        state = state.play(movers[state.turn - 1](state))
        states.append(state)
    return states


def at(level, **more):
    return lambda state: ai_move(state, level, **more)


def casually(seed):
    return lambda state: casual.choose(state, SearchOptions(Level.EASY, seed=seed)).move


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("level", NAMED_LEVELS)
def test_every_level_plays_legal_moves_anywhere(players, level):
    for state in list(random_game(Setup("korridor", players), 1).states())[:-1][:80:8]:
        assert ai_move(state, level) in state.legal_moves()


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("level", [Level.EASY, Level.NORMAL, Level.HARD])
def test_a_seeded_game_reaches_a_goal_and_repeats(players, level):
    start, movers = after(f"korridor {players}:"), [at(level, seed=5)] * players
    game = finish(start, *movers)
    assert game[-1].outcome.ending is KorridorEnding.GOAL_REACHED
    for before, later in list(itertools.pairwise(game))[::5]:
        assert movers[0](before) == later.last_move


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("level", NAMED_LEVELS)
def test_a_win_in_one_is_taken_without_a_search(players, level):
    choice = player.choose(korridor_position(ON_THE_BRINK, players), SearchOptions(level))
    assert (str(choice.move), choice.nodes) == ("b9", 1)


def test_a_forced_fence_comes_at_once():
    state = korridor_position(ON_THE_BRINK.replace("A .", ". .").replace("8  .", "8  A"), turn=2)
    state = replace(state, pawns=(state.pawns[0], 22))
    choice = player.choose(state, SearchOptions(Level.CHALLENGER))
    assert str(choice.move) == "a8h"
    assert choice.nodes < 200_000


def test_openings_vary_with_the_seed():
    def opening(seed):
        state = after("korridor 2:")
        for _ in range(8):
            state = state.play(ai_move(state, Level.HARD, seed=seed))
        return state.pawns, state.barriers

    assert len({opening(seed) for seed in range(6)}) > 1


@pytest.mark.parametrize("players", [2, 4])
def test_the_middle_game_varies_with_the_seed_too(players):
    game = finish(after(f"korridor {players}:"), *[at(Level.HARD, seed=1)] * players)
    middle = game[12:32]
    assert any(len({ai_move(s, Level.HARD, seed=seed) for seed in range(4)}) > 1 for s in middle)


def test_challenger_goes_on_from_its_last_search_only_in_a_named_game(monkeypatch):
    monkeypatch.setattr(player, "budget_for", lambda *_: Budget(20_000))
    state, asked = after(player.BENCH_RECORDS[1]), SearchOptions(Level.CHALLENGER)
    fresh = player.choose(state, asked)
    named = [player.choose(state, replace(asked, game=-1)) for _ in range(5)]
    assert fresh == named[0] == player.choose(state, asked)
    assert named[-1].depth > fresh.depth


def test_21_a_casual_player_usually_beats_easy():
    wins = 0
    for seed in range(40):
        seat = seed % 2 + 1
        movers = [casually(seed), at(Level.EASY, seed=seed)][:: 1 if seat == 1 else -1]
        wins += finish(after("korridor 2:"), *movers)[-1].outcome.winners == {seat}
    assert 26 <= wins <= 38


@pytest.mark.parametrize("players", [2, 4])
def test_21_easy_only_advances_or_fences_a_rival_at_no_cost(players):
    head_start = korridor_position(FAR_AHEAD.replace("7", "4").replace("6", "3"), players)
    game = finish(head_start, *[at(Level.EASY, seed=2)] * players)
    assert game[-1].fences
    for before, later in itertools.pairwise(game):
        mover = before.turn - 1
        if isinstance(later.last_move, Fence):
            assert later.scores()[mover] == before.scores()[mover]
            assert sum(later.scores()) > sum(before.scores())
        else:
            steps = [before.play(Step(square)) for square in before.pawn_targets()]
            assert later.scores()[mover] == min(step.scores()[mover] for step in steps)


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("level", NAMED_LEVELS)
def test_22_far_ahead_it_walks_home_and_keeps_its_fences(players, level):
    state = replace(korridor_position(FAR_AHEAD, players), fences_left=(5,) + (0,) * (players - 1))
    end = finish(state, *[at(level)] * players)[-1]
    assert (end.outcome.winners, end.ply, end.fences) == ({1}, players + 1, ())


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("level", NAMED_LEVELS)
def test_22_hopelessly_behind_it_heads_for_its_goal(players, level):
    state = korridor_position(FAR_AHEAD.replace("7", "5").replace("6", "4"), players, 2, 0)
    end = finish(state, *[at(level)] * players)[-1]
    assert end.outcome.winners == {1}
    assert end.scores()[1] <= state.scores()[1] - 4


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("level", NAMED_LEVELS)
def test_22_no_fence_is_thrown_at_a_runner_that_none_can_stop(players, level):
    state = korridor_position(
        """
        9  .|.
        8  A|.
           a b""",
        players,
        turn=2,
    )
    assert state.play(ai_move(state, level)).scores()[1] == state.scores()[1] - 1


@pytest.mark.parametrize("level", NAMED_LEVELS)
def test_22_it_does_not_bring_back_an_earlier_position(level):
    state = after("korridor 2: e2 e8 e1 e9")
    assert str(ai_move(state, level)) != "e2"


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("level", NAMED_LEVELS)
def test_a_departed_seat_stays_off_its_goal(players, level):
    state = korridor_position(ON_THE_BRINK, players, fences_left=0)
    end = finish(state, *[at(level, departed=frozenset({1}))] * players)[-1]
    assert end.outcome.ending is KorridorEnding.GOAL_REACHED
    assert 1 not in end.outcome.winners


@pytest.mark.parametrize("level", [Level.HARD, Level.CHALLENGER])
def test_only_a_rival_on_the_brink_is_fenced(level):
    state = korridor_position(ON_THE_BRINK, players=4, turn=4)
    state = replace(state, pawns=(*state.pawns[:3], 20))
    assert state.play(ai_move(state, level)).scores()[0] > 1
    for friendly in ({"allies": frozenset({1, 4})}, {"departed": frozenset({1})}):
        assert state.play(ai_move(state, level, **friendly)).scores()[0] == 1


@pytest.fixture
def unhurried(monkeypatch):
    """An analysis gets all its nodes, however busy the machine is."""
    monkeypatch.setattr(player, "_ANALYSIS_SLACK", 1000)


# With four players a lost step costs little while the rivals have fences for whoever leads.
@pytest.mark.parametrize(("players", "least_loss"), [(2, 0.5), (4, 0.1)])
def test_analysis_gives_chances_and_the_cost_of_a_move(players, least_loss, unhurried):
    state = after({2: "korridor 2: e2 e8 e3 e7", 4: "korridor 4: e2 b5 e8 h5"}[players])
    back = player.analyse(state, 0.05, Fence(state.pawns[0], horizontal=True))
    best = player.analyse(state, 0.05, back.best)
    assert sum(back.chances) == pytest.approx(1)
    assert all(0.3 < chance * players < 1.7 for chance in back.chances)
    assert back.played_chance < back.chances[0]
    assert back.played_loss > least_loss > best.played_loss >= 0


def test_a_step_back_throws_away_a_race_of_four(unhurried):
    apart = (46, 5, 34, 75)  # Each is three steps from its goal, and in nobody's way.
    state = replace(after("korridor 4:"), pawns=apart, fences_left=(0, 0, 0, 0))
    back = player.analyse(state, 0.05, state.parse_move("b5"))
    assert str(back.best) == "b7"
    assert back.played_chance < 0.1 < 0.9 < back.chances[0]
    assert back.played_loss > 2


@pytest.mark.parametrize("players", [2, 4])
def test_analysis_sees_a_win(players):
    state = korridor_position(ON_THE_BRINK, players)
    analysis = player.analyse(state, 0.02, state.parse_move("b7"))
    assert (str(analysis.best), analysis.chances[0]) == ("b9", pytest.approx(1, abs=1e-4))
    assert analysis.played_loss > 0


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("fences", [0, 5])
def test_analysis_sees_the_move_limit(players, fences):
    state = korridor_position(FAR_AHEAD, players, fences_left=fences, ply=298)
    chances = player.analyse(state, 0.02, None).chances
    assert chances == pytest.approx([1 / players] * players, abs=0.01)


def test_analysis_refuses_an_illegal_move():
    state = after("korridor 2:")
    with pytest.raises(IllegalMoveError):
        player.analyse(state, 0.01, state.parse_move("e5"))


def test_every_bench_position_is_searched():
    for record in player.BENCH_RECORDS:
        assert player.choose(after(record), SearchOptions(Level.HARD)).depth > 2
