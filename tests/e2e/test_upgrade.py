"""From the released commit to this one: its data, its buttons, its backups and its process."""

import asyncio
import subprocess
import tarfile
import time
from io import BytesIO
from pathlib import Path
from random import Random

import discord
import pytest

from bot.chat.common import routes
from bot.cli import main
from bot.devtools.simulation.players import Crowd
from bot.devtools.soak.audit import Audit, stored_matches
from bot.matches.limits import Allowance
from bot.matches.model import Status
from bot.matches.parts.result import MatchEnding
from bot.storage.database import Database
from tests.e2e.released import OldClub, load_dump
from tests.e2e.test_languages import said

RELEASE = "ac50deb"
MOVERS = {"offer": "bob", "wallgo": "cat", "korridor": "eve", "thread": "cat", "direct": "bob"}


@pytest.fixture(params=["sqlite", "postgres"])
def old_url(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return f"sqlite:///{tmp_path / 'old.db'}"


@pytest.fixture
def simcord_bot():
    """Holds the simulated Discord open until the server and the database are in place."""
    return discord.Client(intents=discord.Intents(guilds=True))


@pytest.fixture
async def club(simcord_env, world, old_url, monkeypatch, shared_worker):
    """This version, started on the release's database a minute after the release stopped."""
    simcord_env.settle_timeout = 200
    facts = await load_dump(old_url)
    club = OldClub(simcord_env, facts)
    monkeypatch.setenv("DATABASE_URL", old_url)
    await club.restart(downtime=facts["now"] + 60 - simcord_env.now().timestamp())
    simcord_env.bot.services.taps = Allowance(1000, 60)
    yield club
    await simcord_env.bot.close()


async def test_everything_that_the_release_left_goes_on_working(club):
    load, boards = club.env.bot.services.store.load, club.facts["boards"]

    async def moves(match_id):
        return " ".join((await load(match_id)).moves)

    # The owed move is made and shown, and no other board needed a new message.
    assert len((await load(10)).moves) == 2 and club.mover(club.old("owed")) is club.boss
    assert club.channel.history()[-1].id == boards["owed"]["message"]

    # Every step of a half-made move leads on, and so does every button that only looks.
    tried = set()
    for name, board in boards.items():
        for label, target in board["buttons"].items():
            routes.parse(target)
            mover = getattr(club, MOVERS.get(name.split()[0], "ann"))
            is_step = target.startswith("pick:") and "=" not in target
            if target not in tried and (is_step or label in ("Zoom", "More", "Record")):
                tried.add(target)
                answer = await club.tap_old(mover, name, label)
                assert not (is_step and answer.ephemeral), (target, club.text(answer))
    await club.tap_old(club.cat, "wallgo mid-move", "North")
    await club.tap_old(club.eve, "korridor mid-move", "Confirm")
    await club.tap_old(club.cat, "thread", "e8")
    await club.tap_old(club.bob, "direct", "e3")
    assert (await moves(4)).endswith(" c3c4n") and await moves(5) == "e3h"
    assert await moves(6) == "e2 e8" and len((await load(9)).moves) == 4
    assert club.mover(club.old("korridor mid-move")) is club.fay
    assert club.mover(club.old("thread")) is club.dan

    # The pending draw is rated on top of the old ratings.
    await club.tap_old(club.bob, "offer", "Accept")
    result = (await load(3)).result
    assert result.ending is MatchEnding.DRAW_AGREED
    assert [before for before, _after in result.ratings] == [927, 1138]

    await club.tap_old(club.boss, "lobby", "Clock", values=["5m"])
    await club.tap_old(club.boss, "lobby", "Remove AI")
    await club.tap_old(club.boss, "lobby", "Start")
    await club.tap_old(club.ann, "challenge", "Accept")
    lobby, challenge = await load(7), await load(8)
    assert (lobby.status, challenge.status) == (Status.PLAYING, Status.PLAYING)
    assert (lobby.setup.rules, lobby.options.clock.seconds) == ("free", 300)

    review = club.text(await club.tap_old(club.ann, "korridor scorecard", "Review"))
    assert "ann" in review and "bob" in review
    await club.tap_old(club.ann, "korridor scorecard", "Replay")
    await club.tap_old(club.ann, "review", "Try it from here")
    assert await moves(11) == "e2 e8 d2 e7 c2 e6 c1 e5"
    await club.tap_old(club.ann, "puzzle", "Fence")
    await club.tap_old(club.ann, "wallgo scorecard", "Play again")
    assert (await load(1)).offers.open

    assert "1138" in club.text(await club.slash(club.ann, "leaderboard", game="wallgo"))
    assert "2 days" in club.text(await club.slash(club.ann, "puzzle", game="korridor"))
    assert said("ko", "Your matches") in club.text(await club.slash(club.dan, "games"))


@pytest.mark.parametrize("started", [False, True], ids=["new", "already started"])
async def test_an_old_backup_restores(any_database_url, tmp_path, started):
    backup = tmp_path / "backup.db"
    await load_dump(f"sqlite:///{backup}")
    before = backup.read_bytes()
    if started:
        await (await Database.open(any_database_url)).close()
    assert await asyncio.to_thread(main, ["backup", any_database_url, "--from", str(backup)]) == 0
    assert backup.read_bytes() == before

    both = [await Database.open(url) for url in (any_database_url, f"sqlite:///{backup}")]
    restored, migrated = [{m.id: m for m in await stored_matches(db)} for db in both]
    for db in both:
        await db.close()
    assert restored == migrated and len(restored) == 10


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """Its source, from this repository's history."""
    packed = subprocess.run(
        ["git", "archive", RELEASE, "bot", "engine", "rendering"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
    )
    if packed.returncode:
        pytest.skip(f"this checkout lacks the commit {RELEASE}")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=BytesIO(packed.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.mark.logs_errors
@pytest.mark.parametrize("clock_speed", [1])
async def test_the_release_corrupts_nothing_while_it_overlaps(any_database_url, live, release):
    """Both get every tap. The release's writes fail from the migration on."""
    loopback, crowd, audit, random = live.discord, Crowd(live.discord), Audit(), Random(1)
    loopback.watchers.append(audit.watch)
    arguments = (
        "-m",
        "bot.simulation.redirected",
        str(loopback.port),
        str(time.time()),
        "1",
    )
    old = await live.host.run_python(*arguments, folder=release)
    await live.until(lambda: loopback.sessions, 120)
    tables = [
        crowd.add_table(crowd.add_people(live.guild, 2), game) for game in ("wallgo", "korridor")
    ]
    for table in tables:
        await loopback.timing(table.open_match(clock="1d"), 60)

    async def tap_until(is_enough):
        for _ in range(1000):
            if is_enough():
                return
            for table in tables:
                if tap := table.choose(random):
                    audit.tapped(tap)
                    await loopback.timing(table.send(tap), 3)
            await asyncio.sleep(0.2)
        raise AssertionError(live.host.log[-5:])

    async def play_on():
        goal = len(audit.seen) + 6
        await tap_until(lambda: len(audit.seen) >= goal)

    await play_on()
    new = await live.host.launch()
    await tap_until(lambda: len(loopback.sessions) == 2)
    await play_on()
    await live.slash(tables[0].people[0], "resign", where=tables[0].channel)
    await live.sees("wins", tables[0].channel)
    await live.slash(live.ann, "korridor", opponent=live.bob)
    await live.until(live.boards)
    await old.stop()
    await play_on()
    assert await new.stop() == 0

    db = await Database.open(any_database_url)
    assert await audit.problems(db) == []
    await db.close()
    resigned, running, opened = await live.matches()
    assert resigned.result.ratings and running.turn and opened.status is Status.LOBBY
    assert [len(live.boards(each.channel)) for each in (*tables, live)] == [1, 1, 1]
    assert not [line for line in live.host.log if "Traceback" in line]
