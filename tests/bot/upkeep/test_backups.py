"""Automatic backups and restoring, with the services alone."""

import asyncio
import random
import shutil
import sqlite3
import stat
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from bot.commands import doctor
from bot.matches.service import Caller
from bot.settings import Settings
from bot.storage import migrations, restoring, snapshot
from bot.storage.bookkeeping import notes
from bot.storage.copies import DAILY, Copies
from bot.storage.errors import StorageError
from bot.storage.opening import open_database
from bot.times import DAY, HOUR
from bot.tournaments import tournament_rows
from bot.tournaments.tables import tournaments
from bot.upkeep.troubles import Trouble
from tests.bot.house import SERVER, House
from tests.bot.storage.test_backup import wallgo

RELEASED = Path(__file__).parent.parent / "storage" / "version_0009.sql"
ZOE = Caller(912345678901234567, "Zoe-who-leaves", way=SERVER)

pytestmark = pytest.mark.keeps_upkeep


@pytest.fixture
def sweep_seconds():
    return HOUR


@pytest.fixture
def file(database_url):
    return Path(database_url.removeprefix("sqlite:///"))


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(restoring, "PATIENCE_SECONDS", 0)


def rows(file, query):
    with closing(sqlite3.connect(file)) as database:
        return database.execute(query).fetchall()


def reasons(house):
    return [copy.reason for copy in house.services.db.copies.all()]


def holding(house, text):
    folder = house.services.db.copies.folder
    return [
        p.name for p in folder.iterdir() if p.suffix != ".lock" and text.encode() in p.read_bytes()
    ]


async def stop(house):
    house.clock.houses.remove(house)
    await house.services.close()


async def start(house, **settings):
    again = await House(house.clock, sweep_seconds=HOUR, **settings).open()
    again.match_id = getattr(house, "match_id", None)
    return again


async def a_day_passes(house, days=1):
    house.time += days * DAY
    await house.wait(HOUR)


async def zoe_plays(house):
    await house.services.preferences.change_player(ZOE.user_id, display_name=ZOE.name)


def damage(file, offset=0):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(b"\xff" * 8192)


async def test_two_processes_make_one_private_copy_a_day_and_keep_a_week(house):
    await start(house)
    copies = house.services.db.copies
    own = [copies.folder / name for name in ("2020-01-01-000000-daily.db.keep", "monday.db")]
    for path in own:
        path.write_text("the host's")
    for day in range(1, 10):
        assert len(copies.all()) == min(day, 7)
        await a_day_passes(house)
    assert all(path.exists() for path in own)
    modes = {stat.S_IMODE(copy.path.stat().st_mode) for copy in copies.all()}
    assert (modes, stat.S_IMODE(copies.folder.stat().st_mode)) == ({0o600}, 0o700)


async def test_a_new_database_is_as_private_as_its_copies(file):
    await (await open_database(Settings())).close()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


async def test_with_one_day_to_keep_there_is_always_a_copy(house):
    await stop(house)
    house = await start(house, backup_days=1)
    for _ in range(30):
        await house.wait(HOUR)
        assert reasons(house)


@pytest.mark.parametrize("meanwhile", ["nothing", "failures", "off", "lowered", "none kept"])
async def test_someone_forgotten_is_gone_from_every_byte_in_time(house, monkeypatch, meanwhile):
    await zoe_plays(house)
    await a_day_passes(house)
    await house.services.forgetting.forget(ZOE.user_id)
    assert holding(house, ZOE.name)
    if meanwhile == "failures":
        monkeypatch.setattr(snapshot, "check", lambda *_: rows(":memory:", "not SQL"))
    if meanwhile in ("nothing", "failures"):
        await a_day_passes(house, 6)
        await house.wait(DAY - HOUR)
    else:
        await stop(house)
        passed, kept = {"off": (7, 7), "lowered": (2, 2), "none kept": (0, 0)}[meanwhile]
        house.time += passed * DAY
        house = await start(house, backup_days=kept)
    assert not holding(house, ZOE.name)
    assert not house.services.db.copies.forgotten()
    assert bool(reasons(house)) == (meanwhile not in ("failures", "none kept"))
    troubles = (await house.services.upkeep.status()).troubles
    assert troubles == ({Trouble.BACKUP} if meanwhile == "failures" else set())


