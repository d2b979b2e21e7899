"""A review in the making, from coarse to fine. It says what to search, and searches nothing.

A glance at every position draws the whole graph at once, and the blunders that it suspects are
checked next. Then each position gets its proper look, and each new suspect a long one.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from engine.coach.review import (
    DIGITS,
    Grade,
    Job,
    Mistake,
    Review,
    accuracy_of,
    cost_of,
    loss_of,
    mistake_of,
)
from engine.record import Record
from engine.search.levels import Analysis

REVIEW_SECONDS = 12.0
"""The node budget that the positions share for their proper look."""
MOST_MISTAKES = 12
MOST_LONG_LOOKS = 18
LONG_LOOK = 1 / 15
"""Of the budget. No move is marked without one."""
GLANCE = 1 / 16
"""Of a proper look."""

_POSITIONS_IN_A_SHORT_GAME = 30
_EARLY_LONG_LOOKS = 6
_GLANCING_BATCHES = 3
_BATCH_SECONDS = 0.3
"""A game's move never waits long behind one."""
_CERTAIN = 0.9999
_SHARE_OF_THE_LOOKS = 0.9
"""Of the progress. How many long ones will follow is not known."""


class Reviewer:
    def __init__(self, record: Record, seconds: float = REVIEW_SECONDS, inherited: int = 0) -> None:
        states = list(record.states())
        self._record, self._seconds, self._inherited = record, seconds, inherited
        self._outcome = states[-1].outcome
        undecided = states[:-1] if self._outcome else states
        each = seconds / max(len(undecided), _POSITIONS_IN_A_SHORT_GAME)
        played = (*[None] * inherited, *record.moves[inherited:], None)
        self._jobs = [Job(state, each, played[ply]) for ply, state in enumerate(undecided)]
        self._chosen = [bool(job.played) and not job.state.must_pass() for job in self._jobs]
        self._seen: dict[int, Analysis] = {}
        self._looked: set[int] = set()
        self._checked: set[int] = set()
        self._asked: Sequence[int] = ()
        self._counted: tuple[set[int], ...] = ()
        self.is_whole = False

    @property
    def progress(self) -> float:
        return 1.0 if self.is_whole else _SHARE_OF_THE_LOOKS * len(self._looked) / len(self._jobs)

    def batches(self) -> Iterator[list[Job]]:
        """`take` must have each one's answers before the next is asked for."""
        plies, each = range(len(self._jobs)), self._jobs[0].seconds
        for first in range(min(_GLANCING_BATCHES, len(plies))):
            yield self._ask(plies[first::_GLANCING_BATCHES], each * GLANCE)
        yield from self._long_looks(Grade.MISTAKE.value, _EARLY_LONG_LOOKS)
        rest = [ply for ply in plies if ply not in self._checked]
        size = max(1, int(_BATCH_SECONDS / each))
        for first in range(0, len(rest), size):
            yield self._ask(rest[first : first + size], each, self._looked)
        yield from self._long_looks(0, MOST_LONG_LOOKS)
        self.is_whole = True

    def take(self, analyses: Sequence[Analysis]) -> None:
        self._seen.update(zip(self._asked, analyses, strict=True))
        for plies in self._counted:
            plies.update(self._asked)

    def review(self) -> Review:
        """So far. A mistake that it has once named stays."""
        setup, mistakes = self._record.setup, self._mistakes()
        plies = range(len(self._record.moves))
        judged = [(self._jobs[ply], self._seen[ply]) if self.is_whole else None for ply in plies]
        judged = [it if chosen else None for it, chosen in zip(judged, self._chosen, strict=False)]
        losses, costs = (tuple(it and of(*it) for it in judged) for of in (loss_of, cost_of))
        turns = [(job.state.turn, cost) for job, cost in zip(self._jobs, costs, strict=False)]
        accuracy = tuple(
            accuracy_of([cost for turn, cost in turns if turn == seat and cost is not None])
            for seat in setup.seats
        )
        chances = self._chances(mistakes)
        return Review(setup, chances, accuracy, mistakes, self._inherited, losses, costs)

    def _ask(self, plies: Sequence[int], seconds: float, *counted: set[int]) -> list[Job]:
        self._asked, self._counted = plies, counted
        return [self._jobs[ply]._replace(seconds=seconds) for ply in plies]

    def _long_looks(self, least: float, most: int) -> Iterator[list[Job]]:
        while len(self._checked) < most and (ply := self._suspect(least)) is not None:
            yield self._ask([ply], self._seconds * LONG_LOOK, self._looked, self._checked)

    def _suspect(self, least: float) -> int | None:
        """The costliest of the seat with the fewest, or an Easy AI's would crowd out a person's."""
        marked = Counter(mistake.seat for mistake in self._mistakes())
        suspects = [
            (marked[made.seat], -made.loss, ply)
            for ply in self._seen.keys() - self._checked
            if (made := self._mistake(ply)) and made.loss >= least
        ]
        return min(suspects)[2] if suspects and marked.total() < MOST_MISTAKES else None

    def _mistake(self, ply: int) -> Mistake | None:
        return mistake_of(self._jobs[ply], self._seen[ply])

    def _mistakes(self) -> tuple[Mistake, ...]:
        return tuple(filter(None, map(self._mistake, sorted(self._checked))))

    def _chances(self, mistakes: Sequence[Mistake]) -> tuple[tuple[float, ...], ...]:
        known = (self._seen.get(ply) for ply in range(len(self._jobs)))
        rows = [analysis.chances if analysis else () for analysis in known]
        # The graph drops by just what the coach says that a mistake cost, unless it knows better.
        for mistake in mistakes:
            if mistake.ply + 1 < len(rows) and max(rows[mistake.ply + 1]) < _CERTAIN:
                after = max(0.0, rows[mistake.ply][mistake.seat - 1] - mistake.loss)
                rows[mistake.ply + 1] = _with_share(rows[mistake.ply + 1], mistake.seat - 1, after)
        if self._outcome:
            winners = self._outcome.winners
            rows.append(tuple((s in winners) / len(winners) for s in self._record.setup.seats))
        return tuple(tuple(round(float(chance), DIGITS) for chance in row) for row in rows)


def _with_share(chances: Sequence[float], index: int, share: float) -> tuple[float, ...]:
    """The others divide the rest as they did before."""
    others = sum(chances) - chances[index]
    return tuple(
        share if at == index else (1 - share) * (old / others if others else 1 / (len(chances) - 1))
        for at, old in enumerate(chances)
    )
