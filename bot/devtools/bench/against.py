"""Reporting a benchmark, with another checkout's bot as its baseline if `--against` names one."""

import argparse
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple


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


def add_against(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        type=_checkout,
        metavar="FOLDER",
        help="a checkout of another commit, whose bot gets the same load first",
    )


def _checkout(name: str) -> Path:
    folder = Path(name).expanduser().resolve()
    if not any(folder.glob("bot/**/simulation/redirected.py")):
        raise argparse.ArgumentTypeError(f"{folder} is not a checkout of this project")
    return folder


async def compare(measure: Callable[[Path | None], Awaitable[Measured]], other: Path | None) -> int:
    """Print what is measured of each bot, and the ratios. Returns the exit status."""
    if other:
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
