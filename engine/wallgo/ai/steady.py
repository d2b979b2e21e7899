"""Challenger without its variety: the yardstick for what that costs."""

from dataclasses import replace

from engine.game import State
from engine.search.levels import Choice, SearchOptions
from engine.wallgo.ai import player


def choose(state: State, options: SearchOptions) -> Choice:
    return player.choose(state, replace(options, varied=False))
