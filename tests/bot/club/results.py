"""Short matches of Korridor, played through the match service."""

from bot.matches import lobby
from bot.matches.parts.options import First, Options
from bot.matches.requests import Request
from bot.matches.service import Caller
from tests.bot.house import SERVER
from tests.bot.matches.drafts import after


async def invite(house, host, guest, **options):
    request = {"game": "korridor", "club_id": SERVER, "first": First.ME, **options}
    return await house.matches.open(host, Request(opponent=guest.player, **request))


async def begin(house, host, guest, moves="", **options):
    house.match_id = (await invite(house, host, guest, **options)).id
    await house.matches.accept(guest, house.match_id)
    return await house.play(moves)


async def beat(house, winner, loser, club_id=SERVER):
    """Stored with both first moves made, which spares most of the transactions."""
    options = Options("korridor", 2, first=First.ME)
    draft = lobby.draft(club_id, options, [winner.player, loser.player], house.time)
    under_way = after(lobby.start(draft, house.time), "e2 e8", house.time)
    match = await house.matches.resign(loser, (await house.services.store.create(under_way)).id)
    await house.settle()
    return match


async def table(house, club_id=SERVER):
    standings = house.services.standings
    return await standings.best(await standings.current_pool(club_id, "korridor"), 100)


def person(number):
    return Caller(number, f"p{number}")
