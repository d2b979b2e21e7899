"""`wallgo train wallgo`: learns a Wall Go network from self-play."""

import argparse

import numpy as np

from engine.registry import make_setup
from engine.search import training
from engine.search.optimiser import Lessons
from engine.search.weights import Mind
from engine.wallgo.ai import learning, selfplay
from engine.wallgo.ai.board import board_of
from engine.wallgo.rules import BREAKER, FREE, SHOW, WallGoState

_GAMES = 10_000
_CURRICULUM = {
    "duel": [(2, SHOW, False)] * 5 + [(2, FREE, False)] * 3 + [(2, SHOW, True), (2, FREE, True)],
    "multiplayer": [
        (players, rules, breaker)
        for players in (3, 4)
        for rules, breaker in [(SHOW, True)] * 4
        + [(FREE, True)] * 2
        + [(SHOW, False), (FREE, False)]
    ],
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "network",
        type=lambda name: "multiplayer" if name == "crowd" else name,
        choices=_CURRICULUM,
        help="duel plays two players, multiplayer (also called crowd) three or four",
    )
    parser.add_argument(
        "--playouts", type=training.COUNT, default=150, help="playouts for each move"
    )
    training.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    setups = (
        make_setup("wallgo", n, rules, {BREAKER: on}) for n, rules, on in _CURRICULUM[args.network]
    )
    starts = [board_of(WallGoState.start(setup)) for setup in setups]

    def play_game(mind: Mind, random: np.random.Generator) -> Lessons:
        return selfplay.play_game(mind, starts[random.integers(len(starts))], args.playouts, random)

    games = args.games or _GAMES
    rounds = training.teach(learning.METHOD, play_game, games, args.seed, args.start)
    return training.write_rounds(rounds, games, args.output)
