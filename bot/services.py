"""The parts of a running bot that commands and buttons work with."""

import asyncio
from dataclasses import dataclass, field

from bot.accounts.preferences import Preferences
from bot.chat.channel_boards import DiscordStage
from bot.coach.service import Coach
from bot.matches.clocks import HOUR, MINUTE
from bot.matches.limits import (
    AI_GAMES_PER_HOUR,
    CHALLENGES_PER_HOUR,
    POSTS_PER_HOUR,
    TAPS_PER_MINUTE,
    Allowance,
)
from bot.matches.service import Steward
from bot.matches.store import MatchStore
from bot.storage.database import Database
from bot.workers.ai_worker import AiWorker


@dataclass(frozen=True, slots=True)
class Services:
    db: Database
    store: MatchStore
    preferences: Preferences
    worker: AiWorker
    stage: DiscordStage
    steward: Steward
    coach: Coach
    taps: Allowance = field(default_factory=lambda: Allowance(TAPS_PER_MINUTE, MINUTE))
    ai_games: Allowance = field(default_factory=lambda: Allowance(AI_GAMES_PER_HOUR, HOUR))
    challenges: Allowance = field(default_factory=lambda: Allowance(CHALLENGES_PER_HOUR, HOUR))
    posts: Allowance = field(default_factory=lambda: Allowance(POSTS_PER_HOUR, HOUR))
    answering: set[asyncio.Future[None]] = field(default_factory=set)
    """One for each tap or command in hand, which a shutdown waits for."""
