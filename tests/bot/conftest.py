import pytest

from tests.bot.house import House


@pytest.fixture
async def house(request, caplog):
    """The services alone. Ask for `any_database_url` too to run on both kinds."""
    if "any_database_url" in request.fixturenames:
        request.getfixturevalue("any_database_url")
    house = await House().open()
    yield house
    await house.services.close()
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
