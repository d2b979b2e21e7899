"""`wallgo bench puzzles`: levels of the AI solve rated puzzles, dealt and rated as for people."""

import argparse
import asyncio
from collections.abc import Mapping
from itertools import count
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
_ENOUGH = 0.9
"""Of solvers or trios. Luck alone makes a few miss an aim."""


class Try(NamedTuple):
    solved: bool
    rating: int
    """The solver's, afterwards."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    number = whole_number(1, 1000)
    parser.add_argument("--game", choices=GAMES, help="(default: every game)")
    parser.add_argument("--solvers", type=number, default=10, help="of each level (default: 10)")
    parser.add_argument("--after", type=number, default=40, help="puzzles past 30 (default: 40)")
    parser.add_argument("--seed", type=int, default=1, help="(default: 1)")


def run(args: argparse.Namespace) -> int:
    with TemporaryDirectory() as folder:
        return asyncio.run(_measure(Path(folder), args))


async def _measure(folder: Path, args: argparse.Namespace) -> int:
    db, rng = await Database.open(f"sqlite:///{folder / 'puzzles.db'}"), Random(args.seed)
    users, is_met = count(1), True
    lengths = dict.fromkeys(_BEGINNERS, _FIRST) | dict.fromkeys(_SOLVERS, _SETTLING + args.after)
    try:
        for game in [args.game] if args.game else GAMES:
            careers: dict[str, list[list[Try]]] = {level: [] for level in lengths}
            for _ in range(args.solvers):
                for level, length in lengths.items():
                    tries = await _career(db, next(users), game, Level(level), length, rng)
                    careers[level].append(tries)
            print(GAMES[game].title)
            is_met &= report(careers)
    finally:
        await db.close()
    verdict = "Each aim holds for at least" if is_met else "An aim holds for fewer than"
    print(f"{verdict} {_ENOUGH:.0%}.")
    return int(not is_met)


def report(careers: Mapping[str, list[list[Try]]]) -> bool:
    """By level. The first solver of each makes one trio, the second another, and so on."""
    settled: list[list[int]] = []
    for level in _BEGINNERS:
        counts = [_solved(tries) for tries in careers[level]]
        print(f"  Level {level} solves {min(counts)} to {max(counts)} of its first {_FIRST}")
    shares: list[float] = []
    for level in _SOLVERS:
        own = [mean(each.solved for each in tries[_SETTLING:]) for tries in careers[level]]
        ratings = [tries[_SETTLING - 1].rating for tries in careers[level]]
        print(
            f"  Level {level} is rated {min(ratings)} to {max(ratings)} after {_SETTLING}, "
            f"and then solves {min(own):.0%} to {max(own):.0%}"
        )
        settled.append(ratings)
        shares += own
    aims = {
        "beginners solve most of their first ten": [
            _solved(tries) > _FIRST / 2 for level in _BEGINNERS for tries in careers[level]
        ],
        "trios are in order": [low < mid < high for low, mid, high in zip(*settled, strict=True)],
        f"solvers then solve {_LEAST_SHARE:.0%} to {_MOST_SHARE:.0%}": [
            _LEAST_SHARE <= share <= _MOST_SHARE for share in shares
        ],
    }
    for aim, held in aims.items():
        print(f"  {sum(held)} of {len(held)} {aim}", flush=True)
    return all(mean(held) >= _ENOUGH for held in aims.values())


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
