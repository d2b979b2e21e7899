"""Many people at the AI at once, through the real services and worker, with no front end.

They play as Hard does. Random moves would soon be lost, and a lost game needs little thought.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable
from dataclasses import dataclass, field
from itertools import count, cycle
from random import Random

from bot.matches.changes import Changed
from bot.matches.model import Match
from bot.matches.parts.options import First
from bot.matches.requests import Request
from bot.matches.service import Caller
from bot.services import Services
from engine.game import Move, State
from engine.record import Record
from engine.registry import GAMES, make_setup, start
from engine.search.levels import Level, SearchOptions
from engine.search.player import choose_move

REPLY_SECONDS = 8
EASY_REPLY_SECONDS = 3
REVIEWS = 3
LONGEST_GAME = 120
_ONSET_REPLIES = 1.25
"""The newcomer, the hint and the reviews come once everyone has had time for a first move."""


@dataclass(slots=True)
class CrowdReport:
    """Seconds from asking to the answer."""

    alone: list[float] = field(default_factory=list)
    """Challenger's moves before the crowd comes."""
    challenger: list[float] = field(default_factory=list)
    easy: list[float] = field(default_factory=list)
    hints: list[float] = field(default_factory=list)
    reviews: list[float] = field(default_factory=list)
    efforts: list[float] = field(default_factory=list)
    """The share of its budget that the queue left to each deep search in the crowd."""


def _own_move(state: State, seed: int) -> Move:
    return choose_move(state, SearchOptions(Level.HARD, seed=seed)).move


def _whole_game(game: str, seed: int) -> Record:
    record, state = Record(make_setup(game)), start(make_setup(game))
    while state.turn and state.ply < LONGEST_GAME:
        move = _own_move(state, seed)
        record, state = record.then(move), state.play(move)
    return record


class AiCrowd:
    def __init__(self, services: Services, reply_seconds: float = REPLY_SECONDS) -> None:
        self.report = CrowdReport()
        self._services = services
        self._reply_seconds = reply_seconds
        self._random = Random(1)
        self._accounts = count(1)
        self._games = cycle(GAMES)
        self._changes: defaultdict[int, asyncio.Queue[Match]] = defaultdict(asyncio.Queue)
        self._over = asyncio.Event()
        services.changes.subscribe(self._on_change)

    async def play_alone(self, moves: int) -> None:
        for _ in range(moves):
            await self._reply(*await self._sit_down(Level.CHALLENGER), self.report.alone)

    async def play(self, people: int, seconds: float, reviews: int = REVIEWS) -> None:
        """For that long, and until the hint and the reviews are done."""
        report, coach = self.report, self._services.coach
        tables = [await self._sit_down(Level.CHALLENGER) for _ in range(people)]
        newcomer, (asker, stuck) = [await self._sit_down(Level.EASY) for _ in range(2)]
        records = [_whole_game(next(self._games), seed) for seed in range(reviews)]
        self._services.worker.efforts.clear()
        async with asyncio.TaskGroup() as players:
            for table in tables:
                players.create_task(self._keep_playing(*table, Level.CHALLENGER))
            await asyncio.sleep(_ONSET_REPLIES * self._reply_seconds)
            players.create_task(self._keep_playing(*newcomer, Level.EASY))
            reviewing = [coach.review(next(self._accounts), each, _ignore) for each in records]
            await asyncio.gather(
                asyncio.sleep(seconds),
                *(_timed(review, report.reviews) for review in reviewing),
                _timed(coach.hint(asker.user_id, stuck), report.hints),
            )
            self._over.set()
        report.efforts = list(self._services.worker.efforts)

    async def _keep_playing(self, who: Caller, match: Match, level: Level) -> None:
        times, usual = self.report.challenger, self._reply_seconds
        if level is Level.EASY:
            times, usual = self.report.easy, usual * EASY_REPLY_SECONDS / REPLY_SECONDS
        await asyncio.sleep(self._random.uniform(0, usual))
        while not self._over.is_set():
            match = await self._reply(who, match, times)
            await asyncio.sleep(usual * self._random.uniform(0.75, 1.25))
            if match.turn is None:
                who, match = await self._sit_down(level, who)

    async def _sit_down(self, level: Level, who: Caller | None = None) -> tuple[Caller, Match]:
        """Somewhere in the first half of a game."""
        account = await self._services.accounts.of_discord_user(
            who.user_id if who else next(self._accounts), "player"
        )
        game = next(self._games)
        record = await asyncio.to_thread(_whole_game, game, self._random.getrandbits(30))
        record = record.until(self._random.randrange(len(record.moves) // 2))
        who = Caller(account.id, account.name)
        request = Request(game=game, ai=level, first=First.ME, record=record)
        return who, await self._services.matches.open(who, request)

    async def _reply(self, who: Caller, match: Match, times: list[float]) -> Match:
        move, asked = _own_move(match.state, match.id), time.perf_counter()
        played = match = await self._services.matches.move(who, match.id, match.position, str(move))
        while match.ai_to_move or match.revision < played.revision:
            match = await self._changes[match.id].get()
        if played.ai_to_move:
            times.append(time.perf_counter() - asked)
        return match

    def _on_change(self, changed: Changed) -> None:
        if changed.match:
            self._changes[changed.match_id].put_nowait(changed.match)


async def _timed(work: Awaitable[object], times: list[float]) -> None:
    asked = time.perf_counter()
    await work
    times.append(time.perf_counter() - asked)


async def _ignore(_done: int, _count: int) -> None:
    pass
