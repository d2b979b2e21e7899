import re

import pytest

from tests.engine.tools.command import run


def counts(out):
    return [int(found.replace(",", "")) for found in re.findall(r"depth \d: ([\d,]+)", out)]


def test_korridor_to_depth_three(capsys):
    _, out, _ = run(capsys, "perft", "korridor 2:", 3)
    assert counts(out) == [131, 16_677, 2_062_264]


def test_openspiel_is_counted_and_timed_in_the_same_run(capsys):
    status, out, _ = run(capsys, "perft", "korridor 2: e2 e8 e3h", 2, "--openspiel")
    _, ours, theirs = counts(out)
    assert (status, ours) == (0, theirs)
    assert "times as fast as OpenSpiel" in out


def test_the_record_may_be_in_a_file(capsys, tmp_path):
    path = tmp_path / "game.txt"
    path.write_text("wallgo show 2:\r\n1. d5 d3\r\n2. e4 c3\r\n", encoding="utf-16")
    assert counts(run(capsys, "perft", path, 1, "--plain")[1]) == [153]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["korridor 2: e3", "1"], "move 1, e3: your pawn cannot reach e3"),
        (["korridor 2:", "0"], "from 1 to 12"),
        (["missing.txt", "1"], "there is no file missing.txt"),
        ([".", "1"], "cannot read ."),
        (["korridor 2: " + "e2 " * 3000, "1"], "at most 6000 characters"),
        (["korridor 4:", "1", "--openspiel"], "only in 'korridor 2'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_mistakes_are_named(capsys, words, message):
    status, _, err = run(capsys, "perft", *words)
    assert status
    assert message in err
