"""The services with no front end: a clock that the test moves, and boards that are only a dict."""

import asyncio
import itertools
from dataclasses import replace

from bot.boards.board_rows import Shards
from bot.boards.model import Board
from bot.matches.model import First
from bot.matches.requests import Request
from bot.matches.service import Caller
from bot.places import Place
from bot.services import Services
from bot.settings import Settings

ANN, BOB, CAT, DAN = (Caller(n, name) for n, name in enumerate(("ann", "bob", "cat", "dan"), 1))
SERVER = 7


class Wall:
    """A surface. A channel in `broken` raises that error, and one in `held` waits for its event."""

    def __init__(self):
        self.shown, self.news, self.broken, self.held = {}, [], {}, {}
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

    async def announce(self, board, match, news):
        self.news.append((board.place.id, news.kind))

    async def remove(self, board, message_id): ...

    async def sign_off(self, board, match): ...

    async def point_elsewhere(self, board, match): ...


class House:
    def __init__(self):
        self.time, self.link_works, self.wall = 1_800_000_000.0, True, Wall()

    async def open(self):
        async def never(_seconds):
            await asyncio.Event().wait()

        async def probe(_thorough):
            return self.link_works

        self.services = services = await Services.open(Settings(), lambda: self.time, never)
        self.matches, self.seeks = services.matches, services.seeks
        services.delivery.attach(self.wall)
        services.delivery.shards = Shards((0,), 1)
        services.outages.vouch_for(0, probe)
        self._tasks = []
        spawn = services.background.spawn

        def noted(what, work):
            task = spawn(what, work)
            if work.__name__ != "wait":
                self._tasks.append(task)
            return task

        services.background.spawn = noted
        await self.sweep()
        return self

    async def settle(self):
        while self._tasks:
            await asyncio.wait([self._tasks.pop()])

    async def sweep(self):
        await self.services.sweep()
        await self.settle()

    async def wait(self, seconds):
        """Let time pass, with a sweep every five seconds."""
        for _ in range(seconds // 5):
            self.time += 5
            await self.sweep()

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
