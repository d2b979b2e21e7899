"""Voiding leaves the ratings that the other matches alone would have given."""

import asyncio
import random
from dataclasses import replace

import pytest

from bot.club.managing import Manager
from bot.club.tables import rated_seats
from bot.refusals import Refused
from bot.times import DAY
from tests.bot.club.results import beat, begin, person, table
from tests.bot.house import ANN, BOB, CAT, DAN, SERVER

BOSS, TWIN = Manager(SERVER, 99), SERVER + 1


async def same_as_the_twin(house):
    twin = [replace(rung, club_id=SERVER) for rung in await table(house, TWIN)]
    return await table(house) == twin


@pytest.mark.parametrize("kept", ["skills", "figures only"])
async def test_it_is_as_if_the_voided_matches_had_never_been_played(house, kept):
    rng, void = random.Random(4), []
    for number in range(17):
        winner, loser = map(person, rng.sample(range(1, 6), 2))
        match = await beat(house, winner, loser)
        if number % 7 == 2:
            void.append(match.id)
        else:
            await beat(house, winner, loser, club_id=TWIN)
        house.time += DAY
    if kept == "figures only":
        async with house.services.db.write() as conn:
            await conn.execute(rated_seats.update().values(mu=None, sigma=None, rating_before=None))
    assert not await same_as_the_twin(house)

    for match_id in rng.sample(void, len(void)):
        await house.services.managing.void(BOSS, match_id)

    assert await same_as_the_twin(house)


async def test_the_forgotten_and_the_reset_keep_the_strength_of_the_day(house):
    managing, void = house.services.managing, await beat(house, ANN, BOB)
    for club_id in (SERVER, TWIN):
        for winner, loser in ((CAT, DAN), (ANN, CAT), (BOB, DAN)):
            await beat(house, winner, loser, club_id=club_id)
        await managing.reset(Manager(club_id, 99), BOB.user_id)
        await beat(house, BOB, ANN, club_id=club_id)
    await house.services.forgetting.forget(CAT.user_id)

    await managing.void(BOSS, void.id)

    ours, theirs = await table(house), await table(house, TWIN)
    for name in ("ann", "bob"):
        [one, other] = [(r.rating, r.games, r.wins) for r in (*ours, *theirs) if r.name == name]
        assert one == other


@pytest.mark.usefixtures("any_database_url")
async def test_a_void_that_meets_a_result_and_a_second_void(house):
    managing, void = house.services.managing, await beat(house, ANN, BOB)
    running = await begin(house, BOB, ANN, "e2 e8")
    await beat(house, BOB, ANN, club_id=TWIN)

    done = await asyncio.gather(
        managing.void(BOSS, void.id),
        house.matches.resign(ANN, running.id),
        managing.void(BOSS, void.id),
        managing.void(Manager(TWIN, 99), running.id),
        return_exceptions=True,
    )

    assert sum(isinstance(each, Refused) for each in done) == 2
    assert await same_as_the_twin(house) and await managing.count_acts(SERVER) == 1
