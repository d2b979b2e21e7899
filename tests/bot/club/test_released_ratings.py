"""Ratings that the release stored keep their values, and can be worked out again."""

import pytest
from sqlalchemy import select

from bot.club.managing import Manager
from bot.club.pools import Pool
from bot.club.skill import NEWCOMER
from bot.club.tables import practice_wins
from bot.storage.address import Address
from bot.storage.migrations import lock_schema
from tests.bot.club.results import beat, person, table
from tests.bot.house import House
from tests.e2e import released_0009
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


@pytest.mark.parametrize("skills", ["kept", "lost, as in the first version"])
async def test_careers_resets_and_practice_wins_of_the_second_release(any_database_url, skills):
    facts = await released_0009.load_dump(any_database_url)
    guild_id, cat, fay = facts["guild"], facts["users"]["cat"], facts["users"]["fay"]
    moves = "e2 e8 e3 e7 e4 e6 d4 f6 d5 f5 d6 f4"
    changes = [
        f"UPDATE rated_seats SET struck = TRUE WHERE user_id = {cat} AND season = 2",
        f"UPDATE ratings SET mu = 25, sigma = {NEWCOMER.sigma}, rating = 1000, games = 0"
        f" WHERE user_id = {cat} AND season = 2",
        "UPDATE participants SET user_id = NULL, level = 'easy' WHERE match_id = 32 AND seat = 2",
        f"UPDATE matches SET moves = '{moves} d7', plies = 13 WHERE id = 32",
    ]
    if skills != "kept":
        changes.append("UPDATE rated_seats SET mu = NULL, sigma = NULL WHERE season = 1")
    async with Address.parse(any_database_url).connect() as conn:
        await lock_schema(conn)
        for change in changes:
            await conn.exec_driver_sql(change)
        await conn.commit()
    house = await House().open(shard=None)
    try:
        services = house.services
        for match_id in (2, 5):
            await services.managing.void(Manager(guild_id, 9), match_id)

        first, second = [
            await services.standings.best(Pool(guild_id, season, "korridor"), 20)
            for season in (1, 2)
        ]
        figures = [(r.name, r.rating, r.games) for r in first]
        assert figures == [("ann", 1256, 2), ("dan", 937, 1), ("bob", 927, 1)]
        assert (second[0].name, second[0].rating) == ("bob", 1256) and first[0].provisional
        afresh = await beat(house, person(cat), person(1), guild_id)
        assert afresh.result.ratings[0] == (1000, 1138)
        figures = await services.stats.of_player(cat, guild_id)
        assert figures["korridor"].ratings == [1000, 1138]
        async with services.db.read() as conn:
            assert (await conn.execute(select(practice_wins))).all() == [(fay, moves, 32)]
    finally:
        await house.services.close()
