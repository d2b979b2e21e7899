"""Which of the AI's jobs goes next, and how long it may think. It reads no clock of its own."""

import math
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from engine.game import Setup

QUICKEST_SECONDS = 0.01
HEAD_START_SECONDS = 0.5
"""Counts as waited already, so that a cheap job is ahead from the moment that it arrives."""
COACH_WEIGHT = 10
"""The coach's work waits as a move would that takes this many times as long."""

RUSH_SECONDS = 10.0
RUSH_SHARE = 0.5
"""Those who asked for a deep search in the last `RUSH_SECONDS` share this part of that time."""
BACKLOG_SECONDS = 1.5
"""Other people's moves that wait just now share this much."""
LEAST_EFFORT = 0.1
"""The levels have a floor about here, so asking for less would only look like a slow host."""

_PACE_MEMORY = 0.9


@dataclass(slots=True, eq=False)
class Job:
    function: Callable[..., Any]
    args: tuple[object, ...]
    setup: Setup
    owner: int
    live: bool
    seconds: float
    """What it is expected to take, on the machine that measured the levels."""
    hurried: Callable[[float], tuple[object, ...]] | None = None
    """For a search that can be cut short: its arguments for a given share of `seconds`."""
    asked_at: float = 0.0
    effort: float = 1.0
    losses: int = 0
    """How many processes died or hung on it."""
    answer: Future[Any] = field(default_factory=Future)

    @property
    def arguments(self) -> tuple[object, ...]:
        return self.hurried(self.effort) if self.hurried and self.effort < 1 else self.args


class JobQueue:
    """Serves the job that has waited longest for its size: cheap ones first, and all in time."""

    def __init__(self, cores: int = 1) -> None:
        self._cores = cores
        self._waiting: list[Job] = []
        self._searchers: dict[int, float] = {}
        """When each last asked for a search that can be cut short."""
        self._expected = self._taken = 1.0

    def add(self, job: Job) -> None:
        self._waiting.append(job)
        if job.hurried:
            self._searchers[job.owner] = job.asked_at

    def take(self, now: float, can_run: Callable[[Job], bool] = lambda _job: True) -> Job | None:
        self._waiting = [job for job in self._waiting if not job.answer.cancelled()]
        # Somebody with many matches gets no more of the AI than anyone else.
        owned = Counter(job.owner for job in self._waiting)

        def urgency(job: Job) -> float:
            size = _size(job.seconds, job.live) * owned[job.owner]
            return (now - job.asked_at + HEAD_START_SECONDS) / size

        job = max(filter(can_run, self._waiting), key=urgency, default=None)
        if job is not None:
            self._waiting.remove(job)
            job.effort = self._effort(job, self._allowance(now, job.owner))
        return job

    def record(self, job: Job, seconds: float) -> None:
        """Learn how slow this host is, so that a shortened search really takes its share."""
        if job.hurried:
            self._expected = self._expected * _PACE_MEMORY + job.seconds * job.effort
            self._taken = self._taken * _PACE_MEMORY + seconds

    def wait_for(self, seconds: float, live: bool, now: float) -> float:
        """About how long a job of that size would wait for those that go before it."""
        allowance, size = self._allowance(now), _size(seconds, live)
        ahead = (job for job in self._waiting if _size(job.seconds, job.live) <= 2 * size)
        work = sum(job.seconds * self._effort(job, allowance) for job in ahead)
        return work * self._slowness / self._cores

    @property
    def _slowness(self) -> float:
        # Openings and forced moves take no time, which says nothing of the next search.
        return max(1.0, self._taken / self._expected)

    def _effort(self, job: Job, allowance: float) -> float:
        if job.hurried is None:
            return 1.0
        share = allowance / (max(job.seconds, QUICKEST_SECONDS) * self._slowness)
        return min(1.0, max(LEAST_EFFORT, share))

    def _allowance(self, now: float, owner: int | None = None) -> float:
        """In a rush the queue is often empty for a moment, so those who will be back count too."""
        self._searchers = {
            owner: at for owner, at in self._searchers.items() if now - at < RUSH_SECONDS
        }
        people = len(self._searchers)
        # Or a player could weaken the top level by opening many matches.
        waiting = sum(job.live and job.owner != owner for job in self._waiting)
        return self._cores * min(
            RUSH_SECONDS * RUSH_SHARE / people if people > self._cores else math.inf,
            BACKLOG_SECONDS / waiting if waiting else math.inf,
        )


def _size(seconds: float, live: bool) -> float:
    return max(seconds, QUICKEST_SECONDS) * (1 if live else COACH_WEIGHT)
