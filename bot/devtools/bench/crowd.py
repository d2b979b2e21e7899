"""`wallgo bench crowd`: how long the AI keeps people waiting when many want it at once.

They use the real services and worker, with no front end, and play as Hard does. Random moves would
soon be lost, and a lost game needs little thought.
"""

import argparse
import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable
from itertools import count, cycle
from random import Random
from statistics import median

from bot.devtools.simulation import simulated_settings
from bot.devtools.simulation.scratch import scratch_database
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

EASY_REPLY_SHARE = 3 / 8
"""Whoever plays Easy moves sooner."""
LONGEST_GAME = 120
ALONE, CROWDED = "Challenger alone", "Challenger in the crowd"
_ONSET_REPLIES = 1.25
"""The newcomer, the hint and the reviews come once everyone has had time for a first move."""


async def measure(args: argparse.Namespace) -> int:
    with scratch_database() as (url, _server):
        services = await Services.open(simulated_settings(url, ai_workers=args.workers))
        try:
            for game in GAMES:
                await services.worker.run(abs, 0, setup=make_setup(game), owner=0, live=True)
            await services.start()
            waits = await _Crowd(services, args.reply).play(args)
        finally:
            await services.close()
    print(f"{args.people} people play Challenger, on {services.worker.processes} AI core(s)")
    print(f"{'seconds to the answer':24}{'count':>6}{'median':>8}{'slowest':>9}")
    for what, seconds in waits.items():
        times = f"{median(seconds):8.2f}{max(seconds):9.2f}" if seconds else ""
        print(f"{what:24}{len(seconds):6}{times}")
    if waits[ALONE] and (efforts := services.worker.efforts):
        ratio = median(waits[CROWDED]) / median(waits[ALONE])
        print(
            f"In the crowd, Challenger's median move took {ratio:.2f} times as long as alone, "
            f"and was allowed {median(efforts):.0%} of its search."
        )
    return 0


def _own_move(state: State, seed: int) -> Move:
    return choose_move(state, SearchOptions(Level.HARD, seed=seed)).move


def _whole_game(game: str, seed: int) -> Record:
    record, state = Record(make_setup(game)), start(make_setup(game))
    while state.turn and state.ply < LONGEST_GAME:
        move = _own_move(state, seed)
        record, state = record.then(move), state.play(move)
    return record


class _Crowd:
    def __init__(self, services: Services, reply_seconds: float) -> None:
        self._services = services
        self._reply_seconds = reply_seconds
        self._random = Random(1)
        self._accounts = count(1)
        self._games = cycle(GAMES)
        self._changes: defaultdict[int, asyncio.Queue[Match]] = defaultdict(asyncio.Queue)
        self._over = asyncio.Event()
        services.changes.subscribe(self._on_change)

    async def play(self, args: argparse.Namespace) -> dict[str, list[float]]:
        """The seconds from asking to the answer. It lasts until the hint and reviews are done."""
        coach, usual = self._services.coach, self._reply_seconds
        waits = {
            what: list[float]() for what in (ALONE, CROWDED, "Easy", "the hint", "the reviews")
        }
        for _ in range(args.alone):
            await self._reply(*await self._sit_down(Level.CHALLENGER), waits[ALONE])
        tables = [await self._sit_down(Level.CHALLENGER) for _ in range(args.people)]
        newcomer, (asker, stuck) = [await self._sit_down(Level.EASY) for _ in range(2)]
        records = [_whole_game(next(self._games), seed) for seed in range(args.reviews)]
        self._services.worker.efforts.clear()
        async with asyncio.TaskGroup() as players:
            for table in tables:
                players.create_task(self._keep_playing(*table, Level.CHALLENGER, waits[CROWDED]))
            await asyncio.sleep(_ONSET_REPLIES * usual)
            players.create_task(self._keep_playing(*newcomer, Level.EASY, waits["Easy"]))
            reviewing = [self._services.reviews.whole(next(self._accounts), it) for it in records]
            await asyncio.gather(
                asyncio.sleep(args.duration),
                *(_timed(review, waits["the reviews"]) for review in reviewing),
                _timed(coach.hint(asker.user_id, stuck), waits["the hint"]),
            )
            self._over.set()
        return waits

    async def _keep_playing(
        self, who: Caller, match: Match, level: Level, times: list[float]
    ) -> None:
        usual = self._reply_seconds * (EASY_REPLY_SHARE if level is Level.EASY else 1)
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
