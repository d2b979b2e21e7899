import numpy as np
import pytest

from bot.cli import main
from engine.korridor.ai import selfplay, tuning
from engine.korridor.ai.learning import METHOD
from engine.korridor.ai.network import shipped_mind
from engine.search.optimiser import Student
from engine.search.training import study
from engine.search.weights import shipped_file


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.long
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


def test_the_network_learns_both_results_and_moves():
    rng = np.random.default_rng(0)
    games = [selfplay.play_game(shipped_mind(), 200, rng) for _ in range(6)]
    lessons = np.concatenate(games, dtype=selfplay.LESSON)
    student, order = Student(METHOD, METHOD.first_weights(rng)), np.arange(len(lessons))
    before = np.array(student.learn(lessons, order, (0, 0)))
    study(student, lessons, 400, rng)
    assert (student.learn(lessons, order, (0, 0)) < before / 3).all()


def test_the_regression_finds_the_weights_behind_the_chances():
    terms = np.random.default_rng(0).normal(size=(5_000, 4, 5))
    truth = np.linspace(0.2, 1, 5)
    odds = np.exp(terms @ truth)
    fitted = tuning.fit(terms, odds / odds.sum(axis=1, keepdims=True), np.zeros(5))
    assert fitted == pytest.approx(truth, abs=0.02)
