"""What a Discord server would give the touch board, without Discord."""

import asyncio
from types import SimpleNamespace

from bot.club.directory import Directory
from bot.matches.service import Caller
from bot.places import Share
from bot.tournaments.organising import Official
from bot.tournaments.service import Request
from bot.tournaments.store import ATTEND
from tests.bot.house import SERVER, Wall
from tests.bot.tournaments.test_running import Hall


class Servers(Directory):
    def __init__(self, name, *members):
        self.name, self.members, self.gone, self.timed_out = name, set(members), set(), set()

    async def name_for_member(self, club_id, user_id):
        return self.name if user_id in self.members else None

    async def shuts_out(self, place, user_id):
        return user_id in self.gone

    async def is_timed_out(self, club_id, user_id):
        return user_id in self.timed_out


async def until(condition):
    async with asyncio.timeout(60):
        while not (found := await condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return found


async def hold_tournament(served, players, *, begin=True, name="player", **options):
    """Users 1 and up play in it. With `begin`, once its first tables are open."""
    services, host = served.services, Official(Caller(99))
    service = services.tournaments
    services.scheduler.share = Share((0,))
    services.delivery.attach(Wall())
    Hall(SimpleNamespace(services=services))
    request = Request(game="korridor", club_id=SERVER, place_id=10, **{"clock": "1d", **options})
    number = (await service.open(host.caller, request)).id
    for user_id in range(1, players + 1):
        await service.join(Caller(user_id, f"{name}{user_id}"), number)
    if begin:
        await service.start(host, number)
    await services.db.commit(services.scheduler.releasing(ATTEND, number))
    if not begin:
        return await service.store.load(number)

    async def seated():
        tournament = await service.store.load(number)
        return len(tournament.live_tables) >= players // 2 and tournament

    return await until(seated)
