from dataclasses import replace
from random import Random

import pytest

from engine.errors import Refusal, RefusalError
from engine.game import Outcome, Setup
from engine.korridor.coach.hints import shortest_steps
from engine.korridor.endings import KorridorEnding
from engine.korridor.moves import GRID, Fence
from engine.korridor.refusals import KorridorRefusal
from engine.record import read_record
from engine.tools import openspiel
from engine.tools.perft import count
from engine.tools.selfplay import random_move
from tests.engine.games import after, korridor_position, legal, play, random_game

START = after("korridor 2:")
OPENING = "korridor 2: e2 e8 e3 e7 e4 e6 e5"


def targets(state):
    return {GRID.name(square) for square in state.pawn_targets()}


def test_reference_counts():
    assert (count(START, 1), count(START, 2)) == (131, 16_677)


def test_four_players_start_mid_edge_with_five_fences():
    state = after("korridor 4:")
    assert [GRID.name(pawn) for pawn in state.pawns] == ["e1", "a5", "e9", "i5"]
    assert (state.fences_left, state.scores()) == ((5,) * 4, (8,) * 4)
    assert play(state, "e2 b5 e8 h5").scores() == (7,) * 4


JUMPS = {
    "straight over": (
        """
        5  . . .
        4  . B .
        3  . A .
           d e f""",
        2,
        "e5 d3 f3 e2",
    ),
    "sideways with a fence behind": (
        """
        5  . . .
             - -
        4  . B .
        3  . A .
           d e f""",
        2,
        "d4 f4 d3 f3 e2",
    ),
    "sideways with the rim behind": (
        """
        5  . .
        4  B A
        3  . .
           a b""",
        2,
        "a5 a3 b5 b3 c4",
    ),
    "not sideways through a fence": (
        """
        5  .|. .
             - -
        4  .|B .
        3  . A .
           d e f""",
        2,
        "f4 d3 f3 e2",
    ),
    "not through a fence between": (
        """
        4  . B .
           - -
        3  . A .
           d e f""",
        2,
        "d3 f3 e2",
    ),
    "never over two pawns": (
        """
        5  . C .
        4  . B .
        3  . A .
           d e f""",
        4,
        "d4 f4 d3 f3 e2",
    ),
    "not sideways onto a pawn": (
        """
        5  . C .
        4  D B .
        3  . A .
           d e f""",
        4,
        "f4 d3 f3 e2",
    ),
    "to one square past either of two pawns": (
        """
           - -
        4  B . .
        3  A C D
           e f g""",
        4,
        "d4 f4 f2 d3 e2",
    ),
}


@pytest.mark.parametrize(("diagram", "players", "squares"), JUMPS.values(), ids=JUMPS)
def test_jumps(diagram, players, squares):
    state = korridor_position(diagram, players)
    assert targets(state) == set(squares.split())
    assert len(state.legal_moves()) == len(legal(state))


HEMMED_IN = """
    4  .|.
    3  C|.
    2  B|.
    1  A|.
       a b"""


def test_a_player_with_no_move_passes():
    state = korridor_position(HEMMED_IN, players=4, fences_left=0)
    assert legal(state) == {"pass"}
    assert state.must_pass()
    assert (play(state, "pass").turn, play(state, "pass").pawns) == (2, state.pawns)


def test_a_hemmed_in_player_with_a_fence_must_place_it():
    state = korridor_position(HEMMED_IN, players=4, fences_left=1)
    assert not state.must_pass()
    assert {type(move) for move in state.legal_moves()} == {Fence}


