import numpy as np
import pytest

from bot.cli import main
from engine.korridor.ai import learned, learning, selfplay, tuning


@pytest.mark.parametrize("players", [2, 4])
def test_training_writes_weights_like_the_shipped_ones(players, tmp_path):
    output = tmp_path / "weights.npy"
    sizes = ["--players", str(players), "--games", "2", "--nodes", "200"]
    assert main(["train", "korridor", *sizes, "--output", str(output)]) == 0
    weights = np.load(output)
    assert weights.shape == learned.weights(players).shape
    assert np.isfinite(weights).all()


def test_an_unwritable_output_is_refused(tmp_path, capsys):
    assert main(["train", "korridor", "--output", str(tmp_path / "no" / "weights.npy")]) == 1
    assert "cannot write" in capsys.readouterr().err


def test_the_network_learns_both_results_and_moves():
    rng = np.random.default_rng(0)
    samples, learner = selfplay.play_games(learned.weights(2), 6, 200, rng), learning.Learner(rng)
    before = learner.fit(samples, 1, 0, 0)
    learner.fit(samples, 60_000, 4e-3, 1e-3)
    assert (learner.fit(samples, 1, 0, 0) < before / 3).all()


def test_the_regression_finds_the_weights_behind_the_chances():
    terms = np.random.default_rng(0).normal(size=(5_000, 4, 5))
    truth = np.linspace(0.2, 1, 5)
    odds = np.exp(terms @ truth)
    fitted = tuning.fit(terms, odds / odds.sum(axis=1, keepdims=True), np.zeros(5))
    assert fitted == pytest.approx(truth, abs=0.02)