@pytest.mark.parametrize("fault", ["rots", "is deleted"])
async def test_the_last_good_copy_stays_while_no_other_can_be_made(house, file, monkeypatch, fault):
    await a_day_passes(house)
    copies = house.services.db.copies
    newest = copies.backups()[-1]
    with monkeypatch.context() as patch:
        if fault == "rots":
            patch.setattr(snapshot, "check", lambda *_: rows(":memory:", "not SQL"))
        else:
            file.unlink()
            patch.setattr("bot.storage.copies.free", lambda _folder: 0)
            copies.give_way()
        await a_day_passes(house, 30)
        assert copies.all() == [newest]
    if fault == "rots":
        await house.wait(3 * HOUR)
        assert len(copies.all()) == 1 and newest not in copies.all()


def test_a_copy_has_nothing_from_free_pages(ready_database, file):
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute("PRAGMA secure_delete=OFF")
        database.execute("INSERT INTO notes VALUES ('a', ?)", [ZOE.name * 2000])
        database.execute("DELETE FROM notes")
    assert ZOE.name.encode() in file.read_bytes()
    assert ZOE.name.encode() not in Copies(file, 7).make(DAILY, threading.Event()).read_bytes()


@pytest.mark.parametrize("way", ["restore", "by hand"])
async def test_a_restore_brings_nobody_back(house, file, way):
    await zoe_plays(house)
    await a_day_passes(house)
    await house.services.forgetting.forget(ZOE.user_id)
    backup = house.services.db.copies.backups()[-1].path
    await stop(house)
    house.time += 2 * DAY
    if way == "restore":
        assert await wallgo("restore") == 0
    else:
        shutil.copy(backup, file)
    assert rows(file, "SELECT owner_id FROM preferences") == [(ZOE.user_id,)]
    house = await start(house)
    await house.wait(10)
    assert rows(file, "SELECT owner_id FROM preferences") == []
    assert house.services.db.copies.backups()[-1].path != backup
    assert holding(house, ZOE.name) == [backup.name]


async def test_someone_who_came_back_is_not_forgotten_twice(house, file):
    await house.services.forgetting.forget(ZOE.user_id)
    await zoe_plays(house)
    await a_day_passes(house)
    await stop(house)
    await start(house, restore_backup="latest")
    assert rows(file, "SELECT owner_id FROM preferences") == [(ZOE.user_id,)]


async def test_a_restore_gives_out_no_number_twice(house, file):
    async def open_one_of_each():
        await house.challenge(1, clock=None)
        db = house.services.db
        row = {it.name: 0 for it in tournaments.columns if not (it.nullable or it.primary_key)}
        async with db.write() as conn:
            over = row | {"status": "finished", "ended_at": 1}
            return house.match_id, await tournament_rows.add(db, conn, over)

    numbers = [await open_one_of_each()]
    await a_day_passes(house)
    for _ in range(2):
        numbers += [await open_one_of_each(), await open_one_of_each()]
        await stop(house)
        house.time += 60
        assert await wallgo("restore") == 0
        house = await start(house)
    assert numbers == [(n, n) for n in range(1, 6)]
    assert rows(file, "SELECT id FROM matches") == [(1,)]
    assert len(list(house.services.db.copies.folder.glob("numbered-*"))) == 2


@pytest.mark.parametrize("clock", ["3+2", "1d"])
async def test_the_time_between_a_backup_and_its_restore_is_nobodys(house, clock):
    await house.challenge(1, clock=clock)
    await house.play("e2 e8")
    await asyncio.to_thread(house.services.db.copies.make, DAILY, threading.Event())
    await house.play("e3")
    await stop(house)
    house.time += 3 * DAY
    house = await start(house, restore_backup="latest")
    await house.wait(120)
    assert (await house.play("d2")).moves == ("e2", "e8", "d2")


