"""`wallgo train korridor`: learns the weights for two or four players from self-play."""

import argparse

import numpy as np

from engine.korridor.ai import learning, selfplay, tuning
from engine.search import training
from engine.search.optimiser import Lessons
from engine.search.weights import Mind
from engine.tools.arguments import fail

_GAMES_AND_NODES = {2: (60_000, 400), 4: (200, 3_000)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--players", type=int, choices=_GAMES_AND_NODES, default=2, help="(default: 2)"
    )
    parser.add_argument("--nodes", type=training.COUNT, help="nodes for each move")
    training.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    games, nodes = _GAMES_AND_NODES[args.players]
    games, nodes = args.games or games, args.nodes or nodes

    def play_game(mind: Mind, random: np.random.Generator) -> Lessons:
        return selfplay.play_game(mind, nodes, random)

    if args.players == 2:
        rounds = training.teach(learning.METHOD, play_game, games, args.seed, args.start)
    elif args.start:
        return fail("--start is for two players only")
    else:
        rounds = tuning.train(games, nodes, args.seed)
    return training.write_rounds(rounds, games, args.output)
