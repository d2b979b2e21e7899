"""`wallgo bench`: picks a benchmark. With none named, it measures the search.

The options of those that run the bot stand here, since their modules need the simulated Discord.
"""

import argparse
import math
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

from bot.commands.lifetime import command
from bot.devtools.simulation import require_simulator
from bot.settings import MAX_AI_WORKERS
from engine.tools import bench as search
from engine.tools.arguments import whole_number
from engine.tools.subcommands import add_subcommands

BENCHMARKS = {
    "search": ("engine.tools.bench", "nodes a second, depth and a node count (the default)"),
    "review": (
        "bot.devtools.bench.review",
        "a review's speed, and the blunders that it names",
    ),
    "reasons": ("engine.tools.bench_reasons", "the share of hints and solutions with a reason"),
    "handicaps": ("engine.tools.bench_handicaps", "how even `auto` makes the levels' games"),
    "replay": ("engine.tools.bench_replay", "how often a won game's moves beat a level again"),
    "puzzles": ("bot.devtools.bench.puzzles", "the AI's levels as solvers of rated puzzles"),
    "picture": ("bot.devtools.bench.picture", "the time and size of the board pictures"),
}
_LEVELS = ("easy", "normal", "hard")
_count, _count_or_none = whole_number(1, 10**9), whole_number(0, 10**9)

run = search.run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    search.add_arguments(parser)
    add_parser = add_subcommands(parser, BENCHMARKS, "benchmark", required=False)

    def benchmark(name: str, summary: str, module: str = "") -> argparse.ArgumentParser:
        own = add_parser(name, help=summary, description=summary)
        own.set_defaults(run=command(partial(_measure, module or name)))
        return own

    buttons = benchmark("buttons", "the pictures and taps that a move costs")
    _option(buttons, "--games", whole_number(1, 200), 4, "games for each line")
    _option(buttons, "--level", str, "normal", "the level whose moves the people tap", _LEVELS)

    load = benchmark("load", "the bot's answers while many matches are played")
    _many_matches(load, "live matches")
    _steady_rate(load, 100, "taps")
    load.add_argument("--cold", action="store_true", help="compile the AI during the run")
    load.add_argument(
        "--steady", action="store_true", help="taps reach the bot as they were made, not in bunches"
    )
    load.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a setting for the bot, such as PUBLIC_URL or AI_WORKERS",
    )

    crowd = benchmark("crowd", "the AI's answers while many people want it")
    _option(crowd, "--people", _count, 20, "people who play Challenger")
    _option(crowd, "--reply", _positive, 8, "seconds that they take a move")
    _option(crowd, "--reviews", _count_or_none, 3, "reviews asked for at once")
    _option(crowd, "--duration", _positive, 120, "seconds to run at least")
    _option(crowd, "--alone", _count, 6, "moves for the baseline")
    _option(crowd, "--workers", whole_number(1, MAX_AI_WORKERS), 1, "as in AI_WORKERS")

    votes = benchmark("votes", "a channel votes all at once, while other games go on")
    _option(votes, "--people", whole_number(2, 5000), 500, "who vote in each turn")
    _option(votes, "--duration", whole_number(3, 20), 10, "seconds in which they do")
    _option(votes, "--turns", whole_number(1, 5), 2, "that are voted on, for 30 seconds each")
    _option(votes, "--rate", _positive, 10, "taps a second in the other games")
    votes.add_argument("--postgres", action="store_true", help="on a throwaway PostgreSQL server")

    web = benchmark("web", "the touch board with many open pages", "web_load")
    _many_matches(web, "live matches, each with two sockets")
    _steady_rate(web, 50, "moves")
    _option(web, "--fast", _positive, 12, "seconds of the quick game whose edits are counted")

    scale = benchmark("scale", "the database with many stored matches")
    _many_matches(scale, "live matches in the small database; the large has ten times as many")
    _option(scale, "--finished", _count_or_none, 10**6, "finished matches in the large database")
    _option(scale, "--rounds", _count, 500, "times to measure each request")

    backup = benchmark("backup", "writes during a backup, and the status page")
    _option(backup, "--finished", _count, 200_000, "finished matches in the database")

    history = benchmark("history", "the touch board's /games and /profile with a long history")
    _option(history, "--games", whole_number(50, 10**6), 5000, "in the long history")
    _option(history, "--rounds", _count, 200, "times to measure each request")
    history.add_argument("--postgres", action="store_true", help="on a throwaway PostgreSQL server")

    stalls = benchmark("stalls", "the longest that any request holds up the rest", "stalls.report")
    _option(stalls, "--season", whole_number(100, 10**7), 20_000, "rated matches in the season")
    _option(stalls, "--field", whole_number(4, 128), 128, "players in the round robin")
    _option(stalls, "--moves", whole_number(20, 296), 296, "in the longest records")
    _option(stalls, "--burst", whole_number(1, 100), 40, "requests of a kind that come together")
    _option(stalls, "--onlookers", whole_number(0, 3900), 3900, "of one match")
    _option(stalls, "--show", _count, 5, "of the worst requests to name")

    formats = benchmark("formats", "seeded players in each tournament format", "formats.report")
    _option(formats, "--runs", _count, 200, "seeds for each line")

    arena = benchmark("arena", "how soon a full arena pairs, under Discord's rate limits")
    _option(arena, "--players", whole_number(4, 128), 128, "in the arena")
    _option(arena, "--games", _count, 3000, "played before the pairing that is timed alone")
    _option(arena, "--changes", _count, 10, "times that two tables end together")

    ladder = benchmark("ladder", "the same taps on a ladder of ten and on a full one")
    _option(ladder, "--players", whole_number(10, 500), 500, "on the full one")
    _option(ladder, "--turns", _count, 15, "times that each tap is made")

    restart = benchmark("restart", "the clocks and boards after an hour's downtime")
    _many_matches(restart, "live matches")


async def _measure(module: str, args: argparse.Namespace) -> int:
    if module != "crowd":
        require_simulator()
    return int(await import_module(f"{__package__}.{module}").measure(args))


def _option(
    parser: argparse.ArgumentParser,
    name: str,
    read: Callable[[str], object],
    default: object,
    meaning: str,
    choices: tuple[str, ...] | None = None,
) -> None:
    text = f"{meaning} (default: {default})"
    parser.add_argument(name, type=read, default=default, choices=choices, help=text)


def _many_matches(parser: argparse.ArgumentParser, meaning: str) -> None:
    _option(parser, "--matches", _count, 1000, meaning)
    parser.add_argument("--postgres", action="store_true", help="on a throwaway PostgreSQL server")


def _steady_rate(parser: argparse.ArgumentParser, rate: int, what: str) -> None:
    _option(parser, "--rate", _positive, rate, f"{what} a second")
    _option(parser, "--duration", _positive, 60, "in seconds")
    meaning = "a checkout of another commit, whose bot gets the same load first"
    parser.add_argument("--against", type=_checkout, metavar="FOLDER", help=meaning)


def _positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"give a number above 0, not {text!r}")
    return float(text)


def _checkout(name: str) -> Path:
    folder = Path(name).expanduser().resolve()
    if not any(folder.glob("bot/**/simulation/redirected.py")):
        raise argparse.ArgumentTypeError(f"{folder} is not a checkout of this project")
    return folder
