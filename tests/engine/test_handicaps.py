"""Handicaps in the rules, in records and in positions."""

import json
from dataclasses import replace
from random import Random

import pytest

from engine.errors import Refusal, RefusalError
from engine.korridor.refusals import KorridorRefusal
from engine.record import Record, read_record
from engine.registry import GAMES, make_setup, position_of, start
from engine.tools.protocol import answer
from engine.wallgo.endings import WallGoEnding
from tests.engine.games import after, random_game

WALLGO = "wallgo show 2 handicap 4: d5 d3"
KORRIDOR = "korridor 2 handicap 3: e2 e8"
FENCED = "korridor 2 handicap 3 pawns e4 / e6 fences c3h / d5v:"
THREE_FILES_TO_FOUR = (
    "pawns a1 a2 a3 a4 / g1 g2 g3 g4 walls c1e c2e c3e c4e c5e c6e c7e"  # 21 squares to 28
)


def test_the_squares_are_added_once_every_pawn_is_placed():
    assert after(f"{WALLGO} e4").scores() == (0, 0)
    placed = after(f"{WALLGO} e4 c3")
    assert placed.scores() == (4, 0)
    assert placed.projected_scores()[0] == placed.projected()[0].bit_count() + 4


@pytest.mark.parametrize(
    ("handicap", "winner", "ending"),
    [
        (6, 2, WallGoEnding.MOST_TERRITORY),
        (7, 2, WallGoEnding.LARGEST_TERRITORY),
        (8, 1, WallGoEnding.MOST_TERRITORY),
    ],
)
def test_they_count_in_the_total_and_in_no_territory(handicap, winner, ending):
    state = after(f"wallgo show 2 handicap {handicap} {THREE_FILES_TO_FOUR}:")
    assert state.standings() == ((21 + handicap, 21), (28, 28))
    assert (state.outcome.winners, state.outcome.ending) == ({winner}, ending)


def test_the_second_seat_starts_with_fewer_fences():
    assert after(KORRIDOR).fences_left == (10, 7)
    with pytest.raises(RefusalError, match="move 2, e3h: you have no fences left"):
        read_record("korridor 2 handicap 10: e2 e3h")


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Wall Go, Handicap: 4\n1. d5 d3", WALLGO),
        ("WALLGO SHOW 2 HANDICAP4:d5 d3", WALLGO),
        ("ｗａｌｌｇｏ ｓｈｏｗ ２ ｈａｎｄｉｃａｐ ４： d5 d3", WALLGO),
        ("wallgo handicap +4 show 2: d5 d3", WALLGO),
        ("wallgo show 2 (handicap=4): d5, d3", WALLGO),
        ("wallgo show 2: handicap 4 d5 d3", WALLGO),
        ("wallgo show 2 handicap\n4: d5 d3", WALLGO),
        ("Wall Go with a handicap of 4 squares: d5 d3", WALLGO),
        ("Handicap 4\nwallgo show 2: d5 d3", WALLGO),
        ("壁囲碁 ハンデ4: d5 d3", WALLGO),
        ('[Game "Wall Go"]\n[Handicap "4"]\n1. d5 d3 *', WALLGO),
        ('[Variant "wallgo show 2 handicap 4"]\n1. d5 d3', WALLGO),
        (f"Handicap night\n```\n{WALLGO}\n```", WALLGO),
        ("wallgo, show, 2, handicap, 4: d5, d3", WALLGO),
        ("wallgo show 2 handicap (4): d5 d3", WALLGO),
        ("wallgo 受让 4格: d5 d3", WALLGO),
        ("korridor - handicap - 3 vallas: e2 e8", KORRIDOR),
        ("korridor 不让子: e2", "korridor 2: e2"),
        ("korridor handicap 3 fences: e2 e8", KORRIDOR),
        ("korridor 2 handicap 3 1. e2 e8", KORRIDOR),
        ("e2 e8\nQuoridor, hándicap 3", KORRIDOR),
        ("handicap 3: e2 e8", KORRIDOR),
        ("korridor 2 pawns e4 / e6 fences c3h / d5v handicap 3:", FENCED),
        ("korridor 2 pawns e4 / e6 handicap 3 fences c3h / d5v:", FENCED),
        ("handicap 3 pawns e4 / e6 fences c3h / d5v:", FENCED),
        ("korridor, no handicap: e2", "korridor 2: e2"),
        ('[Handicap "0"]\ne2', "korridor 2: e2"),
        ("Handicap night\nkorridor 2: e2", "korridor 2: e2"),
        ("korridor 2: e2 {handicap 3 next time}", "korridor 2: e2"),
        ("wallgo free 2 handicap 20 breaker:", "wallgo free 2 breaker handicap 20:"),
    ],
)
def test_it_is_read_as_people_write_it(typed, clean):
    assert str(read_record(typed, make_setup("korridor"))) == clean


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((f"wallgo show 2 handicap {it}: d5", Refusal.HANDICAP_RANGE) for it in (0, 21, -4, 2.5)),
        ("wallgo show 2 handicap auto: d5", Refusal.UNKNOWN_SETUP_WORD),
        ("wallgo show 2 handicap: 1. d5 d3", Refusal.HANDICAP_RANGE),
        (f"korridor 2 handicap {'9' * 5000}:", Refusal.HANDICAP_RANGE),
        ("korridor 2 handicap 11:", Refusal.HANDICAP_RANGE),
        ("korridor with handicap, 2 players: e2", Refusal.HANDICAP_RANGE),
        ('[Handicap "some"]\nkorridor 2: e2', Refusal.HANDICAP_RANGE),
        ("korridor 4 handicap 2:", Refusal.HANDICAP_FOR_TWO),
        ("korridor 2 handicap 2 handicap 3:", Refusal.SETUP_IN_DOUBT),
        ("korridor 2: e2 e8\nnext time handicap 3", Refusal.SETUP_IN_DOUBT),
        ("A game with a 3 fence handicap\nkorridor 2: e2", Refusal.SETUP_IN_DOUBT),
        ("korridor 2 handicp 3: e2", Refusal.UNKNOWN_SETUP_WORD),
        ("korridor 2 handicap 3 pawns e4 / e6 left 10 / 8:", KorridorRefusal.TOO_MANY_FOR_HANDICAP),
        (f"{FENCED[:-1]} left 9 / 9:", KorridorRefusal.LEFT_DISAGREES),
        (
            "korridor 2 handicap 3 pawns e4 / e6 fences c3h left 10 / 7:",
            KorridorRefusal.HANDICAP_LEAVES,
        ),
    ],
    ids=lambda value: str(value)[:60],
)
def test_a_refusal_names_its_cause(typed, cause):
    with pytest.raises(RefusalError) as refused:
        read_record(typed)
    assert refused.value.reason is cause


