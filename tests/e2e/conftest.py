import asyncio

import pytest

from bot.app import create_bot
from bot.workers.ai_worker import AiWorker
from tests.e2e.club import Club

RUN_A_JOB = AiWorker.run


@pytest.fixture
def sweep_seconds():
    """Every sweep on the way is run, so a test that skips days overrides this with an hour."""
    return 5


@pytest.fixture(params=["wallgo", "korridor"])
def game(request):
    return request.param


@pytest.fixture(scope="session")
def _lasting_worker():
    worker = AiWorker()
    yield worker
    asyncio.run(worker.close())


@pytest.fixture
def shared_worker(_lasting_worker, monkeypatch):
    """One real AI process for many bots, since starting one takes longer than most tests."""

    async def run(_worker, *args, **options):
        return await RUN_A_JOB(_lasting_worker, *args, **options)

    monkeypatch.setattr(AiWorker, "run", run)


@pytest.fixture
def simcord_bot(request, monkeypatch, sweep_seconds):
    if "any_database_url" in request.fixturenames:
        request.getfixturevalue("any_database_url")
    monkeypatch.setenv("SWEEP_SECONDS", str(sweep_seconds))
    return create_bot()


@pytest.fixture
async def club(simcord_env):
    """The real bot in a simulated server. Ask for `any_database_url` too to run on both kinds."""
    simcord_env.settle_timeout = 200
    yield Club(simcord_env)
    await simcord_env.bot.close()


@pytest.fixture(autouse=True)
def _no_unexpected_errors(request, caplog):
    """The bot answers for its own faults and logs them, so the log is where they show."""
    yield
    if not request.node.get_closest_marker("logs_errors"):
        logged = [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
        assert not logged, caplog.handler.format(logged[0])
