"""What holds in every game and every set-up."""

import pickle
from random import Random

import pytest

from engine.errors import IllegalMoveError, Refusal, SetupError
from engine.game import PASS, Setup
from engine.record import read_record
from engine.registry import all_setups, make_setup
from tests.engine.games import after, random_game

every_setup = pytest.mark.parametrize("setup", all_setups(), ids=str)


@every_setup
def test_listed_moves_differ_survive_their_notation_and_can_be_played(setup):
    rng = Random(0)
    for state in random_game(setup, 0).states():
        if moves := state.legal_moves():
            assert len(set(map(str, moves))) == len(moves)
            assert state.must_pass() == (moves == [PASS])
            for move in rng.choices(moves, k=5):
                assert state.parse_move(str(move)) == move
                played = state.play(move)
                assert (played.ply, played.last_move) == (state.ply + 1, move)
                assert played.last_mover == state.turn


@every_setup
def test_a_finished_game_has_winners_and_no_moves(setup):
    record = random_game(setup, 0)
    state = record.final_state()
    assert (state.turn, state.legal_moves(), state.must_pass()) == (None, [], False)
    standings = state.standings()
    assert state.outcome.winners == {s for s in setup.seats if standings[s - 1] == max(standings)}
    with pytest.raises(IllegalMoveError) as refused:
        state.play(record.moves[-1])
    assert refused.value.reason is Refusal.GAME_OVER


@every_setup
def test_a_game_survives_its_record_and_the_trip_to_a_worker(setup):
    record = random_game(setup, 0)
    assert read_record(str(record)) == record
    state = record.final_state()
    assert pickle.loads(pickle.dumps(state)) in {state}


@pytest.mark.parametrize("record", ["korridor 2: e2 e8 e2", "korridor 2: e3h e8 f3h", "chess:"])
def test_a_refusal_survives_the_trip_from_a_worker(record):
    with pytest.raises(ValueError) as refused:
        read_record(record)
    copy = pickle.loads(pickle.dumps(refused.value))
    assert (type(copy), str(copy), vars(copy)) == (
        refused.type,
        str(refused.value),
        vars(refused.value),
    )


def test_the_position_key_ignores_the_order_of_moves():
    key = after("korridor 2: a1h e8 c1h").position_key()
    assert key == after("korridor 2: c1h e8 a1h").position_key()
    assert key != after("korridor 2: c1h e8 a2h").position_key()


def test_defaults():
    assert make_setup("wallgo") == Setup("wallgo", 2, "show")
    assert make_setup("wallgo", 3) == Setup("wallgo", 3, "show", ("breaker",))
    assert make_setup("korridor", 4) == Setup("korridor", 4)


@pytest.mark.parametrize(
    "arguments", [("go",), ("wallgo", 5), ("korridor", 3), ("korridor", 2, "free")], ids=str
)
def test_set_ups_that_nobody_plays_are_refused(arguments):
    with pytest.raises(SetupError):
        make_setup(*arguments)
