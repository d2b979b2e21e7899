from importlib import import_module
from itertools import islice

import numpy as np
import pytest

from engine.game import Setup
from engine.korridor.ai import selfplay as duel
from engine.korridor.ai.board import encode_board
from engine.korridor.ai.features import MIRRORED, see
from engine.korridor.ai.multiplayer import network as multiplayer
from engine.korridor.ai.multiplayer.features import see as see_four
from engine.korridor.ai.network import LAYOUT, evaluate, shipped_mind
from engine.search.native import kernel
from engine.search.vectors import ONE
from engine.search.weights import shipped_file
from engine.training.course import joined
from engine.training.learner import study
from tests.engine.games import random_game

BOTH = pytest.mark.parametrize(("package", "players"), [("ai", 2), ("ai.multiplayer", 4)])


def course(package, players):
    """The shipped network in PyTorch, its module of batches, and the lessons of three games."""
    selfplay, network, learning, batches = (
        import_module(f"engine.korridor.{package}.{name}")
        for name in ("selfplay", "network", "learning", "batches")
    )
    rng, layout = np.random.default_rng(0), network.LAYOUT
    lessons = joined([selfplay.play_game(60, network.shipped_mind(), rng) for _ in range(3)])
    return (
        learning.Network(layout, layout.read(shipped_file("korridor", players))),
        batches,
        lessons,
    )


@kernel
def judge_duel(mind, sight, board, mirror):
    see(board, sight, mirror)
    return evaluate(mind, board, sight)


@kernel
def judge_four(mind, sight, lesson):
    sight.departed, sight.trusted = lesson.departed, lesson.trusted
    see_four(lesson.board, sight)
    multiplayer.evaluate(mind, lesson.board, sight)


def test_pytorch_judges_a_duel_as_the_search_does():
    model, batches, lessons = course("ai", 2)
    sight = batches.new_sight()
    compiled = [
        judge_duel(model.mind, sight, board, number & MIRRORED)
        for number, board in enumerate(lessons["board"])
    ]
    assert model(lessons, 0)[0].tolist() == pytest.approx(compiled, abs=0.1, rel=0.03)


def test_four_players_are_judged_as_pytorch_does_and_no_sum_comes_near_overflow():
    model, batches, played = course("ai.multiplayer", 4)
    games = (random_game(Setup("korridor", 4), seed).states() for seed in range(6))
    boards = [encode_board(state) for game in games for state in islice(game, 60) if state.turn]
    odd = np.zeros(len(boards), played.dtype)
    odd["board"], odd["trusted"] = np.concatenate(boards), np.arange(len(odd)) % 16
    lessons, sight = joined([played, odd]), batches.new_sight()
    said = model(lessons, 0)
    assert max(layer.abs().max() for layer in said.sums) < np.iinfo(np.int16).max / ONE / 2
    misses = []
    for lesson, chances in zip(lessons, said.odds.softmax(1).tolist(), strict=True):
        judge_four(model.mind, sight, lesson)
        misses.append(np.abs(sight["chances"] - chances).max())
    assert np.mean(misses) < 0.007 and max(misses) < 0.1  # The kernel rounds each layer to bytes.


@BOTH
def test_a_new_network_learns_the_moves_of_a_few_games(package, players):
    shipped, _, lessons = course(package, players)
    rng, lessons = np.random.default_rng(0), lessons[:64]
    layout = LAYOUT if players == 2 else multiplayer.LAYOUT
    model = type(shipped)(layout, shipped.first_weights(rng))
    model.batch = len(lessons)
    before, known = model.losses(lessons, rng), shipped.losses(lessons, rng)
    after = study(model, lessons, 100, rng, pace=3)
    assert max(after["moves"], known["moves"].item()) < before["moves"].item() * 0.7
    assert after["chances"] < before["chances"].item()


def test_a_network_that_knows_nothing_loses_the_gates_match():
    blank = LAYOUT.new_mind(np.zeros((LAYOUT.rows, LAYOUT.width), np.float32))
    rng = np.random.default_rng(1)
    assert np.mean([duel.play_match(200, shipped_mind(), blank, rng) for _ in range(5)]) >= 0.8
