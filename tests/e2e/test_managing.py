"""`/manage`: seasons, voiding, bars, and what the bot posts by itself."""

import discord
import pytest

from bot.club.managing import Manager, next_month
from bot.devtools.simulation import interactions
from bot.puzzles import streaks
from bot.scheduler.tables import jobs
from bot.times import DAY, HOUR, date_of, day_of
from engine.coach import puzzles
from tests.e2e.archive import finished
from tests.e2e.test_forget import forget, tables_that_hold
from tests.e2e.test_records import table


@pytest.fixture
def sweep_seconds():
    return 12 * HOUR


@pytest.fixture
def boss(club):
    role = club.guild.create_role("managers", permissions=discord.Permissions(manage_guild=True))
    return club.member("boss", roles=[role])


async def choose(club, boss, field, *values):
    """Up to the question."""
    screen = await club.slash(boss, "manage")
    await club.choose(boss, "Change a setting", field, message=screen)
    if values:
        await boss.select(screen.response, list(values), custom_id=f"choose-setting:{field}")
    return screen


async def save(club, boss, field, *values):
    screen = await choose(club, boss, field, *values)
    await club.tap(boss, "Save" if values else "Turn it on", screen)
    assert "Saved" in club.text(screen)
    return screen


async def beats(club, winner, *losers):
    played = [await finished(club, "korridor", winner, loser) for loser in losers]
    # Drawing their scorecards would take most of the test's time.
    async with club.env.bot.services.db.write() as conn:
        await conn.execute(jobs.delete().where(jobs.c.kind == "board"))
    return played


async def leaders(club):
    return [row[2] for row in table(club, await club.slash(club.ann, "leaderboard"))]


def holders(club, role):
    members = club.env.backend.get_guild(club.guild.id).members
    return {user_id for user_id, member in members.items() if role.id in member.role_ids}


async def test_a_season_ends_by_hand_and_the_next_with_the_month(club, world, boss):
    ann, bob, cat, dan = club.ann, club.bob, club.cat, club.dan
    hall, crown = club.guild.create_text_channel("hall"), club.guild.create_role("champion")
    world.grant(club.guild, manage_roles=False)
    screen = await save(club, boss, "champion_role_id", crown)
    assert "Manage Roles" in club.text(screen)
    world.grant(club.guild, manage_roles=True)
    screen = await save(club, boss, "results_place_id", hall)
    assert "nothing to close" in club.text(await club.tap(boss, "New season", screen))
    await beats(club, ann, bob, cat, dan)

    await club.tap(boss, "New season", screen)
    assert f"👑 Korridor · <@{ann.id}>" in club.text(screen) and not holders(club, crown)
    start = club.buttons(screen)["Start the season"]
    await club.tap(boss, "Start the season", screen)
    again = interactions.tap(club.env, boss, screen.response, start)
    await club.env.settle()

    assert "begun already" in club.text(again)
    [final] = [m for m in club.boards(hall) if "Season 1 is over" in club.text(m)]
    assert "Champion: **ann**" in club.text(final) and not club.pinged(final)
    assert holders(club, crown) == {ann.id}
    now = await club.slash(bob, "leaderboard", game="korridor")
    assert "Season 2, since" in club.text(now) and table(club, now) == []
    await club.choose(bob, "Which table", "1", message=now)
    assert table(club, now) == table(club, final) and table(club, now)[0][2] == "ann"

    await save(club, boss, "monthly_seasons")
    await beats(club, bob, ann, cat, dan)
    today = club.env.now().timestamp()
    await club.restart(downtime=next_month(today) - today + HOUR)
    await club.env.advance_time(12 * HOUR)

    assert sum("Season 2 is over" in club.text(m) for m in club.boards(hall)) == 1
    assert holders(club, crown) == {bob.id}
    await club.restart(downtime=31 * DAY)
    screen = await club.slash(boss, "manage")
    assert "**Season 3**" in club.text(screen), "a season with no rated match goes on"
    await club.tap(boss, "Who did what", screen)
    assert club.text(screen).startswith("### Who did what\nSeason 3 began with the month.")
    assert f"<@{boss.id}> started season 2." in club.text(screen)


