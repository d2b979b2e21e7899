from importlib import import_module

import numpy as np
import pytest

from bot.cli import main
from engine.search.optimiser import Student
from engine.search.training import study
from engine.search.weights import shipped_file


@pytest.mark.parametrize("players", [2, 4])
def test_training_writes_weights_like_the_shipped_ones(players, tmp_path):
    output = tmp_path / "weights.npy"
    sizes = ["--players", str(players), "--games", "2", "--nodes", "200"]
    assert main(["train", "korridor", *sizes, "--output", str(output)]) == 0
    weights = np.load(output)
    assert weights.shape == np.load(shipped_file("korridor", players)).shape
    assert np.isfinite(weights).all()


def test_an_unwritable_output_is_refused(tmp_path, capsys):
    assert main(["train", "korridor", "--output", str(tmp_path / "no" / "weights.npy")]) == 1
    assert "cannot write" in capsys.readouterr().err


@pytest.mark.parametrize(("package", "nodes"), [("ai", 200), ("ai.multiplayer", 30)])
def test_the_network_learns_both_results_and_moves(package, nodes):
    selfplay, network, learning = (
        import_module(f"engine.korridor.{package}.{name}")
        for name in ("selfplay", "network", "learning")
    )
    rng, method = np.random.default_rng(0), learning.METHOD
    games = [selfplay.play_game(network.shipped_mind(), nodes, rng) for _ in range(6)]
    lessons = np.concatenate(games, dtype=selfplay.LESSON)
    student, order = Student(method, method.first_weights(rng)), np.arange(len(lessons))
    before = np.array(student.learn(lessons, order, (0, 0)))
    study(student, lessons, 400, rng)
    assert (student.learn(lessons, order, (0, 0)) < before / 3).all()
