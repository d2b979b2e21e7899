"""`wallgo bench handicaps`: measures the table behind `auto`, and checks it in other games."""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from tqdm import tqdm

from engine.game import Move, Seat, State
from engine.registry import GAMES, make_setup, start
from engine.search import handicaps
from engine.search.ladder import ai_stamp, move_seconds, rating
from engine.search.levels import LEVELS, Level, SearchOptions
from engine.search.player import choose_move
from engine.tools.arguments import add_jobs, whole_number
from engine.tools.elo import score_interval
from engine.tools.handicap_fit import MOST_STEPS, Game, Model, rows_from
from engine.tools.processor_clock import use_processor_clock
from engine.tools.selfplay import SEEDS
from engine.tools.workers import in_parallel

_CHECKED_STEPS = (1, 2, 3, 4)
_MEASURED_STEPS = (*_CHECKED_STEPS, MOST_STEPS)
_ROUNDS = (0.1, 0.15, 0.25, 0.5)
"""Each round's share of the games. It plays near the handicaps that the earlier ones found."""
_SCATTER = 0.12
"""How near, as a share of the largest handicap."""
_CHEAP_SECONDS = 0.006
"""Where a move of each level takes longer together, the two play fewer games."""
_BANDS = ((1, 4), (5, 8), (9, len(LEVELS) - 1))
_MOST_GAMES = 100_000

Results = list[tuple[Game, float]]


class Task(NamedTuple):
    name: str
    game: Game
    seed: int
    blind: Seat | None = None
    """The seat that plays as if there were no handicap."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, games = parser.add_argument, whole_number(1, _MOST_GAMES)
    add("--game", choices=GAMES, help="(default: every game)")
    add("--write", action="store_true", help="first measure the table anew, and store it")
    add("--games", type=games, default=30, help="of each pair, and fewer at the top (default: 30)")
    add("--top", type=whole_number(3, len(LEVELS)), default=14, help="level to play (default: 14)")
    add(
        "--blind",
        type=Level,
        metavar="LEVEL",
        help="instead, that level plays a copy that ignores a --handicap, from both seats",
    )
    smallest = min(game.most_handicap for game in GAMES.values())
    add("--handicap", type=whole_number(1, smallest), default=3, help="(default: 3)")
    add("--seed", type=int, default=1, help="(default: 1)")
    add_jobs(parser)


def run(args: argparse.Namespace) -> int:
    for name in [args.game] if args.game else GAMES:
        if args.blind:
            print(_against_the_blind(name, args))
            continue
        if args.write:
            handicaps.write_table(name, _measure(name, args))
            print(f"Wrote {handicaps.table_file(name)}")
        print(report(name, _check(name, args)), flush=True)
    return 0


def play(task: Task) -> tuple[Task, float]:
    """From the empty board, as people play. Returns seat 1's share of the win."""
    random, setup = Random(task.seed), make_setup(task.name, handicap=task.game.handicap)
    state, even = start(setup), start(setup.usual)
    while state.outcome is None:
        level = LEVELS[task.game.low if state.turn == 1 else task.game.high]
        options = SearchOptions(level, seed=random.randrange(SEEDS))
        move = _blindly(state, even, options) if state.turn == task.blind else None
        move = move or choose_move(state, options).move
        state, even = state.play(move), even.play(move) if task.blind else even
    return task, (1 in state.outcome.winners) / len(state.outcome.winners)


def _blindly(state: State, even: State, options: SearchOptions) -> Move | None:
    """None where it would reach for a fence that it does not have."""
    move = choose_move(even, options).move
    return move if move in state.legal_moves() else None


def _play_all(tasks: Sequence[Task], jobs: int) -> list[tuple[Task, float]]:
    with in_parallel(play, tasks, jobs, use_processor_clock) as finished:
        return list(tqdm(finished, total=len(tasks), unit="game", mininterval=1))


def _pairs(
    name: str, steps: Sequence[int], games: float, top: int, random: Random
) -> Iterator[tuple[int, int]]:
    """Each pair of levels, once for each of its games."""
    for low in range(top):
        for high in (low + step for step in steps if low + step < top):
            seconds = move_seconds(name, LEVELS[low]) + move_seconds(name, LEVELS[high])
            yield from [(low, high)] * int(
                games * min(_CHEAP_SECONDS / seconds, 1) + random.random()
            )


