"""What `bench load` and `bench web` share: the rush, and the report beside another checkout's."""

import argparse
import asyncio
import gc
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import quantiles
from typing import NamedTuple

from bot.devtools.simulation.scratch import scratch_database
from bot.settings import SettingsError

MEGABYTE = 2**20
FEWEST_ARRIVALS = 20


class Measured(NamedTuple):
    lines: list[str]
    figures: dict[str, float]
    """Those worth comparing, by name."""
    failed: bool


def percentiles(seconds: list[float]) -> dict[str, float]:
    if len(seconds) < 2:
        return {}
    cuts = quantiles(seconds, n=100, method="inclusive")
    return {"median": cuts[49], "p90": cuts[89], "p99": cuts[98], "slowest": max(seconds)}


def spread(seconds: list[float]) -> str:
    shown = (f"{name} {1000 * each:.1f} ms" for name, each in percentiles(seconds).items())
    return ", ".join(shown) or "too few"


async def rush(rate: float, seconds: float, random: Random) -> AsyncIterator[None]:
    """Arrivals at random, as a Poisson process, whether or not the bot keeps up."""
    due = time.perf_counter()
    for _arrival in range(round(rate * seconds)):
        due += random.expovariate(rate)
        await asyncio.sleep(due - time.perf_counter())
        yield


@contextmanager
def no_collections() -> Iterator[None]:
    """Those of this process would count as the bot's delays."""
    gc.collect()
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


async def compare(
    args: argparse.Namespace,
    run: Callable[[argparse.Namespace, str, Path | None], Awaitable[Measured]],
) -> int:
    """Print what is measured of each bot, and the ratios. Returns the exit status."""
    if args.rate * args.duration < FEWEST_ARRIVALS:
        raise SettingsError(f"--rate times --duration must be {FEWEST_ARRIVALS} or more.")

    async def measure(checkout: Path | None) -> Measured:
        with scratch_database(postgres=args.postgres) as (url, _server):
            return await run(args, url, checkout)

    if other := args.against:
        theirs = await measure(other)
        print(f"The bot in {other}:", *theirs.lines, "\nThis bot:", sep="\n", flush=True)
    ours = await measure(None)
    print(*ours.lines, sep="\n")
    if other:
        print("\nThis bot's over the other's:")
        for name, figure in ours.figures.items():
            if baseline := theirs.figures.get(name):
                print(f"{name}: {figure / baseline:.2f}")
    return int(ours.failed)
