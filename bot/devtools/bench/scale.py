"""`wallgo bench scale`: what ten times the live matches and a long history cost."""

import argparse
from statistics import median

from bot.commands.lifetime import run_to_end
from bot.devtools.simulation import require_simulator
from bot.devtools.simulation.scratch import scratch_database
from bot.settings import SettingsError

GROWTH = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--matches",
        type=int,
        default=1000,
        help="live matches in the small database; the large has ten times as many (default: 1000)",
    )
    parser.add_argument(
        "--finished",
        type=int,
        default=10**6,
        help="finished matches in the large database (default: a million)",
    )
    parser.add_argument(
        "--rounds", type=int, default=500, help="times to measure each request (default: 500)"
    )
    parser.add_argument("--postgres", action="store_true", help="on throwaway PostgreSQL servers")


def run(args: argparse.Namespace) -> int:
    return run_to_end(_main(args))


async def _main(args: argparse.Namespace) -> int:
    require_simulator()
    if min(args.matches, args.rounds) < 1:
        raise SettingsError("The run needs a match and a round.")
    from bot.devtools.bench.scale_run import Size, compare

    with (
        scratch_database(postgres=args.postgres) as (small_url, _),
        scratch_database(postgres=args.postgres) as (large_url, _),
    ):
        sizes = (
            Size(small_url, args.matches, 0),
            Size(large_url, GROWTH * args.matches, args.finished),
        )
        small, large = await compare(sizes, args.rounds)
    print(f"Medians of {args.rounds} rounds, by live + finished matches")
    print(f"{'':14}", *(f"{f'{size.live} + {size.finished}':>16}" for size in sizes), "  ratio")
    for name in small:
        before, after = (1000 * median(timings[name]) for timings in (small, large))
        print(f"{name:14} {before:13.2f} ms {after:13.2f} ms {after / before:7.2f}")
    return 0
