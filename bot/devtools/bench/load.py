"""`wallgo bench load`: the time from tap to answer, and the memory, with many live matches."""

import argparse
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bot.commands.lifetime import run_to_end
from bot.devtools.bench.against import Measured, add_against, compare, percentiles, spread
from bot.devtools.simulation import require_simulator
from bot.devtools.simulation.scratch import scratch_database
from bot.settings import SettingsError

MEGABYTE = 2**20
MEMORY_PARTS = 5
FEWEST_TAPS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--matches", type=int, default=1000, help="live matches (default: 1000)")
    parser.add_argument("--rate", type=float, default=100, help="taps a second (default: 100)")
    parser.add_argument("--duration", type=float, default=60, help="in seconds (default: 60)")
    parser.add_argument("--postgres", action="store_true", help="on a throwaway PostgreSQL server")
    parser.add_argument("--cold", action="store_true", help="compile the AI during the run")
    parser.add_argument(
        "--steady", action="store_true", help="taps reach the bot as they were made, not in bunches"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a setting for the bot, such as PUBLIC_URL or AI_WORKERS",
    )
    add_against(parser)


def run(args: argparse.Namespace) -> int:
    return run_to_end(_main(args))


async def _main(args: argparse.Namespace) -> int:
    require_simulator()
    if args.matches < 1 or args.rate <= 0 or args.rate * args.duration < FEWEST_TAPS:
        raise SettingsError(f"The run needs a match, and time for {FEWEST_TAPS} taps or more.")
    return await compare(partial(_measure, args), args.against)


async def _measure(args: argparse.Namespace, checkout: Path | None) -> Measured:
    from bot.devtools.bench.load_run import run_load

    with scratch_database(postgres=args.postgres) as (url, _), TemporaryDirectory() as empty:
        settings = {"NUMBA_CACHE_DIR": empty} if args.cold else {}
        settings |= _chosen(args.set)
        report = await run_load(
            url,
            checkout,
            matches=args.matches,
            rate=args.rate,
            seconds=args.duration,
            steady=args.steady,
            **settings,
        )
    taps, samples = report.total_seconds, report.bot_bytes
    step = max(1, len(samples) // MEMORY_PARTS)
    course = [median(samples[at : at + step]) for at in range(0, len(samples) - step + 1, step)]
    lines = [
        f"{args.matches} matches, {len(taps)} taps in {args.duration:g} s, "
        f"{report.unanswered} unanswered, {report.late} too late, {report.finished} finished",
        f"{report.requests} requests to Discord, {report.rate_limited} refused by a rate limit",
        f"our own time from tap to answer: {spread(report.tap_seconds)}",
        f"the same for {len(report.ai_tap_seconds)} moves against the AI, which may wait for its "
        f"reply: {spread(report.ai_tap_seconds)}",
        f"all taps, with Discord's latency: {spread(taps)}",
        f"slowest in the sudden onset before that: "
        f"{1000 * max(report.onset_tap_seconds, default=0):.0f} ms",
        f"processor time a tap, without the AI: {1000 * report.bot_cpu_seconds / len(taps):.1f} ms"
        f" (the simulator's own: {1000 * report.simulator_cpu_seconds / len(taps):.1f} ms)",
        f"requests for a plain tap: {report.requests_per_plain_tap:.2f}",
        f"peak memory: {report.peak_bytes / MEGABYTE:.0f} MB in all, "
        f"{report.worker_peak_bytes / MEGABYTE:.0f} MB in the AI worker",
        f"without it, over the run: {', '.join(f'{at / MEGABYTE:.0f}' for at in course)} MB",
        *(line for line in report.log if " ERROR " in line or "Compiled" in line),
    ]
    figures = {
        "processor time a tap": report.bot_cpu_seconds / len(taps),
        **percentiles(report.tap_seconds),
        "peak memory": report.peak_bytes,
    }
    return Measured(lines, figures, failed=report.unanswered > 0)


def _chosen(pairs: list[str]) -> dict[str, str]:
    settings = {name.upper(): value for name, _, value in (pair.partition("=") for pair in pairs)}
    if settings.keys() & {"DATABASE_URL", "DISCORD_TOKEN"}:
        raise SettingsError("The benchmark keeps to its own database and token.")
    return settings
