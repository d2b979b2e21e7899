import pytest

from tests.bot.house import House


@pytest.fixture
def sweep_seconds():
    """Every timer on the way is run, so a test that skips days overrides this with an hour."""
    return 5


@pytest.fixture
async def house(ready_database, caplog, sweep_seconds):
    """The services alone. Ask for `any_database_url` too to run on both kinds."""
    house = await House(sweep_seconds=sweep_seconds).open()
    yield house
    for each in house.clock.houses:
        await each.services.close()
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
