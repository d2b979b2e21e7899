"""`wallgo bench puzzles`: levels of the AI solve rated puzzles, dealt and rated as for people."""

import argparse
import asyncio
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.puzzles.dealer import Dealer
from bot.storage.database import Database
from engine.registry import GAMES
from engine.search.levels import Level
from engine.tools.arguments import whole_number
from engine.tools.selfplay import SEEDS
from engine.tools.solving import Trial

_BEGINNERS, _SOLVERS = ("1", "2"), ("3", "8", "13")
_FIRST, _SETTLING = 10, 30
_LEAST_SHARE, _MOST_SHARE = 0.55, 0.85


class Try(NamedTuple):
    solved: bool
    rating: int
    """The solver's, afterwards."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    count = whole_number(1, 1000)
    parser.add_argument("--game", choices=GAMES, help="(default: every game)")
    parser.add_argument("--solvers", type=count, default=3, help="of each level (default: 3)")
    parser.add_argument("--after", type=count, default=40, help="puzzles past 30 (default: 40)")
    parser.add_argument("--seed", type=int, default=1, help="(default: 1)")


def run(args: argparse.Namespace) -> int:
    with TemporaryDirectory() as folder:
        return asyncio.run(_measure(Path(folder), args))


async def _measure(folder: Path, args: argparse.Namespace) -> int:
    db, rng = await Database.open(f"sqlite:///{folder / 'puzzles.db'}"), Random(args.seed)
    users, is_met = iter(range(1, SEEDS)), True

    async def careers(game: str, level: str, length: int) -> list[list[Try]]:
        solvers = [next(users) for _ in range(args.solvers)]
        return [await _career(db, user, game, Level(level), length, rng) for user in solvers]

    try:
        for game in [args.game] if args.game else GAMES:
            print(GAMES[game].title)
            for level in _BEGINNERS:
                counts = [_solved(tries) for tries in await careers(game, level, _FIRST)]
                print(f"  Level {level} solves {counts} of its first {_FIRST}", flush=True)
                is_met &= mean(counts) > _FIRST / 2
            below = 0.0
            for level in _SOLVERS:
                tried = await careers(game, level, _SETTLING + args.after)
                settled = [tries[_SETTLING - 1].rating for tries in tried]
                shares = [_solved(tries[_SETTLING:]) / args.after for tries in tried]
                print(
                    f"  Level {level} is rated {settled} after {_SETTLING}, and then solves "
                    + ", ".join(f"{share:.0%}" for share in shares),
                    flush=True,
                )
                is_met &= mean(settled) > below and _LEAST_SHARE <= mean(shares) <= _MOST_SHARE
                below = mean(settled)
    finally:
        await db.close()
    print("The means meet the aims." if is_met else "A mean misses its aim.")
    return int(not is_met)


async def _career(
    db: Database, user_id: int, game: str, level: Level, length: int, rng: Random
) -> list[Try]:
    dealer, tries = Dealer(db, rng), []
    for _ in range(length):
        puzzle = await dealer.rated(user_id, game)
        solved = Trial(puzzle).is_solved_by(level, rng.randrange(SEEDS))
        await dealer.settle(user_id, puzzle, solved=solved)
        tries.append(Try(solved, (await dealer.solver(user_id, game)).rating))
    return tries


def _solved(tries: list[Try]) -> int:
    return sum(each.solved for each in tries)
