"""From commit d13227d to this one, seen only as players and hosts see it."""

import asyncio
import json
import re

import discord
import pytest

from bot.cli import main
from bot.devtools.simulation.host import free_port
from bot.devtools.simulation.web_client import WebClient, http_session
from bot.matches import match_rows, results
from bot.matches.model import Status
from bot.matches.parts.result import MatchEnding
from bot.matches.service import Caller
from bot.matches.timing import is_live
from tests.e2e.club import OPENINGS
from tests.e2e.released_0009 import OldClub, OldEvening, load_dump

HOUR = 3600
DOWNTIME = 120
"""It takes in the end of a month, and is short enough for a sign-in link."""
SLACK = 3
LIVE = ["30s", "tv", "90s", "3+2", "5m", "5+3", "10+5"]
SLOW = ["1d", "2d"]


@pytest.fixture
def sweep_seconds():
    return 30


@pytest.fixture(params=["sqlite", "postgres"])
def old_url(request, database_url, monkeypatch):
    url = database_url if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    monkeypatch.setenv("DATABASE_URL", url)
    return url


@pytest.fixture
async def facts(request, old_url, tmp_path, restored):
    """With `restored`, the database gets the release's backup of one of the other kind."""
    if not restored:
        return await load_dump(old_url)
    backup = f"sqlite:///{tmp_path / 'backup.db'}"
    if old_url.startswith("sqlite"):
        backup = request.getfixturevalue("postgres_url")
    facts = await load_dump(backup)
    assert await asyncio.to_thread(main, ["backup", old_url, "--from", backup]) == 0
    return facts


@pytest.fixture
def restored():
    return False


@pytest.fixture
def simcord_bot():
    """Holds the simulated Discord open until the server and the database are in place."""
    return discord.Client(intents=discord.Intents(guilds=True))


@pytest.fixture
async def club(club, world, facts, monkeypatch, sweep_seconds):
    """This version, started after the downtime, which no clock has been given back yet."""
    monkeypatch.setenv("SWEEP_SECONDS", str(sweep_seconds))
    await club.env.advance_time(facts["now"] + DOWNTIME - club.env.now().timestamp())
    old = OldClub(world, facts)
    await old.restart()
    return old


def banks(text):
    return re.findall(r"⏱ \*\*([\d:]+)\*\*", text)


def leaders(text):
    return set(re.findall(r"\*\*(p\d)\*\* · 1", text))


def ranking(text):
    plain = text.replace("\N{NO-BREAK SPACE}", "")
    rows = re.findall(r"`(\d+)` `(\d+)` .*?\*\*(\w+)\*\* (\d+/\d+)", plain)
    return [[int(place), int(rating), name, won] for place, rating, name, won in rows]


def check_the_live_clocks(club):
    for name in (*LIVE, "Table 3"):
        club.go(name)
        assert banks(club.text()) == banks(club.shown()[1]), name
        assert club.deadline() == pytest.approx(club.had_left(), abs=SLACK), name


async def check_the_records(club, capsys):
    club.go("past")
    screen = await club.slash(club.ann, "leaderboard", game="korridor")
    for season, rows in club.facts["seasons"].items():
        await club.choose(club.ann, "Which table", season, message=screen)
        assert ranking(club.text(screen)) == rows
    screen = await club.slash(club.boss, "manage")
    for place in ("arena", "hall", "puzzles"):
        assert f"<#{club.places[place].id}>" in club.text(screen)
    assert f"<@&{club.facts['roles']['champion']}>" in club.text(screen)
    await club.tap(club.boss, "Who did what", screen)
    log = club.text(screen)
    await club.tap(club.boss, "Next", screen)
    log += "\n" + club.text(screen)
    assert log.count("Season 3 began with the month") == 1
    assert "\n".join(club.facts["log"][:8]) in log and "Channels for games" in log

    capsys.readouterr()
    assert await asyncio.to_thread(main, ["export"]) == 0
    exported = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    for old, new in zip(club.facts["export"], exported, strict=True):
        assert old.items() <= new.items()


