"""Challenger without its variety: the yardstick for what that costs."""

from dataclasses import replace

from engine.korridor.ai import player
from engine.korridor.rules import KorridorState
from engine.search.levels import Choice, SearchOptions


def choose(state: KorridorState, options: SearchOptions) -> Choice:
    return player.choose(state, replace(options, varied=False))