async def test_a_setting_that_cannot_be_followed_is_named(ready_database):
    with pytest.raises(StorageError, match=r"no backup 'false'.*RESTORE_BACKUP, or remove it"):
        await open_database(Settings(restore_backup="false"))


async def test_a_restore_refuses_while_a_bot_runs_even_if_its_file_is_gone(house, file, capsys):
    file.unlink()
    assert await wallgo("restore") == 1
    assert "A bot is running" in capsys.readouterr().err
    assert not file.exists()


async def test_the_setting_restores_once_and_that_can_be_undone(house):
    await house.challenge(1, clock=None)
    await a_day_passes(house)
    await house.play("e2 e8")
    await stop(house)
    house = await start(house, restore_backup=' "Latest" ')
    assert (await house.match()).moves == ()
    await house.play("d1")
    await stop(house)
    house = await start(house, restore_backup="latest")
    assert (await house.match()).moves == ("d1",)
    [replaced] = [c.path for c in house.services.db.copies.all() if c.reason == "replaced"]
    await stop(house)
    house.time += 60
    house = await start(house, restore_backup=replaced.name)
    assert (await house.match()).moves == ("e2", "e8")


@pytest.mark.parametrize("fault", ["deleted", "emptied", "overwritten", "rotten"])
async def test_a_start_on_a_lost_database_keeps_the_backups_and_says_what_to_do(house, file, fault):
    copies = house.services.db.copies
    await stop(house)
    house.time += 30 * DAY
    if fault == "deleted":
        file.unlink()
    elif fault == "emptied":
        file.write_bytes(b"")
    else:
        damage(file, 0 if fault == "overwritten" else file.stat().st_size - 8192)
    with pytest.raises(StorageError, match=r"is (missing|damaged).*RESTORE_BACKUP=latest"):
        await start(house)
    assert len(copies.backups()) == 1
    await start(house, restore_backup="2027-1-15")
    assert rows(file, "PRAGMA integrity_check") == [("ok",)]


async def test_other_commands_do_not_take_a_lost_database_for_a_new_one(house, file, capsys):
    await stop(house)
    file.write_bytes(b"")
    assert await wallgo("export") == 1
    assert "is missing" in capsys.readouterr().err and not file.stat().st_size
    file.unlink()
    with pytest.raises(StorageError, match="is missing"):
        await anext(doctor._database())


async def test_a_damaged_or_unknown_backup_changes_nothing(house, file, capsys):
    [backup] = house.services.db.copies.all()
    await stop(house)
    [(page,)] = rows(backup.path, "SELECT rootpage FROM sqlite_master WHERE name = 'matches'")
    damage(backup.path, 4096 * (page - 1))
    before = file.read_bytes()
    for wanted, words in (("latest", "malformed"), ("1999-01-01", "There is no backup")):
        assert await wallgo("restore", wanted) == 1
        [line] = capsys.readouterr().err.splitlines()
        assert words in line
        assert backup.path.name in line
    assert file.read_bytes() == before
    assert sorted(path.name for path in file.parent.glob("wallgo.db*")) == ["wallgo.db"]


def test_a_kill_in_mid_copy_leaves_no_backup_and_is_cleared_up(ready_database, file):
    script = (
        "import os, pathlib, sys, threading\n"
        "from bot.storage import copies, snapshot\n"
        "snapshot.check = lambda *_: os._exit(9)\n"
        "copies.Copies(pathlib.Path(sys.argv[1]), 7).make('daily', threading.Event())"
    )
    assert subprocess.run([sys.executable, "-c", script, file], check=False).returncode == 9
    copies = Copies(file, 7)
    assert (copies.all(), len(list(copies.folder.iterdir()))) == ([], 2)
    copies.prune()
    assert [path.name for path in copies.folder.iterdir()] == ["copying.lock"]


