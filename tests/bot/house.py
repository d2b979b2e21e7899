"""The services with no front end: a clock that the test moves, and boards that are only a dict."""

import asyncio
import itertools
from dataclasses import replace

from bot.boards.model import Board
from bot.clocks import scopes
from bot.matches.parts.options import First
from bot.matches.requests import Request
from bot.matches.service import Caller
from bot.places import Place, Share
from bot.services import Services
from bot.settings import Settings

SERVER = 7
ANN, BOB, CAT, DAN = (
    Caller(n, name, way=SERVER) for n, name in enumerate(("ann", "bob", "cat", "dan"), 1)
)


class Wall:
    """A surface. A channel in `broken` raises that error, and one in `held` waits for its event."""

    def __init__(self):
        self.shown, self.news, self.broken, self.held = {}, [], {}, {}
        self.hidden, self.rulers, self.within_reach, self.told = set(), set(), set(), []
        self._ids = itertools.count(100)

    async def show(self, board, match):
        if gate := self.held.pop(board.place.id, None):
            await gate.wait()
        await self.check(board)
        self.shown[board.place.id] = match
        return board.message_id or next(self._ids)

    async def check(self, board):
        if board.place.id in self.broken:
            raise self.broken[board.place.id]

    async def lets_in(self, board, user_id):
        return (board.place.id, user_id) not in self.hidden

    async def is_ruled_by(self, board, user_id):
        return (board.place.id, user_id) in self.rulers

    async def announce(self, board, match, news):
        self.news.append((board.place.id, news.kind))

    async def point_elsewhere(self, board, match):
        self.told.append(board.place.id)
        return self.within_reach

    async def remove(self, board, message_id): ...

    async def sign_off(self, board, match): ...


class Time:
    """A host's clock, and timers that only a test lets run. Several houses can share it."""

    def __init__(self):
        self.now, self.houses = 1_800_000_000.0, []

    async def settle(self):
        while any(house.is_busy for house in self.houses):  # noqa: ASYNC110
            await asyncio.sleep(0.001)

    async def wait(self, seconds):
        end = self.now + seconds
        while True:
            await self.settle()
            awake = [house for house in self.houses if not house.is_frozen]
            timers = [timer for house in awake for timer in house.timers.values()]
            step = max(0, min([end - self.now, *(timer[0] for timer in timers)]))
            self.now += step
            for timer in (timer for house in self.houses for timer in house.timers.values()):
                timer[0] -= step
            due = [timer for timer in timers if timer[0] <= 1e-6]
            if not due and self.now >= end - 1e-6:
                return
            for _left, rung in due:
                rung.set()


class House:
    """One process. Setting `time` is a jump of the host's clock, or downtime: no timer runs."""

    def __init__(self, clock=None, **settings):
        self.clock, self.wall, self.timers = clock or Time(), Wall(), {}
        self.link_works = self.proxy_works = True
        self.is_frozen, self._settings, self._tasks = False, Settings(**settings), set()

    time = property(lambda self: self.clock.now, lambda self, at: setattr(self.clock, "now", at))

    async def open(self, shard=(0, 1), *, web=False):
        async def link(_thorough):
            return self.link_works

        async def proxy(_thorough):
            return self.proxy_works

        self.services = services = await Services.open(
            self._settings, lambda: self.time, self._sleep
        )
        self.matches, self.seeks = services.matches, services.seeks
        spawn = services.background.spawn

        def noted(what, work):
            self._tasks.add(task := spawn(what, work))
            task.add_done_callback(self._tasks.discard)
            return task

        services.background.spawn = noted
        services.delivery.attach(self.wall)
        if shard:
            services.scheduler.share = Share(shard[:1], shard[1])
            services.heartbeat.probes.serve(scopes.of_share(*shard, 1), link)
        if web:
            services.heartbeat.probes.serve(scopes.WEB, proxy, "https://proxy")
        self.clock.houses.append(self)
        await services.start()
        await self.settle()
        return self

    async def kill(self):
        """With no last heartbeat."""
        self.clock.houses.remove(self)
        self.services.stop_clocks = lambda: asyncio.sleep(0)
        await self.services.close()

    @property
    def is_busy(self):
        sleeping = {task for task, (_left, rung) in self.timers.items() if not rung.is_set()}
        return not self._tasks <= sleeping

    async def _sleep(self, seconds):
        task, rung = asyncio.current_task(), asyncio.Event()
        self.timers[task] = [seconds, rung]
        try:
            await rung.wait()
        finally:
            del self.timers[task]

    async def settle(self):
        await asyncio.sleep(0)
        await self.clock.settle()

    async def sweep(self):
        """What a process does first when it runs again."""
        await self.services.heartbeat.beat()
        await self.services.scheduler.look()
        await self.settle()

    async def wait(self, seconds):
        await self.clock.wait(seconds)

    def board_in(self, *channel_ids, club_id=SERVER, **fields):
        async def add(conn, match):
            for channel_id in channel_ids:
                board = Board(**{"place": Place(club_id, channel_id), **fields})
                await self.services.boards.add(conn, match, board)

        return add

    async def challenge(self, *channel_ids, game="korridor", **options):
        """Ann against Bob, and Ann is to move."""
        request = Request(game=game, club_id=SERVER, opponent=BOB.player, first=First.ME)
        lobby = await self.matches.open(
            ANN, replace(request, **options), self.board_in(*channel_ids)
        )
        self.match_id = (await self.matches.accept(BOB, lobby.id)).id
        await self.settle()

    async def match(self):
        return await self.services.store.load(self.match_id)

    async def play(self, moves, *, settle=True):
        for move in moves.split():
            match = await self.match()
            await self.matches.move(Caller(match.mover.user_id), match.id, match.position, move)
            if settle:
                await self.settle()
        return await self.match()
