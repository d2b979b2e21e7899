import io
import re
import sys

import pytest

from bot.cli import main
from bot.devtools.bench.picture import likeness, redraw_whole
from engine.registry import GAMES, make_setup
from rendering.board import render_board
from tests.rendering.pictures import after, opened, random_game

RECORD = "korridor 2: e2 e8 e3h"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.txt").write_text(f"{RECORD}\r\n", encoding="utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(RECORD.encode())))
    return tmp_path


@pytest.mark.parametrize("words", [[RECORD], RECORD.split(), ["game.txt"], ["-"], []])
def test_render_reads_an_argument_a_file_or_standard_input(words, folder):
    assert main(["render", *words]) == 0
    assert (folder / "board.png").read_bytes() == render_board(after(RECORD))


def test_render_takes_a_size_and_an_output(folder, capsysbinary):
    assert main(["render", RECORD, "--size", "300", "--output", "-"]) == 0
    assert opened(capsysbinary.readouterr().out).size == (300, 300)
    assert main(["render", RECORD + " a1h a3h" + " " * 500, "-o", "other.png"]) == 0
    assert (folder / "other.png").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["korridor 2: e2 e5"], "move 2, e5"),
        (["missing.txt"], "no file missing.txt"),
        (["chess"], "starts with its set-up"),
        ([RECORD, "--size", "100"], "256 to 2048"),
        ([RECORD, "--size", "big"], "256 to 2048"),
        ([RECORD, "--output", "nowhere/board.png"], "cannot write"),
        (["game.txt", "--output", "./game.txt"], "would replace the record"),
    ],
)
def test_render_refuses_bad_input_in_one_line(words, cause, folder, capsys):
    assert main(["render", *words]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [path.name for path in folder.iterdir()] == ["game.txt"]


@pytest.mark.parametrize("game", GAMES)
def test_the_quick_picture_looks_like_the_one_redrawn_whole(game):
    state = random_game(make_setup(game, 4), plies=30)[-1]
    assert likeness(render_board(state), redraw_whole(state)) > 30


def test_the_benchmark_reports_a_ratio_for_each_game(capsys):
    assert main(["bench", "picture", "--positions", "1"]) == 0
    assert len(re.findall(r"ratio \d\.\d+", capsys.readouterr().out)) == len(GAMES)
