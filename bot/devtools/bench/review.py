"""`wallgo bench review`: how often a review names a planted blunder, and how soon it shows.

The review has no say in what a blunder is. It is a random one of the moves that leave the mover's
lead, counted on the board, much smaller than Hard's own move does, and it must cost games when
Hard plays them out: counting cannot see that a game is decided already.
The timed reviews go through the real services and worker, with no front end.
"""

import argparse
import time
from functools import partial
from random import Random
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

from tqdm import tqdm

from bot.coach import reviews
from bot.commands.lifetime import command
from bot.devtools.simulation import simulated_settings
from bot.devtools.simulation.scratch import scratch_database
from bot.services import Services
from engine.coach.advice import analyse_each
from engine.coach.games import explainer, new_prover
from engine.coach.reviewer import REVIEW_SECONDS, Reviewer
from engine.game import Move, State
from engine.record import Record
from engine.registry import GAMES, make_setup
from engine.search.levels import Level, SearchOptions
from engine.search.player import choose_move
from engine.tools.arguments import add_jobs, seconds_argument, whole_number
from engine.tools.selfplay import SEEDS, play_out, random_opening
from engine.tools.workers import in_order

_EARLIEST_PLY = (8, 20)
_MAX_GAMES = 10_000
_PLAYOUTS, _WINS_THROWN_AWAY = 12, 4
"""About the share that makes a move a blunder in the review."""
_WAITS = ("the first points", "every point", "the whole review")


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
    parser.add_argument(
        "--timed",
        type=whole_number(0, _MAX_GAMES),
        default=3,
        help="of those games, how many are then timed in the bot, one by one (default: 3)",
    )
    add_jobs(parser)


def run(args: argparse.Namespace) -> int:
    timed = {}
    for game in [args.game] if args.game else GAMES:
        trials = [Trial(game, f"{args.seed} {n}", args.seconds) for n in range(args.games)]
        with in_order(_try, trials, args.jobs) as results:
            tried = list(tqdm(results, total=args.games, mininterval=1))
        missed = [(record, ply) for record, ply, is_named in tried if not is_named]
        title, named = GAMES[game].title, args.games - len(missed)
        print(f"{title}: named {named} of {args.games} planted blunders", flush=True)
        for record, ply in missed:
            print(f"  missed the last move of {record.until(ply + 1)}")
        timed[title] = [record for record, *_ in tried[: args.timed]]
    return command(partial(_time, timed))(args) if args.timed else 0


def planted_game(game: str, rng: Random) -> tuple[Record, int]:
    """A game between two Hards, and the number of moves before its blunder."""
    setup, judge = make_setup(game), new_prover(game)
    earliest, size = rng.randint(*_EARLIEST_PLY), explainer(game).BLUNDER_SIZE
    planted: list[int] = []

    def choose(state: State) -> Move:
        move = _hards_move(rng, state)
        if planted or state.ply < earliest or not state.turn:
            return move
        leads = {other: judge.lead(state.play(other), state.turn) for other in state.legal_moves()}
        blunders = [other for other, lead in leads.items() if lead <= leads[move] - size]
        # Nothing can be thrown away in a game that is as good as decided.
        if not blunders or abs(leads[move]) >= size:
            return move
        planted.append(state.ply)
        return rng.choice(blunders)

    while True:
        planted.clear()
        record = play_out(Record(setup, random_opening(setup, setup.players, rng)), choose)
        if planted and costs_games(record, planted[0]):
            return record, planted[0]


def costs_games(record: Record, blunder: int) -> bool:
    """Whether Hard wins far fewer games against Hard after the blunder than from before it."""
    seat, choose = record.until(blunder).final_state().turn, partial(_hards_move, Random(blunder))

    def wins(ply: int) -> int:
        ends = (play_out(record.until(ply), choose).final_state() for _ in range(_PLAYOUTS))
        return sum(end.outcome is not None and end.outcome.winners == {seat} for end in ends)

    spare = wins(blunder) - _WINS_THROWN_AWAY
    return spare >= 0 and wins(blunder + 1) <= spare


def _hards_move(rng: Random, state: State) -> Move:
    return choose_move(state, SearchOptions(Level.HARD, seed=rng.randrange(SEEDS))).move


def _try(trial: Trial) -> tuple[Record, int, bool]:
    """A review never takes a mistake back, so this one stops once it has named the blunder."""
    record, blunder = planted_game(trial.game, Random(trial.seed))
    reviewer = Reviewer(record, trial.seconds)
    for jobs in reviewer.batches():
        reviewer.take(analyse_each(jobs))
        if reviewer.review().mistake_at(blunder):
            return record, blunder, True
    return record, blunder, False


async def _time(games: dict[str, list[Record]], args: argparse.Namespace) -> int:
    with (
        scratch_database() as (url, _server),
        patch.object(reviews, "REVIEW_SECONDS", args.seconds),
    ):
        services = await Services.open(simulated_settings(url, ai_workers=1))
        try:
            for title, records in games.items():
                await services.worker.run(abs, 0, setup=records[0].setup, owner=0, live=True)
                waits = [await _waits(services, *it) for it in enumerate(records, 1)]
                for what, seconds in zip(_WAITS, zip(*waits, strict=True), strict=True):
                    middle, most = median(seconds), max(seconds)
                    print(f"{title}, {what}: median {middle:.2f} s, slowest {most:.2f} s")
        finally:
            await services.close()
    return 0


async def _waits(services: Services, user_id: int, record: Record) -> list[float]:
    """The seconds from asking to each of `_WAITS`."""
    asked = time.perf_counter()
    report = await services.reviews.ask(user_id, record)
    waits = [time.perf_counter() - asked]
    while not all(report.review.chances):
        report = await services.reviews.ask(user_id, record)
    waits.append(time.perf_counter() - asked)
    await services.reviews.whole(user_id, record)
    return [*waits, time.perf_counter() - asked]
