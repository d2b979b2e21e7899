"""`wallgo train`: learns a game's evaluation again from self-play."""

import argparse

from engine.registry import GAMES
from engine.tools.subcommands import add_subcommands


def add_arguments(parser: argparse.ArgumentParser) -> None:
    trainers = {
        game.name: (f"engine.{game.name}.ai.training", f"learn the evaluation of {game.title}")
        for game in GAMES.values()
    }
    add_subcommands(parser, trainers, "game")
