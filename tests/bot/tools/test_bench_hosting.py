"""The benchmarks run and count right. Their times are not judged here."""

import re

from bot.cli import main


def test_load(capsys):
    assert main(["bench", "load", "--matches", "10", "--rate", "25", "--duration", "1"]) == 0
    printed = capsys.readouterr().out
    assert " 0 unanswered" in printed
    assert "requests for a plain tap: 1.00" in printed
    assert "ERROR" not in printed


def test_scale(capsys):
    assert main(["bench", "scale", "--matches", "10", "--finished", "200", "--rounds", "3"]) == 0
    timed = re.findall(r"^(\S+) .* ms .* ms", capsys.readouterr().out, re.MULTILINE)
    assert timed == ["tap", "/games", "/leaderboard", "sweep"]
