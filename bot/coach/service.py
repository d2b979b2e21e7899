"""The coach's work in the AI worker: behind live moves, and one position at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from bot.coach import reports
from bot.coach.refusals import CoachRefusal
from bot.coach.reports import Report
from bot.i18n import N_
from bot.matches.model import Match
from bot.refusals import Refused
from bot.storage.database import Database
from bot.workers.ai_worker import AiWorker
from engine.coach import puzzles
from engine.coach.hints import Reason, explain
from engine.coach.review import REVIEW_SECONDS, build_review, review_jobs
from engine.game import Move, Setup, State
from engine.record import Record
from engine.search.levels import Analysis, Level, SearchOptions
from engine.search.player import analyse, choose_move

T = TypeVar("T")
Progress = Callable[[int, int], Awaitable[None]]
"""Is told how many positions are done, and how many there are."""

HINT_SECONDS = 1.0
_FAREWELL_SECONDS = 3.0


class Errand(Enum):
    """A player has at most one of each under way. The value refuses a second."""

    HINT = N_("The coach is still thinking about your last hint.")
    REVIEW = N_("The coach is still reviewing a game for you. Ask again when it is done.")
    PUZZLE = N_("The coach is still checking your last move.")


@dataclass
class _Draft:
    """A review under way. Players who ask for the same game share it."""

    analyses: list[Analysis] = field(default_factory=list)
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


class Coach:
    def __init__(self, db: Database, worker: AiWorker) -> None:
        self._db = db
        self._worker = worker
        self._errands: dict[tuple[int, Errand], asyncio.Task[Any]] = {}
        self._drafts: WeakValueDictionary[Record, _Draft] = WeakValueDictionary()
        self._closing = False

    @contextmanager
    def errand(self, user_id: int, errand: Errand) -> Iterator[None]:
        """The task that is inside this block when the bot closes is cancelled."""
        if self._closing:
            raise Refused(CoachRefusal.RESTARTING)
        if (user_id, errand) in self._errands:
            raise Refused(errand)
        task = asyncio.current_task()
        assert task
        self._errands[user_id, errand] = task
        try:
            yield
        finally:
            del self._errands[user_id, errand]

    async def close(self) -> None:
        """The first cancellation leaves a moment to tell the player, and the second does not."""
        self._closing = True
        tasks = set(self._errands.values())
        while tasks:
            for task in tasks:
                task.cancel()
            _done, tasks = await asyncio.wait(tasks, timeout=_FAREWELL_SECONDS)

    async def hint(self, user_id: int, match: Match) -> tuple[Move, Reason]:
        options = SearchOptions(
            Level.CHALLENGER, HINT_SECONDS, allies=match.allies, departed=match.departed
        )
        choice = await self._run(user_id, match.setup, choose_move, match.state, options)
        return choice.move, await self.reason(user_id, match.state, choice.move)

    async def reason(self, user_id: int, state: State, move: Move) -> Reason:
        return await self._run(user_id, state.setup, explain, state, move)

    async def judge(
        self, user_id: int, puzzle: puzzles.Puzzle, line: tuple[Move, ...]
    ) -> puzzles.Verdict:
        return await self._run(user_id, puzzle.state.setup, puzzles.respond, puzzle, line)

    async def review(self, user_id: int, record: Record, progress: Progress) -> Report:
        """Review the game, and store the report."""
        jobs = review_jobs(record, REVIEW_SECONDS)
        draft = self._drafts.setdefault(record, _Draft())
        while len(draft.analyses) < len(jobs):
            await progress(len(draft.analyses), len(jobs))
            async with draft.turn:
                if len(draft.analyses) < len(jobs):
                    job = jobs[len(draft.analyses)]
                    draft.analyses.append(await self._run(user_id, record.setup, analyse, *job))
        review = build_review(record, draft.analyses)
        reasons = [
            await self.reason(user_id, jobs[point.ply].state, point.better)
            for point in review.turning_points
        ]
        report = Report(record, review, tuple(reasons))
        await reports.save(self._db, report)
        return report

    async def _run(self, user_id: int, setup: Setup, job: Callable[..., T], *args: object) -> T:
        return await self._worker.run(job, *args, setup=setup, owner=user_id, live=False)
