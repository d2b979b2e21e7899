"""A game review: who was ahead, how accurately each seat played, and where the game turned."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, Self

from engine.game import Move, Setup, State
from engine.record import Record, read_record
from engine.registry import start
from engine.search.levels import Analysis

FORMAT = 1
REVIEW_SECONDS = 12.0
"""A slow host may take twice as long, which still ends a review within half a minute."""
TURNING_POINTS = 3

_POSITIONS_IN_A_SHORT_GAME = 30
# Once a game is all but decided its chances stop moving, and lost ground still tells moves apart.
_CHANCE_PER_POINT = 0.01
_MOST_POINTS = 10.0
_COST_THAT_HALVES_ACCURACY = 0.12
_DIGITS = 4


class Job(NamedTuple):
    """The arguments of one call of `engine.search.player.analyse`."""

    state: State
    seconds: float
    played: Move | None


@dataclass(frozen=True, slots=True)
class TurningPoint:
    ply: int
    """The number of moves before it, so it is move `ply + 1`."""
    seat: int
    played: Move
    better: Move
    loss: float
    """The chance to win that it gave away, from 0 to 1."""


@dataclass(frozen=True, slots=True)
class Review:
    setup: Setup
    chances: tuple[tuple[float, ...], ...]
    """Each seat's chance to win: at the start, then after each move."""
    accuracy: tuple[float | None, ...]
    """From 0 to 100 for each seat, or None for one that never had a choice."""
    turning_points: tuple[TurningPoint, ...]
    """The costliest moves in the order played: three, unless fewer moves cost anything."""

    def to_json(self) -> str:
        points = [
            [point.ply, point.seat, str(point.played), str(point.better), point.loss]
            for point in self.turning_points
        ]
        fields = {"chances": self.chances, "accuracy": self.accuracy, "turning_points": points}
        return json.dumps(
            {"format": FORMAT, "setup": str(self.setup), **fields}, separators=(",", ":")
        )

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Raises ValueError for what this version cannot read: review the game again then."""
        try:
            stored = json.loads(text)
            if stored["format"] != FORMAT:
                raise ValueError(f"a review in format {stored['format']}, not {FORMAT}")
            setup = read_record(f"{stored['setup']}:").setup
            read = start(setup).parse_move
            points = tuple(
                TurningPoint(ply, seat, read(played), read(better), loss)
                for ply, seat, played, better, loss in stored["turning_points"]
            )
            chances = tuple(map(tuple, stored["chances"]))
            return cls(setup, chances, tuple(stored["accuracy"]), points)
        except (LookupError, TypeError) as error:
            raise ValueError("not a stored review") from error


def review_jobs(record: Record, seconds: float = REVIEW_SECONDS) -> list[Job]:
    """Every position with a player to move, in order. They share `seconds` between them."""
    states = [state for state in record.states() if not state.outcome]
    each = seconds / max(len(states), _POSITIONS_IN_A_SHORT_GAME)
    played = (*record.moves, None)
    return [Job(state, each, played[state.ply]) for state in states]


def build_review(record: Record, analyses: Sequence[Analysis]) -> Review:
    """`analyses` answers `review_jobs(record)`, in the same order."""
    seats = record.setup.seats
    costs: dict[TurningPoint, float] = {}
    for (state, _, played), analysis in zip(review_jobs(record), analyses, strict=True):
        if state.turn and played and not state.must_pass():
            loss, cost = _cost(analysis, state.turn, played)
            costs[TurningPoint(state.ply, state.turn, played, analysis.best, loss)] = cost
    chances = [tuple(round(float(c), _DIGITS) for c in analysis.chances) for analysis in analyses]
    if outcome := record.final_state().outcome:
        chances.append(tuple((seat in outcome.winners) / len(outcome.winners) for seat in seats))
    worst = sorted((point for point in costs if costs[point]), key=lambda point: -costs[point])
    return Review(
        record.setup,
        tuple(chances),
        tuple(_accuracy([costs[point] for point in costs if point.seat == seat]) for seat in seats),
        tuple(sorted(worst[:TURNING_POINTS], key=lambda point: point.ply)),
    )


def _cost(analysis: Analysis, seat: int, played: Move) -> tuple[float, float]:
    """The chance that the move lost, and that with the ground that it lost added."""
    if played == analysis.best or analysis.played_chance is None:
        return 0.0, 0.0
    loss = round(max(0.0, float(analysis.chances[seat - 1] - analysis.played_chance)), _DIGITS)
    points = min(max(0.0, analysis.played_loss or 0.0), _MOST_POINTS)
    return loss, loss + _CHANCE_PER_POINT * points


def _accuracy(costs: Sequence[float]) -> float | None:
    if not costs:
        return None
    return round(100 * fmean(math.exp2(-cost / _COST_THAT_HALVES_ACCURACY) for cost in costs), 1)
