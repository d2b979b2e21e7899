"""Records as other programs and people write them."""

import pytest

from engine.errors import RefusalError
from engine.record import read_record
from engine.registry import make_setup
from tests.engine.games import random_game

RACE = "e2 d9 e3 d8 e4 d7 e5 d6 e6 d5 e7 d4 e8 d3 e9"
PGN = '[Event "Club: night"]\n[Game "Quoridor"]\n[Time "12:30"]\n[Result "*"]\n\n'


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("korridor: e2 e8 e3 e7 e4 e6 hc3 vd4", "e2 e8 e3 e7 e4 e6 c3h d4v"),
        ("korridor: e2 e8 hh3 h-a3 Vertical d4", "e2 e8 h3h a3h d4v"),
        ("korridor: e2 e8 h c3 v d4", "e2 e8 c3h d4v"),
        ("korridor: e2, e8, e3, h d8", "e2 e8 e3 d8h"),
        ("korridor:\r\ne2\r\ne8\r\ne3\r\nh d8\r\n", "e2 e8 e3 d8h"),
        ("korridor:\n1\te2\te8\n2\te3\th d8", "e2 e8 e3 d8h"),
        ("korridor: e2, e8, e3 h, d8", "e2 e8 e3h d8"),
        ("korridor: e2 e8 e3 h d8", "e2 e8 e3h d8"),
        ("korridor: e2,e8,e3,h,d8", "e2 e8 e3h d8"),
        ("korridor: e2 e8 e3,h d7,v", "e2 e8 e3h d7v"),
        (f"{PGN}1. e2 e8\n2. e3 e7 *\n", "e2 e8 e3 e7"),
        (f"```pgn\n{PGN}1. e2 e8\n```", "e2 e8"),
        (f"{PGN}1. e2 $1 (1. d1 (1. f1) d9) 1... e8 ; the usual\n2. e3+ 1/2-1/2", "e2 e8 e3"),
        (f"korridor 2: {RACE} 1-0", RACE),
        (f"korridor 2: {RACE}# ½–½.", RACE),
        ("korridor: e2 {the usual} e8 e3h?!", "e2 e8 e3h"),
        ("korridor: e2! {korridor: e3\nis next} e8 ?? e3 h!", "e2 e8 e3h"),
        ("Quoridor\n1. e2 e8", "e2 e8"),
    ],
)
def test_other_ways_to_write_a_game_are_the_same_game(text, moves):
    assert str(read_record(text)) == f"korridor 2: {moves}"


@pytest.mark.parametrize(
    ("text", "default", "clean"),
    [
        ("1. e2 e8", ("korridor",), "korridor 2: e2 e8"),
        ("```\ne2 b5\n```", ("korridor", 4), "korridor 4: e2 b5"),
        ("a1 g7", ("wallgo", 3, "free"), "wallgo free 3 breaker: a1 g7"),
        ("korridor: e2", ("wallgo",), "korridor 2: e2"),
        ('[Variant "Quoridor"] [Players "4"] e2 b5', ("wallgo",), "korridor 4: e2 b5"),
        ('[Game "Wall Go"] [Rules "Free"] b2', ("wallgo",), "wallgo free 2: b2"),
    ],
)
def test_a_bare_list_takes_its_game_from_a_tag_or_the_command(text, default, clean):
    assert str(read_record(text, make_setup(*default))) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("korridor: 1. e8 e2 2. e7 e3", "starts them on e9; .*'korridor 2: e2 e8 e3 e7'"),
        ("korridor: a1h e2 d9", "^move 2, e2: .*'korridor 2: h8h e8 f1'"),
        ("korridor: e2 e3", "cannot reach e3"),
        ("korridor: 1. e2 b5 e8 h5 2. e3 c5 e7 g5", "a game for four.*korridor 4"),
        ("korridor: e2 b5", "cannot reach b5"),
        ("korridor: c3f3 / d5 / e4 e6 / 8 9 / 2", "another program's notation.*pawns e4 / e6"),
        (f'{PGN}[FEN "/ / e4 e6 / 8 9 / 2"]\n1. e2', "another program's notation"),
        (f"{PGN}1. e2 *\n\n{PGN}1. d1 *", "more than one record"),
        ("korridor: e2 1-0 e8", "^move 2, 1-0"),
        ("korridor: e2 {never closed e8", "^move 2, {never"),
        ("korridor: e2 e8 hi3", "^move 3, hi3: a fence at i3"),
        ("korridor: e2, e8, oops", "^move 3, oops"),
        ('[Game "Chess"]\n1. e4 e5', "starts with its set-up"),
    ],
)
def test_a_refusal_names_the_cause(text, message):
    with pytest.raises(RefusalError, match=message):
        read_record(text)


def test_a_game_under_the_wrong_rules_is_told_the_right_ones():
    moves = " ".join(map(str, random_game(make_setup("wallgo", 2, "free"), 0).moves))
    with pytest.raises(RefusalError, match="begin it with 'wallgo free 2:'"):
        read_record(f"wallgo: {moves}")
