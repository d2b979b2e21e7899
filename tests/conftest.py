import asyncio
import gc
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bot.devtools.simulation.postgres import NoPostgresError, ThrowawayPostgres
from bot.settings import CONTAINER_MARKS, Settings
from bot.storage.database import Database
from bot.times import DAY, HOUR
from bot.upkeep import service as upkeep


def pytest_collection_modifyitems(items):
    """A test of both games on both databases runs each game on one of them."""
    left_out = {("sqlite", "korridor"), ("postgres", "wallgo")}

    def case(item):
        chosen = item.callspec.params if hasattr(item, "callspec") else {}
        return chosen.get("any_database_url"), str(chosen.get("game"))

    items[:] = [item for item in items if case(item) not in left_out]
    # Otherwise every full collection of garbage walks all that the tests have imported.
    gc.freeze()
    gc.set_threshold(20_000, 10, 100)


@pytest.fixture(scope="session", autouse=True)
def _no_settings_of_the_developer():
    """Neither a test nor a process that it starts may meet a real token or database."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.lower() in {*Settings.model_fields, "dyno", *map(str.lower, CONTAINER_MARKS)}:
                patch.delenv(name)
        patch.setenv("PYTHON_DOTENV_DISABLED", "1")
        patch.setenv("WARM_UP", "false")
        yield


@pytest.fixture(autouse=True)
def _quick_days(request, monkeypatch):
    """The upkeep's rounds and backups would be most of the cost of a test that skips days."""
    has_sweeps = "sweep_seconds" in request.fixturenames
    skips_days = has_sweeps and request.getfixturevalue("sweep_seconds") >= HOUR
    if skips_days and not request.node.get_closest_marker("keeps_upkeep"):
        monkeypatch.setattr(upkeep, "_LOOK_SECONDS", DAY)
        monkeypatch.setenv("BACKUP_DAYS", "0")


@pytest.fixture(autouse=True)
def database_url(tmp_path_factory, monkeypatch):
    """A new SQLite database, which is also what DATABASE_URL names."""
    url = f"sqlite:///{tmp_path_factory.mktemp('database') / 'wallgo.db'}"
    monkeypatch.setenv("DATABASE_URL", url)
    return url


@pytest.fixture(scope="session")
def _migrated_file(tmp_path_factory):
    async def migrate():
        await (await Database.open(f"sqlite:///{file}")).close()

    file = tmp_path_factory.mktemp("migrated") / "wallgo.db"
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, migrate()).result()
    return file


@pytest.fixture
def ready_database(request, database_url, _migrated_file):
    """The test's database, for a bot to start on. On SQLite, the migrations have run already."""
    if "any_database_url" in request.fixturenames:
        request.getfixturevalue("any_database_url")
    if not (file := Path(database_url.removeprefix("sqlite:///"))).exists():
        shutil.copy(_migrated_file, file)


@pytest.fixture(scope="session")
def postgres():
    try:
        server = ThrowawayPostgres()
    except NoPostgresError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    with server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    url = postgres.create_database()
    yield url
    # Files that never reached the disk are much quicker to delete.
    postgres.drop_database(url)


@pytest.fixture(params=["sqlite", "postgres"])
def any_database_url(request, database_url, monkeypatch):
    """A new database of each kind in turn, which is also what DATABASE_URL names."""
    url = database_url if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    monkeypatch.setenv("DATABASE_URL", url)
    return url
