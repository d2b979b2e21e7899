import asyncio

import pytest
from sqlalchemy import literal, select, text

from bot.storage.address import Address
from bot.storage.broadcast import Broadcast
from bot.storage.database import Database


@pytest.fixture
async def process():
    """Starts one more process's broadcast, and gives it with a queue of what it hears."""
    started = []

    async def start(url):
        broadcast, heard = Broadcast(Database(Address.parse(url))), asyncio.Queue()
        started.append(broadcast)
        await broadcast.start(lambda *message: heard.put_nowait(message))
        return broadcast, heard

    yield start
    for broadcast in started:
        await broadcast.close()


async def test_only_other_processes_hear_a_message(process, postgres_url):
    (one, one_heard), (two, two_heard) = await process(postgres_url), await process(postgres_url)
    awkward = "'; \0 \ud800 바둑"
    for payload in ("7:1", awkward):
        one.send("match", payload)
    assert [await two_heard.get() for _ in range(2)] == [("match", "7:1"), ("match", awkward)]
    two.send("seek", "last words")
    await two.close()
    assert await one_heard.get() == ("seek", "last words")


async def test_on_sqlite_it_does_nothing(process, database_url):
    broadcast, _ = await process(database_url)
    before = asyncio.all_tasks()
    broadcast.send("match", "7:1")
    broadcast.keep_connected()
    assert asyncio.all_tasks() == before


async def test_listening_outlasts_a_restart_of_the_server(process, postgres, postgres_url):
    one, heard = await process(postgres_url)
    await asyncio.to_thread(postgres.stop)
    try:
        two, _ = await process(postgres_url)
    finally:
        await asyncio.to_thread(postgres.start)
    async with asyncio.timeout(60):
        while heard.empty():
            one.keep_connected()
            two.send("match", "7:2")
            await asyncio.sleep(0.01)
    assert await heard.get() == ("match", "7:2")


async def test_a_session_pooler_passes_messages_on(process, postgres_url, through_pgbouncer):
    _, heard = await process(through_pgbouncer("session"))
    direct, _ = await process(postgres_url)
    direct.send("match", "7:1")
    assert await heard.get() == ("match", "7:1")


async def test_listening_behind_a_transaction_pooler_harms_nobody(
    process, postgres_url, through_pgbouncer
):
    """The LISTEN stays on a connection that the pooler goes on to lend to everyone."""
    url = through_pgbouncer()
    (pooled, _), (_, heard) = await process(url), await process(postgres_url)
    db, lent = Database(Address.parse(url)), set()

    async def work(number):
        for use in (db.read, db.write):
            async with use() as connection:
                assert await connection.scalar(select(literal(number))) == number
                assert await connection.scalar(select(literal(str(number)))) == str(number)
                lent.update(await connection.scalars(text("SELECT pg_listening_channels()")))

    try:
        for revision in range(30):
            pooled.send("match", str(revision))
            await asyncio.gather(*map(work, range(4)))
            assert await heard.get() == ("match", str(revision))
    finally:
        await db.close()
    assert lent == {"wallgo"}
