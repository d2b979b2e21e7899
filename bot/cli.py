"""The `wallgo` command."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module

from bot.version import VERSION

# Each module offers `add_arguments(parser)` and `run(args)`. Only the one called is imported.
COMMANDS = {
    "run": ("bot.tools.run", "run the bot"),
    "demo": ("bot.tools.demo", "play in a simulated Discord in the browser, with no account"),
    "doctor": ("bot.tools.doctor", "check the settings, the database and the AI worker"),
    "backup": ("bot.tools.backup", "copy a live database to another"),
    "export": ("bot.tools.export", "write the finished matches as JSON Lines"),
    "soak": ("bot.tools.soak", "play many matches while injecting faults"),
    "render": ("bot.tools.render", "draw a record as a PNG"),
    "review": ("bot.tools.review", "review a record, to a file"),
    "engine": ("engine.tools.protocol", "speak the engine protocol on standard input and output"),
    "arena": ("engine.tools.arena", "play two engines against each other"),
    "bench": ("bot.tools.bench", "measure the search, the pictures or the bot under load"),
    "perft": ("engine.tools.perft", "count the move sequences from a position"),
    "train": ("engine.tools.train", "learn an evaluation again from self-play"),
    "puzzles": ("engine.tools.puzzles", "mine puzzles, or prove the shipped ones again"),
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="wallgo", description="Wall Go and Korridor for Discord.")
    parser.add_argument("--version", action="version", version=f"wallgo {VERSION}")
    add_subcommands(parser, COMMANDS, words[0] if words else None)
    args = parser.parse_args(words)
    try:
        return int(args.run(args) or 0)
    except KeyboardInterrupt:
        return 130


def add_subcommands(
    parser: argparse.ArgumentParser, commands: Mapping[str, tuple[str, str]], chosen: str | None
) -> None:
    subparsers = parser.add_subparsers(required=True, metavar="command")
    for name, (module_name, summary) in commands.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = import_module(module_name)
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)


if __name__ == "__main__":
    sys.exit(main())