async def check_the_owed_work(club):
    """It is done at the first start, and not again at the second."""
    for _start in range(2):
        await club.env.advance_time(70)
        club.go("hall")
        assert len(club.news("**fay** wins")) == len(club.news("Season 2 is over")) == 1
        assert len(club.news(f"**{club.facts['swiss'][1][0]}** wins")) == 1
        assert not club.news("Season 1") and not club.news("Season 3 is over")
        club.go("puzzles")
        assert len(club.news()) == len(club.news("2026-02-01")) == 1
        club.go("swiss")
        assert len(club.news("has set a result")) == 1
        assert leaders(club.text()) == {table[0] for table in club.facts["swiss"][:2]}
        assert "1 game in play" in club.text()
        club.go("ai")
        assert len(await club.moves(club.hal)) == 2 and club.mover() is club.hal
        await club.restart()
    members = club.env.backend.get_guild(club.guild.id).members
    crown = club.facts["roles"]["champion"]
    assert [user for user, member in members.items() if crown in member.role_ids] == [club.bob.id]


async def test_the_old_buttons_play_on_and_the_settings_hold(club):
    ann, bob, cat, dan, eve, fay, hal = (
        getattr(club, name) for name in ("ann", "bob", "cat", "dan", "eve", "fay", "hal")
    )
    for name in ("off", *LIVE, *SLOW, "adjourned"):
        club.go(name)
        mover, before = club.mover(), await club.moves(cat if name == "adjourned" else ann)
        assert f"**{mover.name}** to move" in club.shown()[1]
        if name == "tv":
            assert "late 1 of 3" in club.text()
            await club.tap_old(mover, "b")
            label = next(label for label in club.buttons() if re.fullmatch(r"b\d", label))
            await club.tap(mover, label)
        else:
            label = "e5" if "e4" in before else "e4"
            await club.tap_old(mover, label)
        assert await club.moves(mover) == [*before, label], name
        assert club.mover() is not None and len(club.boards()) == 1

    # This move was made, and its board could not be drawn.
    club.go("redraw")
    assert "`e4`" in club.text() and "`e4`" not in club.shown()[1]
    assert club.mover() is dan and club.deadline() == pytest.approx(90, abs=SLACK)

    club.go("three")
    await club.slash(fay, "resign")
    assert re.findall(r"(?m)^`\d`.*?\*\*(\w+)", club.text()) == ["cat", "fay", "dan"]

    club.go("offer")
    assert len(club.notices("draw")) == 1
    await club.tap_old(dan, "Accept")
    assert "rating" in club.text() and not club.notices("offers")

    # Gus is playing on a live clock on the touch board.
    club.go("live-seek")
    assert "no longer looking" in club.text()

    club.go("lobby")
    await club.tap_old(hal, "Join")
    await club.tap_old(dan, "Join")
    await club.tap(fay, "Start")
    assert club.mover() is fay and all(name in club.text() for name in ("gus", "hal", "dan"))

    club.go("past")
    await club.slash(hal, "accept", code=club.facts["code"])
    assert "fay" in club.text() and "hal" in club.text()

    # Hal has blocked Eve, who has a name and a language of her own, and is barred.
    club.go("slow-seek")
    await club.slash(eve, "play", game="korridor", clock="1d")
    assert len(club.boards()) == 2 and "Evelyn" in club.text()
    assert re.search("[가-힣]", club.text(await club.slash(eve, "games")))
    await club.tap_old(bob, "Take this game")
    assert club.mover() in (bob, hal)
    club.go("past")
    await club.slash(ann, "wallgo", opponent=eve)
    assert "a player is barred" in club.text() and "Free rules" in club.text()
    club.go("hall")
    assert "start only in" in club.text(await club.slash(ann, "wallgo"))


