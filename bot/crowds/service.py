"""The crowds' services, joined to the matches that they follow."""

from collections.abc import Callable

from bot.accounts.preferences import Preferences
from bot.background import Background
from bot.boards.delivery import Delivery
from bot.boards.store import BoardStore
from bot.club.directory import Directory
from bot.club.managing import Managing
from bot.crowds import room
from bot.crowds.credits import Crediting
from bot.crowds.games import CrowdGames
from bot.crowds.standing import StandingGames
from bot.crowds.votes import Votes
from bot.matches.service import Guard, MatchService
from bot.matches.store import MatchStore
from bot.scheduler.service import Scheduler
from bot.storage.broadcast import Broadcast
from bot.workers.ai_worker import AiWorker


class Crowds:
    def __init__(
        self,
        *,
        store: MatchStore,
        matches: MatchService,
        guard: Guard,
        boards: BoardStore,
        delivery: Delivery,
        preferences: Preferences,
        managing: Managing,
        worker: AiWorker,
        scheduler: Scheduler,
        background: Background,
        broadcast: Broadcast,
        directory: Callable[[], Directory],
    ) -> None:
        self.votes = Votes(store, guard, boards, delivery, scheduler, background, broadcast.send)
        self.games = CrowdGames(store, matches, self.votes)
        self.credits = Crediting(store, boards, delivery, preferences, worker, scheduler)
        self.standing = StandingGames(store, boards, preferences, managing, scheduler, directory)
        store.followers += [self.votes.follow, self.credits.follow, self.standing.follow]
        store.checks.append(room.check)