def _measure(name: str, args: argparse.Namespace) -> handicaps.Table:
    random, most, results = Random(f"measure {args.seed}"), GAMES[name].most_handicap, Results()
    for share in _ROUNDS:
        rows, tasks = rows_from(Model(most, results).even, args.top, most), []
        for low, high in _pairs(name, _MEASURED_STEPS, args.games * share, args.top, random):
            size = round(random.gauss(rows[low][high - low], _SCATTER * most))
            game = Game(low, high, min(max(size, 0), most))
            tasks.append(Task(name, game, random.randrange(SEEDS)))
        # In a fixed order, since they finish in any.
        results += [(task.game, won) for task, won in sorted(_play_all(tasks, args.jobs))]
    print(f"{GAMES[name].title}: fitted to {len(results)} games")
    return handicaps.Table(ai_stamp(name), rows_from(Model(most, results).even, args.top, most))


def _check(name: str, args: argparse.Namespace) -> Results:
    random, tasks = Random(f"check {args.seed}"), []
    for low, high in _pairs(name, _CHECKED_STEPS, args.games, args.top, random):
        size = handicaps.even_handicap(name, rating(name, LEVELS[low]), rating(name, LEVELS[high]))
        tasks.append(Task(name, Game(low, high, size), random.randrange(SEEDS)))
    return [(task.game, won) for task, won in _play_all(tasks, args.jobs)]


def report(name: str, results: Results) -> str:
    by_pair, sizes = defaultdict[tuple[int, int], list[float]](list), {}
    for (low, high, size), won in results:
        by_pair[low + 1, high - low].append(won)
        sizes[low + 1, high - low] = size
    lines = [
        f"{GAMES[name].title} with `auto`: the handicap, and the lower level's score",
        "Level" + "".join(f"{f'+{steps}':>20}" for steps in _CHECKED_STEPS),
    ]
    for level in sorted({level for level, _ in by_pair}):
        cells = (
            f"{sizes[level, steps]}: {fmean(won):4.0%} of {len(won):<3}" if won else ""
            for steps in _CHECKED_STEPS
            for won in [by_pair.get((level, steps))]
        )
        lines.append(f"{level:>5}" + "".join(f"{cell:>20}" for cell in cells).rstrip())
    lines.append("Together, where the handicap does not run out:")
    enough = {
        (level, steps): won
        for (level, steps), won in by_pair.items()
        if round(handicaps.table(name).rows[level - 1][steps]) <= GAMES[name].most_handicap
    }
    for first, last in _BANDS:
        pooled = (
            [it for level in range(first, last + 1) for it in enough.get((level, steps), [])]
            for steps in _CHECKED_STEPS
        )
        lines.append(f"{f'{first}-{last}':>5}" + "".join(f"{_score(won):>20}" for won in pooled))
    return "\n".join(lines)


def _against_the_blind(name: str, args: argparse.Namespace) -> str:
    """Each seed is played from both seats, so a copy that lost nothing by it would score half."""
    level, size = args.blind.number, args.handicap
    game, random = Game(level - 1, level - 1, size), Random(f"blind {args.seed}")
    seeds = [random.randrange(SEEDS) for _ in range(args.games)]
    results = _play_all(
        [Task(name, game, seed, seat) for seed in seeds for seat in (1, 2)], args.jobs
    )
    aware = {
        seat: [won if seat == 1 else 1 - won for task, won in results if task.blind != seat]
        for seat in (1, 2)
    }
    setup = make_setup(name, handicap=size)
    return (
        f"{setup}: level {level} against a copy that ignores the handicap\n"
        f"With the help: {_score(aware[1])}; without: {_score(aware[2])}; "
        f"in all: {_score(aware[1] + aware[2])}"
    )


def _score(points: Sequence[float]) -> str:
    if not points:
        return ""
    low, high = score_interval(sum(points), len(points))
    return f"{fmean(points):.0%} ± {50 * (high - low):.0f} of {len(points)}"
