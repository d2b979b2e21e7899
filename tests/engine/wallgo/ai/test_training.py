import numpy as np
import pytest

from bot.cli import main
from engine.game import Setup
from engine.search.optimiser import Student
from engine.search.training import study
from engine.wallgo.ai import selfplay
from engine.wallgo.ai.board import board_of
from engine.wallgo.ai.learning import METHOD
from engine.wallgo.ai.network import LAYOUT, shipped_mind
from engine.wallgo.rules import SHOW, WallGoState


def train(*words):
    return main(["train", "wallgo", *map(str, words)])


@pytest.mark.parametrize(("network", "alias"), [("duel", "duel"), ("multiplayer", "crowd")])
def test_training_repeats_from_its_seed_and_goes_on_from_a_file(network, alias, tmp_path):
    first, again, further = (tmp_path / f"{name}.npy" for name in ("first", "again", "further"))
    short = network, "--games", 2, "--playouts", 10
    assert train(*short, "--output", first) == train(alias, *short[1:], "--output", again) == 0
    assert train(*short, "--start", first, "--output", further) == 0
    assert np.array_equal(LAYOUT.read(first), LAYOUT.read(again))
    assert 0 < np.abs(LAYOUT.read(further) - LAYOUT.read(first)).max() < 0.1


def test_a_new_network_learns_from_the_shipped_one():
    random = np.random.default_rng(1)
    teacher = shipped_mind(2)
    start = board_of(WallGoState.start(Setup("wallgo", 2, SHOW)))
    games = [selfplay.play_game(teacher, start, 30, random) for _ in range(6)]
    lessons = np.concatenate(games, dtype=selfplay.LESSON)
    student, order = Student(METHOD, METHOD.first_weights(random)), np.arange(len(lessons))
    before = student.learn(lessons, order, (0, 0))
    study(student, lessons, 150, random)
    after = student.learn(lessons, order, (0, 0))
    assert after[0] < before[0] / 2
    assert after[1] < before[1] - 0.3


def test_a_file_that_holds_no_weights_is_refused(tmp_path, capsys):
    np.save(tmp_path / "other.npy", np.zeros(3))
    assert train("duel", "--start", tmp_path / "other.npy", "--output", tmp_path / "out.npy") == 1
    assert "does not hold the weights" in capsys.readouterr().err
