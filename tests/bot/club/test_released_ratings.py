"""Ratings that the release stored keep their values, and can be worked out again."""

from bot.club.managing import Manager
from bot.club.pools import Pool
from tests.bot.club.results import beat, person, table
from tests.bot.house import House
from tests.e2e.released import load_dump


async def test_old_results_are_season_one_and_can_be_voided(any_database_url):
    facts = await load_dump(any_database_url)
    guild_id, ann, bob = facts["guild"], *(person(facts["users"][n]) for n in ("ann", "bob"))
    house = await House().open()
    try:
        stored = [(r.name, r.rating, r.provisional) for r in await table(house, guild_id)]
        assert stored == [("bob", 1138, True), ("ann", 927, True)]
        revenge = await beat(house, ann, bob, guild_id)
        assert [before for before, _after in revenge.result.ratings] == [927, 1138]

        await house.services.managing.void(Manager(guild_id, 9), 2)

        now = [(r.user_id, r.rating, r.games) for r in await table(house, guild_id)]
        assert now == [(ann.user_id, 1138, 1), (bob.user_id, 927, 1)]
        other = await house.services.standings.best(Pool(guild_id, 1, "wallgo"), 5)
        assert [(r.name, r.rating) for r in other] == [("bob", 1138), ("ann", 927)]
    finally:
        await house.services.close()
