"""`wallgo bench reasons`: the share of hints and puzzle solutions that get a reason."""

import argparse
from collections import Counter
from random import Random

from tqdm import tqdm

from engine.coach import advice, puzzles
from engine.coach.reasons import Common, Reason
from engine.game import Move, Setup, State
from engine.record import Record
from engine.registry import GAMES, make_setup, position_of
from engine.search.levels import Level, SearchOptions
from engine.search.player import choose_move
from engine.tools.arguments import add_jobs, seconds_argument, whole_number
from engine.tools.selfplay import SEEDS, play_out, random_opening
from engine.tools.workers import in_parallel

Explained = list[tuple[State, Reason]]

_MAX_GAMES = 10_000
_PUZZLES_A_TASK = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    count = whole_number(0, _MAX_GAMES)
    parser.add_argument("--game", choices=GAMES, help="(default: every game)")
    parser.add_argument("--players", type=int, choices=(2, 4), default=2, help="(default: 2)")
    parser.add_argument("--games", type=count, default=8, help="games of self-play (default: 8)")
    parser.add_argument(
        "--puzzles", type=count, help="explain only this many puzzles (default: all)"
    )
    parser.add_argument(
        "--seconds",
        type=seconds_argument,
        default=0.05,
        help="seconds a move (default: %(default)g)",
    )
    parser.add_argument("--show", type=count, default=0, help="print this many explanations")
    parser.add_argument("--seed", type=int, default=1, help="(default: 1)")
    add_jobs(parser)


def run(args: argparse.Namespace) -> int:
    for game in [args.game] if args.game else GAMES:
        setup = make_setup(game, args.players)
        games = [(setup, f"{args.seed} {number}", args.seconds) for number in range(args.games)]
        with in_parallel(_self_play, games, args.jobs) as results:
            hints = [each for some in tqdm(results, total=len(games)) for each in some]
        _report(f"{GAMES[game].title}, hints in {args.games} games", hints, args)
        chosen = puzzles.shipped(game)[: args.puzzles]
        tasks = [chosen[at : at + _PUZZLES_A_TASK] for at in range(0, len(chosen), _PUZZLES_A_TASK)]
        with in_parallel(_solutions, tasks, args.jobs) as results:
            solutions = [each for some in tqdm(results, total=len(tasks)) for each in some]
        _report(f"{GAMES[game].title}, puzzle solutions", solutions, args)
    return 0


def _self_play(task: tuple[Setup, str, float]) -> Explained:
    """After one random move each, every side follows its hints."""
    setup, seed, seconds = task
    rng, explained = Random(seed), Explained()

    def choose(state: State) -> Move:
        options = SearchOptions(Level.CHALLENGER, seconds, rng.randrange(SEEDS))
        explained.append((state, advice.advise(state, choose_move(state, options).move)))
        return explained[-1][1].line[0]

    play_out(Record(setup, random_opening(setup, setup.players, rng)), choose)
    return explained


def _solutions(some: tuple[puzzles.Puzzle, ...]) -> Explained:
    return [(puzzle.state, puzzles.explain_solution(puzzle)) for puzzle in some]


def _report(title: str, explained: Explained, args: argparse.Namespace) -> None:
    if not explained:
        return
    kinds = Counter(reason.kind for _, reason in explained)
    without, total = kinds[Common.NONE], len(explained)
    print(f"{title}: {without} of {total} without a reason ({without / total:.1%})")
    print("  " + ", ".join(f"{kind.name.lower()} {count}" for kind, count in kinds.most_common()))
    shown = Random(args.seed).sample(explained, min(args.show, total))
    for state, reason in [*shown, *(each for each in explained if each[1].kind is Common.NONE)]:
        sentence = reason.kind.value.format(**reason.details)
        print(f"  {position_of(state) or state.setup}: {reason.line[0]}\n    {sentence}")
