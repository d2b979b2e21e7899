"""`wallgo puzzles`: mines puzzles from self-play, or proves the shipped ones again."""

import argparse
import itertools
from collections import Counter
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from engine.coach.puzzles import Difficulty, Puzzle, shipped
from engine.coach.puzzles.catalogue import puzzle_id, read_puzzles
from engine.coach.puzzles.proof import flaw
from engine.errors import RefusalError
from engine.registry import GAMES
from engine.tools.arguments import add_jobs, fail, whole_number
from engine.tools.mining import mine
from engine.tools.workers import in_parallel

_MAX_GAMES = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="action")
    miner = actions.add_parser("mine", help="play games, and keep at most one puzzle from each")
    miner.set_defaults(action=_mine)
    miner.add_argument("game", choices=GAMES)
    miner.add_argument("file", type=Path, help="new puzzles are added at its end")
    miner.add_argument(
        "--games", type=whole_number(1, _MAX_GAMES), default=100, help="(default: 100)"
    )
    miner.add_argument("--seed", type=int, default=1, help="(default: 1)")
    add_jobs(miner)
    prover = actions.add_parser("prove", help="prove every puzzle again")
    prover.set_defaults(action=_prove)
    prover.add_argument("file", type=Path, nargs="?", help="(default: the shipped puzzles)")
    add_jobs(prover)


def run(args: argparse.Namespace) -> int:
    try:
        return int(args.action(args))
    except OSError as error:
        return fail(f"{args.file}: {error.strerror}")
    except ValueError as error:
        return fail(f"{args.file}: {error}")


def _mine(args: argparse.Namespace) -> int:
    puzzles = list(read_puzzles(args.file)) if args.file.exists() else []
    known = {puzzle.state.position_key() for puzzle in puzzles}
    ids = {puzzle.id for puzzle in puzzles}
    numbered = (puzzle_id(args.game, number) for number in itertools.count(1))
    free_ids = (name for name in numbered if name not in ids)
    tasks = [(args.game, f"{args.seed} {number}") for number in range(args.games)]
    with (
        args.file.open("a", encoding="utf-8") as file,
        in_parallel(mine, tasks, args.jobs) as found,
    ):
        if file.tell() and not args.file.read_bytes().endswith(b"\n"):
            print(file=file)
        for puzzle in filter(None, tqdm(found, total=args.games, unit="game", mininterval=1)):
            if puzzle.state.position_key() not in known:
                known.add(puzzle.state.position_key())
                puzzles.append(replace(puzzle, id=next(free_ids)))
                print(puzzles[-1].to_line(), file=file, flush=True)
    print(f"{args.file} holds {_census(puzzles)}")
    return 0


def _prove(args: argparse.Namespace) -> int:
    puzzles = read_puzzles(args.file) if args.file else sum(map(shipped, GAMES), ())
    with in_parallel(_complaint, puzzles, args.jobs) as results:
        progress = tqdm(results, total=len(puzzles), unit="puzzle", mininterval=1)
        complaints = sorted(filter(None, progress))
    if complaints:
        print(*complaints, sep="\n")
        return fail(f"{len(complaints)} of {len(puzzles)} could not be proved")
    print(f"Proved {_census(list(puzzles))}")
    return 0


def _complaint(puzzle: Puzzle) -> str | None:
    try:
        problem = flaw(puzzle)
    except RefusalError as refusal:
        problem = str(refusal)
    return problem and f"{puzzle.id}: {problem}"


def _census(puzzles: list[Puzzle]) -> str:
    counts = Counter(puzzle.difficulty for puzzle in puzzles)
    return f"{len(puzzles)} in all: " + ", ".join(f"{counts[d]} {d}" for d in Difficulty)
