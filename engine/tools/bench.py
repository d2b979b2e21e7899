"""`wallgo bench search`: speed, depth and a node count on fixed positions."""

import argparse
import time
from importlib import import_module

from engine.record import read_record
from engine.registry import GAMES
from engine.search.levels import Level, SearchOptions
from engine.search.player import choose_move, warm_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", choices=GAMES, help="(default: every game)")
    parser.add_argument(
        "--level",
        type=Level,
        default=Level.HARD.value,
        help="its node count is the same in every run, unless it hits its time cap (default: hard)",
    )


def run(args: argparse.Namespace) -> int:
    options = SearchOptions(Level(args.level))
    signature = sum(_bench(game, options) for game in ([args.game] if args.game else GAMES))
    print(f"Signature: {signature} nodes at {options.level}")
    return 0


def _bench(game: str, options: SearchOptions) -> int:
    print(f"{'Position':<34}{'Move':>10}{'Depth':>7}{'Nodes':>13}{'Nodes/s':>13}", flush=True)
    records = import_module(f"engine.{game}.ai.player").BENCH_RECORDS
    nodes, depths, seconds = 0, 0, 0.0
    for record in records:
        state = read_record(str(record)).final_state()
        warm_up(state.setup)
        started = time.perf_counter()
        choice = choose_move(state, options)
        elapsed = time.perf_counter() - started
        nodes, depths, seconds = nodes + choice.nodes, depths + choice.depth, seconds + elapsed
        print(
            f"{f'{state.setup}, move {state.ply + 1}':<34}{choice.move!s:>10}{choice.depth:>7}"
            f"{choice.nodes:>13,}{choice.nodes / elapsed:>13,.0f}",
            flush=True,
        )
    print(
        f"{GAMES[game].title}: {nodes:,} nodes, {nodes / seconds:,.0f} a second, "
        f"mean depth {depths / len(records):.1f}\n"
    )
    return nodes
