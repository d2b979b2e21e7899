"""`wallgo perft`: the number of move sequences from a position, which checks move generation."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec

from engine.game import Setup, State
from engine.registry import KORRIDOR
from engine.tools import openspiel
from engine.tools.arguments import RECORD_HELP, fail, record_argument, whole_number

_MAX_DEPTH = 12

Counter = Callable[[State, int], int]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Example: wallgo perft 'korridor 2:' 3"
    parser.add_argument("record", type=record_argument, help=RECORD_HELP)
    parser.add_argument("depth", type=whole_number(1, _MAX_DEPTH), help="moves in a sequence")
    parser.add_argument(
        "--plain", action="store_true", help="count with the plain rules, never a compiled kernel"
    )
    parser.add_argument(
        "--openspiel", action="store_true", help="also time OpenSpiel (two-player Korridor)"
    )


def run(args: argparse.Namespace) -> int:
    state = args.record.final_state()
    if args.openspiel and state.setup != Setup(KORRIDOR.name, 2):
        return fail("OpenSpiel follows our rules only in 'korridor 2'")
    if args.openspiel and not find_spec("pyspiel"):
        return fail("--openspiel needs the package open_spiel")
    counter = count if args.plain else _fastest_counter(state)
    for depth in range(1, args.depth + 1):
        ours, our_seconds = _report(f"depth {depth}", partial(counter, state, depth))
    if args.openspiel:
        peer = partial(openspiel.count, openspiel.replay(args.record), args.depth)
        theirs, their_seconds = _report(f"OpenSpiel, depth {args.depth}", peer)
        if theirs != ours:
            return fail("the counts differ (OpenSpiel has no draw by repetition)")
        print(f"{their_seconds / our_seconds:.3g} times as fast as OpenSpiel")
    return 0


def count(state: State, depth: int) -> int:
    moves = state.legal_moves()
    if depth == 1:
        return len(moves)
    return sum(count(state.play(move), depth - 1) for move in moves)


def _fastest_counter(state: State) -> Counter:
    kernel = f"engine.{state.setup.game}.ai.perft"
    if not find_spec(kernel):
        return count
    compiled: Counter = import_module(kernel).count
    compiled(state, 2)  # Compiling is not part of the timing.
    return compiled


def _report(label: str, counter: Callable[[], int]) -> tuple[int, float]:
    # Processor time, so that other work on the machine does not tilt the comparison.
    started = time.process_time()
    total = counter()
    seconds = max(time.process_time() - started, time.get_clock_info("process_time").resolution)
    print(f"{label}: {total:,} in {seconds:.3f} s ({total / seconds:,.0f} a second)", flush=True)
    return total, seconds
