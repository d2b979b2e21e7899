"""Train a Wall Go network by self-play."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tqdm import tqdm

from engine.registry import make_setup
from engine.tools.arguments import fail, whole_number
from engine.wallgo.ai import learning, network, selfplay
from engine.wallgo.ai.board import MAX_PLIES, board_of
from engine.wallgo.ai.tree import new_tree
from engine.wallgo.rules import BREAKER, FREE, SHOW, WallGoState

_MOST = 10**9
GAMES_PER_ROUND = 50
_STUDIES_PER_LESSON = 8
_MOST_LESSONS = 500_000
_RECENT_SHARE = 0.8
_FIRST_RATE, _LAST_RATE = 0.004, 0.0002

_CURRICULUM = {
    "duel": [(2, SHOW, False)] * 5 + [(2, FREE, False)] * 3 + [(2, SHOW, True), (2, FREE, True)],
    "crowd": [
        (players, rules, breaker)
        for players in (3, 4)
        for rules, breaker in [(SHOW, True)] * 4
        + [(FREE, True)] * 2
        + [(SHOW, False), (FREE, False)]
    ],
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "network", choices=_CURRICULUM, help="duel plays two players, crowd three or four"
    )
    parser.add_argument(
        "--games", type=whole_number(1, _MOST), default=10_000, help="games of self-play"
    )
    parser.add_argument(
        "--playouts", type=whole_number(1, _MOST), default=250, help="playouts for each move"
    )
    parser.add_argument("--seed", type=whole_number(0, _MOST), default=1)
    parser.add_argument("--start", type=Path, help="weights to go on from, instead of random ones")
    parser.add_argument("--output", type=Path, required=True, help="the .npy file to write")


def run(args: argparse.Namespace) -> int:
    random = np.random.default_rng(args.seed)
    try:
        weights = network.read_weights(args.start) if args.start else learning.first_weights(random)
        network.write_weights(args.output, weights)
    except (OSError, ValueError, EOFError) as error:
        return fail(str(error))
    school = School(args.network, weights, random)
    with tqdm(total=args.games, unit="game", disable=None) as progress:
        for games in school.train(args.games, args.playouts):
            network.write_weights(args.output, school.student.weights)
            progress.set_postfix(school.errors, refresh=False)
            progress.update(games)
    print(f"Wrote {args.output} after {school.written} positions.")
    return 0


class School:
    """Plays a round of games, studies recent positions, and plays on with what it has learned."""

    def __init__(self, family: str, weights: network.Weights, random: np.random.Generator) -> None:
        self.student = learning.Student(weights)
        self.lessons = np.zeros(_MOST_LESSONS, selfplay.LESSON)
        self.written = 0
        self.errors: dict[str, float] = {}
        self._random = random
        setups = (
            make_setup("wallgo", n, rules, {BREAKER: on}) for n, rules, on in _CURRICULUM[family]
        )
        self._starts = [board_of(WallGoState.start(setup)) for setup in setups]

    def train(self, games: int, playouts: int) -> Iterator[int]:
        """Yields the number of games after each round."""
        for played in range(0, games, GAMES_PER_ROUND):
            batch = min(GAMES_PER_ROUND, games - played)
            fresh = sum(self._play(playouts) for _ in range(batch))
            self._study(fresh, _FIRST_RATE + (_LAST_RATE - _FIRST_RATE) * (played + batch) / games)
            yield batch

    def _play(self, playouts: int) -> int:
        start = self._starts[self._random.integers(len(self._starts))]
        game = np.zeros(MAX_PLIES, selfplay.LESSON)
        seed = int(self._random.integers(1 << 62))
        count = selfplay.play_game(
            self.student.mind, *new_tree(playouts), start, playouts, seed, game
        )
        self.lessons[(self.written + np.arange(count)) % _MOST_LESSONS] = game[:count]
        self.written += count
        return count

    def _study(self, fresh: int, rate: float) -> None:
        recent = min(max(fresh, int(self.written * _RECENT_SHARE)), _MOST_LESSONS)
        ages = self._random.integers(recent, size=fresh * _STUDIES_PER_LESSON)
        order = (self.written - 1 - ages) % _MOST_LESSONS
        value, move = self.student.learn(self.lessons, order, rate)
        self.errors = {"value error": value, "move error": move}
