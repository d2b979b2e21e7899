"""The owner's status page and alerts, and getting a lost database back by the manual."""

import logging
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import discord
import pytest
from simcord.backend.errors import SetupError

from bot.chat.upkeep.alerts import QUIET_SECONDS
from bot.devtools.simulation import interactions
from bot.storage import snapshot
from bot.storage.copies import Copies
from bot.storage.snapshot import MEGABYTE
from bot.times import DAY, HOUR, MINUTE
from bot.upkeep import service
from bot.version import VERSION
from tests.e2e import archive

MANUAL = Path(__file__).parents[2] / "docs" / "upkeep.md"
NOT_THE_OWNER = "That page is for the owner of this bot."
SMALL_DISK_MB = 100

pytestmark = pytest.mark.keeps_upkeep


@pytest.fixture
def sweep_seconds():
    return HOUR


@pytest.fixture
async def owned(club, world):
    """Ann owns the application, and manages no server."""
    world.make_owner(club.ann)
    await club.restart()
    return club


async def status(club):
    return await club.tap(club.ann, "Bot status", await club.slash(club.ann, "settings"))


async def turn_alerts_on(club):
    page = await club.tap(club.ann, "Off", await status(club))
    assert "On" in club.buttons(page)


def alerts(club):
    """All but the greeting."""
    return [club.text(message) for message in club.ann.user.dm_channel.history()][1:]


def copies_of(url):
    return Copies(Path(url.removeprefix("sqlite:///")), 7)


async def forge(club, person, target):
    page = await club.slash(person, "settings")
    sent = interactions.tap(club.env, person, page.response, target)
    await club.env.settle()
    return club.text(sent)


async def test_only_the_owner_gets_there(owned):
    role = owned.guild.create_role("boss", permissions=discord.Permissions(administrator=True))
    boss = owned.member("boss", roles=[role])
    for name in ("manage", "settings"):
        assert "Bot status" not in owned.buttons(await owned.slash(boss, name))
    for target in ("status", "alert:disk:open", "alert-me:on", "alert-me:off"):
        assert await forge(owned, boss, target) == NOT_THE_OWNER
    assert VERSION in owned.text(await status(owned))
    with pytest.raises(SetupError, match="not visible"):
        await owned.slash(owned.ann, "manage")


async def test_a_teams_developers_get_there_until_they_leave_it(club, world):
    role = club.guild.create_role("boss", permissions=discord.Permissions(manage_guild=True))
    boss = club.member("boss", roles=[role])

    def member(person, state, role):
        world.make_owner(person)
        return {"user": world.portal["owner"], "membership_state": state, "role": role}

    members = [member(club.bob, 1, "admin"), member(club.cat, 2, "read_only")]
    members.insert(0, member(boss, 2, "developer"))
    team = {"id": "1", "name": "t", "icon": None, "owner_user_id": "2", "members": members}
    world.portal["team"] = team
    await club.restart()
    assert VERSION in club.text(
        await club.tap(boss, "Bot status", await club.slash(boss, "manage"))
    )
    for person in (club.bob, club.cat):
        assert await forge(club, person, "status") == NOT_THE_OWNER
    del members[0]
    await club.env.advance_time(MINUTE)
    assert await forge(club, boss, "status") == NOT_THE_OWNER


