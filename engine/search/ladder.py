"""Each game's table of levels: how each plays, and what was measured of it. It needs no numba."""

import csv
from dataclasses import asdict, astuple, dataclass, replace
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from random import Random

from engine.game import Setup, State
from engine.search.attention import Attention
from engine.search.budget import UNLIMITED, Budget
from engine.search.levels import LEVELS, TIME_CAP_SECONDS, Level, SearchOptions

HURRIED_TOP_LEVEL = Level.LEVEL_14
"""The top level never searches less than this one, which one core can give to twenty people."""
_GAP_SHOWN = {"wallgo": 0.3, "korridor": 0.1}
"""With three or four players. `wallgo arena` measures it."""


@dataclass(frozen=True, slots=True)
class Rung:
    """One row of `engine/<game>/ai/ladder.csv`."""

    nodes: float
    """What a search may spend with two players."""
    multiplayer_nodes: float
    """The same with three or four."""
    depth: float
    """How many moves Korridor's two-player search looks ahead, or 0 for no limit."""
    careless: float
    """The share of its moves that it makes as a beginner does, without looking ahead."""
    overlooked: float
    """The share of moves that its search misses, as `Attention` describes."""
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


def write_ladder(game: str, rungs: dict[Level, Rung]) -> None:
    rows = [["level", *asdict(rungs[LEVELS[0]])]]
    for level, rung in rungs.items():
        rows.append([str(level.number), *(f"{value:.10g}" for value in astuple(rung))])
    with ladder_file(game).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
    ladder.cache_clear()


def ai_stamp(game: str) -> str:
    """Changes with the two-player weights, budgets and variety. What they measured stores it."""
    rungs = ladder(game).values()
    habits = [(it.nodes, it.depth, it.careless, it.overlooked, it.whim) for it in rungs]
    weights = (ladder_file(game).parent / "weights" / "duel.npy").read_bytes()
    variety = import_module(f"engine.{game}.ai.variety").VARIETY
    return sha256(weights + repr((habits, tuple(variety))).encode()).hexdigest()[:12]


def rating(game: str, level: Level) -> int:
    """On Elo's scale, where a lead of 400 wins ten games to one."""
    return round(ladder(game)[level].rating)


def gap_shown(setup: Setup) -> float:
    """How much of a gap between ratings shows in who finishes ahead, where rivals interfere."""
    return 1.0 if setup.players == 2 else _GAP_SHOWN[setup.game]


def move_seconds(game: str, level: Level) -> float:
    return ladder(game)[level].seconds


def rung_for(game: str, options: SearchOptions) -> Rung:
    rungs = ladder(game)
    rung = rungs[options.level]
    if options.level.above:
        return rung
    below, effort = rungs[HURRIED_TOP_LEVEL], min(options.effort, 1)
    return replace(
        rung,
        nodes=max(rung.nodes * effort, below.nodes),
        multiplayer_nodes=max(rung.multiplayer_nodes * effort, below.multiplayer_nodes),
    )


def budget_for(state: State, options: SearchOptions) -> Budget:
    if options.seconds is not None:
        return Budget(UNLIMITED, options.seconds)
    rung = rung_for(state.setup.game, options)
    nodes = rung.nodes if state.setup.players == 2 else rung.multiplayer_nodes
    return Budget(int(nodes), TIME_CAP_SECONDS, int(rung.depth) or UNLIMITED)


def level_afforded(state: State, options: SearchOptions, nodes: int, seconds: float) -> Level:
    """The highest level whose budget a search got that took so many nodes and seconds."""
    budget = budget_for(state, options)
    got = min(nodes, budget.nodes) if seconds >= budget.seconds else budget.nodes
    lower = reversed(LEVELS[: options.level.number])
    fitting = (level for level in lower if budget_for(state, SearchOptions(level)).nodes <= got)
    return next(fitting, LEVELS[0])


def attention_for(state: State, options: SearchOptions) -> Attention:
    rung = rung_for(state.setup.game, options)
    seed = Random(f"{options.seed} {state.ply}").getrandbits(62)
    return Attention(seed, rung.overlooked, rung.whim)


def is_careless(state: State, options: SearchOptions, alarmed: bool = False) -> bool:
    """Whether the level makes this move as a beginner does. An alarm makes that rarer."""
    share = rung_for(state.setup.game, options).careless
    luck = Random(f"careless {options.seed} {state.ply}").random()
    return luck < (share**2 if alarmed else share)
