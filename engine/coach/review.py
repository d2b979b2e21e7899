"""A game review: who was ahead, how accurately each seat played, and its real mistakes."""

import json
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from statistics import fmean
from typing import NamedTuple, Self

from engine.coach.games import explainer
from engine.coach.reasons import Reason
from engine.game import Move, Seat, Setup, State
from engine.record import read_record
from engine.registry import start
from engine.search.levels import Analysis

FORMAT = 1
SMALL_LOSS = 0.05
"""A move that gives away less than this is as good as the best."""

# Once a game is all but decided its chances stop moving, and lost ground still tells moves apart.
_CHANCE_PER_POINT = 0.01
_MOST_POINTS = 10.0
_COST_THAT_HALVES_ACCURACY = 0.12
_HOPELESS, _SAFE = 0.0001, 0.99
DIGITS = 4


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
    ground: int = 0
    """The squares or steps that it gave away, if it is marked for those alone."""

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
    """Each seat's chance to win: at the start, then after each move. Empty where unknown."""
    accuracy: tuple[float | None, ...]
    """From 0 to 100 for each seat. None for one that never had a choice, or while under way."""
    mistakes: tuple[Mistake, ...]
    """In the order played."""
    inherited: int = 0
    """So many moves were there before the players took over, and are not judged."""
    losses: tuple[float | None, ...] = ()
    """The chance that each move gave away. None if it was forced or inherited."""
    costs: tuple[float | None, ...] = ()
    """The same with the ground that it lost added. Earlier releases stored neither."""

    def mistake_at(self, ply: int) -> Mistake | None:
        return next((mistake for mistake in self.mistakes if mistake.ply == ply), None)

    def judgement(self, ply: int, seat: Seat) -> tuple[float, float]:
        """A chosen move's loss and cost. Where they were not stored, the chances tell them."""
        if self.costs:
            return self.losses[ply] or 0.0, self.costs[ply] or 0.0
        if mistake := self.mistake_at(ply):
            return mistake.loss, mistake.loss
        drop = self.chances[ply][seat - 1] - self.chances[ply + 1][seat - 1]
        loss = round(min(max(drop, 0.0), Grade.INACCURACY.value), DIGITS)
        return loss, loss

    def without(self, plies: Collection[int]) -> Self:
        """Silent on these positions, and on the moves that lead to them or from them."""
        chances = tuple(() if ply in plies else row for ply, row in enumerate(self.chances))
        moves = {*plies, *(ply - 1 for ply in plies)}
        kept = tuple(mistake for mistake in self.mistakes if mistake.ply not in moves)
        losses, costs = (
            tuple(None if ply in moves else each for ply, each in enumerate(figures))
            for figures in (self.losses, self.costs)
        )
        return replace(self, chances=chances, mistakes=kept, losses=losses, costs=costs)

    def to_json(self) -> str:
        points = [
            [m.ply, m.seat, str(m.played), str(m.better), m.loss, m.ground] for m in self.mistakes
        ]
        fields = {"chances": self.chances, "accuracy": self.accuracy, "turning_points": points}
        each = {"inherited": self.inherited, "losses": self.losses, "costs": self.costs}
        return json.dumps(
            {"format": FORMAT, "setup": str(self.setup), **fields, **each},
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
                Mistake(ply, seat, read(played), read(better), loss, *ground)
                for ply, seat, played, better, loss, *ground in stored["turning_points"]
                if grade_of(loss) or any(ground)
            )
            chances, accuracy = tuple(map(tuple, stored["chances"])), tuple(stored["accuracy"])
            losses, costs = (tuple(stored.get(name, ())) for name in ("losses", "costs"))
            return cls(
                setup, chances, accuracy, mistakes, stored.get("inherited", 0), losses, costs
            )
        except (LookupError, TypeError) as error:
            raise ValueError("not a stored review") from error


def loss_of(job: Job, analysis: Analysis) -> float:
    """The chance to win that the job's move gives away."""
    if job.played == analysis.best or analysis.played_chance is None or not job.state.turn:
        return 0.0
    best = analysis.chances[job.state.turn - 1]
    return round(max(0.0, float(best - analysis.played_chance)), DIGITS)


def mistake_of(job: Job, analysis: Analysis) -> Mistake | None:
    """The chances are those of the best play. People still turn a game that they call decided."""
    state, loss = job.state, loss_of(job, analysis)
    if not (state.turn and job.played) or job.played == analysis.best:
        return None
    made = Mistake(state.ply, state.turn, job.played, analysis.best, loss)
    if grade_of(loss):
        return made
    chance, ground = analysis.chances[state.turn - 1], analysis.played_loss or 0.0
    is_open = chance > _HOPELESS and chance - loss < _SAFE
    is_much = ground >= explainer(state.setup.game).MUCH_GROUND
    return replace(made, ground=round(ground)) if is_open and is_much else None


def is_good(job: Job, analysis: Analysis, mistake: Mistake) -> bool:
    """Whether the job's move is about as good as the best, where that mistake was made."""
    keeps_ground = not mistake.ground or (analysis.played_loss or 0.0) < mistake.ground / 3
    return loss_of(job, analysis) < SMALL_LOSS and keeps_ground


def cost_of(job: Job, analysis: Analysis) -> float:
    """The chance that the move lost, with the ground that it lost added."""
    points = 0.0 if job.played == analysis.best else analysis.played_loss or 0.0
    ground = _CHANCE_PER_POINT * min(max(0.0, float(points)), _MOST_POINTS)
    return round(loss_of(job, analysis) + ground, DIGITS)


def accuracy_of(costs: Sequence[float]) -> float | None:
    if not costs:
        return None
    return round(100 * fmean(math.exp2(-cost / _COST_THAT_HALVES_ACCURACY) for cost in costs), 1)
