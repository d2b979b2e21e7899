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


async def under_way(house, *people, club_id=SERVER, moves=None):
    """Stored with the first moves made, which spares most of the transactions."""
    options = Options("korridor", len(people), first=First.ME)
    draft = lobby.draft(club_id, options, [each.player for each in people], house.time)
    first_round = "e2 e8" if len(people) == 2 else "e2 b5 e8 h5"
    started = lobby.start(draft, house.time)
    return await house.services.store.create(
        after(started, first_round if moves is None else moves, house.time)
    )


async def beat(house, winner, loser, club_id=SERVER):
    match = await under_way(house, winner, loser, club_id=club_id)
    match = await house.matches.resign(loser, match.id)
    await house.settle()
    return match


async def table(house, club_id=SERVER):
    standings = house.services.standings
    return await standings.best(await standings.current_pool(club_id, "korridor"), 100)


def person(number):
    return Caller(number, f"p{number}")