async def test_a_move_does_not_wait_for_a_copy(house, monkeypatch):
    await house.challenge(1)
    copying, moved = threading.Event(), threading.Event()

    def free(_folder):
        partial = snapshot.partial_of(copies.folder / "next")
        if partial.exists() and partial.stat().st_size:
            copying.set()
            moved.wait(60)
        return 2**40

    monkeypatch.setattr(snapshot, "free", free)
    copies = house.services.db.copies
    async with house.services.db.write() as conn:
        await conn.execute(notes.insert(), [{"name": n, "value": "x" * 1000} for n in range(5000)])
    copy = asyncio.create_task(asyncio.to_thread(copies.make, DAILY, threading.Event()))
    assert await asyncio.to_thread(copying.wait, 60)
    await house.play("e2 e8")
    assert not copy.done()
    moved.set()
    assert rows(await copy, "SELECT plies FROM matches") == [(0,)]


@pytest.fixture
def released(file):
    with closing(sqlite3.connect(file)) as database:
        database.executescript(RELEASED.read_text(encoding="utf-8"))
    return rows(file, "SELECT * FROM matches")


async def test_a_migration_is_backed_up_once_by_processes_that_start_together(released, file):
    for database in await asyncio.gather(*(open_database(Settings()) for _ in range(3))):
        await database.close()
    [copy] = Copies(file, 7).all()
    assert rows(copy.path, "SELECT * FROM alembic_version") == [("0009",)]
    assert rows(copy.path, "SELECT * FROM matches") == released
    assert rows(file, "SELECT * FROM alembic_version") == [(migrations.revisions()[-1],)]


async def test_a_migration_that_cannot_be_backed_up_changes_nothing(released, file, monkeypatch):
    monkeypatch.setattr(snapshot, "free", lambda _folder: 0)
    with pytest.raises(StorageError, match=r"no room.*BACKUP_DAYS=0"):
        await open_database(Settings())
    assert rows(file, "SELECT * FROM matches") == released
    await (await open_database(Settings(backup_days=0))).close()
    assert rows(file, "SELECT * FROM alembic_version") != [("0009",)]


async def test_a_migration_that_keeps_failing_keeps_one_copy(released, file, monkeypatch):
    monkeypatch.setattr(migrations, "upgrade", lambda *_: rows(":memory:", "not SQL"))
    for second in range(3):
        with pytest.raises(StorageError, match="syntax"):
            await open_database(Settings(), lambda second=second: 1.8e9 + second)
    assert len(Copies(file, 7).all()) == 1


async def test_two_upgrades_in_a_day_keep_the_copy_from_before_both(released, file, monkeypatch):
    with monkeypatch.context() as patch:
        earlier = migrations.revisions()[:-1]
        patch.setattr(migrations, "revisions", lambda: earlier)
        await (await open_database(Settings(), lambda: 1.8e9)).close()
    await (await open_database(Settings(), lambda: 1.8e9 + HOUR)).close()
    kept = [snapshot.revision_of(copy.path) for copy in Copies(file, 7).all()]
    assert kept == ["0009", earlier[-1]]


async def test_migrating_a_restored_backup_does_not_prolong_who_is_in_it(released, file):
    house = await House(sweep_seconds=HOUR).open()
    await house.wait(HOUR)
    await house.services.forgetting.forget(ZOE.user_id)
    forgotten_at, [upgrade] = house.time, house.services.db.copies.all()
    await stop(house)
    house.time += 3 * DAY
    house = await start(house, restore_backup=upgrade.path.stem)
    copies = house.services.db.copies.all()
    await stop(house)
    assert [c.made_at <= forgotten_at for c in copies if c.reason == "upgrade"] == [True, True]


def test_no_copy_outstays_its_days_however_the_clock_and_the_setting_change(ready_database, file):
    rng, now = random.Random(5), 1.8e9
    for _ in range(25):
        now += rng.choice([-40, -1, 0.1, 0.5, 1, 1, 3]) * DAY
        copies = Copies(file, rng.choice([1, 7, 7]), lambda now=now: now)
        copies.make(DAILY, threading.Event())
        copies.prune()
        ages = [now - copy.made_at for copy in copies.all()]
        assert -HOUR <= min(ages) <= max(ages) < copies.days * DAY
