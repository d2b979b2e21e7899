"""What outlives `/forget`, and for how long."""

import pytest
from sqlalchemy import select

from bot import all_tables
from bot.accounts.id_ranges import HIGHEST_ALIAS, is_alias
from bot.club import rating_rows
from bot.club.managing import Manager
from bot.club.pools import Pool
from bot.club.standings import champions
from bot.forgetting import forget_rows
from bot.matches.parts.result import Unrated
from bot.scheduler.service import LEASE_SECONDS
from bot.storage.address import Address
from bot.storage.backup import copy_database
from bot.times import DAY, HOUR
from tests.bot.club.results import beat, begin, person, table, under_way
from tests.bot.house import ANN, BOB, CAT, DAN, SERVER, House

BOSS, TWIN = Manager(SERVER, 99), SERVER + 1


@pytest.fixture
def sweep_seconds():
    return DAY


async def forget(house, who):
    await house.services.forgetting.forget(who.user_id)
    await house.settle()


async def tables_with_aliases(house):
    async with house.services.db.read() as conn:
        return {
            each.name
            for each in all_tables.metadata.sorted_tables
            for row in await conn.execute(select(each))
            if any(isinstance(value, int) and is_alias(value) for value in row)
        }


@pytest.mark.usefixtures("any_database_url")
async def test_each_alias_goes_when_its_row_would_have_stopped_counting(house):
    services = house.services
    await beat(house, ANN, BOB)
    await house.matches.abort(BOB, (await begin(house, ANN, BOB)).id)
    await services.managing.bar(BOSS, BOB.user_id, True)
    for _ in range(2):
        await house.services.blocking.block_player(CAT, BOB.player)
        await forget(house, BOB)
    lasting = {"blocks", "unlisted", "ratings"}
    assert await tables_with_aliases(house) == {*lasting, "call_offs", "former_seats"}
    assert await services.blocks.between(BOB.user_id, [CAT.user_id])

    house.time += DAY + HOUR
    await house.sweep()
    assert await tables_with_aliases(house) == lasting
    await services.managing.bar(BOSS, BOB.user_id, False)
    await services.managing.start_season(BOSS, 2)
    [(block_id, name)] = (await services.blocks.of_user(CAT.user_id)).items()
    await services.blocks.remove(CAT.user_id, block_id)

    assert name == "" and await tables_with_aliases(house) == set()


async def test_the_key_is_in_a_backup_and_owes_nothing_to_the_token(house, tmp_path):
    await house.services.managing.bar(BOSS, BOB.user_id, True)
    await forget(house, BOB)
    url = f"sqlite:///{tmp_path / 'copy.db'}"
    await copy_database(house.services.db.address, Address.parse(url))

    restored = await House(house.clock, database_url=url, discord_token="a.new.token").open()

    assert (await beat(restored, ANN, BOB)).stakes.unrated is Unrated.BARRED


@pytest.mark.usefixtures("any_database_url")
@pytest.mark.parametrize("comes_back", [False, True])
async def test_a_table_of_four_is_rated_as_if_the_forgotten_had_resigned(house, comes_back):
    figures = []
    for club_id, leaver in ((SERVER, DAN), (TWIN, person(5))):
        await beat(house, leaver, ANN, club_id)
        match = await under_way(house, ANN, BOB, CAT, leaver, club_id=club_id)
        await (forget(house, DAN) if leaver is DAN else house.matches.resign(leaver, match.id))
        if comes_back:
            await beat(house, leaver, BOB, club_id)
        for loser in (CAT, BOB):
            await house.matches.resign(loser, match.id)
        rungs = await table(house, club_id)
        figures.append({r.name: (r.rating, r.provisional) for r in rungs if r.user_id < 4})
    assert figures[0] == figures[1] and len(figures[0]) == 3


async def test_a_title_stays_with_a_champion_who_is_forgotten_and_needs_a_win(house):
    for winner in (ANN, BOB, DAN):
        await beat(house, winner, CAT)
    assert (await table(house))[0].name == "cat" and champions(await table(house)) == []
    for winner, loser in ((ANN, BOB), (ANN, DAN), (BOB, DAN)):
        await beat(house, winner, loser)
    await house.services.managing.start_season(BOSS, 2)
    final = Pool(SERVER, 1, "korridor")
    before = await house.services.standings.best(final, 10)

    await forget(house, ANN)

    after = await house.services.standings.best(final, 10)
    assert after[1:] == before[1:] and before[0].name == "ann"
    assert [(rung.is_former, rung.name) for rung in champions(after)] == [(True, "")]
    assert await tables_with_aliases(house) == {"former_seats"}


@pytest.mark.usefixtures("any_database_url")
async def test_a_reset_reaches_a_farmer_who_was_forgotten_first(house):
    figures = []
    for club_id, farmer in ((SERVER, DAN), (TWIN, person(5))):
        for _ in range(3):
            await beat(house, farmer, BOB, club_id)
        if farmer is DAN:
            await forget(house, DAN)
        await house.services.managing.reset(Manager(club_id, BOSS.user_id), farmer.user_id)
        figures.append((await beat(house, ANN, farmer, club_id)).result.ratings)
    assert figures[0] == figures[1]


async def test_someone_blocked_before_and_after_a_forget_is_unblocked_in_one_go(house):
    blocks = house.services.blocks
    for blocker in (ANN, CAT):
        await house.services.blocking.block_player(blocker, BOB.player)
    await forget(house, BOB)
    await house.services.blocking.block_player(CAT, BOB.player)

    [(block_id, name)] = (await blocks.of_user(CAT.user_id)).items()
    await blocks.remove(CAT.user_id, block_id)

    assert name == "bob" and not await blocks.between(CAT.user_id, [BOB.user_id])
    assert await blocks.between(ANN.user_id, [BOB.user_id])


async def test_the_scheduler_finishes_a_forgetting_that_was_cut_short(house, monkeypatch):
    match = await beat(house, ANN, BOB)
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(forget_rows, "blank_seats", None)
        await forget(house, BOB)

    await house.wait(LEASE_SECONDS + 1)

    assert (await house.services.store.load(match.id)).seats.user_ids == [ANN.user_id]
    assert [rung.name for rung in await table(house)] == ["ann"]


async def test_the_rows_of_aliases_are_locked_together_in_the_order_of_ids(house, monkeypatch):
    async def noting(conn, *only):
        rows = await lock_where(conn, *only)
        locked.append([row["user_id"] for row in rows])
        return rows

    locked, lock_where = [], rating_rows.lock_where
    monkeypatch.setattr(rating_rows, "lock_where", noting)
    for ends_season in (False, True):
        await beat(house, ANN, BOB)
        for who in (ANN, BOB):
            await forget(house, who)
        await beat(house, CAT, DAN)
        locked.clear()
        await (
            house.services.managing.start_season(BOSS, 2) if ends_season else beat(house, BOB, ANN)
        )
        first, second = locked[0]
        assert first < second <= HIGHEST_ALIAS