@pytest.mark.logs_errors
async def test_the_page_is_true_and_outlives_a_restart(any_database_url, owned):
    await archive.finished(owned, "korridor", owned.bob, owned.cat)
    await owned.env.advance_time(DAY)
    for _ in range(2):
        await archive.finished(owned, "wallgo", owned.bob, owned.cat)
        logging.getLogger("bot.test").error(
            "`@everyone` 912345678901234567 postgres://me:hunter22@db/x",
            exc_info=ValueError("Zoe"),
        )
    await owned.challenge("korridor")
    owned.env.bot.services.upkeep.vitals.answered("/review", 1234)
    for _ in range(2):
        page = await status(owned)
        text = owned.text(page)
        for line in (
            "Nothing needs you",
            "**Servers** · 1",
            "**Games today** · 2 finished, 1 under way",
            "**Slowest answers today** · `/review` 1234 s, `",
            "(2×) `ˋ@everyoneˋ … postgres://me:***@db/x | ValueError`",
            "2 kept" if any_database_url.startswith("sqlite") else "its provider",
        ):
            assert line in text
        assert "Crashes" not in text
        assert re.search(r"\*\*Memory\*\* · [1-9]", text)
        assert (await owned.picture(page)).startswith(b"\x89PNG")
        await owned.restart()
    week = (await owned.env.bot.services.upkeep.status()).finished
    assert list(week.values()) == [0, 0, 0, 0, 0, 1, 2]


async def test_one_message_for_a_failing_backup_and_none_unasked(owned, monkeypatch):
    def fail(*_):
        raise OSError("Input/output error")

    with monkeypatch.context() as patch:
        patch.setattr(snapshot, "check", fail)
        await owned.env.advance_time(DAY + 2 * HOUR)
        assert "Input/output error" in owned.text(await status(owned))
        assert not [it for it in owned.env.http_requests if "/users/@me/channels" in it.path]
        await turn_alerts_on(owned)
        await owned.env.advance_time(3 * HOUR)
        await owned.restart()
        await owned.env.advance_time(DAY)
        [alert] = alerts(owned)
        assert alert.startswith("⚠️ **The daily backup failed**")
    await owned.env.advance_time(2 * HOUR)
    [alert] = alerts(owned)
    assert "That is over" in alert
    message = owned.ann.user.dm_channel.history()[-1]
    assert "Nothing needs you" in owned.text(await owned.tap(owned.ann.user, "Bot status", message))


