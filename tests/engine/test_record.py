import re
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InvalidMoveError, Refusal, RefusalError
from engine.record import MAX_RECORD_LENGTH, read_record
from engine.registry import all_setups
from engine.text import decode_text
from tests.engine.games import after, random_game

WALLGO = "wallgo show 2: d5 d3 e4 c3 b2c2n"
KORRIDOR = "korridor 2: e2 e8 e3h"


@pytest.mark.parametrize(
    ("typed", "record"),
    [
        ("WallGo Show 2: D5 D3 E4 C3 B2C2N", WALLGO),
        ("wall go: d5, d3, e4, c3, b2-c2 N", WALLGO),
        ("wallgo 2 players, show:\r\n1. d5 d3\r\n2. e4 c3\r\n3. b2 to c2 north\r\n", WALLGO),
        ("wallgo show 2: 1.d5 2.d3 3.e4 4.c3 5.b2→c2↑", WALLGO),
        ("ｗａｌｌｇｏ　ｓｈｏｗ　２：　ｄ５、ｄ３、ｅ４、ｃ３、ｂ２ｃ２ｎ", WALLGO),
        (f"look at this\n```text\n{WALLGO}\n```\nwhat went wrong?", WALLGO),
        (f"My Wall Go game:\n`{WALLGO}`", WALLGO),
        ("wallgo: d5 d3 e4 c3 b2 e f2 e2 e", "wallgo show 2: d5 d3 e4 c3 b2b2e f2e2e"),
        ("wallgo free 3 breaker: a1 g7 d4 a7 g1 d3", "wallgo free 3 breaker: a1 g7 d4 a7 g1 d3"),
        ("wallgo 4: a1", "wallgo show 4: a1"),
        ("Quoridor: e2; e8; e3 H", KORRIDOR),
        ("> korridor 2: e2 e8\n> e3 horizontal", KORRIDOR),
        ("\ufeffkorridor\u00a02:\te2\u200b e8 e3\u2013h.", KORRIDOR),
        ("korridor 2: e2 h8 h h3h", "korridor 2: e2 h8h h3h"),
        ("korridor 2: e2 h8h f2 h3v", "korridor 2: e2 h8h f2 h3v"),
        (f"\x1b[1;32m{KORRIDOR}\x1b[0m\x00", KORRIDOR),
        ("korridor 2:\n1\te2\te8\n2\te3h", KORRIDOR),
        ("korridor 2 e2 e8 e3h", KORRIDOR),
        ("korridor 4", "korridor 4:"),
    ],
)
def test_records_are_read_as_people_write_them(typed, record):
    assert str(read_record(typed)) == record


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("b2w", "b2b2w"),
        (" B2-C3 N ", "b2c3n"),
        ("b2 c3 (left)", "b2c3w"),
        ("b2e2e", "b2e2e"),
        ("b2 e", "b2b2e"),
        ("b2c3nxc2w", "b2c3nxb2e"),
        ("b2c3n x b3s", "b2c3nxb2n"),
        ("12. `PASS`", "pass"),
    ],
)
def test_moves_are_read_as_people_type_them(typed, move):
    assert str(after("wallgo show 2:").parse_move(typed)) == move


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ("wallgo show 2: d5 d3 b2c9n", "move 3, b2c9n: c9 is not on the board"),
        ("wallgo show 2: d5 d5 zz", "move 2, d5: d5 is taken"),
        ("wallgo show 2: d5 d3 e4 c3 b2-b5 N", "move 5, b2-b5 n: the pawn on b2 cannot walk to b5"),
        ("korridor 2: e2 e8 e3q", "move 3, e3q: write a pawn move like e2"),
        ("korridor 2: e2e8", "move 1, e2e8: write a pawn move like e2"),
    ],
)
def test_the_first_bad_move_is_named_with_its_reason(record, message):
    with pytest.raises(RefusalError, match=f"^{message}"):
        read_record(record)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", Refusal.NO_SETUP),
        ("e2 e8", Refusal.NO_SETUP),
        ("korridor 3: e2", Refusal.WRONG_PLAYER_COUNT),
        ("wallgo blitz 2: d4", Refusal.UNKNOWN_SETUP_WORD),
        ("wallgo show free 2: d4", Refusal.UNKNOWN_SETUP_WORD),
        ("korridor 2 breaker: e2", Refusal.UNKNOWN_SETUP_WORD),
        (f"{KORRIDOR}\n{WALLGO}", Refusal.SEVERAL_RECORDS),
        ("wallgo: 1. d5 d3\nkorridor: e2", Refusal.SEVERAL_RECORDS),
        (KORRIDOR + " " * MAX_RECORD_LENGTH, Refusal.RECORD_TOO_LONG),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_not_one_record_is_refused(text, reason):
    with pytest.raises(RefusalError) as refused:
        read_record(text)
    assert refused.value.reason is reason


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_as_editors_save_them(encoding):
    assert str(read_record(decode_text(f"“{KORRIDOR}”\r\n".encode(encoding)))) == KORRIDOR


def test_a_file_in_another_encoding_is_refused_with_the_cause():
    with pytest.raises(RefusalError, match="save it as UTF-8"):
        decode_text(f"“{KORRIDOR}”".encode("cp1252"))


def retyped(move, rng):
    """The move with separators between its parts."""
    parts = re.findall("pass|[a-i][1-9]|.", str(move))
    return rng.choice(["", "", " ", "-", " - "]).join(parts)


@pytest.mark.parametrize("setup", all_setups(), ids=str)
def test_whole_games_are_read_in_any_style(setup):
    record, rng = random_game(setup, 0), Random(0)
    for separator in (" ", ", ", "\r\n", ";"):
        numbered = rng.random() < 0.5
        moves = [
            f"{number}. " * numbered + retyped(move, rng)
            for number, move in enumerate(record.moves, 1)
        ]
        assert read_record(f"{setup}: {separator.join(moves)}".upper()) == record


PIECES = st.sampled_from(
    [*"abehnsvx0129 -.,:()`\n→ｅ²٣İ\x85\ud800{%🙂", "pass", "wallgo", "korridor", "e2", "d5"]
)
JUNK = st.lists(PIECES, max_size=14).map("".join)


@settings(max_examples=250, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["", "wallgo ", f"{WALLGO} ", f"{KORRIDOR} "]), JUNK)
def test_any_text_is_a_record_or_is_refused(beginning, junk):
    with suppress(RefusalError):
        record = read_record(beginning + junk)
        assert read_record(str(record)) == record


@settings(max_examples=250, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([after(WALLGO), after(KORRIDOR)]), JUNK)
def test_any_text_is_a_move_or_is_refused(state, junk):
    with suppress(InvalidMoveError):
        move = state.parse_move(junk)
        assert state.parse_move(str(move)) == move
