"""`wallgo train korridor`: learns the weights for two or four players from self-play."""

import argparse

import numpy as np

from engine.korridor.ai import learning, selfplay
from engine.korridor.ai.multiplayer import learning as multiplayer_learning
from engine.korridor.ai.multiplayer import selfplay as multiplayer_selfplay
from engine.search import training
from engine.search.optimiser import Lessons
from engine.search.weights import Mind

_GAMES_AND_NODES = {2: (60_000, 400), 4: (60_000, 50)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--players", type=int, choices=_GAMES_AND_NODES, default=2, help="(default: 2)"
    )
    parser.add_argument("--nodes", type=training.COUNT, help="nodes for each move")
    training.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    games, nodes = _GAMES_AND_NODES[args.players]
    games, nodes = args.games or games, args.nodes or nodes
    duel = args.players == 2

    def play_game(mind: Mind, random: np.random.Generator) -> Lessons:
        play = selfplay.play_game if duel else multiplayer_selfplay.play_game
        return play(mind, nodes, random)

    method = (learning if duel else multiplayer_learning).METHOD
    rounds = training.teach(method, play_game, games, args.seed, args.start)
    return training.write_rounds(rounds, games, args.output)
