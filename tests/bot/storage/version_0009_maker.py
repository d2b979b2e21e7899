"""Has commit d13227d write the version_0009 files, through its front door.

Copy this into tests/e2e of a checkout of that commit, and name it to pytest. They appear beside it.
"""

import asyncio
import json
import re
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import AsyncMock

import discord
from bot.simulation import interactions
from bot.simulation.web_client import WebClient, http_session
from bot.simulation.web_load import free_port
from simcord import ChannelHandle

from bot.cli import main
from tests.e2e.club import GROUP_OPENINGS, OPENINGS
from tests.e2e.evening import Evening
from tests.e2e.test_managing import save
from tests.e2e.test_records import table
from tests.e2e.test_settings import rename
from tests.e2e.test_tournament import manage, pick

START = datetime(2026, 1, 31, 23, 41, 20, tzinfo=UTC)
"""So that it stops a minute before the month ends."""


def dump(url):
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database:
            text = "\n".join(database.iterdump())
    else:
        command = ["pg_dump", "--no-owner", "--rows-per-insert=1000", url]
        text = subprocess.check_output(command, text=True)
        text = re.sub(r"(?m)^(--|SET |\\|SELECT pg_catalog.set_config|$).*\n", "", text)
    return re.sub(r"\s*\n[ \t]+(?!\()", " ", text).strip() + "\n"


