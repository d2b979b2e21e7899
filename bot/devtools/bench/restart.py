"""`wallgo bench restart`: what players with short clocks have left after an hour's downtime."""

import argparse
from statistics import median

from bot.commands.lifetime import run_to_end
from bot.devtools.simulation import require_simulator
from bot.devtools.simulation.scratch import scratch_database
from bot.settings import SettingsError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--matches", type=int, default=1000, help="live matches (default: 1000)")
    parser.add_argument("--postgres", action="store_true", help="on a throwaway PostgreSQL server")


def run(args: argparse.Namespace) -> int:
    return run_to_end(_main(args))


async def _main(args: argparse.Namespace) -> int:
    require_simulator()
    if args.matches < 1:
        raise SettingsError("The run needs a match.")
    from bot.devtools.bench.restart_run import SECONDS_LEFT, run_restart

    with scratch_database(postgres=args.postgres) as (url, _):
        report = await run_restart(url, args.matches)
    left = list(report.left.values()) or [0]
    print(
        f"{len(report.left)} of {args.matches} boards redrawn in {report.seconds:.1f} s, with "
        f"{report.edits} edits; {report.rate_limited} requests refused by a rate limit",
        f"of the {SECONDS_LEFT} s that each player had left, their board showed at its arrival: "
        f"median {median(left):.1f} s, least {min(left):.1f} s",
        sep="\n",
    )
    return 0 if len(report.left) == args.matches else 1
