import asyncio
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from bot.accounts.tables import preferences
from bot.all_tables import metadata
from bot.cli import main
from bot.clocks.tables import pauses
from bot.matches.tables import matches
from bot.storage import backup
from bot.storage.address import Address
from bot.storage.database import Database, StorageError

MATCH = {
    "club_id": 2**62 + 1,
    "game": "wallgo",
    "status": "playing",
    "revision": 3,
    "ticking": True,
    "turn_started_at": 1767225600.123456,
    "plies": 1,
    "moves": "d4",
    "details": '{"name": "Zoë 🧱 \'; --"}',
}


async def insert(url, table, *rows):
    database = await Database.open(url)
    async with database.write() as connection:
        await connection.execute(table.insert(), list(rows))
    await database.close()


async def contents(url):
    database = await Database.open(url)
    async with database.read() as connection:
        found = {
            table.name: (await connection.execute(select(table).order_by(*table.primary_key))).all()
            for table in metadata.sorted_tables
        }
    await database.close()
    return found


async def wallgo(*words):
    return await asyncio.to_thread(main, [str(word) for word in words])


async def test_to_postgres_and_back_and_numbering_goes_on(
    database_url, postgres_url, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(backup, "BATCH_ROWS", 2)
    await insert(database_url, matches, *({**MATCH, "id": id_} for id_ in (1, 2, 5, 7, 9)))
    await insert(database_url, pauses, {"scope": "web", "since": 0, "until": 1.5})
    # A host starts the bot on the new database before anyone can restore into it.
    await insert(postgres_url, pauses, {"scope": "web", "since": 0, "until": 99})

    assert await wallgo("backup", postgres_url) == 0
    assert await wallgo("backup", tmp_path / "my copy.db", "--from", postgres_url) == 0

    original = await contents(database_url)
    for url in (postgres_url, f"sqlite:///{tmp_path}/my copy.db"):
        assert await contents(url) == original
        await insert(url, matches, MATCH)
        assert (await contents(url))["matches"][-1].id == 10
    printed = capsys.readouterr().out
    assert printed.count("5 matches, 6 rows") == 2
    assert Address.parse(postgres_url).url.password not in printed


async def test_a_live_database_is_copied_as_of_one_instant(any_database_url, tmp_path, monkeypatch):
    await insert(any_database_url, matches, MATCH)
    before = await contents(any_database_url)
    copy_table = backup._copy_table

    async def copy_while_the_bot_writes(*arguments):
        await insert(any_database_url, matches, MATCH)
        return await copy_table(*arguments)

    monkeypatch.setattr(backup, "_copy_table", copy_while_the_bot_writes)
    target = f"sqlite:///{tmp_path}/copy.db"
    await backup.copy_database(Address.parse(any_database_url), Address.parse(target))
    assert await contents(target) == before != await contents(any_database_url)


async def test_a_target_with_data_is_left_untouched(any_database_url, tmp_path):
    source = f"sqlite:///{tmp_path}/source.db"
    await insert(source, matches, MATCH)
    await insert(any_database_url, preferences, {"owner_id": 1, "chosen": "{}"})
    before = await contents(any_database_url)
    with pytest.raises(StorageError, match="not empty"):
        await backup.copy_database(Address.parse(source), Address.parse(any_database_url))
    assert await contents(any_database_url) == before


async def test_mistaken_files_get_one_line(database_url, tmp_path, capsys):
    await insert(database_url, matches, MATCH)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    (tmp_path / "notes.txt").write_text("keep me " * 20)
    for words, cause in {
        (database_url,): "onto itself",
        (tmp_path / "other.db",): "not empty",
        (tmp_path / "notes.txt",): "not a database",
        (tmp_path / "new.db", "--from", tmp_path / "typo.db"): "no database at",
        (tmp_path / "new.db", "--from", tmp_path / "other.db"): "no wallgo database",
    }.items():
        assert await wallgo("backup", *words) == 1
        [line] = capsys.readouterr().err.splitlines()
        assert cause in line
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes.txt", "other.db"]
    assert (tmp_path / "notes.txt").read_text() == "keep me " * 20
