"""Reviews of whole games. One goes on in the background, whoever stays to watch it.

Each look at one, stored or under way, passes `fair_play` anew.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from cachetools import LRUCache

from bot.background import Background
from bot.coach import coach_rows, reports
from bot.coach.fair_play import KNOWN_ROUNDS, LAST_ROUNDS, FairPlay, Helped
from bot.coach.own_moves import OwnReview, own_plies, own_review
from bot.coach.refusals import CoachRefusal
from bot.coach.reports import Case, Report
from bot.coach.service import Coach, Errand
from bot.matches.limits import Allowance
from bot.matches.model import Match
from bot.matches.store import MatchStore
from bot.refusals import Refused
from bot.storage.errors import StorageError
from bot.times import DAY
from bot.workers.ai_worker import AiWorker, WorkerError
from bot.workers.lanes import aside
from engine.coach.advice import analyse_each
from engine.coach.reviewer import REVIEW_SECONDS, Reviewer
from engine.game import Move
from engine.record import Record, read_record

REVIEWS_A_DAY = 300
"""New ones, for each player. They are stored for good."""
_TOLD_REMEMBERED = 10_000
_TELLING = "a review's lessons"


@dataclass(eq=False)
class _Run:
    """A review under way. Players who ask for the same game share it."""

    owner: int
    report: Report
    failure: Exception | None = None
    news: asyncio.Event = field(default_factory=asyncio.Event)
    has_ended: bool = False
    askers: list[tuple[int, Match]] = field(default_factory=list)
    """Whom to tell the listeners about at the end."""

    def announce(self) -> None:
        self.news.set()
        self.news = asyncio.Event()


class Reviews:
    def __init__(
        self,
        store: MatchStore,
        worker: AiWorker,
        coach: Coach,
        fair_play: FairPlay,
        background: Background,
    ) -> None:
        self._store = store
        self._worker = worker
        self._coach = coach
        self._fair_play = fair_play
        self._background = background
        self._runs: dict[str, _Run] = {}
        self._allowance = Allowance(REVIEWS_A_DAY, DAY)
        self._told: LRUCache[tuple[int, int], bool] = LRUCache(_TOLD_REMEMBERED)
        self.listeners: list[Callable[[OwnReview], Awaitable[None]]] = []
        """Are told when someone has had a match of their own reviewed, and may be told again."""

    async def ask(
        self, user_id: int, record: Record, match: Match | None = None, wait: float | None = None
    ) -> Report:
        """The review so far, which this begins if need be. It waits so long for something new."""
        inherited = _inherited(match)
        if len(record.moves) <= inherited:
            raise Refused(CoachRefusal.NOTHING_TO_REVIEW)
        digest = reports.digest_of(record, inherited)
        run = self._runs.get(digest)
        stored = None if run else await reports.load(self._store.db, digest)
        if stored:
            report = await self._as_seen_by(user_id, stored)
        else:
            run = run or await self._begin(user_id, record, inherited)
            if wait != 0 and not run.has_ended:
                with suppress(TimeoutError):
                    await asyncio.wait_for(run.news.wait(), wait)
            if run.failure:
                raise run.failure
            report = await self._as_seen_by(user_id, run.report)
        if match and self.listeners and (user_id, match.id) not in self._told:
            self._told[user_id, match.id] = True
            if run and not run.has_ended:
                run.askers.append((user_id, match))
            else:
                self._background.spawn(_TELLING, self._tell(user_id, match, digest))
        return report

    async def whole(self, user_id: int, record: Record, match: Match | None = None) -> Report:
        while not (report := await self.ask(user_id, record, match)).is_whole:
            pass
        return report

    async def stored(self, user_id: int, record: Record, match: Match | None) -> Report | None:
        """It begins none."""
        report = await reports.load(self._store.db, reports.digest_of(record, _inherited(match)))
        return report and await self._as_seen_by(user_id, report)

    async def record_of(self, digest: str) -> Record | None:
        row = await coach_rows.review(self._store.db, digest)
        return await aside(read_record, row["record"]) if row else None

    async def case(self, user_id: int, digest: str, ply: int) -> Case:
        """The mistake after so many moves."""
        return await self._case(user_id, digest, ply, self._coach.check_may_show)

    async def helped_by(self, user_id: int, digest: str, ply: int) -> Helped:
        """The matches against the AI that `case` would count as helped. It notes nothing."""
        helped = Helped()

        async def check(user_id: int, record: Record, *lines: tuple[Move, ...]) -> None:
            helped.update(await self._coach.helped_by(user_id, record, *lines))

        await self._case(user_id, digest, ply, check)
        return helped

    async def _case(
        self, user_id: int, digest: str, ply: int, check: Callable[..., Awaitable[None]]
    ) -> Case:
        report = await self._reaching(digest, ply)
        record, review = report.record.until(ply), report.review
        # First, since even that a move was no mistake would be advice.
        await check(user_id, record, (report.record.moves[ply],))
        if (mistake := review.mistake_at(ply)) is None:
            raise Refused(CoachRefusal.NO_SUCH_MISTAKE)
        state, noted = await aside(record.final_state), await self._noted(user_id, report, [ply])
        note = await self._coach.fair_note(user_id, state, noted.notes[ply])
        await check(user_id, record, note.punishment, note.reason.line, note.reason.otherwise)
        return Case(digest, record, state, mistake, review.chances[ply][mistake.seat - 1], note)

    async def _reaching(self, digest: str, ply: int) -> Report:
        run = self._runs.get(digest)
        report = run.report if run else await reports.load(self._store.db, digest)
        if report is None or ply >= len(report.record.moves):
            raise Refused(CoachRefusal.NO_SUCH_MISTAKE)
        return report

    async def _as_seen_by(self, user_id: int, report: Report) -> Report:
        """A game may be reviewed while a rated match is in its opening, but not at that board."""
        record, players = report.record, report.record.setup.players
        await self._coach.check_may_study(user_id, record)
        opening = islice(record.states(), KNOWN_ROUNDS * players)
        in_play = await self._fair_play.in_play_among(user_id, record.setup.game, opening)
        withheld = {ply + n for ply in in_play for n in range(LAST_ROUNDS * players + 1)}
        return replace(report, review=report.review.without(withheld), notes={})

    async def _begin(self, user_id: int, record: Record, inherited: int) -> _Run:
        await self._coach.check_may_study(user_id, record)
        reviewer = await aside(Reviewer, record, REVIEW_SECONDS, inherited)
        report = Report(record, reviewer.review(), progress=0)
        if run := self._runs.get(report.digest):
            return run
        if any(run.owner == user_id for run in self._runs.values()):
            raise Refused(Errand.REVIEW)
        if not self._allowance.spend(user_id):
            raise Refused(CoachRefusal.TOO_MANY_REVIEWS, limit=REVIEWS_A_DAY)
        run = self._runs[report.digest] = _Run(user_id, report)
        self._background.spawn("a review", self._work(run, reviewer))
        return run

    async def _work(self, run: _Run, reviewer: Reviewer) -> None:
        record, digest, db = run.report.record, run.report.digest, self._store.db
        failure: Exception | None = WorkerError("A review was cut short.")
        try:
            for jobs in reviewer.batches():
                run.report = Report(record, reviewer.review(), progress=reviewer.progress)
                if any(run.report.review.chances[:-1]):
                    run.announce()
                asked = self._worker.run(
                    analyse_each, jobs, setup=record.setup, owner=run.owner, live=False
                )
                reviewer.take(await asked)
            # Another process may have been faster, and what points at its mistakes must hold.
            if (report := await reports.load(db, digest)) is None:
                await reports.save(db, report := Report(record, reviewer.review()))
            run.report, failure = report, None
        except (WorkerError, StorageError) as error:
            failure = error
            raise
        finally:
            del self._runs[digest]
            run.failure, run.has_ended = failure, True
            run.announce()
            for user_id, match in run.askers:
                if failure:
                    self._told.pop((user_id, match.id), None)
                else:
                    self._background.spawn(_TELLING, self._tell(user_id, match, digest))

    async def _noted(self, user_id: int, report: Report, plies: Iterable[int]) -> Report:
        notes = dict(report.notes)
        for mistake in filter(None, map(report.review.mistake_at, set(plies) - notes.keys())):
            state = await aside(report.record.until(mistake.ply).final_state)
            notes[mistake.ply] = await self._coach.annotate(user_id, state, mistake)
        if notes != report.notes and report.is_whole:
            # Someone else's may have been stored meanwhile.
            latest = await reports.load(self._store.db, report.digest) or report
            notes |= latest.notes
            await reports.save(self._store.db, replace(latest, notes=notes))
        return replace(report, notes=notes)

    async def _tell(self, user_id: int, match: Match, digest: str) -> None:
        is_told = False
        try:
            if (report := await reports.load(self._store.db, digest)) is None:
                return
            if plies := await aside(own_plies, match, user_id):
                report = await self._noted(user_id, report, plies)
                # They may have asked to be forgotten meanwhile.
                if (match := await self._store.load(match.id)).seat_of(user_id):
                    for listener in self.listeners:
                        await listener(own_review(user_id, match, report, plies))
            is_told = True
        finally:
            if not is_told:
                self._told.pop((user_id, match.id), None)


def _inherited(match: Match | None) -> int:
    """The moves that were there before its players took over."""
    return len(match.options.opening) if match else 0