async def test_voiding_resetting_and_barring(club, boss, any_database_url):
    ann, bob = club.ann, club.bob
    [fair] = await beats(club, bob, ann)
    thrown, later = await beats(club, ann, bob, club.cat)
    screen = await club.slash(boss, "manage")
    await club.tap(boss, "Void a match", screen)
    form = await club.tap(boss, "By number", screen)
    assert "no such match" in club.text(await boss.submit_modal(form, {"match": "#99"}))
    await club.choose(boss, "Void a match", str(thrown.id), message=screen)
    void = club.buttons(screen)["Void it"]
    refused = interactions.tap(club.env, ann, screen.response, void)
    await club.env.settle()
    assert "Manage Server" in club.text(refused)

    await club.tap(boss, "Void it", screen)

    rows = {row[2]: row for row in table(club, await club.slash(ann, "leaderboard"))}
    assert rows["bob"][1::2] == (fair.result.ratings[0][1], "1/1")
    assert rows["ann"][1] < later.result.ratings[0][1] and rows["ann"][3] == "1/2"
    assert "`1–0–1` All matches" in club.text(await club.slash(ann, "stats"))

    assert "~~You won~~ · Voided" in club.text(await club.slash(ann, "history"))

    async def act_on(member, label):
        await club.tap(boss, "Reset or bar", screen)
        await boss.select(screen.response, [member], custom_id="manage-player")
        await club.tap(boss, label, screen)
        assert f"<@{member.id}>" in club.text(screen) and "Cancel" in club.buttons(screen)
        await club.tap(boss, label, screen)

    await act_on(bob, "Bar")
    assert await leaders(club) == ["ann", "cat"]
    await club.slash(ann, "korridor", opponent=bob)
    assert "will not be rated: a player is barred" in club.text()
    await act_on(bob, "Lift the bar")
    await act_on(ann, "Reset")
    assert await leaders(club) == ["bob", "cat"]
    [afresh] = await beats(club, ann, club.dan)
    assert afresh.result.ratings[0][0] == 1000

    await act_on(bob, "Bar")
    for person in (bob, boss):
        await forget(club, person)
        assert await tables_that_hold(club, person.id) == set()
    screen = await club.slash(boss, "manage")
    await club.tap(boss, "Who did what", screen)
    assert f"Former player reset the ratings of <@{ann.id}>." in club.text(screen)
    assert f"voided match #{thrown.id}." in club.text(screen)


async def test_games_start_in_their_channels_and_results_reach_theirs(club, boss):
    ann, bob, guild = club.ann, club.bob, club.guild
    hall, talk = guild.create_text_channel("hall"), guild.create_text_channel("talk")
    hidden = discord.PermissionOverwrite(view_channel=False)
    shut = guild.create_role("shut out")
    staff = guild.create_text_channel("staff", overwrites={shut: hidden})
    await save(club, boss, "results_place_id", hall)
    await choose(club, boss, "places", hall)
    assert not (await ann.slash(talk, "wallgo")).ephemeral, "nothing changes before Save"
    await save(club, boss, "places", club.channel, staff)

    for command in ("wallgo", "korridor", "play"):
        refused = await ann.slash(talk, command)
        assert f"start only in <#{club.channel.id}> <#{staff.id}>." in club.text(refused)
    assert "leaderboard" in club.text(await ann.slash(talk, "leaderboard"))
    hidden_one = await finished(club, "korridor", ann, bob, channel=staff)
    against_ai = await finished(club, "korridor", ann, "easy")
    await club.under_way("korridor")
    club.env.inject_error("POST", f"/channels/{hall.id}/messages", status=403, code=50013)
    await club.slash(ann, "resign")
    assert club.boards(hall) == []
    await club.restart(downtime=HOUR)
    await club.restart(downtime=HOUR)

    [result] = club.boards(hall)
    assert "**bob** wins" in club.text(result) and "**ann** · rating" in club.text(result)

    for number in (hidden_one.id, against_ai.id, 4):
        await club.env.bot.services.managing.void(Manager(club.guild.id, boss.id), number)
    await club.env.advance_time(60)
    [line] = [text for text in map(club.text, club.boards(hall)) if "void" in text]
    assert "Match #4 is void." in line


