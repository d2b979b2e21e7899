"""`wallgo puzzles`: mines puzzles, proves them again, or rates the shipped ones."""

import argparse
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from tqdm import tqdm

from engine.coach.puzzles import Difficulty, Puzzle, shipped
from engine.coach.puzzles.catalogue import puzzle_id, read_puzzles
from engine.coach.puzzles.proof import flaw
from engine.coach.puzzles.ratings import write_ratings
from engine.coach.puzzles.variety import Boards
from engine.coach.reasons import Theme
from engine.errors import RefusalError
from engine.registry import GAMES
from engine.search.levels import Level
from engine.tools import solving
from engine.tools.arguments import add_jobs, fail, whole_number
from engine.tools.mining import SIFTING_NODES, Aim, composer_of, mine
from engine.tools.workers import in_order, in_parallel

_MAX_GAMES = 100_000
_MOST_NODES = 1_000_000
"""With more, a proof could outgrow what the bot allows for judging a move."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="action")
    miner = actions.add_parser("mine", help="play games, and keep at most one puzzle from each")
    miner.set_defaults(action=_mine)
    miner.add_argument("game", choices=GAMES)
    miner.add_argument("file", type=Path, help="new puzzles are added at its end")
    miner.add_argument(
        "--games", type=whole_number(1, _MAX_GAMES), default=100, help="(default: 100)"
    )
    miner.add_argument("--count", type=whole_number(1, _MAX_GAMES), help="stop at so many new ones")
    level = miner.add_mutually_exclusive_group()
    level.add_argument("--solved-by", type=Level, metavar="LEVEL", help="easy ones, of one move")
    level.add_argument("--beats", type=Level, metavar="LEVEL", help="only those that it misses")
    miner.add_argument(
        "--theme", type=Theme, choices=Theme, action="append", default=[], help="only of these"
    )
    miner.add_argument(
        "--nodes",
        type=whole_number(100, _MOST_NODES),
        default=SIFTING_NODES,
        help=f"the size of the proofs to try (default: {SIFTING_NODES})",
    )
    miner.add_argument(
        "--compose",
        type=whole_number(1, _MAX_GAMES),
        default=0,
        metavar="CHANGES",
        help="make each find harder for the AI, with this much patience (Wall Go only)",
    )
    miner.add_argument("--seed", type=int, default=1, help="(default: 1)")
    add_jobs(miner)
    prover = actions.add_parser("prove", help="prove every puzzle again")
    prover.set_defaults(action=_prove)
    prover.add_argument("file", type=Path, nargs="?", help="(default: the shipped puzzles)")
    add_jobs(prover)
    rater = actions.add_parser("rate", help="tag and rate the shipped puzzles with today's AI")
    rater.set_defaults(action=_rate, file=None)
    rater.add_argument("game", choices=GAMES)
    add_jobs(rater)


def run(args: argparse.Namespace) -> int:
    try:
        return int(args.action(args))
    except OSError as error:
        return fail(f"{args.file or error.filename}: {error.strerror}")
    except ValueError as error:
        return fail(f"{args.file}: {error}")


def _mine(args: argparse.Namespace) -> int:
    puzzles = list(read_puzzles(args.file)) if args.file.exists() else []
    if args.compose and not find_spec(composer_of(args.game)):
        return fail(f"--compose is not for {GAMES[args.game].title}")
    aim = Aim(args.game, args.solved_by, args.beats, (*args.theme,), args.nodes, args.compose)
    boards = Boards()
    for known in puzzles:
        boards.add(known)
    ids = {puzzle.id for puzzle in puzzles}
    numbered = (puzzle_id(args.game, number) for number in itertools.count(1))
    free_ids = (name for name in numbered if name not in ids)
    tasks = [(aim, f"{args.seed} {number}") for number in range(args.games)]
    with (
        args.file.open("a", encoding="utf-8") as file,
        in_parallel(mine, tasks, args.jobs) as found,
    ):
        if file.tell() and not args.file.read_bytes().endswith(b"\n"):
            print(file=file)
        mined = filter(None, tqdm(found, total=args.games, unit="game", mininterval=1))
        for puzzle in itertools.islice(itertools.filterfalse(boards.twin_of, mined), args.count):
            puzzles.append(replace(puzzle, id=next(free_ids)))
            boards.add(puzzles[-1])
            print(puzzles[-1].to_line(), file=file, flush=True)
    print(f"{args.file} holds {_census(puzzles)}")
    return 0


def _prove(args: argparse.Namespace) -> int:
    puzzles = read_puzzles(args.file) if args.file else sum(map(shipped, GAMES), ())
    with in_parallel(_complaint, puzzles, args.jobs) as results:
        progress = tqdm(results, total=len(puzzles), unit="puzzle", mininterval=1)
        complaints = sorted(filter(None, progress))
    complaints = complaints or list(_twins(puzzles))
    if complaints:
        print(*complaints, sep="\n")
        return fail(f"{len(complaints)} of {len(puzzles)} could not be proved")
    print(f"Proved {_census(list(puzzles))}")
    return 0


def _rate(args: argparse.Namespace) -> int:
    puzzles = shipped(args.game)
    with in_order(solving.measure, puzzles, args.jobs) as results:
        measured = list(tqdm(results, total=len(puzzles), unit="puzzle", mininterval=1))
    rated = solving.fit(args.game, measured)
    write_ratings(args.game, rated)
    for index, (level, tries) in enumerate(solving.TRIES.items()):
        share = sum(each.solved[index] for each in measured) / tries / len(measured)
        print(f"Level {level.number} solves {share:.0%}, and is rated {rated.levels[level]}")
    print(", ".join(f"{n} {theme}" for theme, n in Counter(it.theme for it in measured).items()))
    return 0


def _complaint(puzzle: Puzzle) -> str | None:
    try:
        problem = flaw(puzzle)
    except RefusalError as refusal:
        problem = str(refusal)
    return problem and f"{puzzle.id}: {problem}"


def _twins(puzzles: Sequence[Puzzle]) -> Iterator[str]:
    boards: defaultdict[str, Boards] = defaultdict(Boards)
    for puzzle in puzzles:
        if twin := boards[puzzle.game].twin_of(puzzle):
            yield f"{puzzle.id}: it is nearly the same as {twin}"
        boards[puzzle.game].add(puzzle)


def _census(puzzles: list[Puzzle]) -> str:
    counts = Counter(puzzle.difficulty for puzzle in puzzles)
    return f"{len(puzzles)} in all: " + ", ".join(f"{counts[d]} {d}" for d in Difficulty)
