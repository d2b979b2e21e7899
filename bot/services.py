"""Everything below the front ends, built with no Discord client."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Self

from bot.accounts.activities import Activities
from bot.accounts.blocks import Blocks
from bot.accounts.identities import Accounts
from bot.accounts.preferences import Preferences
from bot.accounts.sign_ins import SignIns
from bot.background import Alarm, Background, Sleep, logged
from bot.boards.access import Access
from bot.boards.delivery import Delivery
from bot.boards.direct_notices import DirectNotices
from bot.boards.store import BoardStore
from bot.boards.timekeeper import Timekeeper
from bot.boards.turn_notices import TurnNotices
from bot.clocks.heartbeat import Heartbeat
from bot.club.chores import Chores
from bot.club.digests import Digests
from bot.club.directory import Directory
from bot.club.history import History
from bot.club.honours import Honours
from bot.club.managing import Managing
from bot.club.ratings import Ratings
from bot.club.recount import Recounts
from bot.club.standings import Standings
from bot.club.stats import Stats
from bot.coach.fair_play import FairPlay
from bot.coach.improving.drills import Drills
from bot.coach.improving.insights import Insights
from bot.coach.reviews import Reviews
from bot.coach.saved_lines import SavedLines
from bot.coach.service import Coach
from bot.crowds.electorate import Electorate
from bot.crowds.service import Crowds
from bot.forgetting.ledger import FORGET
from bot.forgetting.service import Forgetting
from bot.guests.service import Guests
from bot.matches import deadlines
from bot.matches.ai_seats import AiSeats
from bot.matches.blocking import Blocking
from bot.matches.changes import Changes
from bot.matches.limits import POSTS_PER_HOUR, TAPS_PER_MINUTE, Allowance
from bot.matches.quick_replies import QuickReplies
from bot.matches.service import MatchService
from bot.matches.store import MatchStore, RunningTurns
from bot.path.service import Paths
from bot.puzzles.attempts import Puzzles
from bot.puzzles.rush import Rushes
from bot.scheduler.service import Scheduler
from bot.seeks.open_games import OpenGames
from bot.seeks.service import Seeks
from bot.settings import Settings
from bot.sharing.service import Sharing
from bot.storage.bookkeeping import SyncedCommands
from bot.storage.broadcast import Broadcast
from bot.storage.database import Database
from bot.storage.opening import open_database
from bot.times import HOUR, MINUTE, Now
from bot.tournaments.ladder.service import Ladders
from bot.tournaments.service import TournamentService
from bot.upkeep.backups import Backups
from bot.upkeep.service import Upkeep
from bot.workers.ai_worker import AiWorker
from bot.workers.capacity import workers_that_fit
from bot.workers.engines import Engines

_LAST_ANSWERS_SECONDS = 3.0


class Services:
    """A front end says which ways in it serves (`heartbeat.probes`), and then calls `start`."""

    def __init__(
        self,
        settings: Settings,
        db: Database,
        now: Now = time.time,
        sleep: Sleep = asyncio.sleep,
        is_busy: Callable[[], bool] = lambda: False,
    ) -> None:
        self.settings, self.db, self.now = settings, db, now
        sweep = settings.sweep_seconds
        self.background = background = Background(now, sleep)
        self.broadcast = Broadcast(db)
        self.heartbeat = heartbeat = Heartbeat(db, background, RunningTurns(db), sweep)
        self.presence = presence = heartbeat.presence
        self.scheduler = scheduler = Scheduler(db, background, heartbeat.poll_seconds)
        self.worker = AiWorker(workers_that_fit(settings.ai_workers), bot_is_busy=is_busy)
        self.engines = Engines(settings.engines, settings.engines_at_once)

        self.accounts = Accounts(db, now)
        self.sign_ins = SignIns(db, now, self.broadcast.send)
        self.activities = Activities(db, now)
        self.preferences = preferences = Preferences(db)
        self.blocks = Blocks(db)
        self.synced_commands = SyncedCommands(db)

        self.changes = Changes(self.broadcast.send)
        self.ratings = Ratings(db)
        self.store = store = MatchStore(db, now, heartbeat, scheduler, self.ratings, self.changes)
        self.electorate = voters = Electorate(db, now)
        self.fair_play = guard = FairPlay(store, self.sign_ins, preferences, scheduler, voters)
        self.matches = MatchService(store, preferences, self.blocks, guard, self.engines)
        self.blocking = Blocking(store, preferences, self.blocks)
        self.ai_seats = AiSeats(store, self.worker, self.engines, background)
        self.quick_replies = QuickReplies()

        self.boards = boards = BoardStore(db, scheduler)
        self.access = access = Access(store, boards, presence)
        self.delivery = delivery = Delivery(store, boards, access, presence, scheduler, background)
        self.timekeeper = Timekeeper(store, boards, access, delivery, heartbeat, self.ai_seats)
        self.turn_notices = TurnNotices(store)
        self.direct_notices = DirectNotices(store, boards, preferences, presence, scheduler)

        self.coach = Coach(self.worker, guard, self.matches.note_hint)
        self.reviews = Reviews(store, self.worker, self.coach, guard, background)
        self.drills = Drills(db, self.reviews, self.coach, now)
        self.insights = Insights(db, now)
        self.reviews.listeners.append(self.insights.on_review)
        self.puzzles = Puzzles(db, self.coach, now)
        self.rushes = Rushes(db, self.coach, preferences, heartbeat, now)
        self.saved_lines = SavedLines(db, now)
        self.sharing = Sharing(store, self.saved_lines, preferences, guard)
        self.standings = Standings(db)
        self.directory = Directory()
        self.stats = Stats(db)
        self.paths = Paths(db)
        self.history = History(store)
        self.honours = Honours(db)
        self.digests = Digests(db)
        self.chores = Chores(db, scheduler)
        self.recounts = Recounts(db, scheduler, self.chores)
        self.managing = Managing(store, preferences, self.chores, self.recounts)
        self.crowds = Crowds(
            store=store,
            matches=self.matches,
            guard=guard,
            boards=boards,
            delivery=delivery,
            preferences=preferences,
            managing=self.managing,
            worker=self.worker,
            scheduler=scheduler,
            background=background,
            broadcast=self.broadcast,
            directory=lambda: self.directory,
        )
        self.seeks = Seeks(store, boards, preferences, self.accounts, self.blocks, scheduler, sweep)
        self.open_games = OpenGames(store, self.seeks, self.blocks)
        self.tournaments = TournamentService(
            store, boards, delivery, preferences, scheduler, self.blocks
        )
        self.ladders = Ladders(self.tournaments, self.blocks)
        self.forgetting = Forgetting(
            store,
            self.tournaments.store,
            preferences,
            self.sign_ins,
            self.chores,
            scheduler,
            self.broadcast,
        )
        self.guests = Guests(store, self.accounts, self.blocks, self.forgetting, scheduler)
        backups = Backups(db, scheduler, goes_first=FORGET)
        self.upkeep = Upkeep(settings, db, background, backups, heartbeat, self.worker)

        scheduler.register(deadlines.LOOK, self.timekeeper.look)
        heartbeat.after_outage.append(scheduler.catch_up)
        for follower in (delivery, guard, self.chores, self.seeks, self.tournaments.director):
            store.followers.append(follower.follow)
        store.followers.append(self.direct_notices.follow)
        for listener in (self.ai_seats, delivery, self.quick_replies):
            self.changes.subscribe(listener.on_change)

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
        services = cls(settings, await open_database(settings, now), now, sleep, is_busy)
        await services.heartbeat.look_back()
        return services

    async def start(self) -> None:
        await self.broadcast.start(self._on_broadcast)
        if self.settings.warm_up:
            self.worker.start_warm_up()
        if self.settings.engines:
            self.background.spawn("trying the engines", self.engines.learn_setups())
        await self.heartbeat.start()
        await self.forgetting.start()
        await self.upkeep.start()
        self.background.spawn("the boards after a restore", self.boards.follow_a_restore())
        self.scheduler.alarm.start()
        if not self.db.address.file:
            self.repeat("the broadcast", self._keep_listening)

    def repeat(self, what: str, job: Callable[[], Awaitable[None]]) -> None:
        """For what concerns this process alone, and so needs no row."""
        period = self.heartbeat.poll_seconds
        Alarm(self.background, what, job, period).start(period())

    async def stop_clocks(self) -> None:
        """The first step of a shutdown, so that none of it is charged to a player."""
        await logged("the last heartbeat", self.heartbeat.close())

    async def close(self) -> None:
        await self.stop_clocks()
        await self.coach.close()
        if self.answering:
            await asyncio.wait(self.answering, timeout=_LAST_ANSWERS_SECONDS)
        for unanswered in list(self.answering):
            unanswered.cancel()
        await self.background.close()
        await self.engines.close()
        await self.upkeep.close()
        await self.worker.close()
        await self.broadcast.close()
        await self.db.close()

    def _on_broadcast(self, topic: str, payload: str) -> None:
        self.changes.on_broadcast(topic, payload)
        self.preferences.on_broadcast(topic, payload)
        self.sign_ins.on_broadcast(topic, payload)
        self.crowds.votes.on_broadcast(topic, payload)

    async def _keep_listening(self) -> None:
        self.broadcast.keep_connected()