async def test_a_trouble_that_comes_and_goes_sends_one_a_day_until_turned_off(owned, monkeypatch):
    async def flap(hours):
        for hour in range(hours):
            monkeypatch.setattr(service, "LOW_BYTES", 0 if hour % 2 else 2**60)
            await owned.env.advance_time(HOUR)

    await turn_alerts_on(owned)
    await flap(QUIET_SECONDS // HOUR + 6)
    assert len(alerts(owned)) == 2
    await owned.tap(owned.ann, "On", await status(owned))
    await owned.env.advance_time(DAY)
    await flap(2)
    assert len(alerts(owned)) == 2


async def test_closed_direct_messages_show_at_the_switch(owned):
    page = await status(owned)
    owned.env.inject_error("POST", "/channels/*/messages", status=403, code=50007)
    assert "cannot send you" in owned.text(await owned.tap(owned.ann, "Off", page))
    assert "Off" in owned.buttons(await status(owned))


async def test_a_crash_loop_sends_one_message(live):
    live.world.make_owner(live.ann)
    await live.start()
    await turn_alerts_on(live)
    for _ in range(3):
        assert not alerts(live)
        await live.restart(30, kill=True)
    await live.until(lambda: alerts(live))
    await live.restart(30, kill=True)
    assert "**Crashes this week** · 4" in live.text(await status(live))
    assert [alert.splitlines()[0] for alert in alerts(live)] == ["⚠️ **The bot keeps crashing**"]


def from_the_manual(kind):
    section = MANUAL.read_text(encoding="utf-8").partition("## Restoring")[2]
    return re.search(rf"(?s)```{kind}\n(.*?)```", section)[1].splitlines()


async def test_a_destroyed_database_is_restored_by_the_manual(live, database_url):
    copies = copies_of(database_url)
    live.world.make_owner(live.ann)
    await live.start()
    await turn_alerts_on(live)
    await live.challenge("korridor", clock="off")
    await live.play("e2", "e8")
    await live.until(copies.backups)
    await live.restart(DAY)
    await live.until(lambda: len(copies.backups()) == 2)
    await live.play("e3")

    # The kill leaves that move in the -wal file, which belongs to no backup.
    await live.bot.stop(kill=True)
    copies.file.unlink()
    assert snapshot.companions(copies.file)[0].stat().st_size
    for _ in range(2):
        assert await (await live.host.launch()).wait() == 1
        assert "is missing" in live.host.log[-1]
    assert [alert.splitlines()[0] for alert in alerts(live)] == ["⚠️ **The database does not work**"]

    *steps, last = map(shlex.split, from_the_manual("sh"))
    for _wallgo, command, *flags in steps:
        assert await (await live.host.launch(*flags, command=command)).wait() == 0
    assert last == ["wallgo", "run"]
    await live.start()
    assert await live.moves() == ["e2", "e8"]
    await live.sees("**ann** to move")
    await live.play("d2")
    await live.until(lambda: "That is over" in alerts(live)[0])

    await live.bot.stop()
    copies.file.write_bytes(os.urandom(50_000))
    await live.start(**dict(line.split("=") for line in from_the_manual("ini")))
    assert await live.moves() == ["e2", "e8"]
    await live.sees("**ann** to move")
    await live.play("e3")


class TestOnASmallDisk:
    @pytest.fixture
    def database_url(self, monkeypatch):
        url = f"sqlite:///{os.environ.get('SMALL_DISK')}/wallgo.db"
        monkeypatch.setenv("DATABASE_URL", url)
        return url

    @pytest.fixture(autouse=True)
    def _in_a_mount_of_its_own(self):
        if "SMALL_DISK" not in os.environ:
            pytest.skip("run by test_on_a_really_small_disk")

    @pytest.mark.logs_errors
    async def test_it(self, live, database_url):
        copies = copies_of(database_url)
        disk, ballast = copies.file.parent, copies.file.with_name("ballast")

        def leave(size):
            with ballast.open("ab", buffering=0) as file:
                file.write(bytes(max(0, snapshot.free(disk) - size)))

        live.world.make_owner(live.ann)
        await live.start()
        await turn_alerts_on(live)
        await live.challenge("korridor", clock="off")
        await live.until(copies.backups)

        leave(10 * MEGABYTE)
        await live.restart(DAY)
        await live.until(lambda: any("no room" in line for line in live.host.log))
        await live.play("e2", "e8")
        assert len(copies.backups()) == 1
        await live.until(lambda: alerts(live))
        ballast.unlink()
        await live.restart(DAY)
        await live.until(lambda: len(copies.backups()) == 2 and "over" in alerts(live)[0])

        # With not a byte left, the backups make way for the next move.
        live.clock.skip(HOUR)
        leave(0)
        await live.until(lambda: not copies.backups())
        await live.play("e3")
        await live.until(lambda: len(alerts(live)) == 2)
        await live.bot.stop()
        leave(0)
        live.clock.skip(2 * DAY)
        await (await live.host.launch()).wait()
        assert len(alerts(live)) == 2
        assert alerts(live)[1].startswith("⚠️ **The disk is nearly full**")
        ballast.unlink()
        await live.start()
        await live.until(copies.backups)

        await live.bot.stop()
        leave(0)
        await live.start()
        assert await live.moves() == ["e2", "e8", "e3"]


def test_on_a_really_small_disk(tmp_path):
    mount = f'mount -t tmpfs -o size={SMALL_DISK_MB}m small "$SMALL_DISK" && exec "$@"'
    inside = "unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh"
    options = {"env": os.environ | {"SMALL_DISK": str(tmp_path)}, "capture_output": True}
    if not shutil.which("unshare") or subprocess.run([*inside, "true"], **options).returncode:
        pytest.skip("this system lets no user mount a small disk")
    test = "-m", "pytest", "-q", "--tb=short", f"{__file__}::TestOnASmallDisk"
    done = subprocess.run([*inside, sys.executable, *test], **options, text=True)
    assert "1 passed" in done.stdout, done.stdout[-3000:]
