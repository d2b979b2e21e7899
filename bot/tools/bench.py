"""`wallgo bench`: picks a benchmark. With none named, it measures the search."""

import argparse

from engine.tools import bench as search
from engine.tools.subcommands import add_subcommands

BENCHMARKS = {
    "search": ("engine.tools.bench", "nodes a second, depth and a node count (the default)"),
    "review": ("engine.tools.bench_review", "how often the review names a planted blunder"),
    "reasons": ("engine.tools.bench_reasons", "the share of hints and solutions with a reason"),
    "picture": ("bot.tools.bench_picture", "the time and size of the board pictures"),
    "buttons": ("bot.tools.bench_buttons", "the pictures and taps that a move costs"),
    "load": ("bot.tools.bench_load", "the bot's answers while many matches are played"),
    "crowd": ("bot.tools.bench_crowd", "the AI's answers while many people want it"),
    "web": ("bot.tools.bench_web", "the touch board with many open pages"),
    "scale": ("bot.tools.bench_scale", "the database with many stored matches"),
    "restart": ("bot.tools.bench_restart", "the clocks and boards after an hour's downtime"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    search.add_arguments(parser)
    add_subcommands(parser, BENCHMARKS, "benchmark", required=False)


run = search.run