async def test_each_live_clock_runs_out_when_it_should_and_the_tournaments_go_on(club):
    started, ends = club.env.now().timestamp(), {}
    for name in LIVE:
        club.go(name)
        # The day to come back is a pause, which the downtime lies within.
        ends[name] = club.had_left() - DOWNTIME * (name == "adjourned")

    # The Swiss has one game left of its first round.
    winners = {table[0] for table in club.facts["swiss"]}
    club.go("swiss")
    evening = OldEvening(club)
    assert "Buchholz" in club.text(await club.tap_old(club.ann, "Standings"))
    club.go("Table 3")
    await club.tap_old(club.mover(), "e3")
    await club.slash(club.mover(), "resign")

    async def until(seconds):
        await club.env.advance_time(max(0, started + seconds - club.env.now().timestamp()))

    checks = [(left - SLACK, name, False) for name, left in ends.items()]
    checks += [(left + 2 * SLACK, name, True) for name, left in ends.items()]
    for seconds, name, is_over in sorted([*checks, (65, "swiss", None)]):
        await until(seconds)
        club.go(name)
        if name == "swiss":
            assert leaders(club.text()) == winners
            for table in await evening.tables(3):
                await table.won_by_the_first_to_join()
        elif name == "tv":
            assert club.text().count("late 1 of 3") == 1 + is_over
        else:
            assert ("out of time" in club.text()) == is_over, name
    club.go("swiss")
    assert len(club.notices("the tournament")) == 1 and "🥇" in evening.text
    club.go("scheduled")
    starts_at = int(re.search(r"<t:(\d+):F>", club.text())[1])
    assert str(starts_at) in club.shown()[1] and not club.news("Semi-finals")
    evening = OldEvening(club)
    await until(starts_at - started + 35)
    tables = await evening.tables(1)
    # Gus's table waits for his live game on the touch board.
    services = club.env.bot.services
    for match in await services.store.of_user(club.gus.id, [Status.PLAYING]):
        if is_live(match):
            await services.matches.resign(Caller(club.gus.id, "gus"), match.id)
    await club.env.advance_time(10)
    seated = {person.name for table in tables + await evening.tables(1) for person in table.people}
    assert seated == {"fay", "gus", "hal", "boss"}

    # Its 200 seconds would have run out three times over by now.
    club.go("locked")
    assert len(club.news()) == len(club.news("so the clock is stopped")) == 1
    await club.slash(club.cat, "board")
    assert club.deadline() == pytest.approx(club.facts["left"]["locked"], abs=SLACK)
    await club.tap(club.cat, "e4")
    assert club.mover() is club.dan


@pytest.mark.keeps_upkeep
@pytest.mark.parametrize("sweep_seconds", [6 * HOUR])
async def test_each_slow_clock_has_what_it_had_and_runs_out(club):
    started, ends = club.env.now().timestamp(), {}
    for name in ("1d", "three", "adjourned", "2d"):
        club.go(name)
        # The day to come back is a pause, which the downtime lies within.
        ends[name] = club.had_left() - DOWNTIME * (name == "adjourned")
        await club.slash(club.mover(), "board")
        assert club.deadline() == pytest.approx(ends[name], abs=SLACK), name
    # With no clock, a match is abandoned after three days. This one began with the others.
    ends["off"] = ends["1d"] + 48 * HOUR
    # Three days of a live clock's heartbeats would take too long.
    store = club.env.bot.services.store
    while live := await store.db.fetch(match_rows.ANY_TICKING({})):
        await store.change(live[0]["id"], lambda m, now: results.close(m, MatchEnding.ABORTED, now))

    checks = [(left - 60, name, False) for name, left in ends.items()]
    checks += [(left + 7 * HOUR, name, True) for name, left in ends.items()]
    for seconds, name, is_over in sorted(checks):
        await club.env.advance_time(max(0, started + seconds - club.env.now().timestamp()))
        club.go(name)
        assert ("out of time" in club.text()) == is_over, name


@pytest.mark.parametrize("restored", [False, True], ids=["in place", "from a backup"])
async def test_the_clocks_and_records_are_whole_and_owed_work_is_done_once(club, capsys):
    check_the_live_clocks(club)
    await check_the_records(club, capsys)
    await check_the_owed_work(club)


async def test_the_old_cookies_and_link_sign_in(old_url, live):
    facts = await load_dump(old_url)
    web, address = facts["web"], f"http://127.0.0.1:{free_port()}"
    live.clock.speed = 0.01
    live.clock.skip(facts["now"] + DOWNTIME - live.clock.now())
    club = OldClub(live.world, facts)
    await live.start(PUBLIC_URL=address, WEB_GUESTS="true", DATABASE_URL=old_url)
    await live.sees("2026-02-01", club.places["puzzles"])
    async with http_session() as http:
        guest, member = [
            await WebClient(http, address, web[who]).watch(web["match"])
            for who in ("guest", "member")
        ]
        assert (guest.view["you"], member.view["you"]) == ([1], [2])
        assert guest.view["moves"] == OPENINGS["korridor"]
        assert [player["name"] for player in guest.view["players"]] == ["zoe", "gus"]
        left = [player["seconds"] for player in guest.view["players"]]
        assert left == pytest.approx(web["left"], abs=SLACK)
        assert await guest.move("e4") is None
        await member.until(lambda: len(member.view["moves"]) == 5)
        left = [player["seconds"] for player in member.view["players"]]
        assert left == pytest.approx([web["left"][0] + 5, web["left"][1]], abs=SLACK)
        for page in (guest, member):
            await page.raw.close()

        browser = WebClient(http, address)
        await browser.post("link", secret=web["link"])
        assert "cat" in str(await browser.post("hello"))
        assert "refused" in (await WebClient(http, address).request("link", secret=web["link"]))[1]
