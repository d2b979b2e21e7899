"""`wallgo bench`: picks a benchmark. With none named, it measures the search."""

import argparse

from engine.tools import bench as search
from engine.tools.subcommands import add_subcommands

BENCHMARKS = {
    "search": ("engine.tools.bench", "nodes a second, depth and a node count (the default)"),
    "review": ("engine.tools.bench_review", "how often the review names a planted blunder"),
    "reasons": ("engine.tools.bench_reasons", "the share of hints and solutions with a reason"),
    "picture": ("bot.devtools.bench.picture", "the time and size of the board pictures"),
    "buttons": ("bot.devtools.bench.buttons", "the pictures and taps that a move costs"),
    "load": ("bot.devtools.bench.load", "the bot's answers while many matches are played"),
    "crowd": ("bot.devtools.bench.crowd", "the AI's answers while many people want it"),
    "web": ("bot.devtools.bench.web", "the touch board with many open pages"),
    "scale": ("bot.devtools.bench.scale", "the database with many stored matches"),
    "restart": ("bot.devtools.bench.restart", "the clocks and boards after an hour's downtime"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    search.add_arguments(parser)
    add_subcommands(parser, BENCHMARKS, "benchmark", required=False)


run = search.run
