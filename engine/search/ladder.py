"""Each game's table of levels: how each plays, and what was measured of it. It needs no numba."""

import csv
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from engine.search.levels import Level, SearchOptions

HURRIED_TOP_LEVEL = Level.LEVEL_14
"""The top level never searches less than this one, which one core can give to twenty people."""


@dataclass(frozen=True, slots=True)
class Rung:
    """One row of `engine/<game>/ai/ladder.csv`."""

    nodes: float
    """What a search may spend with two players."""
    careless: float
    """The share of its moves that it makes as a beginner does, without looking ahead."""
    overlooked: float
    """The share of its moves that a search does not notice."""
    whim: float
    """How many squares or steps a passing fancy for a move can outweigh."""
    rating: float
    seconds: float
    """The mean processor time of a move, on the machine that fitted the ratings."""


def ladder_file(game: str) -> Path:
    return Path(__file__).parents[1] / game / "ai" / "ladder.csv"


@cache
def ladder(game: str) -> dict[Level, Rung]:
    with ladder_file(game).open(encoding="utf-8", newline="") as file:
        return {
            Level(row.pop("level")): Rung(**{name: float(text) for name, text in row.items()})
            for row in csv.DictReader(file)
        }


def rating(game: str, level: Level) -> int:
    """On Elo's scale, where a lead of 400 wins ten games to one."""
    return round(ladder(game)[level].rating)


def move_seconds(game: str, level: Level) -> float:
    return ladder(game)[level].seconds


def rung_for(game: str, options: SearchOptions) -> Rung:
    rungs = ladder(game)
    rung = rungs[options.level]
    if options.level.above:
        return rung
    least = rungs[HURRIED_TOP_LEVEL].nodes
    return replace(rung, nodes=max(rung.nodes * min(options.effort, 1), least))
