"""`wallgo bench web`: the touch board's speed, its first load, and its edits in Discord."""

import argparse
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median

from bot.commands.lifetime import run_to_end
from bot.devtools.bench.against import Measured, add_against, compare, percentiles, spread
from bot.devtools.simulation import require_simulator
from bot.devtools.simulation.scratch import scratch_database
from bot.settings import SettingsError
from bot.web.common.limits import SOCKETS

FEWEST_MOVES = 20
MOST_MATCHES = SOCKETS // 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--matches",
        type=int,
        default=1000,
        help="live matches, each with two sockets (default: 1000)",
    )
    parser.add_argument("--rate", type=float, default=50, help="moves a second (default: 50)")
    parser.add_argument("--duration", type=float, default=60, help="in seconds (default: 60)")
    parser.add_argument(
        "--fast",
        type=float,
        default=12,
        help="seconds of the quick game whose edits in Discord are counted (default: 12)",
    )
    parser.add_argument("--postgres", action="store_true", help="on a throwaway PostgreSQL server")
    add_against(parser)


def run(args: argparse.Namespace) -> int:
    return run_to_end(_main(args))


async def _main(args: argparse.Namespace) -> int:
    require_simulator()
    if not 1 <= args.matches <= MOST_MATCHES or args.rate <= 0 or args.fast < 1:
        raise SettingsError(f"The run needs 1 to {MOST_MATCHES} matches, a rate and a fast game.")
    if args.rate * args.duration < FEWEST_MOVES:
        raise SettingsError(f"The run needs time for {FEWEST_MOVES} moves or more.")
    return await compare(partial(_measure, args), args.against)


async def _measure(args: argparse.Namespace, checkout: Path | None) -> Measured:
    from bot.devtools.bench.web_run import run_web_load

    with scratch_database(postgres=args.postgres) as (url, _):
        report = await run_web_load(
            url,
            checkout,
            matches=args.matches,
            rate=args.rate,
            seconds=args.duration,
            fast_seconds=args.fast,
        )
    moves = len(report.move_seconds)
    gap = min(later - earlier for earlier, later in pairwise(report.edited_at))
    ratio = median(report.move_seconds) / median(report.ping_seconds)
    lines = [
        f"{args.matches} matches, {2 * args.matches} sockets, {moves} moves in "
        f"{args.duration:g} s, {report.failed} failed",
        f"from sending a move to the opponent's socket: {spread(report.move_seconds)}",
        f"a bare round trip in the same run: {spread(report.ping_seconds)}",
        f"a move's median is {ratio:.1f} round trips",
        f"processor time a move: {1000 * report.cpu_seconds / moves:.1f} ms; "
        f"memory: {report.memory_bytes / 2**20:.0f} MB",
        f"first load: {report.first_load_bytes / 1000:.1f} KB",
        f"a fast game: {report.fast_moves} moves, {len(report.edited_at)} edits of its Discord "
        f"board, at least {gap:.2f} s apart",
        *(line for line in report.log if " ERROR " in line),
    ]
    figures = {
        "processor time a move": report.cpu_seconds / moves,
        **percentiles(report.move_seconds),
        "memory": report.memory_bytes,
    }
    return Measured(lines, figures, failed=report.failed > 0)
