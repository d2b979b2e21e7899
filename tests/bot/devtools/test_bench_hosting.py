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


def test_crowd(capsys):
    sizes = ["--people", "3", "--reply", "0.4", "--reviews", "0", "--duration", "1", "--alone", "1"]
    assert main(["bench", "crowd", *sizes]) == 0
    printed = capsys.readouterr().out
    counts = dict(re.findall(r"^([A-Za-z ]+?) +(\d+) ", printed, re.MULTILINE))
    assert int(counts["Challenger in the crowd"]) >= 3 and int(counts["Easy"]) >= 1
    assert counts["Challenger alone"] == counts["the hint"] == "1"


def test_web(capsys):
    sizes = ["--matches", "6", "--rate", "20", "--duration", "1", "--fast", "3"]
    assert main(["bench", "web", *sizes]) == 0
    printed = capsys.readouterr().out
    assert "12 sockets" in printed and " 0 failed" in printed and "ERROR" not in printed
    assert float(re.search(r"at least ([\d.]+) s apart", printed)[1]) >= 2


def test_restart(capsys):
    assert main(["bench", "restart", "--matches", "3"]) == 0
    printed = capsys.readouterr().out
    assert "3 of 3 boards" in printed and float(re.findall(r"least (\S+) s", printed)[0]) > 250
