"""Whole runs of `wallgo train`, a few games long."""

import json
import subprocess
import sys

import numpy as np
import pytest

from bot.cli import main
from engine.search.weights import shipped_file
from engine.training import command, rounds
from engine.training.gate import Trial
from engine.wallgo.ai.network import LAYOUT

DUEL = "wallgo duel --playouts 10"
NETWORKS = [DUEL, "wallgo multiplayer --playouts 10"]
NETWORKS += ["korridor --nodes 50", "korridor --players 4 --nodes 10"]
TINY = "--games 4 --rounds 2 --gate-games 4 --jobs 1"


def train(network, output, *more):
    words = ["train", *network.split(), *TINY.split(), "--output", output, *more]
    return main([str(word) for word in words])


def stop_at_the_gate(monkeypatch):
    def interrupt(_matches):
        raise KeyboardInterrupt

    monkeypatch.setattr(rounds, "sequential_test", interrupt)


def files_of(run):
    """But for the games, whose records have padding. The weights follow from them."""
    return {file.name: hash(file.read_bytes()) for file in run.glob("[!g]*")}


@pytest.mark.parametrize("network", NETWORKS)
def test_a_stopped_run_goes_on_to_the_very_same_end(network, tmp_path, monkeypatch):
    assert train(network, tmp_path / "whole") == 0
    with monkeypatch.context() as patch:
        stop_at_the_gate(patch)
        assert train(network, tmp_path / "broken") == 130
    assert (tmp_path / "broken").exists()
    monkeypatch.setattr(rounds, "_play_games", pytest.fail)  # Its games are not played again.
    assert train(network, tmp_path / "broken") == 0
    assert files_of(tmp_path / "broken.run") == files_of(tmp_path / "whole.run")
    assert (tmp_path / "broken").read_bytes() == (tmp_path / "whole").read_bytes()


def test_two_processes_play_the_games_of_one(tmp_path):
    for jobs in 1, 2:
        assert train(DUEL, tmp_path / f"{jobs}", "--rounds", 1, "--jobs", jobs) == 0
    first, second = (np.load(tmp_path / f"{n}.run" / "games-001-00000.npy") for n in (1, 2))
    assert np.array_equal(first, second)


@pytest.mark.parametrize("passed", [True, False])
def test_only_a_network_that_passes_the_gate_is_written(passed, tmp_path, monkeypatch):
    monkeypatch.setattr(rounds, "sequential_test", lambda _: Trial(4, 0.5, 0.5, 3 * passed - 1))
    start = shipped_file("wallgo", 2)
    assert train(DUEL, tmp_path / "out", "--start", start, "--passes", 20) == 0
    assert np.array_equal(LAYOUT.read(tmp_path / "out"), LAYOUT.read(start)) != passed


def test_a_start_that_lacks_the_last_features_gives_them_no_weight(tmp_path):
    earlier = LAYOUT.read(shipped_file("wallgo", 2))[: LAYOUT.earlier_rows]
    np.save(tmp_path / "earlier.npy", earlier)
    assert train(DUEL, tmp_path / "out", "--start", tmp_path / "earlier.npy") == 0
    known, added = np.split(np.load(tmp_path / "out.run" / "weights-000.npy"), [len(earlier)])
    assert (np.array_equal(known, earlier), added.size > 0, added.any()) == (True, True, False)


def test_a_finished_run_can_be_lengthened_but_not_changed(tmp_path, capsys):
    assert train(DUEL, tmp_path / "out") == 0
    assert train(DUEL, tmp_path / "out", "--games", 6, "--rounds", 3) == 0
    assert json.loads((tmp_path / "out.run" / "round-003.json").read_text())["games"] == 2
    assert train(DUEL, tmp_path / "out", "--seed", 2) == 1
    assert "holds a run whose seed is 1, not 2" in capsys.readouterr().err


def test_the_games_of_another_run_are_studied_too(tmp_path):
    assert train(DUEL, tmp_path / "first") == 0
    assert train(DUEL, tmp_path / "second", "--lessons", tmp_path / "first.run") == 0
    first, second = (tmp_path / f"{name}.run" / "weights-001.npy" for name in ("first", "second"))
    assert first.read_bytes() != second.read_bytes()


def test_the_ladder_is_measured_with_the_new_weights_installed(tmp_path, monkeypatch):
    installed, asked = tmp_path / "installed.npy", []
    monkeypatch.setattr(command, "shipped_file", lambda _game, _players: installed)
    monkeypatch.setattr(command.arena, "run", lambda args: asked.append(args) or 0)
    assert train(DUEL, tmp_path / "out", "--ladder", "1-3") == 0
    assert installed.read_bytes() == (tmp_path / "out").read_bytes()
    assert [(len(args.players[0]), args.write_ladder) for args in asked] == [(3, True)]


@pytest.mark.parametrize(
    ("option", "name", "message"),
    [
        ("--start", "other.npy", "does not hold the weights"),
        ("--start", "missing.npy", "No such file"),
        ("--lessons", "missing", "holds no games"),
        ("--output", "no/out.npy", "cannot write"),
    ],
)
def test_a_wrong_path_is_refused_before_any_game(option, name, message, tmp_path, capsys):
    np.save(tmp_path / "other.npy", np.zeros(3))
    assert train(DUEL, tmp_path / "out", option, tmp_path / name) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out.run").exists()


def test_without_pytorch_it_says_what_to_install():
    script = "import sys; sys.modules['torch'] = None; from bot.cli import main; sys.exit(main())"
    words = [sys.executable, "-c", script, "train", "wallgo", "crowd", "--output", "out.npy"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == "wallgo: training needs PyTorch: pip install -e '.[train]'\n"