def test_a_bare_list_has_the_handicap_of_the_board_that_it_is_pasted_on():
    shown = read_record(FENCED).setup
    assert str(read_record("e2 e8", shown)) == KORRIDOR
    assert str(read_record("korridor: e2", shown)) == "korridor 2: e2"


def test_a_record_that_is_offered_instead_keeps_the_handicap():
    with pytest.raises(RefusalError, match="'korridor 2 handicap 3: e2 e8'"):
        read_record("korridor 2 handicap 3: e8 e2")
    with pytest.raises(RefusalError, match="'wallgo free 2 handicap 4:'"):
        read_record("wallgo show 2 handicap 4: b2 a1 a2 a3 a4 a5 a6 a7")


def test_the_fences_left_follow_from_the_handicap():
    assert after(FENCED).fences_left == (9, 6)
    assert f"{position_of(after(FENCED))}:" == FENCED


@pytest.mark.parametrize("game", GAMES)
def test_games_and_their_positions_survive_writing(game):
    for seed in range(4):
        random = Random(seed)
        setup = make_setup(game, handicap=random.randint(1, GAMES[game].most_handicap))
        record = random_game(setup, seed).until(30)
        assert read_record(str(record)) == record
        state = record.final_state()
        again = start(read_record(f"{position_of(state)}:").setup)
        assert (again.setup.handicap, again.scores()) == (setup.handicap, state.scores())
        assert getattr(again, "fences_left", None) == getattr(state, "fences_left", None)


def test_a_handicap_changes_no_move_of_wall_go():
    record = random_game(make_setup("wallgo"), 1)
    even = record.final_state().scores()
    helped = Record(replace(record.setup, handicap=9), record.moves).final_state()
    assert helped.outcome
    assert helped.scores() == (even[0] + 9, even[1])


def test_the_protocol_counts_it():
    record = f"wallgo show 2 handicap 8 {THREE_FILES_TO_FOUR}:"
    reply = answer(json.dumps({"record": record}).encode())
    assert (reply["scores"], reply["winners"]) == ([29, 28], [1])
