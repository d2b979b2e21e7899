"""How much luck has a say among nearly equal moves. It needs no numba."""

from random import Random
from typing import NamedTuple

from engine.search.levels import Level
from engine.wallgo.rules import WallGoState


class Variety(NamedTuple):
    """In squares. Most is spent early, since a learned win must be left before the game is lost."""

    placing: float = 0.5
    early: float = 0.3
    late: float = 0.12
    early_walls: int = 12
    last_shallow_level: int = 11
    shallow_factor: float = 2
    """A short search has one main line, and errs alike in it. So it gets so many times as much,
    and its budget strays by up to this factor."""


VARIETY = Variety()
_MULTIPLAYER_SHARE = 0.4
"""So much of it is enough where several rivals each vary."""


def variety_at(state: WallGoState, level: Level) -> float:
    turning = VARIETY.early if len(state.walls) < VARIETY.early_walls else VARIETY.late
    whim = VARIETY.placing if state.placing else turning
    return whim * (_factor(state, level) if state.setup.players == 2 else _MULTIPLAYER_SHARE)


def budget_luck(state: WallGoState, level: Level, seed: int) -> float:
    """What this move's budget is multiplied by."""
    return float(_factor(state, level) ** Random(seed).uniform(-1, 1))


def _factor(state: WallGoState, level: Level) -> float:
    is_shallow = state.setup.players == 2 and level.number <= VARIETY.last_shallow_level
    return VARIETY.shallow_factor if is_shallow else 1
