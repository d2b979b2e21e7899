import asyncio

import pytest

from bot.storage.address import Address
from bot.storage.broadcast import Notices
from bot.storage.database import Database


@pytest.fixture
async def process():
    """Starts one more process's notices, and gives them with a queue of what they hear."""
    started = []

    async def start(url):
        notices, heard = Notices(Database(Address.parse(url))), asyncio.Queue()
        started.append(notices)
        await notices.start(lambda *notice: heard.put_nowait(notice))
        return notices, heard

    yield start
    for notices in started:
        await notices.close()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def test_only_other_processes_hear_a_notice(process, postgres_url):
    (one, one_heard), (two, two_heard) = await process(postgres_url), await process(postgres_url)
    assert one.listening and two.listening
    awkward = "'; \0 \ud800 바둑"
    for payload in ("7:1", "x" * 9000, awkward):
        one.send("match", payload)
    assert [await two_heard.get() for _ in range(2)] == [("match", "7:1"), ("match", awkward)]
    two.send("seek", "last words")
    await two.close()
    assert await one_heard.get() == ("seek", "last words")
    assert not two.listening


async def test_sqlite_has_none(process, database_url):
    notices, _ = await process(database_url)
    notices.send("match", "7:1")
    assert not notices.listening


async def test_listening_outlasts_a_restart_of_the_server(process, postgres, postgres_url):
    one, heard = await process(postgres_url)
    await asyncio.to_thread(postgres.stop)
    try:
        await until(lambda: not one.listening)
        two, _ = await process(postgres_url)
        assert not two.listening
    finally:
        await asyncio.to_thread(postgres.start)
    await until(lambda: one.listening)
    two.send("match", "7:2")
    assert await heard.get() == ("match", "7:2")


@pytest.mark.parametrize(("mode", "listens"), [("transaction", False), ("session", True)])
async def test_behind_a_pooler(process, postgres_url, through_pgbouncer, mode, listens):
    pooled, _ = await process(through_pgbouncer(mode))
    _, heard = await process(postgres_url)
    assert pooled.listening == listens
    for revision in "1234":
        pooled.send("match", revision)
        assert await heard.get() == ("match", revision)
