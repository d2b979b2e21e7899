import numpy as np
import pytest

from bot.cli import main
from engine.wallgo.ai import learning
from engine.wallgo.ai.network import read_weights, shipped_weights
from engine.wallgo.ai.training import School


def train(*words):
    return main(["train", "wallgo", *map(str, words)])


@pytest.mark.parametrize("network", ["duel", "crowd"])
def test_training_repeats_from_its_seed_and_goes_on_from_a_file(network, tmp_path):
    first, again, further = (tmp_path / f"{name}.npy" for name in ("first", "again", "further"))
    short = network, "--games", 2, "--playouts", 10
    assert train(*short, "--output", first) == train(*short, "--output", again) == 0
    assert train(*short, "--start", first, "--output", further) == 0
    assert np.array_equal(read_weights(first), read_weights(again))
    assert 0 < np.abs(read_weights(further) - read_weights(first)).max() < 0.1


def test_a_new_network_learns_from_the_shipped_one():
    random = np.random.default_rng(1)
    teacher = School("duel", shipped_weights(2), random)
    list(teacher.train(games=20, playouts=30))
    student, order = learning.Student(learning.first_weights(random)), np.arange(teacher.written)
    before = student.learn(teacher.lessons, order, rate=0)
    student.learn(teacher.lessons, random.permutation(np.tile(order, 30)), rate=0.01)
    after = student.learn(teacher.lessons, order, rate=0)
    assert after[0] < before[0] / 2
    assert after[1] < before[1] - 0.3


def test_a_file_that_holds_no_weights_is_refused(tmp_path, capsys):
    np.save(tmp_path / "other.npy", np.zeros(3))
    assert train("duel", "--start", tmp_path / "other.npy", "--output", tmp_path / "out.npy") == 1
    assert "does not hold the weights" in capsys.readouterr().err
