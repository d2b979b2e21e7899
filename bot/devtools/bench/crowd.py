"""`wallgo bench crowd`: how long the AI keeps people waiting when many want it at once."""

import argparse
from collections.abc import Sequence
from statistics import median

from bot.commands.lifetime import run_to_end
from bot.devtools.bench.crowd_run import REPLY_SECONDS, REVIEWS, AiCrowd
from bot.devtools.simulation import simulated_settings
from bot.devtools.simulation.scratch import scratch_database
from bot.services import Services
from bot.settings import MAX_AI_WORKERS, SettingsError
from engine.registry import GAMES, make_setup

MOVES_ALONE = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--people", type=int, default=20, help="people who play Challenger (default: 20)")
    add(
        "--reply",
        type=float,
        default=REPLY_SECONDS,
        help="seconds that they take a move (default: 8)",
    )
    add("--reviews", type=int, default=REVIEWS, help="reviews asked for at once (default: 3)")
    add("--duration", type=float, default=120, help="seconds to run at least (default: 120)")
    add("--alone", type=int, default=MOVES_ALONE, help="moves for the baseline (default: 6)")
    add("--workers", type=int, default=1, help="AI processes, as in AI_WORKERS (default: 1)")


def run(args: argparse.Namespace) -> int:
    return run_to_end(_main(args))


async def _main(args: argparse.Namespace) -> int:
    if min(args.people, args.alone) < 1 or not (args.reply > 0 and args.duration > 0):
        raise SettingsError("--people, --alone, --reply and --duration must be above 0.")
    if not 1 <= args.workers <= MAX_AI_WORKERS:
        raise SettingsError(f"--workers must be from 1 to {MAX_AI_WORKERS}.")
    with scratch_database() as (url, _server):
        services = await Services.open(simulated_settings(url, ai_workers=args.workers))
        try:
            for game in GAMES:
                await services.worker.run(abs, 0, setup=make_setup(game), owner=0, live=True)
            await services.start()
            crowd = AiCrowd(services, args.reply)
            await crowd.play_alone(args.alone)
            await crowd.play(args.people, args.duration, args.reviews)
        finally:
            await services.close()
    report = crowd.report
    print(f"{args.people} people play Challenger, on {services.worker.processes} AI core(s)")
    print(f"{'seconds to the answer':24}{'count':>6}{'median':>8}{'slowest':>9}")
    _row("Challenger alone", report.alone)
    _row("Challenger in the crowd", report.challenger)
    _row("Easy", report.easy)
    _row("the hint", report.hints)
    _row("the reviews", report.reviews)
    if report.alone and report.efforts:
        ratio = median(report.challenger) / median(report.alone)
        print(
            f"In the crowd, Challenger's median move took {ratio:.2f} times as long as alone, "
            f"and was allowed {median(report.efforts):.0%} of its search."
        )
    return 0


def _row(what: str, seconds: Sequence[float]) -> None:
    times = f"{median(seconds):8.2f}{max(seconds):9.2f}" if seconds else ""
    print(f"{what:24}{len(seconds):6}{times}")
