"""Everything below the front ends, built with no Discord client."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Self

from bot.accounts.blocks import Blocks
from bot.accounts.identities import Accounts
from bot.accounts.preferences import Preferences
from bot.accounts.sign_ins import SignIns
from bot.background import Background, Sleep, logged
from bot.boards.delivery import Delivery
from bot.boards.store import BoardStore
from bot.boards.watchers import Watchers
from bot.boards.witness import BoardWitness
from bot.club.duties import Duties, ResultReader
from bot.club.managing import Managing
from bot.club.ratings import Ratings
from bot.coach import fair_play
from bot.coach.attempts import Puzzles
from bot.coach.service import Coach
from bot.matches.ai_seats import AiSeats
from bot.matches.changes import Changes
from bot.matches.endings import Endings
from bot.matches.limits import POSTS_PER_HOUR, TAPS_PER_MINUTE, Allowance
from bot.matches.outages import Outages
from bot.matches.quick_replies import QuickReplies
from bot.matches.service import MatchService
from bot.matches.store import MatchStore
from bot.matches.sweep import ClockSweep
from bot.seeks.service import Seeks
from bot.settings import Settings
from bot.storage.broadcast import Broadcast
from bot.storage.database import Database
from bot.times import HOUR, MINUTE, Now
from bot.tournaments.service import TournamentService
from bot.workers.ai_worker import AiWorker
from bot.workers.capacity import workers_that_fit

_LAST_ANSWERS_SECONDS = 3.0


class Services:
    """A front end says which ways in it serves (`outages.vouch_for`), and then calls `start`."""

    def __init__(
        self,
        settings: Settings,
        db: Database,
        now: Now = time.time,
        sleep: Sleep = asyncio.sleep,
        is_busy: Callable[[], bool] = lambda: False,
    ) -> None:
        self.settings, self.db, self.now = settings, db, now
        self.background = background = Background(sleep)
        self.broadcast = Broadcast(db)
        self.worker = AiWorker(workers_that_fit(settings.ai_workers), bot_is_busy=is_busy)
        self.accounts = Accounts(db, now)
        self.sign_ins = SignIns(db, now)
        self.preferences = Preferences(db)
        self.blocks = Blocks(db)

        self.changes = Changes(self.broadcast.send)
        self.endings = Endings(db, background)
        self.ratings = Ratings(db)
        self.store = store = MatchStore(db, now, self.ratings, self.changes, self.endings)
        self.outages = Outages(store, settings.sweep_seconds)
        guard = partial(fair_play.check_may_study, store)
        self.matches = MatchService(store, self.preferences, self.blocks, self.outages, guard)
        self.coach = Coach(store, self.worker, self.matches.note_hint)
        self.puzzles = Puzzles(db, self.coach, now)
        self.ai_seats = AiSeats(store, self.worker, background)

        self.boards = BoardStore(db, now)
        self.watchers = Watchers(store)
        self.delivery = Delivery(store, self.boards, self.watchers, background)
        self.seeks = Seeks(store, self.boards, self.preferences, self.accounts, self.blocks)
        self.duties = Duties(db, now, lambda: self.delivery.shards)
        self.managing = Managing(store, self.preferences, self.duties)
        self.endings.add_reader("results", ResultReader(self.duties, self.preferences))
        witness = BoardWitness(self.boards, self.delivery, self.watchers, self.outages, now)
        self.clocks = ClockSweep(
            store, self.outages, witness, self.ai_seats, background, settings.sweep_seconds
        )
        self.tournaments = TournamentService(
            store, self.boards, self.delivery, self.preferences, background
        )
        self.endings.add_reader("tournaments", self.tournaments.director)
        for listener in (self.ai_seats, self.delivery, self.clocks, self.endings):
            self.changes.subscribe(listener.on_change)
        self.quick_replies = QuickReplies()
        self.changes.subscribe(self.quick_replies.on_change)
        self.chores: dict[str, Callable[[], Awaitable[None]]] = {
            "the boards": self.delivery.sweep,
            "the open pages": self.watchers.poll,
            "ended matches": self.endings.sweep,
            "the seeks": self.seeks.sweep,
            "the tournaments": self.tournaments.director.sweep,
            "the servers' duties": self.duties.sweep,
        }
        """Each runs after every sweep of the clocks, unless its last run is still under way."""
        self._at_work: dict[str, asyncio.Task[None]] = {}

        self.taps = Allowance(TAPS_PER_MINUTE, MINUTE)
        self.posts = Allowance(POSTS_PER_HOUR, HOUR)
        self.answering: set[asyncio.Future[None]] = set()
        """One for each request in hand, which a shutdown waits for and then cancels."""

    @classmethod
    async def open(
        cls,
        settings: Settings,
        now: Now = time.time,
        sleep: Sleep = asyncio.sleep,
        is_busy: Callable[[], bool] = lambda: False,
    ) -> Self:
        return cls(settings, await Database.open(settings.database_url), now, sleep, is_busy)

    async def start(self) -> None:
        await self.broadcast.start(self.changes.on_notice)
        if self.settings.warm_up:
            self.worker.start_warm_up()
        self.background.every(self.settings.sweep_seconds, "the sweep", self.sweep)
        if not self.db.address.file:
            self.background.every(self.settings.sweep_seconds / 5, "the poll", self._poll)

    async def sweep(self) -> None:
        self.broadcast.keep_connected()
        await logged("the clocks", self.clocks.run())
        self._do(*self.chores)

    async def close(self) -> None:
        await self.coach.close()
        if self.answering:
            await asyncio.wait(self.answering, timeout=_LAST_ANSWERS_SECONDS)
        for unanswered in list(self.answering):
            unanswered.cancel()
        await self.background.close()
        await self.worker.close()
        await self.broadcast.close()
        await self.db.close()

    async def _poll(self) -> None:
        """Finds the changes of other processes, since a broadcast may never arrive."""
        self._do("the boards", "the open pages")

    def _do(self, *names: str) -> None:
        async def run(name: str) -> None:
            await self.chores[name]()

        for name in names:
            if name not in self._at_work or self._at_work[name].done():
                self._at_work[name] = self.background.spawn(name, run(name))
