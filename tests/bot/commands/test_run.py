import pytest

from bot.devtools.simulation.host import TOKEN, Host, until
from bot.devtools.simulation.loopback import Failure, LoopbackDiscord


@pytest.fixture
async def host(database_url):
    async with LoopbackDiscord() as discord, Host(discord, database_url, speed=100) as host:
        yield host


async def test_it_outlasts_an_outage_prints_its_link_and_stops_on_sigterm(host):
    host.discord.failures.append(Failure("GET /users/@me", 503, times=2))
    bot = await host.start(SHARD_COUNT="4", SHARD_IDS="2", LOG_LEVEL="debug")
    assert [session.shard for session in host.discord.sessions] == [(2, 4)]
    assert await until(lambda: bot.worker), "the warm-up starts by itself"
    worker = bot.worker
    assert await bot.stop() == 0
    assert not worker.is_running()
    invite, own_account = [line for line in host.log if not line[:4].isdigit()]
    assert f"client_id={host.discord.env.backend.application_id}" in invite
    assert "integration_type=1" in own_account and "portal" not in own_account
    assert sum("tries again" in line for line in host.log) == 2
    assert TOKEN not in "".join(host.log)


async def test_what_cannot_work_gets_one_line_and_no_second_try(host):
    login = Failure("GET /users/@me", 401, times=2)
    host.discord.failures.append(login)
    causes = {
        "DISCORD_TOKEN is not set": {"DISCORD_TOKEN": ""},
        "Cannot open the database": {"DATABASE_URL": "sqlite:///no/such/folder/wallgo.db"},
        "This host wipes its disk": {"DYNO": "worker.1"},
        "Discord rejected DISCORD_TOKEN": {},
    }
    for cause, settings in causes.items():
        bot = await host.launch(LOG_LEVEL="warning", **settings)
        assert await bot.wait() == 1
        assert host.log.pop().startswith(cause)
        assert host.log == []
    assert login.times == 1


async def test_shards_that_the_gateway_rejects(host):
    host.discord.gateway.close_code = 4011
    bot = await host.launch(WARM_UP="false")
    assert await bot.wait() == 1
    assert "raise SHARD_COUNT" in host.log[-1]


async def test_without_a_token_make_run_starts_the_demo(host):
    bot = await host.launch("--or-demo", DISCORD_TOKEN="")
    assert await until(lambda: any("http://127.0.0.1:" in line for line in host.log)), host.log
    assert host.log[0].startswith("DISCORD_TOKEN is not set")
    assert await bot.stop() == 0
