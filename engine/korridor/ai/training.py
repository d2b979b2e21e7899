"""`wallgo train korridor`: learns the weights for two or four players from self-play."""

import argparse
from pathlib import Path

import numpy as np
from tqdm import tqdm

from engine.korridor.ai import learning, tuning
from engine.tools.arguments import fail, whole_number

# For each number of players: the trainer, its games, and its nodes a move.
_TRAINERS = {2: (learning.train, 21_000, 900), 4: (tuning.train, 200, 3_000)}
_MOST = 10_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    count = whole_number(1, _MOST)
    parser.add_argument("--players", type=int, choices=_TRAINERS, default=2, help="(default: 2)")
    parser.add_argument("--games", type=count, help="games of self-play (default: as shipped)")
    parser.add_argument("--nodes", type=count, help="nodes for each move (default: as shipped)")
    parser.add_argument("--seed", type=whole_number(0, _MOST), default=1, help="(default: 1)")
    parser.add_argument("--output", type=Path, required=True, help="the .npy file to write")


def run(args: argparse.Namespace) -> int:
    train, games, nodes = _TRAINERS[args.players]
    games, nodes = args.games or games, args.nodes or nodes
    try:
        args.output.open("ab").close()  # Better to fail now than after the first round.
        with tqdm(total=games, unit="game", disable=None) as progress:
            for played, weights in train(games, nodes, args.seed):
                with args.output.open("wb") as file:
                    np.save(file, weights)
                progress.update(played)
    except OSError as error:
        return fail(f"cannot write {args.output}: {error.strerror}")
    print(f"Wrote {args.output} after {games} games.")
    return 0
