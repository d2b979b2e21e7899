"""Set-ups that name a position to start from."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import RefusalError, SetupError
from engine.game import NOBODY
from engine.record import read_record
from engine.registry import all_setups, make_setup, position_of, start
from tests.engine.games import after, legal, random_game

WALLGO = "wallgo show 2 pawns b2 f6 d5 c3 / b6 f2 d3 e4"
KORRIDOR = "korridor 2 pawns e4 / e6"
ELEVEN = "a1h c1h e1h g1h a2h c2h e2h g2h a3h c3h e3h"


@pytest.mark.parametrize(
    "text",
    [
        f"{WALLGO} walls c3n d4e / e5n turn 2: b6b5s",
        "wallgo free 3 breaker pawns a1 d3 / g7 g1 / d4 a7 walls a1n used 1 3 turn 3:",
        f"{KORRIDOR} fences c3h f3h / d5v turn 2: e5",
        f"{KORRIDOR} fences c3h d5v left 8 / 10:",
        "korridor 4 pawns e2 / b5 / e8 / h5 fences / / a1h / turn 4: g5",
    ],
)
def test_a_position_is_written_as_it_was_read(text):
    assert str(read_record(text)) == text


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Quoridor Pawns E4/E6, Fences HC3, F3-H/VD5, Turn 1", f"{KORRIDOR} fences c3h f3h / d5v:"),
        ("korridor\nturn 2\npawns e4 / e6\n: 1... e5", f"{KORRIDOR} turn 2: e5"),
        ("korridor pawns e2 / b5 / e8 / h5", "korridor 4 pawns e2 / b5 / e8 / h5:"),
        (f"```\n{WALLGO} walls c4s, e4 west\n```", f"{WALLGO} walls c3n d4e:"),
        ('[Game "Quoridor"]\n[Position "pawns e4 / e6"]\n1. e5', f"{KORRIDOR}: e5"),
    ],
)
def test_positions_are_read_as_people_type_them(typed, clean):
    assert str(read_record(typed)) == clean


def test_a_position_is_the_game_that_leads_to_it():
    entered, played = (
        after("korridor 2 pawns e2 / e8 fences e3h / turn 2:"),
        after("korridor 2: e2 e8 e3h"),
    )
    assert (entered.position_key(), entered.fences_left) == (played.position_key(), (9, 10))


def test_what_a_position_says_holds_in_the_game():
    state = after("wallgo free 3 breaker pawns a1 d3 / g7 g1 / d4 a7 walls a1n used 1 3 turn 3:")
    assert (state.turn, state.breakers, state.placing) == (3, (False, True, False), False)
    assert [builder for _, builder in state.walls] == [NOBODY]


def test_a_position_may_be_a_finished_game():
    assert after("korridor 2 pawns e4 / a1:").outcome.winners == {2}
    walls = " ".join(f"c{rank}e" for rank in range(1, 8))
    assert after(f"wallgo 2 pawns a1 a2 a3 a4 / g1 g2 g3 g4 walls {walls}:").scores() == (21, 28)


@pytest.mark.parametrize("setup", all_setups(), ids=str)
def test_every_position_of_a_game_survives_being_written(setup):
    for state in list(random_game(setup, 0).states())[:-1:9]:
        if not (written := position_of(state)):
            assert state.placing
            continue
        copy = after(f"{written}:")
        assert (copy.position_key(), legal(copy)) == (state.position_key(), legal(state))
        assert position_of(copy) == written


def test_play_from_fences_of_nobody_is_written_without_builders():
    state = after(f"{KORRIDOR} fences c3h left 3 / 0: a1v")
    assert str(position_of(state)) == f"{KORRIDOR} fences c3h a1v left 2 / 0 turn 2"


def test_a_command_that_names_the_game_takes_a_bare_position():
    assert str(read_record("pawns e4 / e6: e5", make_setup("korridor"))) == f"{KORRIDOR}: e5"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("korridor 2 pawns e4 / e4", "two pawns stand on e4"),
        ("korridor 2 pawns e4 e6", "'pawns' needs 2 lists"),
        ("korridor 2 pawns e4 / j6", "j6 is not on the board"),
        ("korridor 2 fences c3h /", "a position lists its pawns"),
        ("korridor 2 pawns e9 / e1", "more than one pawn stands at its goal"),
        (f"{KORRIDOR} fences c3h / c3v", "the fences c3h and c3v cross"),
        (f"{KORRIDOR} fences c3h d3h /", "the fences c3h and d3h overlap"),
        (f"{KORRIDOR} fences i3h /", "a fence at i3 would stick out"),
        (f"{KORRIDOR} fences c3 /", "'c3' does not belong there"),
        (f"{KORRIDOR} walls c3h /", "'walls' does not belong there"),
        ("korridor 2 pawns a1 / e6 fences a1h b1v /", "leave player 1 no path"),
        (f"{KORRIDOR} fences c3h", "need the fences in hand"),
        (f"{KORRIDOR} fences c3h left 9", "one number for each seat"),
        (f"{KORRIDOR} fences c3h left 10 / 10", "21 fences, and the box holds 20"),
        (f"{KORRIDOR} left 11 / 0", "player 1 has 11 fences"),
        (f"{KORRIDOR} fences {ELEVEN} /", "player 1 has 11 fences"),
        (f"{KORRIDOR} fences c3h / left 10 / 9", "player 1 has 9 left, not 10"),
        (f"{KORRIDOR} turn 3", "'turn' takes a seat from 1 to 2"),
        (f"{KORRIDOR} turn", "'turn' takes a seat from 1 to 2"),
        (f"{KORRIDOR} turn 1 turn 2", "'turn' twice"),
        ("wallgo 2 pawns a1 / g7", "pawns for player 1 must be 4, not 1"),
        (f"{WALLGO} walls a1w", "is the rim"),
        (f"{WALLGO} walls a1n / a2s", "the wall a1n is listed twice"),
        (f"{WALLGO} walls a1n / b1n / c1n", "'walls' needs 2 lists"),
        (f"{WALLGO} used 1", "needs the word 'breaker'"),
    ],
)
def test_an_unsound_position_is_refused_with_what_is_wrong(text, message):
    with pytest.raises(SetupError, match=message):
        read_record(f"{text}:")


WORDS = st.sampled_from(
    [
        "/",
        "/",
        "walls",
        "fences",
        "left",
        "used",
        "turn",
        "0",
        "1",
        "2",
        "9",
        "a1",
        "e5",
        "a1n",
        "e5h",
        "h",
        "hc3",
        ":",
        ",",
        "x",
    ]
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([WALLGO, KORRIDOR, "korridor pawns"]), st.lists(WORDS, max_size=7))
def test_any_text_is_a_playable_position_or_is_refused(beginning, words):
    with suppress(RefusalError):
        setup = read_record(" ".join([beginning, *words])).setup
        assert start(setup).outcome or start(setup).legal_moves()
        assert read_record(f"{setup}:").setup == setup