async def test_write(any_database_url, club, world, monkeypatch, request, tmp_path, capsys):
    env, guild, backend = club.env, club.guild, club.env.backend
    ann, bob, cat, dan, wait = club.ann, club.bob, club.cat, club.dan, env.advance_time
    eve, fay, gus, hal = map(club.member, ["eve", "fay", "gus", "hal"])
    club.fay, club.hal = fay, hal
    managers = guild.create_role("managers", permissions=discord.Permissions(manage_guild=True))
    boss, crown = club.member("boss", roles=[managers]), guild.create_role("champion")
    category, address = guild.create_category("arena"), f"http://127.0.0.1:{free_port()}"
    hall, puzzles = guild.create_text_channel("hall"), guild.create_text_channel("puzzles")
    monkeypatch.setenv("PUBLIC_URL", address)
    monkeypatch.setenv("WEB_GUESTS", "true")
    world.grant(guild, manage_roles=True)
    await club.restart(downtime=(START - env.now()).total_seconds())

    def go(name):
        club.channel = places[name] = places.get(name) or guild.create_text_channel(
            name, category=category
        )

    def refuse(method, channel):
        env.inject_error(method, f"/channels/{channel.id}/messages*", status=503, times=None)

    async def beats(winner, *losers):
        for loser in losers:
            await club.under_way("korridor", host=winner, guest=loser)
            await club.slash(loser, "resign")

    async def link(person):
        offer = await club.tap(person, "Touch board", await club.slash(person, "help"))
        return interactions.links(env, offer.response)[0].partition("#link=")[2]

    places, facts = {}, {}
    go("past")
    await save(club, boss, "channels", category)
    await save(club, boss, "champion_role_id", crown)
    await save(club, boss, "puzzle_channel_id", puzzles)
    await save(club, boss, "monthly_seasons")
    await beats(ann, bob, cat, dan)
    screen = await save(club, boss, "results_channel_id", hall)
    for label in ("New season", "Start the season"):
        await club.tap(boss, label, screen)
    await beats(bob, ann, cat, dan)
    screen = await club.slash(boss, "manage")
    await club.tap(boss, "Reset or bar", screen)
    await boss.select(screen.response, [eve], custom_id="manage-player")
    for _twice in range(2):
        await club.tap(boss, "Bar", screen)
    screen = await club.slash(boss, "settings")
    await club.tap(boss, "Server settings", screen)
    await club.choose(boss, "Default Wall Go rules", "free", message=screen)
    await club.slash(hal, "block", player=eve)
    await rename(club, eve, "Evelyn")
    screen = await club.slash(eve, "settings")
    await club.choose(eve, "Language of private replies", "ko", message=screen)

    # A seek's match is adjourned by a move that follows a long pause.
    go("adjourned")
    for person in (cat, dan):
        await club.slash(person, "play", game="korridor", clock="90s")
    await club.play("e2", "e8", "e3")
    await club.restart(downtime=600)
    await club.play("e7")
    for clock in ("off", "1d", "2d"):
        go(clock)
        await club.under_way("korridor", clock=clock)
    go("three")
    await club.gather("wallgo", [cat, dan, fay], clock="1d")
    await club.play(*GROUP_OPENINGS["wallgo"][:3])
    await club.slash(dan, "resign")
    go("offer")
    await club.under_way("korridor", host=cat, guest=dan, clock="1d")
    await club.more(cat, "Offer draw")
    go("slow-seek")
    await club.slash(hal, "play", game="korridor", clock="1d")
    go("scheduled")
    await club.slash(ann, "tournament", game="korridor", format="knockout", start="20m")
    for person in (fay, gus, hal, boss):
        await club.tap(person, "Join")
    go("locked")
    await club.challenge("korridor", cat, dan, clock="5m", thread=True)
    club.channel = thread = club.channel.threads[0]
    await club.play(*OPENINGS["korridor"])
    await wait(100)
    facts["left"] = {"locked": club.deadline()}
    world.set_thread(thread.id, locked=True)
    await wait(235)

    go("tv")
    await club.challenge("wallgo", clock="tv")
    await club.play("d5", "d3")
    go("swiss")
    evening = Evening(club, 6)
    await evening.open(game="korridor", format="swiss", rounds=2, clock="5m")
    await evening.tap(ann, "Start")
    decided, unread, running = await evening.tables(3)
    for each in (unread, running):
        await each.play("e2", "e8")
    await wait(80)
    banked = ("5m", "3+2", "5+3", "10+5")
    for clock in banked:
        go(clock)
        await club.under_way("korridor", clock=clock)
    async with http_session() as http:
        guest, member = await WebClient(http, address).as_guest("zoe"), WebClient(http, address)
        await member.post("link", secret=await link(gus))
        number = await guest.open("korridor", players=2, clock="10+5", first="me")
        key = (await guest.post(f"matches/{number}/key"))["key"]
        pages = [await guest.watch(number), await member.watch(number, key=key)]
        assert not await pages[1].ask("join") and not await pages[0].ask("start")
        for count, move in enumerate(OPENINGS["korridor"]):
            page = pages[count % 2]
            await page.until(
                lambda p=page, n=count: p.view.get("moves") == OPENINGS["korridor"][:n]
            )
            assert not await page.move(move)
        for page in pages:
            await page.raw.close()
    await wait(25)
    for clock in banked:
        go(clock)
        await club.play("e4", "e6")
    go("90s")
    await club.under_way("korridor", clock="90s")
    go("lobby")
    await club.slash(fay, "korridor", players=4, first="me")
    await club.tap(gus, "Join")
    go("live-seek")
    await club.slash(gus, "play", game="wallgo", clock="3+2")
    club.channel = fay.user.dm_channel
    interactions.slash(env, fay, club.channel, "korridor", players=2, first="me")
    await wait(10)
    facts["code"] = re.search(r"/accept code:([\w-]+)", club.text())[1]
    go("30s")
    await club.under_way("korridor", clock="30s")
    await wait(10)

    # From here on, work is left undone.
    go("redraw")
    await club.under_way("korridor", host=cat, guest=dan, clock="90s")
    for channel, method in ((club.channel, "PATCH"), (hall, "POST"), (places["swiss"], "POST")):
        refuse(method, channel)
    await club.play("e4")
    go("result")
    await beats(fay, hal)
    go("swiss")
    menu = await manage(evening, "Correct a result")
    await pick(club, menu, decided.people[0].name)
    await pick(club, menu, f"{decided.people[0].name} › ")
    monkeypatch.setattr(env.bot.services.endings, "sweep", AsyncMock())
    await unread.resign(unread.people[1])
    facts["swiss"] = [[p.name for p in each.people] for each in (decided, unread, running)]
    go("ai")
    club.hold_the_ai()
    await club.slash(hal, "korridor", ai="easy", first="me")
    await club.play("e2")

    go("past")
    async with http_session() as http:
        page = await WebClient(http, address, guest.secret).watch(number)
        await page.raw.close()
    facts["web"] = {"match": number, "guest": guest.secret, "member": member.secret}
    facts["web"] |= {"link": await link(cat), "left": [p["seconds"] for p in page.view["players"]]}
    screen = await club.slash(ann, "leaderboard", game="korridor")
    facts["seasons"] = {"2": table(club, screen)}
    await club.choose(ann, "Which table", "1", message=screen)
    facts["seasons"]["1"] = table(club, screen)
    screen = await club.slash(boss, "manage")
    await club.tap(boss, "Who did what", screen)
    facts["log"] = club.text(screen).splitlines()[1:]
    await env.bot.close()

    assert await asyncio.to_thread(main, ["export"]) == 0
    facts["export"] = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    facts |= {"now": env.now().timestamp(), "guild": guild.id, "bot": backend.bot_user.id}
    facts["roles"] = {role.name: role.id for role in (managers, crown)}
    facts["users"] = {user.name: user.id for user in backend.users.values() if not user.bot}
    facts["channels"] = [[c.id, c.name, c.type, c.parent_id] for c in backend.channels.values()]
    facts["messages"] = [
        [m.id, place, club.text(m), club.buttons(m)]
        for place in backend.channels
        for m in ChannelHandle(env, guild, backend.get_channel(place)).history()
        if not m.flags.ephemeral and m.type is not discord.MessageType.thread_created
    ]

    # One dump stands for the database and for its backup, as they hold the same.
    is_file = any_database_url.startswith("sqlite")
    backup = f"sqlite:///{tmp_path / 'backup.db'}"
    backup = backup if is_file else request.getfixturevalue("postgres").create_database()
    assert await asyncio.to_thread(main, ["backup", backup]) == 0
    path = Path(__file__).with_name("version_0009" + "_postgres" * (not is_file))
    path.with_suffix(".sql").write_text(dump(any_database_url), encoding="utf-8")
    written = json.dumps(facts, ensure_ascii=False).replace("], [", "],\n[")
    path.with_suffix(".json").write_text(written + "\n", encoding="utf-8")
    lines = [
        {line.rstrip(",;") for line in dump(url).splitlines()} for url in (backup, any_database_url)
    ]
    assert lines[0] == lines[1]
