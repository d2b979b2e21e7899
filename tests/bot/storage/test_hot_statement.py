import asyncio
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import BigInteger, bindparam, select, update
from sqlalchemy.exc import InvalidRequestError, StatementError

from bot.storage import sqlite_shortcut
from bot.storage.errors import StorageError
from bot.storage.hot_statement import HotStatement
from tests.bot.storage.test_database import add, counters, stored, with_counters

ONE = counters.c.id == bindparam("one", type_=BigInteger)
READ = HotStatement(select(counters.c.value).where(ONE))
CHANGE = HotStatement(update(counters).where(ONE).returning(counters.c.value))
COUNT = HotStatement(CHANGE.on_postgres.values(value=counters.c.value + 1))


async def with_zeros(url):
    database = await with_counters(url)
    for number in (1, 2, 3):
        await add(database, id=number, value=0)
    return database


@pytest.fixture
async def database(any_database_url):
    database = await with_zeros(any_database_url)
    yield database
    await database.close()


@pytest.fixture
async def on_sqlite(database_url):
    database = await with_zeros(database_url)
    yield database
    await database.close()


def to(number, value):
    return CHANGE({"one": number, "value": value})


async def test_it_answers_as_sqlalchemy_does(database):
    await add(database, id=2**60, value=5)
    query = select(counters, (counters.c.value > 3).label("large")).where(ONE)
    async with database.read() as conn:
        expected = (await conn.execute(query, {"one": 2**60})).mappings().all()
        assert await HotStatement(query)({"one": 2**60}).rows(conn) == expected
    [row] = await database.fetch(HotStatement(query)({"one": 2**60}))
    assert [row] == expected and row["large"] is True
    with pytest.raises((InvalidRequestError, StatementError), match="value is required"):
        await database.fetch(HotStatement(query)({}))


async def test_it_takes_part_in_a_transaction(database):
    async with database.write() as conn:
        assert await to(9, 6).rows(conn) == []
        assert await to(1, 7).rows(conn) == [{"value": 7}]
        assert await CHANGE({"parent": None, "one": 1}).rows(conn) == [{"value": 7}]
    with pytest.raises(ZeroDivisionError):
        async with database.write() as conn:
            await to(1, 8).rows(conn)
            assert await database.fetch(READ({"one": 1})) == [{"value": 7}]
            raise ZeroDivisionError
    assert (await stored(database))[1] == 7


async def test_a_commit_is_on_condition_that_its_first_query_finds_a_row(database):
    heard = []
    last = CHANGE({"one": 2, "value": 5}, heard.append)
    assert not await database.commit(to(9, 5), last)
    assert await stored(database) == {1: 0, 2: 0, 3: 0} and not heard
    assert await database.commit(to(1, 5), to(9, 5), last)
    assert await stored(database) == {1: 5, 2: 5, 3: 0} and heard == [[{"value": 5}]]


async def test_what_follows_a_write_waits_for_its_commit(database):
    heard = []
    with pytest.raises(ZeroDivisionError):
        async with database.write() as conn:
            await database.run(conn, CHANGE({"one": 1, "value": 8}, heard.append))
            raise ZeroDivisionError
    async with database.write() as conn:
        await database.run(conn, CHANGE({"one": 1, "value": 9}, heard.append))
        assert not heard
    assert heard == [[{"value": 9}]]


async def test_a_faulty_commit_is_undone_whole_and_fails_no_other(database):
    faulty = database.commit(to(2, 5), CHANGE({"one": 2, "parent": 99}))
    first, error, last = await asyncio.gather(
        database.commit(to(1, 5)), faulty, database.commit(to(3, 5)), return_exceptions=True
    )
    assert first is last is True and isinstance(error, StorageError)
    assert await stored(database) == {1: 5, 2: 0, 3: 5}


async def test_commits_and_other_writes_that_overlap_all_count(database):
    async def count(number):
        for _ in range(number % 7):
            await asyncio.sleep(0)
        if number % 3:
            return await database.commit(COUNT({"one": 1}), durable=number % 2 == 0)
        async with database.write() as conn:
            return await COUNT({"one": 1}).rows(conn)

    await asyncio.gather(*map(count, range(60)))
    assert (await stored(database))[1] == 60


async def test_a_cancelled_commit_is_whole_or_absent_and_blocks_nobody(database):
    for steps in range(12):
        writing = asyncio.create_task(database.commit(COUNT({"one": 1}), COUNT({"one": 2})))
        for _ in range(steps):
            await asyncio.sleep(0)
        writing.cancel()
        await database.commit(COUNT({"one": 3}))
        await asyncio.wait([writing])
    found = await stored(database)
    assert found[1] == found[2] and found[3] == 12


async def test_a_closed_database_refuses_both(database):
    await database.close()
    for request in (database.fetch(READ({"one": 1})), database.commit(to(1, 1))):
        with pytest.raises(StorageError, match="closed"):
            await request


async def test_commits_share_a_wait_for_the_disk_if_any_asks_for_one(on_sqlite, monkeypatch):
    said, connect = [], sqlite3.connect

    def traced(*args, **options):
        connection = connect(*args, **options)
        connection.set_trace_callback(said.append)
        return connection

    monkeypatch.setattr(sqlite_shortcut.sqlite3, "connect", traced)
    await on_sqlite.commit(to(1, 1), durable=False)
    await asyncio.gather(on_sqlite.commit(to(1, 2), durable=False), on_sqlite.commit(to(2, 2)))
    ends = [line for line in said if line == "COMMIT" or "synchronous" in line]
    assert ends == ["PRAGMA synchronous=NORMAL", "COMMIT", "PRAGMA synchronous=FULL", "COMMIT"]


async def test_a_commit_outwaits_another_process_s_brief_lock_but_not_a_long_one(on_sqlite):
    with closing(sqlite3.connect(on_sqlite.address.file)) as other:
        other.execute("BEGIN IMMEDIATE")
        asyncio.get_running_loop().call_later(0.05, other.rollback)
        await on_sqlite.commit(to(1, 1), to(2, 1))
        other.execute("BEGIN IMMEDIATE")
        commits = [on_sqlite.commit(to(3, number)) for number in range(20)]
        errors = await asyncio.gather(*commits, return_exceptions=True)
        assert await on_sqlite.fetch(READ({"one": 1})) == [{"value": 1}]
    assert {str(error) for error in errors} == {"Cannot write to the database: database is locked."}
    assert await stored(on_sqlite) == {1: 1, 2: 1, 3: 0}


async def test_closing_waits_for_the_commits_in_hand(on_sqlite):
    writing = asyncio.create_task(on_sqlite.commit(to(1, 4)))
    await asyncio.sleep(0)
    await on_sqlite.close()
    assert await writing
