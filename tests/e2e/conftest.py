import asyncio

import pytest

from bot.app import create_bot
from bot.chat.common import context
from bot.devtools.simulation.host import Host
from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.devtools.simulation.rules import strict
from bot.workers.ai_worker import AiWorker
from tests.e2e.club import Club
from tests.e2e.live import LiveClub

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
def simcord_bot(ready_database, monkeypatch, sweep_seconds):
    monkeypatch.setenv("SWEEP_SECONDS", str(sweep_seconds))
    return create_bot()


@pytest.fixture
def world(simcord_env):
    """Discord's rules that cost no time, and the places and troubles that simcord lacks."""
    with strict(simcord_env) as world:
        yield world
    assert not world.deprecated


@pytest.fixture
async def club(request, simcord_env, world, monkeypatch):
    """The real bot in a simulated server. Ask for `any_database_url` too to run on both kinds."""
    if not request.node.get_closest_marker("own_worker"):
        request.getfixturevalue("shared_worker")
    # On a busy machine answers would be deferred at random. The tests of that set their own limits.
    monkeypatch.setattr(context, "_DEFER_AFTER_SECONDS", 600)
    monkeypatch.setattr(context, "_LATEST_UPLOAD_SECONDS", 60)
    simcord_env.settle_timeout = 200
    yield Club(simcord_env)
    await simcord_env.bot.close()


@pytest.fixture
def clock_speed():
    """How many seconds pass for the `live` bot in a real one."""
    return 10


@pytest.fixture
async def live(request, database_url, clock_speed):
    """The strict Discord on loopback, where `await live.start()` starts a real bot process."""
    for other in ("postgres_url", "any_database_url"):
        if other in request.fixturenames:
            database_url = request.getfixturevalue(other)
    async with (
        LoopbackDiscord(pace=10, history=True) as discord,
        Host(discord, database_url, speed=clock_speed, WARM_UP="false") as host,
    ):
        # A busy machine must not fail a test that is about something else.
        discord.answer_seconds = 60
        yield LiveClub(host)
    assert not discord.world.deprecated
    if not request.node.get_closest_marker("logs_errors"):
        assert not [line for line in host.log if " ERROR " in line]


@pytest.fixture(autouse=True)
def _no_unexpected_errors(request, caplog):
    """The bot answers for its own faults and logs them, so the log is where they show."""
    yield
    if not request.node.get_closest_marker("logs_errors"):
        logged = [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
        assert not logged, caplog.handler.format(logged[0])
