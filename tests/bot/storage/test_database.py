import asyncio
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import BigInteger, Column, ForeignKey, MetaData, Table, select, text

from bot.storage.address import Address
from bot.storage.database import Database, StorageError
from bot.storage.migrations import revisions

scratch = MetaData()
counters = Table(
    "counters",
    scratch,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("value", BigInteger),
    Column("parent", ForeignKey("counters.id")),
)
OPEN_AND_CLOSE = """
import asyncio, logging
from bot.storage.database import Database
logging.basicConfig(format="%(message)s")
logging.getLogger("bot").setLevel("INFO")
async def main():
    print(flush=True)
    await (await Database.open(input())).close()
asyncio.run(main())
"""


async def with_counters(url):
    database = await Database.open(url)
    async with database.write() as connection:
        await connection.run_sync(scratch.create_all)
    return database


@pytest.fixture
async def database(any_database_url):
    database = await with_counters(any_database_url)
    yield database
    await database.close()


async def add(database, **values):
    async with database.write() as connection:
        await connection.execute(counters.insert().values(**values))


async def stored(database):
    async with database.read() as connection:
        return dict((await connection.execute(select(counters.c.id, counters.c.value))).all())


async def test_a_write_is_whole_or_absent_and_unseen_until_it_ends(database):
    await add(database, id=2**62, value=1)
    with pytest.raises(ZeroDivisionError):
        async with database.write() as connection:
            await connection.execute(counters.insert().values(id=2, value=2))
            assert await stored(database) == {2**62: 1}
            raise ZeroDivisionError
    assert await stored(database) == {2**62: 1}


async def test_overlapping_writes_all_count(database):
    async def increment():
        insert = database.insert(counters).values(id=1, value=1)
        more = {"value": counters.c.value + 1}
        async with database.write() as connection:
            await connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=more))

    await asyncio.gather(*(increment() for _ in range(40)))
    assert await stored(database) == {1: 40}


async def test_a_cancelled_write_leaves_nothing_and_blocks_nobody(database):
    for steps in range(12):
        writing = asyncio.create_task(add(database, id=steps, value=1))
        for _ in range(steps * 3):
            await asyncio.sleep(0)
        writing.cancel()
        await asyncio.wait([writing])
        await add(database, id=100 + steps, value=1)
    assert set(range(100, 112)) <= set(await stored(database))


async def test_many_reads_at_once_all_answer(database):
    await add(database, id=1, value=1)
    assert await asyncio.gather(*(stored(database) for _ in range(60))) == [{1: 1}] * 60


async def test_a_commit_that_fails_leaves_no_transaction_open(database):
    late = "REFERENCES counters (id) DEFERRABLE INITIALLY DEFERRED"
    async with database.write() as connection:
        await connection.execute(text(f"CREATE TABLE orphans (parent BIGINT {late})"))
    with pytest.raises(StorageError, match=r"(?i)foreign key"):
        async with database.write() as connection:
            await connection.execute(counters.insert().values(id=1, value=1))
            await connection.execute(text("INSERT INTO orphans VALUES (7)"))
    await add(database, id=2, value=2)
    assert await stored(database) == {2: 2}


def log_of(database):
    return Path(f"{database.address.file}-wal").stat()


async def test_a_write_waits_for_the_disk_unless_it_asks_not_to(database_url):
    database, normal, full = await with_counters(database_url), 1, 2
    for durable, level in ((True, full), (False, normal), (True, full)):
        async with database.write(durable=durable) as connection:
            assert await connection.scalar(text("PRAGMA synchronous")) == level
            assert await connection.scalar(text("PRAGMA journal_mode")) == "wal"
    await database.close()


async def test_the_log_is_tidied_into_the_file(database_url):
    database, rows = await with_counters(database_url), 2100
    for number in range(rows):
        async with database.write(durable=False) as connection:
            await connection.execute(counters.insert(), {"id": number})
    a_page_for_each_write = rows * 4096
    assert log_of(database).st_size < a_page_for_each_write / 2
    await database.close()


async def test_a_full_file_refuses_the_write_and_keeps_the_rest(database_url):
    database = await with_counters(database_url)
    await add(database, id=1, value=1)
    with pytest.raises(StorageError, match="full"):
        async with database.write() as connection:
            await connection.execute(text("PRAGMA max_page_count=1"))
            await connection.execute(counters.insert(), [{"id": n} for n in range(2, 5000)])
    await add(database, id=2, value=2)
    assert await stored(database) == {1: 1, 2: 2}
    await database.close()


async def test_a_long_query_does_not_hold_up_the_event_loop(database_url):
    counting = "WITH n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 500000)"
    database = await Database.open(database_url)
    async with database.read() as connection:
        meanwhile = asyncio.create_task(asyncio.sleep(0))
        assert await connection.scalar(text(f"SELECT ({counting} SELECT max(i) FROM n)")) == 500000
        assert meanwhile.done()
    await database.close()


async def test_a_write_outwaits_another_process_s_brief_lock(database_url):
    database = await with_counters(database_url)
    with closing(sqlite3.connect(database.address.file)) as other:
        other.execute("BEGIN IMMEDIATE")
        asyncio.get_running_loop().call_later(0.05, other.rollback)
        await add(database, id=1, value=1)
    assert await stored(database) == {1: 1}
    await database.close()


