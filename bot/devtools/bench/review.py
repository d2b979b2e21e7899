"""`wallgo bench review`: how soon a review shows, and how often it names a planted blunder.

The reviews go through the real services and worker, with no front end.
A blunder is defined by counting on the board, with no search and no learned evaluation: a random
one of the moves that leave the mover's lead much smaller than the AI's own move would have.
Counting cannot see that a game is lost already, so those that also cost games are told apart.
"""

import argparse
import asyncio
import time
from functools import partial
from itertools import compress, repeat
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
from bot.settings import MAX_AI_WORKERS
from engine.coach.games import explainer, new_prover
from engine.coach.reviewer import REVIEW_SECONDS
from engine.game import Move, State
from engine.record import Record
from engine.registry import GAMES, make_setup
from engine.search.levels import Level, SearchOptions
from engine.search.player import choose_move
from engine.tools.arguments import seconds_argument, whole_number
from engine.tools.selfplay import SEEDS, play_out, random_opening

_EARLIEST_PLY = (8, 20)
_MAX_GAMES = 10_000
_PLAYOUTS, _WINS_THROWN_AWAY = 12, 4
"""About the share that makes a move a blunder in the review."""


class Trial(NamedTuple):
    named: bool
    costs_games: bool
    first_points: float
    """Seconds from asking."""
    whole: float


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
        "--jobs",
        type=whole_number(1, MAX_AI_WORKERS),
        default=1,
        help="reviews at once, and the workers for them (default: 1)",
    )


async def _measure(args: argparse.Namespace) -> int:
    with (
        scratch_database() as (url, _server),
        patch.object(reviews, "REVIEW_SECONDS", args.seconds),
    ):
        services = await Services.open(simulated_settings(url, ai_workers=args.jobs))
        try:
            for game in [args.game] if args.game else GAMES:
                await services.worker.run(abs, 0, setup=make_setup(game), owner=0, live=True)
                seeds = (Random(f"{args.seed} {n}") for n in range(args.games))
                games = [(*it, costs_games(*it)) for it in map(planted_game, repeat(game), seeds)]
                trials: list[Trial] = []
                for first in tqdm(range(0, len(games), args.jobs), mininterval=1):
                    batch = enumerate(games[first : first + args.jobs], first + 1)
                    trials += await asyncio.gather(*(_try(services, n, *it) for n, it in batch))
                _print(GAMES[game].title, trials)
        finally:
            await services.close()
    return 0


run = command(_measure)


def _print(title: str, trials: list[Trial]) -> None:
    named, costly, first, whole = zip(*trials, strict=True)
    print(f"{title}: named {sum(named)} of {len(trials)} planted blunders")
    print(f"  of those that cost games in play: {sum(compress(named, costly))} of {sum(costly)}")
    for what, seconds in (("the first points", first), ("the whole review", whole)):
        print(f"  {what}: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s")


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

    while not planted:
        record = play_out(Record(setup, random_opening(setup, setup.players, rng)), choose)
    return record, planted[0]


def costs_games(record: Record, blunder: int) -> bool:
    """Whether Hard wins far fewer games against Hard after the blunder than from before it."""
    seat, choose = record.until(blunder).final_state().turn, partial(_hards_move, Random(blunder))

    def wins(ply: int) -> int:
        ends = (play_out(record.until(ply), choose).final_state() for _ in range(_PLAYOUTS))
        return sum(end.outcome is not None and end.outcome.winners == {seat} for end in ends)

    return wins(blunder) - wins(blunder + 1) >= _WINS_THROWN_AWAY


def _hards_move(rng: Random, state: State) -> Move:
    return choose_move(state, SearchOptions(Level.HARD, seed=rng.randrange(SEEDS))).move


async def _try(
    services: Services, user_id: int, record: Record, blunder: int, costly: bool
) -> Trial:
    asked = time.perf_counter()
    await services.reviews.ask(user_id, record)
    first = time.perf_counter() - asked
    review = (await services.reviews.whole(user_id, record)).review
    named = review.mistake_at(blunder) is not None
    return Trial(named, costly, first, time.perf_counter() - asked)
