import pytest

from tests.bot.house import House


@pytest.fixture
async def house(ready_database, caplog):
    """The services alone. Ask for `any_database_url` too to run on both kinds."""
    house = await House().open()
    yield house
    await house.services.close()
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
