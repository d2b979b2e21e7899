"""`wallgo bench review`: how often the review names a blunder planted in a game of self-play.

A blunder is defined by counting on the board, with no search and no learned evaluation: a random
one of the moves that leave the mover's lead much smaller than the AI's own move would have.
"""

import argparse
import time
from random import Random
from typing import NamedTuple

from tqdm import tqdm

from engine.coach.advice import review_game
from engine.coach.games import explainer, new_prover
from engine.coach.review import REVIEW_SECONDS
from engine.game import Move, State
from engine.record import Record
from engine.registry import GAMES, make_setup
from engine.search.levels import Level, SearchOptions
from engine.search.player import choose_move, warm_up
from engine.tools.arguments import add_jobs, seconds_argument, whole_number
from engine.tools.selfplay import SEEDS, play_out, random_opening
from engine.tools.workers import in_parallel

_EARLIEST_PLY = (8, 20)
_MAX_GAMES = 10_000


class Trial(NamedTuple):
    game: str
    seed: str
    seconds: float


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", choices=GAMES, help="(default: every game)")
    parser.add_argument(
        "--games",
        type=whole_number(1, _MAX_GAMES),
        default=50,
        help="games of each kind (default: 50)",
    )
    parser.add_argument(
        "--seconds",
        type=seconds_argument,
        default=REVIEW_SECONDS,
        help="the budget of each review (default: %(default)g, as in the bot)",
    )
    parser.add_argument("--seed", type=int, default=1, help="(default: 1)")
    add_jobs(parser)


def run(args: argparse.Namespace) -> int:
    for game in [args.game] if args.game else GAMES:
        trials = [Trial(game, f"{args.seed} {n}", args.seconds) for n in range(args.games)]
        with in_parallel(_try, trials, args.jobs) as results:
            named, seconds = zip(*tqdm(results, total=args.games, mininterval=1), strict=True)
        print(
            f"{GAMES[game].title}: named {sum(named)} of {args.games} planted blunders; "
            f"the longest review took {max(seconds):.1f} s"
        )
    return 0


def planted_game(game: str, rng: Random) -> tuple[Record, int]:
    """A game between two Hards, and the number of moves before its blunder."""
    setup, judge = make_setup(game), new_prover(game)
    earliest, size = rng.randint(*_EARLIEST_PLY), explainer(game).BLUNDER_SIZE
    planted: list[int] = []

    def choose(state: State) -> Move:
        move = choose_move(state, SearchOptions(Level.HARD, seed=rng.randrange(SEEDS))).move
        if planted or state.ply < earliest or not state.turn:
            return move
        leads = {other: judge.lead(state.play(other), state.turn) for other in state.legal_moves()}
        blunders = [other for other, lead in leads.items() if lead <= leads[move] - size]
        # Nothing can be thrown away in a game that is as good as decided.
        if not blunders or abs(leads[move]) >= size:
            return move
        planted.append(state.ply)
        return rng.choice(blunders)

    while not planted:
        record = play_out(Record(setup, random_opening(setup, setup.players, rng)), choose)
    return record, planted[0]


def _try(trial: Trial) -> tuple[bool, float]:
    record, blunder = planted_game(trial.game, Random(trial.seed))
    warm_up(record.setup)
    started = time.perf_counter()
    review = review_game(record, trial.seconds)
    named = any(mistake.ply == blunder for mistake in review.mistakes)
    return named, time.perf_counter() - started