async def test_a_manager_cannot_win_a_role_that_they_could_not_hand_out(club, boss):
    mighty = club.guild.create_role("mighty", permissions=discord.Permissions(ban_members=True))
    for field in ("champion_role_id", "seek_role_id"):
        screen = await choose(club, boss, field)
        refused = await boss.select(screen.response, [mighty], custom_id=f"choose-setting:{field}")
        assert "permissions" in club.text(refused) and "Save" not in club.buttons(screen)
    screen = await choose(club, boss, "plays_anywhere")
    await club.tap(boss, "Turn it off", screen)
    assert not (await club.env.bot.services.preferences.of_server(club.guild.id)).plays_anywhere


async def test_the_daily_puzzle_is_posted_once_a_day_with_those_who_shared(club, boss):
    corner, services = club.guild.create_text_channel("puzzles"), club.env.bot.services
    await save(club, boss, "puzzle_place_id", corner)
    [first] = club.boards(corner)
    assert len(first.attachments) == 2 and "yesterday" not in club.text(first)
    assert "to move and win" in club.text(await club.tap(club.ann, "Solve Korridor", first))
    day = day_of(services.now())
    puzzle = puzzles.daily("korridor", date_of(day))
    for solver in (club.ann, club.bob):
        await streaks.note(services.db, solver.id, "korridor", day, streaks.DayStatus.SOLVED)
    interactions.tap(club.env, club.ann, first, f"share-puzzle:{puzzle.id}:{day}")
    await club.env.settle()

    await club.env.advance_time(DAY)
    await club.restart()

    [_first, second] = [m for m in club.boards(corner) if "The puzzles of" in club.text(m)]
    assert club.text(second).count("Solved yesterday by **ann** 🎯\n") == 1
    await club.restart(downtime=3 * DAY)
    await club.env.advance_time(12 * HOUR)
    dates = [club.text(m).split()[5] for m in club.boards(corner) if "puzzles of" in club.text(m)]
    assert dates[2] == str(date_of(day + 4)) and len(set(dates)) == len(dates)
    await forget(club, club.ann)
    assert await tables_that_hold(club, club.ann.id) == set()


async def test_a_champion_who_was_forgotten_can_be_barred_and_let_back(club, world, boss):
    ann, bob, cat, dan = club.ann, club.bob, club.cat, club.dan
    role, services = club.guild.create_role("champion"), club.env.bot.services
    world.grant(club.guild, manage_roles=True)
    await beats(club, ann, bob, cat, dan)
    await beats(club, bob, cat, dan)
    await services.managing.set(Manager(club.guild.id, boss.id), "champion_role_id", role.id)
    await services.managing.start_season(Manager(club.guild.id, boss.id), 2)
    await services.forgetting.forget(ann.id)

    for answer, crowned in (("Bar", {bob.id}), ("Lift the bar", set())):
        screen = await club.slash(boss, "manage")
        await club.tap(boss, "Reset or bar", screen)
        [former] = await services.managing.former_champions(club.guild.id)
        await boss.select(screen.response, [str(former)], custom_id="manage-former")
        assert "Former player" in club.text(screen)
        await club.tap(boss, answer, screen)
        await club.restart(downtime=HOUR)
        services = club.env.bot.services
        assert holders(club, role) == crowned
    assert [act.kind for act in await services.managing.acts(club.guild.id, 2)] == ["unbar", "bar"]
