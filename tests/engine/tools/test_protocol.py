import json
import subprocess
import sys

import pytest

from engine.game import Setup
from engine.tools.protocol import MAX_REQUEST_BYTES, answer
from tests.engine.games import random_game
from tests.engine.tools.command import WALLGO

START = "korridor 2:"


def ask(**request):
    return answer(json.dumps(request).encode())


def test_a_position_in_play():
    reply = ask(record="wallgo show 2: d5 d3")
    legal = reply.pop("legal")
    assert (len(legal), legal[0]) == (43, "a1")
    assert reply == {"turn": 2, "over": False, "winners": [], "scores": [0, 0]}


def test_a_record_may_start_from_a_position():
    reply = ask(record="korridor 2 pawns e8 / a2 fences a1h c1h left 0 / 0 turn 2: b2")
    assert (reply["turn"], sorted(reply["legal"])) == (1, ["d8", "e7", "e9", "f8"])


def test_a_finished_game_has_no_move_even_for_a_level():
    record = "korridor 2: e2 d9 e3 c9 e4 b9 e5 a9 e6 a8 e7 a7 e8 a6 e9"
    assert ask(record=record, level="hard") == {
        "turn": None,
        "legal": [],
        "over": True,
        "winners": [1],
    }


def test_a_finished_wall_go_game_has_its_scores():
    record = random_game(Setup("wallgo", 3, "free"), 0)
    assert ask(record=str(record))["scores"] == list(record.final_state().scores())


def test_a_level_adds_a_legal_move_that_a_seed_repeats():
    request = {"record": "korridor 2: e2", "level": "Easy", "seed": -(10**30), "threads": 2}
    reply = ask(**request)
    assert reply["move"] in reply["legal"]
    assert reply["nodes"] >= 1 <= reply["depth"]
    assert ask(**request, seconds=None) == reply


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"record": "wallgo show 2: d5 d3 b2c9n"}, "move 3, b2c9n: c9 is not on the board"),
        ({"record": 7}, '"record" must be'),
        ({"levle": "easy"}, "unknown field 'levle'"),
        ({"level": "godlike"}, "easy, normal, hard, challenger"),
        ({"seconds": 1}, '"seconds" needs a "level"'),
        *(
            ({"level": "easy", field: value}, f'"{field}" must')
            for field, values in {
                "seconds": (0, -1, "1", True, 601, float("nan"), float("inf")),
                "seed": (1.5, "x"),
                "threads": (0, 1000, 1.0),
                "allies": (2, [0], [3], [[1]], [1, 2]),
            }.items()
            for value in values
        ),
    ],
    ids=str,
)
def test_a_bad_request_gets_only_an_error_that_names_the_cause(fields, error):
    reply = ask(**{"record": START, **fields})
    assert list(reply) == ["error"]
    assert error in reply["error"]


def test_every_line_gets_one_answer_and_no_bad_one_ends_the_engine():
    good = json.dumps({"record": START}).encode()
    bad = [
        b"",
        b"{",
        b"[]",
        b"\xff\xfe\x00",
        b"[" * 50_000,
        b'{"seed": ' + b"9" * 9000 + b"}",
        b'{"record": "korridor 2: \\ud800"}',
        b"x" * (3 * MAX_REQUEST_BYTES),
    ]
    lines = b"\n".join([*bad, b"\xef\xbb\xbf" + good + b"\r", good])
    command = [sys.executable, "-X", "importtime", *WALLGO[1:], "engine"]
    done = subprocess.run(command, input=lines, capture_output=True, check=True)
    *errors, first, second = map(json.loads, done.stdout.splitlines())
    assert [list(error) for error in errors] == [["error"]] * len(bad)
    assert not any("internal" in error["error"] for error in errors)
    assert str(MAX_REQUEST_BYTES) in errors[-1]["error"]
    assert len(first["legal"]) == len(second["legal"]) == 131
    assert b"engine.record" in done.stderr
    assert b"numba" not in done.stderr
