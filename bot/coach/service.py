"""The coach's work in the AI worker: behind live moves, and one position at a time.

Each method that could help in a match between people asks `fair_play` first.
"""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.coach import coach_rows, reports
from bot.coach.fair_play import FairPlay, Helped
from bot.coach.refusals import CoachRefusal
from bot.coach.reports import Report
from bot.i18n import N_
from bot.matches.model import Match
from bot.matches.store import MatchStore
from bot.refusals import Refused
from bot.workers.ai_worker import AiWorker
from bot.workers.lanes import aside
from engine.coach import advice, puzzles, review
from engine.coach.reasons import Reason
from engine.coach.review import REVIEW_SECONDS, Job, Mistake, Note
from engine.game import Move, Setup, State
from engine.record import Record, read_record
from engine.search.levels import Analysis, Level, Line, SearchOptions
from engine.search.player import analyse, best_lines, choose_move

T = TypeVar("T")
Progress = Callable[[int, int], Awaitable[None]]
"""Is told how many positions are done, and how many there are."""

HINT_SECONDS = 1.0
ANALYSIS_SECONDS = 0.8
BEST_MOVES = 3
_ANSWERS_REMEMBERED = 300
_FAREWELL_SECONDS = 3.0


class Errand(Enum):
    """A player has at most one of each under way. The value refuses a second."""

    HINT = N_("The coach is still thinking about your last hint.")
    REVIEW = N_("The coach is still reviewing a game for you. Ask again when it is done.")
    PUZZLE = N_("The coach is still checking your last move.")
    ANALYSIS = N_("The coach is still thinking about your last position.")


class Guess(NamedTuple):
    """The verdict on a try at the better move."""

    good: bool
    chance: float
    """The mover's chance to win after it."""


@dataclass
class _Draft:
    """A review under way. Players who ask for the same game share it."""

    first: list[Analysis] = field(default_factory=list)
    second: list[Analysis] = field(default_factory=list)
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


