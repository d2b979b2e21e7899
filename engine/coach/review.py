"""A game review: who was ahead, how accurately each seat played, and its real mistakes."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from statistics import fmean
from typing import NamedTuple, Self

from engine.coach.reasons import Reason
from engine.game import Move, Seat, Setup, State
from engine.record import Record, read_record
from engine.registry import start
from engine.search.levels import Analysis

FORMAT = 1
REVIEW_SECONDS = 12.0
"""For the first look at every position. Suspected mistakes then get a second, longer one."""
MOST_MISTAKES = 12
SMALL_LOSS = 0.05
"""A move that gives away less than this is as good as the best."""

_POSITIONS_IN_A_SHORT_GAME = 30
_SECOND_LOOK = 2
# Once a game is all but decided its chances stop moving, and lost ground still tells moves apart.
_CHANCE_PER_POINT = 0.01
_MOST_POINTS = 10.0
_COST_THAT_HALVES_ACCURACY = 0.12
_DIGITS = 4


class Grade(Enum):
    """Each value is the least chance to win that such a move gives away."""

    BLUNDER = 0.35
    MISTAKE = 0.2
    INACCURACY = 0.1


def grade_of(loss: float) -> Grade | None:
    return next((grade for grade in Grade if loss >= grade.value), None)


class Job(NamedTuple):
    """The arguments of one call of `engine.search.player.analyse`."""

    state: State
    seconds: float
    played: Move | None


@dataclass(frozen=True, slots=True)
class Mistake:
    ply: int
    """The number of moves before it, so it is move `ply + 1`."""
    seat: Seat
    played: Move
    better: Move
    loss: float
    """The chance to win that it gave away, from 0 to 1."""

    @property
    def grade(self) -> Grade:
        return grade_of(self.loss) or Grade.INACCURACY


class Note(NamedTuple):
    """What the coach has to say on a mistake."""

    punishment: tuple[Move, ...]
    """The move that was played, and the best play after it."""
    reason: Reason
    """For the better move."""


@dataclass(frozen=True, slots=True)
class Review:
    setup: Setup
    chances: tuple[tuple[float, ...], ...]
    """Each seat's chance to win: at the start, then after each move."""
    accuracy: tuple[float | None, ...]
    """From 0 to 100 for each seat, or None for one that never had a choice."""
    mistakes: tuple[Mistake, ...]
    """In the order played."""
    inherited: int = 0
    """So many moves were there before the players took over, and are not judged."""
    move_accuracy: tuple[float | None, ...] = ()
    """Of each move, or None where it is not judged. Empty in older reviews."""

    def to_json(self) -> str:
        points = [[m.ply, m.seat, str(m.played), str(m.better), m.loss] for m in self.mistakes]
        fields = {"chances": self.chances, "accuracy": self.accuracy, "turning_points": points}
        fields["move_accuracy"] = self.move_accuracy
        return json.dumps(
            {"format": FORMAT, "setup": str(self.setup), "inherited": self.inherited, **fields},
            separators=(",", ":"),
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
            # Older reviews list the three costliest moves, however little they cost.
            mistakes = tuple(
                Mistake(ply, seat, read(played), read(better), loss)
                for ply, seat, played, better, loss in stored["turning_points"]
                if grade_of(loss)
            )
            chances, accuracy = tuple(map(tuple, stored["chances"])), tuple(stored["accuracy"])
            by_move = tuple(stored.get("move_accuracy", ()))
            return cls(setup, chances, accuracy, mistakes, stored.get("inherited", 0), by_move)
        except (LookupError, TypeError) as error:
            raise ValueError("not a stored review") from error


def review_jobs(record: Record, seconds: float = REVIEW_SECONDS, inherited: int = 0) -> list[Job]:
    """Every position with a player to move, in order. They share `seconds` between them."""
    states = [state for state in record.states() if not state.outcome]
    each = seconds / max(len(states), _POSITIONS_IN_A_SHORT_GAME)
    played = (*[None] * inherited, *record.moves[inherited:], None)
    return [Job(state, each, played[state.ply]) for state in states]


def second_looks(jobs: Sequence[Job], analyses: Sequence[Analysis]) -> list[Job]:
    """Longer searches of the suspected mistakes, whose answers replace the first ones."""
    suspects = _mistakes(jobs, analyses)
    return [jobs[m.ply]._replace(seconds=jobs[m.ply].seconds * _SECOND_LOOK) for m in suspects]


def build_review(
    record: Record, analyses: Sequence[Analysis], second: Sequence[Analysis], inherited: int = 0
) -> Review:
    """`analyses` answers `review_jobs`, and `second` answers `second_looks`."""
    seats, jobs = record.setup.seats, review_jobs(record, inherited=inherited)
    suspects = second_looks(jobs, analyses)
    again = {job.state.ply: each for job, each in zip(suspects, second, strict=True)}
    analyses = [again.get(ply, analysis) for ply, analysis in enumerate(analyses)]
    costs: dict[Seat, list[float]] = {seat: [] for seat in seats}
    by_move: list[float | None] = [None] * len(record.moves)
    for job, analysis in zip(jobs, analyses, strict=True):
        if job.state.turn and job.played and not job.state.must_pass():
            costs[job.state.turn].append(cost := _cost(job, analysis))
            by_move[job.state.ply] = _accuracy([cost])
    chances = [tuple(round(float(c), _DIGITS) for c in analysis.chances) for analysis in analyses]
    if outcome := record.final_state().outcome:
        chances.append(tuple((seat in outcome.winners) / len(outcome.winners) for seat in seats))
    accuracy = tuple(_accuracy(costs[seat]) for seat in seats)
    confirmed = tuple(_mistakes(suspects, second))
    return Review(record.setup, tuple(chances), accuracy, confirmed, inherited, tuple(by_move))


def loss_of(job: Job, analysis: Analysis) -> float:
    """The chance to win that the job's move gives away."""
    if job.played == analysis.best or analysis.played_chance is None or not job.state.turn:
        return 0.0
    best = analysis.chances[job.state.turn - 1]
    return round(max(0.0, float(best - analysis.played_chance)), _DIGITS)


def _mistakes(jobs: Sequence[Job], analyses: Sequence[Analysis]) -> list[Mistake]:
    """The costliest ones, in the order played."""
    found = [
        Mistake(job.state.ply, job.state.turn, job.played, analysis.best, loss)
        for job, analysis in zip(jobs, analyses, strict=True)
        if job.state.turn and job.played and grade_of(loss := loss_of(job, analysis))
    ]
    worst = sorted(found, key=lambda mistake: -mistake.loss)[:MOST_MISTAKES]
    return sorted(worst, key=lambda mistake: mistake.ply)


def _cost(job: Job, analysis: Analysis) -> float:
    """The chance that the move lost, with the ground that it lost added."""
    points = 0.0 if job.played == analysis.best else analysis.played_loss or 0.0
    return loss_of(job, analysis) + _CHANCE_PER_POINT * min(max(0.0, points), _MOST_POINTS)


def _accuracy(costs: Sequence[float]) -> float | None:
    if not costs:
        return None
    return round(100 * fmean(math.exp2(-cost / _COST_THAT_HALVES_ACCURACY) for cost in costs), 1)
