import json
import math
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from engine.game import Setup
from engine.record import read_record
from engine.tools.contestants import Contestant, EngineFaultError, ProtocolPlayer
from engine.tools.elo import elo, score_interval
from engine.tools.pairings import Match, pair
from tests.engine.tools.command import WALLGO, run


def engine(manner):
    script = Path(__file__).with_name("scripted_engine.py")
    return "--engine", shlex.join([sys.executable, str(script), manner])


def test_the_interval_keeps_its_width_at_the_ends():
    assert score_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert score_interval(20, 20) == pytest.approx((0.8389, 1), abs=1e-4)
    assert score_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def test_elo_is_zero_at_a_fair_share():
    assert [elo(0.5), elo(0.25, 4), elo(0.75)] == pytest.approx([0, 0, 190.85], abs=0.01)
    assert (elo(0), elo(1)) == (-math.inf, math.inf)


def test_each_seeded_opening_is_played_with_a_in_every_seat():
    match = Match(Setup("korridor", 4), (Contestant("easy"), Contestant("hard")), False, 1)
    pairings = pair(match, 3, 4, seed=5)
    assert pairings == pair(match, 3, 4, seed=5) != pair(match, 3, 4, seed=6)
    assert [pairing.seat_of_a for pairing in pairings] == [1, 2, 3, 4] * 3
    assert len({(pairing.opening, pairing.seat_of_a) for pairing in pairings}) == 12
    assert len({pairing.opening for pairing in pairings}) == 3


def test_our_player_beats_a_command_and_the_records_bear_out_the_score(capsys, tmp_path):
    saved = tmp_path / "games.txt"
    words = "arena", "casual", *engine("fair"), "--games", 3, "--records", saved, "--jobs", 1
    status, out, _ = run(capsys, *words)
    games = [read_record(line).final_state() for line in saved.read_text().splitlines()]
    assert status == 0
    assert sorted(min(game.outcome.winners) for game in games) == [1, 1, 2, 2]
    assert "Games: 4; won 4, drawn 0, lost 0" in out
    assert "Score: 100.0% (95% interval 51.0% to 100.0%)" in out
    assert "Elo: +inf (95% interval +7 to +inf)" in out


def test_games_may_start_from_a_position(capsys, tmp_path):
    setup, saved = "korridor 2 pawns e4 / e6 fences c3h / d5v turn 2", tmp_path / "games.txt"
    options = "--setup", setup, "--games", 2, "--records", saved, "--jobs", 1
    assert run(capsys, "arena", "easy", "easy", *options)[0] == 0
    games = [read_record(line) for line in saved.read_text().splitlines()]
    assert [(str(game.setup), game.final_state().turn) for game in games] == [(setup, None)] * 2


def test_allied_seats_are_told_their_allies_level_and_time(capfd):
    options = "--setup", "wallgo 3", "--games", 3, "--allied", "--engine-level", "hard:0.5"
    status, out, err = run(capfd, "arena", *engine("fair"), *engine("tell"), *options, "--jobs", 1)
    told = [(int(turn), json.loads(request)) for turn, request in re.findall(r"(\d) ({.*})", err)]
    assert status == 0
    assert "Fair share: 1.00 times" in out
    assert {tuple(request["allies"]) for _, request in told[1:]} == {(1, 2), (1, 3), (2, 3)}
    for turn, request in told[1:]:
        assert (turn in request["allies"], request["level"], request["seconds"]) == (
            True,
            "hard",
            0.5,
        )


@pytest.mark.parametrize(
    ("manner", "blame"),
    [
        ("crash", "stopped without an answer"),
        ("cheat", "played the illegal move pass"),
        ("babble", "answered without a readable move: 'hello'"),
    ],
)
def test_a_faulty_engine_forfeits_and_is_started_again(capsys, manner, blame):
    words = "arena", *engine("fair"), *engine(manner), "--games", 2, "--jobs", 1
    status, out, err = run(capsys, *words)
    assert status == 1
    assert err.count(f"{manner} {blame}") == 2
    assert "won 2" in out
    assert "Forfeits: 2" in out


def test_a_silent_engine_is_given_up_on_and_ended():
    contestant = Contestant("easy", command=(sys.executable, "-c", "import time; time.sleep(600)"))
    before = psutil.Process().children()
    with pytest.raises(EngineFaultError, match=r"no answer within 0\.1 s"):
        ProtocolPlayer(contestant, Setup("korridor"), timeout=0.1)
    assert psutil.Process().children() == before


def test_a_stopped_match_reports_its_games_and_leaves_no_process(tmp_path):
    saved = tmp_path / "games.txt"
    words = "arena", *engine("fair"), *engine("fair"), "--games", "1000", "--records", saved
    with subprocess.Popen([*WALLGO, *words], stdout=subprocess.PIPE, text=True) as arena:
        while arena.poll() is None and not (saved.exists() and saved.read_text()):
            time.sleep(0.05)
        started = psutil.Process(arena.pid).children(recursive=True)
        arena.terminate()
        assert "of 1000 (stopped early)" in arena.communicate()[0]
    assert arena.returncode == 130
    assert not [process for process in started if is_at_work(process)]


def is_at_work(process):
    try:
        return "scripted" in " ".join(process.cmdline())
    except psutil.Error:
        return False


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("hard", "name two players"),
        ("hard expert", "'expert' is not one of"),
        ("hard:0 easy", "give seconds above 0"),
        ("hard easy --games 0", "from 1 to"),
        ("hard easy --allied", "three or four players"),
        ("hard easy --setup 'korridor 3'", "must be one of: 2, 4"),
        ("hard baseline --setup korridor", "baseline does not play korridor"),
        ("hard easy --records /no/such/folder/file", "No such file"),
        ("--engine /no/such/engine --engine x --jobs 1", "/no/such/engine could not be started"),
    ],
)
def test_mistakes_are_named(capsys, words, message):
    status, out, err = run(capsys, "arena", *shlex.split(words))
    assert (bool(status), out) == (True, "")
    assert message in err