class Coach:
    def __init__(
        self,
        store: MatchStore,
        worker: AiWorker,
        fair_play: FairPlay,
        note_hint: Callable[[int], Awaitable[None]],
    ) -> None:
        self._fair_play = fair_play
        self._note_hint = note_hint
        self._store = store
        self._worker = worker
        self._errands: dict[tuple[int, Errand], asyncio.Task[Any]] = {}
        self._drafts: WeakValueDictionary[str, _Draft] = WeakValueDictionary()
        self._answers: LRUCache[Hashable, Any] = LRUCache(_ANSWERS_REMEMBERED)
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

    async def wait_out(self, user_id: int, errand: Errand) -> None:
        """For a page that has moved on from a question which is still being answered."""
        if task := self._errands.get((user_id, errand)):
            await asyncio.wait([task])

    async def close(self) -> None:
        """The first cancellation leaves a moment to tell the player, and the second does not."""
        self._closing = True
        tasks = set(self._errands.values())
        while tasks:
            for task in tasks:
                task.cancel()
            _done, tasks = await asyncio.wait(tasks, timeout=_FAREWELL_SECONDS)

    async def hint(self, user_id: int, match: Match, move: Move | None = None) -> Reason:
        """The best move is the first of the reason's line. With `move`, an earlier hint again."""
        await self._note_help(await self._fair_play.check_may_hint(user_id, match))
        if move is None:
            options = SearchOptions(
                Level.CHALLENGER,
                HINT_SECONDS,
                allies=match.seats.allies,
                departed=match.seats.departed,
            )
            move = await self._best_move(user_id, match.state, options)
        return await self._once(user_id, match.setup, advice.advise, match.state, move, live=True)

    async def best_moves(self, user_id: int, record: Record) -> list[Line]:
        """At the end of the record, best first. There are none once the game is over."""
        state = await self._analysable(user_id, record)
        if state.turn is None:
            return []
        asked = state, BEST_MOVES, ANALYSIS_SECONDS
        lines = await self._once(user_id, record.setup, best_lines, *asked)
        # The replies that it expects would be advice on the board one move later.
        return [
            replace(line, moves=line.moves[:1])
            if await self._fair_play.is_in_play(state.play(line.moves[0]))
            else line
            for line in lines
        ]

    async def why(self, user_id: int, record: Record, move: Move) -> Reason:
        """What speaks for a move at the end of the record."""
        state = await self._analysable(user_id, record)
        await self._fair_play.check_may_advise(state.play(move))
        return await self._once(user_id, record.setup, advice.advise, state, move)

    async def judge(
        self, user_id: int, puzzle: puzzles.Puzzle, line: tuple[Move, ...]
    ) -> puzzles.Verdict:
        return await self._once(
            user_id, puzzle.state.setup, puzzles.respond, puzzle, line, live=True
        )

    async def solution(self, user_id: int, puzzle: puzzles.Puzzle) -> Reason:
        return await self._once(user_id, puzzle.state.setup, puzzles.explain_solution, puzzle)

    async def report(self, user_id: int, digest: str) -> Report | None:
        """The stored review, if there is one."""
        if report := await reports.load(self._store.db, digest):
            await self._check_may_study(user_id, report.record)
        return report

    async def reviewed_record(self, digest: str) -> Record | None:
        row = await coach_rows.review(self._store.db, digest)
        return await aside(read_record, row["record"]) if row else None

    async def review(
        self, user_id: int, record: Record, progress: Progress, inherited: int = 0
    ) -> Report:
        """Review the game, but for the moves that its players inherited, and store the report."""
        await self._check_may_study(user_id, record)
        draft = self._drafts.setdefault(reports.digest_of(record, inherited), _Draft())

        async def work(jobs: list[Job], done: list[Analysis], count: int) -> None:
            while len(done) < len(jobs):
                await progress(min(len(draft.first), count - 1), count)
                async with draft.turn:
                    if len(done) < len(jobs):
                        job = jobs[len(done)]
                        done.append(await self._analyse(user_id, job))

        jobs = await aside(review.review_jobs, record, REVIEW_SECONDS, inherited)
        await work(jobs, draft.first, len(jobs))
        await work(review.second_looks(jobs, draft.first), draft.second, len(jobs))
        built = await aside(review.build_review, record, draft.first, draft.second, inherited)
        report = Report(record, built)
        await reports.save(self._store.db, report)
        return report

    async def note(self, user_id: int, report: Report, mistake: Mistake) -> Note:
        """The line that punishes a mistake, and the reason for the better move."""
        state = await self._before(report, mistake)
        if note := report.notes.get(mistake.ply):
            return note
        note = await self._once(user_id, state.setup, advice.annotate, state, mistake)
        await reports.save(
            self._store.db, replace(report, notes={**report.notes, mistake.ply: note})
        )
        return note

    async def guess(self, user_id: int, report: Report, mistake: Mistake, move: Move) -> Guess:
        """Any move that is about as good as the coach's own is right."""
        state = await self._before(report, mistake)
        state.play(move)
        best = report.review.chances[mistake.ply][mistake.seat - 1]
        if move in (mistake.better, mistake.played):
            loss = 0.0 if move == mistake.better else mistake.loss
        else:
            job = Job(state, ANALYSIS_SECONDS, move)
            loss = review.loss_of(job, await self._once(user_id, state.setup, analyse, *job))
        return Guess(loss < review.SMALL_LOSS, max(best - loss, 0.0))

    async def _before(self, report: Report, mistake: Mistake) -> State:
        """A review may pass through an opening that is in play, but gives no move for it."""
        state = await aside(report.record.until(mistake.ply).final_state)
        for board in (state, state.play(mistake.played)):
            await self._fair_play.check_may_advise(board)
        return state

    async def _analysable(self, user_id: int, record: Record) -> State:
        await self._note_help(await self._fair_play.check_may_analyse(user_id, record.states()))
        return await aside(record.final_state)

    async def _check_may_study(self, user_id: int, record: Record) -> None:
        await self._note_help(await self._fair_play.check_may_study(user_id, record))

    async def _note_help(self, helped: Helped) -> None:
        for match_id in helped:
            await self._note_hint(match_id)

    async def _once(
        self, user_id: int, setup: Setup, job: Callable[..., T], *args: Hashable, live: bool = False
    ) -> T:
        """Stepping through an answer asks for it again at each tap. `live` ranks it with moves."""
        answer: T | None = self._answers.get((job, args))
        if answer is None:
            answer = await self._worker.run(job, *args, setup=setup, owner=user_id, live=live)
            self._answers[job, args] = answer
        return answer

    async def _analyse(self, user_id: int, job: Job) -> Analysis:
        setup = job.state.setup
        return await self._worker.run(analyse, *job, setup=setup, owner=user_id, live=False)

    async def _best_move(self, user_id: int, state: State, options: SearchOptions) -> Move:
        def hurried(effort: float) -> tuple[object, ...]:
            return state, replace(options, seconds=HINT_SECONDS * effort)

        choice = await self._worker.run(
            choose_move,
            state,
            options,
            setup=state.setup,
            owner=user_id,
            live=True,
            seconds=HINT_SECONDS,
            hurried=hurried,
        )
        return choice.move
