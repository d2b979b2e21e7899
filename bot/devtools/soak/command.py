"""`wallgo soak`: plays matches in a simulated Discord, on a scratch database, under faults."""

import argparse
from pathlib import Path

from tqdm import tqdm

from bot.commands.lifetime import run_to_end
from bot.devtools.simulation import require_simulator
from bot.devtools.simulation.scratch import scratch_database
from bot.settings import SettingsError

FASTEST = 20
FAULTS_FOR_A_CLAIM = 100
"""A claim takes ten minutes of the clock, so a shorter run has none unless asked."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--faults", type=int, default=200, help="faults to inject (default: 200)")
    parser.add_argument(
        "--seed", type=int, default=1, help="seed for the faults and players (default: 1)"
    )
    parser.add_argument("--postgres", action="store_true", help="on a throwaway PostgreSQL server")
    parser.add_argument(
        "--speed",
        type=float,
        default=3,
        help="how many times faster than life the clock runs (default: 3)",
    )
    parser.add_argument(
        "--only", default="", help="inject only the faults whose names hold this text"
    )
    parser.add_argument("--log", type=Path, help="a file for the bot's log")


def run(args: argparse.Namespace) -> int:
    return run_to_end(_main(args))


async def _main(args: argparse.Namespace) -> int:
    require_simulator()
    if not 0 < args.speed <= FASTEST:
        raise SettingsError(f"--speed must be above 0, and at most {FASTEST}.")
    from bot.devtools.soak.run import soak

    has_claims = bool(args.only) or args.faults >= FAULTS_FOR_A_CLAIM
    with (
        scratch_database(postgres=args.postgres) as (url, server),
        tqdm(total=args.faults, unit="fault", disable=None) as bar,
    ):
        report = await soak(
            url,
            server,
            faults=args.faults,
            seed=args.seed,
            speed=args.speed,
            wanted=lambda name: args.only in name and (has_claims or "claim" not in name),
            progress=bar.update,
        )
    totals = {**report.figures, "problems": len(report.problems)}
    lines = (*sorted(report.faults.items()), *totals.items())
    print(*(f"{round(number, 1):8} {name}" for name, number in lines), *report.problems, sep="\n")
    if args.log:
        args.log.write_text("\n".join([*report.log, ""]), encoding="utf-8")
    return 1 if report.problems else 0