async def test_foreign_keys_hold(database):
    with pytest.raises(StorageError, match=r"(?i)foreign key"):
        await add(database, id=1, parent=7)


async def test_a_closed_database_opens_no_more_connections(database):
    await database.close()
    with pytest.raises(StorageError, match="closed"):
        await stored(database)


async def test_a_locked_file_turns_a_whole_queue_away_and_can_still_be_read(database_url):
    database = await with_counters(database_url)
    with closing(sqlite3.connect(database.address.file)) as other:
        other.execute("BEGIN IMMEDIATE")
        writes = [add(database, id=number) for number in range(20)]
        errors = await asyncio.gather(*writes, return_exceptions=True)
        assert await stored(database) == {}
    assert {str(error) for error in errors} == {"Cannot write to the database: database is locked."}
    assert sum(hasattr(error.__cause__, "sqlite_errorcode") for error in errors) == 1, (
        "only one waited"
    )
    await add(database, id=1, value=1)
    await database.close()


async def test_postgres_may_restart(postgres, postgres_url):
    database = await with_counters(postgres_url)
    await add(database, id=1, value=1)
    await stored(database)
    await asyncio.to_thread(postgres.stop)
    try:
        with pytest.raises(StorageError, match="Cannot write"):
            await add(database, id=2, value=2)
    finally:
        await asyncio.to_thread(postgres.start)
    await add(database, id=3, value=3)
    assert await stored(database) == {1: 1, 3: 3}
    await database.close()


async def test_processes_that_start_together_migrate_once(any_database_url):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    command = (sys.executable, "-c", OPEN_AND_CLOSE)
    processes = [await asyncio.create_subprocess_exec(*command, **pipes) for _ in range(2)]
    for process in processes:
        await process.stdout.readline()
    outputs = await asyncio.gather(*(p.communicate(any_database_url.encode()) for p in processes))
    logs = sorted(log.decode().strip() for _, log in outputs)
    assert logs == ["", f"Migrated the database to revision {revisions()[-1]}"]


async def test_a_newer_database_is_refused(database, any_database_url):
    async with database.write() as connection:
        await connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StorageError, match="9999, from a newer version"):
        await Database.open(any_database_url)


async def test_a_newer_file_keeps_every_byte(database_url):
    file = Address.parse(database_url).file
    with closing(sqlite3.connect(file)) as newer:
        newer.executescript("CREATE TABLE alembic_version AS SELECT '9999' AS version_num")
    before = file.read_bytes()
    with pytest.raises(StorageError, match="newer"):
        await Database.open(database_url)
    assert file.read_bytes() == before


async def test_what_cannot_be_opened_gets_one_line_without_the_password(tmp_path, postgres_url):
    (tmp_path / "notes.txt").write_text("not a database " * 20)
    right = Address.parse(postgres_url).url.password
    for url, cause in {
        f"sqlite:///{tmp_path}/missing/wallgo.db": "folder does not exist",
        f"sqlite:///{tmp_path}/notes.txt": "not a database",
        f"sqlite:///{tmp_path}": "unable to open",
        postgres_url.replace(right, "hunter2"): "authentication failed",
        f"{postgres_url}_missing": "does not exist",
        f"{postgres_url}?sslmode=require": "rejected SSL",
        f"{postgres_url}?sslmode=please": "sslmode",
    }.items():
        with pytest.raises(StorageError, match=cause) as refusal:
            await Database.open(url)
        assert not any(part in str(refusal.value) for part in ("\n", right, "hunter2"))


@pytest.mark.parametrize(
    ("scheme", "query"),
    [
        ("postgresql", "?sslmode=disable"),
        ("postgresql+asyncpg", "?ssl=false"),
        ("postgresql+psycopg2", "?sslmode=prefer&channel_binding=require&connect_timeout=10"),
        ("postgres", "?pgbouncer=true&schema=public"),
    ],
)
async def test_addresses_as_hosts_write_them(postgres_url, scheme, query):
    database = await with_counters(postgres_url.replace("postgres", scheme, 1) + query)
    assert await stored(database) == {}
    await database.close()


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("mysql://ann:secret@db.invalid/games", "must look like"),
        ("postgres://ann:secret@db.invalid:port/games", "must look like"),
        ("wallgo.db", "must look like"),
        ("sqlite://wallgo.db", "three slashes"),
        ("sqlite:///:memory:", "needs a file"),
    ],
)
def test_other_addresses_are_refused_with_advice(url, advice):
    with pytest.raises(StorageError, match=advice):
        Address.parse(url)


async def test_long_reads_leave_connections_for_the_others(ready_database, database_url):
    db, reading, done = await Database.open(database_url), asyncio.Event(), asyncio.Event()

    async def read_at_length():
        async with db.read_at_length():
            reading.set()
            await done.wait()

    crowd = asyncio.gather(*(read_at_length() for _ in range(10)))
    await reading.wait()
    async with db.read() as conn:
        assert (await conn.exec_driver_sql("SELECT 1")).scalar() == 1
    done.set()
    await crowd
    await db.close()