@pytest.mark.parametrize(
    ("state", "move", "reason"),
    [
        (START, "e1", KorridorRefusal.NO_NULL_MOVE),
        (START, "e3", KorridorRefusal.CANNOT_STEP),
        (START, "d2", KorridorRefusal.CANNOT_STEP),
        (START, "e9", Refusal.OCCUPIED),
        (START, "j1", Refusal.OFF_BOARD),
        (START, "e10", Refusal.OFF_BOARD),
        (START, "e2x", KorridorRefusal.NOT_A_KORRIDOR_MOVE),
        (START, "pass", Refusal.CANNOT_PASS),
        (START, "i3h", KorridorRefusal.FENCE_OFF_BOARD),
        (START, "e9v", KorridorRefusal.FENCE_OFF_BOARD),
        (play(START, "e1h e8"), "e2", KorridorRefusal.CANNOT_STEP),
        (play(START, "e3h"), "e3h", KorridorRefusal.FENCE_OVERLAPS),
        (play(START, "e3h"), "f3h", KorridorRefusal.FENCE_OVERLAPS),
        (play(START, "e3v"), "e2v", KorridorRefusal.FENCE_OVERLAPS),
        (play(START, "e3h"), "e3v", KorridorRefusal.FENCE_CROSSES),
        (replace(START, fences_left=(0, 10)), "e3h", KorridorRefusal.NO_FENCES_LEFT),
        (play(START, "d1v f1v"), "e2h", KorridorRefusal.FENCE_CUTS_OFF),
    ],
)
def test_refusals_name_their_reason(state, move, reason):
    with pytest.raises(RefusalError) as refused:
        play(state, move)
    assert refused.value.reason is reason
    assert move not in legal(state)


def test_the_refusal_names_the_player_who_would_be_cut_off():
    with pytest.raises(RefusalError, match="cut player 4 off"):
        after("korridor 4: h4h h6h g5v")


def test_a_fence_may_pass_between_two_that_meet_end_to_end():
    assert "d3v" in legal(after("korridor 2: c3h e3h"))


def test_pawns_do_not_block_a_path():
    assert "a5v" in legal(korridor_position(HEMMED_IN, players=4))


NEARLY_HOME = """
    9  . . .
    8  A . .
    7  . . B
       a b c"""


def test_reaching_the_goal_wins():
    state = play(korridor_position(NEARLY_HOME), "a9")
    assert state.outcome == Outcome(frozenset({1}), KorridorEnding.GOAL_REACHED)


def test_the_third_time_that_a_position_stands_is_a_draw():
    state = play(korridor_position(NEARLY_HOME), "b8 d7 a8 c7 b8 d7 a8")
    assert not state.outcome
    assert play(state, "c7").outcome == Outcome(frozenset({1, 2}), KorridorEnding.REPETITION)


def test_a_new_fence_makes_a_new_position():
    assert not play(korridor_position(NEARLY_HOME), "b8 d7 a8 c7 e3h g3h b8 d7 a8 c7").outcome


def test_four_players_all_draw_by_repetition():
    state = after("korridor 4: " + "e2 b5 e8 h5 e1 a5 e9 i5 " * 2)
    assert state.outcome == Outcome(frozenset({1, 2, 3, 4}), KorridorEnding.REPETITION)


def test_the_300th_move_draws_unless_it_wins():
    assert not play(korridor_position(NEARLY_HOME, ply=298), "b8").outcome
    state = korridor_position(NEARLY_HOME, ply=299)
    assert play(state, "b8").outcome == Outcome(frozenset({1, 2}), KorridorEnding.MOVE_LIMIT)
    assert play(state, "a9").outcome == Outcome(frozenset({1}), KorridorEnding.GOAL_REACHED)


@pytest.mark.parametrize("players", [2, 4])
def test_everyone_always_has_a_path_as_long_as_their_score(players):
    for state in random_game(Setup("korridor", players), 0).states():
        assert len(state.fences) + sum(state.fences_left) == 20
        assert len(set(state.pawns)) == players
        for seat, steps in enumerate(state.scores(), 1):
            within = state.goal(seat)
            for _ in range(steps):
                assert not within >> state.pawns[seat - 1] & 1
                within = GRID.spread(within, state.barriers)
            assert within >> state.pawns[seat - 1] & 1


@pytest.mark.parametrize("seed", range(12))
def test_openspiel_lists_the_same_moves(seed):
    # From face to face, so that there are jumps.
    rng, state = Random(seed), after(OPENING)
    peer = openspiel.replay(read_record(OPENING))
    while not state.outcome and state.ply < 60:
        actions = openspiel.actions(peer)
        assert legal(state) == set(actions)
        move = rng.choice(shortest_steps(state)) if rng.random() < 0.3 else random_move(state, rng)
        state = state.play(move)
        peer.apply_action(actions[str(move)])
    assert peer.is_terminal() == (0 in state.scores())
