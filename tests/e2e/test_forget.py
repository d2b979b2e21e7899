"""`/forget`."""

from dataclasses import replace

import pytest
from sqlalchemy import insert, select, update

from bot import all_tables
from bot.accounts.preferences import PlayerPreferences
from bot.forgetting import service as forgetting
from bot.matches import tables as match_tables
from bot.matches.model import Status
from bot.puzzles.tables import daily_puzzles
from tests.e2e.archive import end, finished, running

NAME = 'Zoë "Q" 하늘'
TRACES = ("Zo", "하늘", "Nickname")


async def tables_that_hold(club, *words):
    found = set()
    async with club.env.bot.services.db.read() as conn:
        for table in all_tables.metadata.sorted_tables:
            # Value by value, since a row shortens long ones when it is printed.
            rows = await conn.execute(select(table))
            stored = " ".join(str(value) for row in rows for value in row)
            found |= {table.name for word in words if str(word) in stored}
    return found


async def forget(club, actor):
    question = await club.slash(actor, "forget")
    await club.tap(actor, "Yes, forget me", question)
    assert "no longer stored" in club.text(question)


async def test_nothing_is_left_and_opponents_keep_their_history(
    club, any_database_url, monkeypatch
):
    monkeypatch.setattr(forgetting, "_BATCH", 3)
    services, bob, cat = club.env.bot.services, club.bob, club.cat
    zoe = club.member(NAME)
    direct = zoe.user.dm_channel
    await finished(club, "wallgo", zoe, bob)
    await finished(club, "korridor", bob, cat, zoe, club.dan)
    await finished(club, "wallgo", zoe, "easy", channel=direct)
    await zoe.user.slash("wallgo", ai="easy", first="me")
    await club.slash(bob, "wallgo", opponent=zoe)
    await club.slash(zoe, "korridor")
    await club.slash(zoe, "wallgo")
    await club.tap(cat, "Join")
    lobby = club.board
    group = await running(club, "wallgo", bob, cat, zoe, moves=6)
    await club.challenge("korridor", host=zoe)
    await club.tap(zoe, "e2")
    await club.tap(bob, "e8")
    duel = club.board
    await services.preferences.save(zoe.id, PlayerPreferences(display_name="Nickname"))
    async with services.db.write() as conn:
        tried = {"user_id": zoe.id, "game": "wallgo", "day": 1, "misses": 0, "status": "solved"}
        await conn.execute(insert(daily_puzzles).values(tried))
    traces = (zoe.id, direct.id, *TRACES)
    await club.tap(zoe, "Cancel", await club.slash(zoe, "forget"))
    holding = {
        "accounts",
        "boards",
        "matches",
        "participants",
        "past_matches",
        "result_counts",
        "rival_counts",
        "ratings",
        "preferences",
        "daily_puzzles",
        "beaten_levels",
    }
    assert await tables_that_hold(club, *traces) == holding

    await forget(club, zoe)

    assert await tables_that_hold(club, *traces) == set()
    assert "**bob** wins" in club.text(duel) and "Former player" in club.text(duel)
    assert "**cat** (host)" in club.text(lobby)
    group = await services.store.load(group.id)
    assert group.status is Status.PLAYING and group.seats.people == (1, 2)
    assert len((await end(services.store, group, 2)).result.ratings) == 3
    history = club.text(await club.slash(bob, "history"))
    assert "4 matches" in history and history.count("Former") == 4
    assert "`2–0–0` All matches" in club.text(await club.slash(bob, "stats"))
    assert "**bob** 2/2" in club.text(await club.slash(bob, "leaderboard", game="korridor"))
    assert "Former player" in club.text(await club.slash(bob, "replay", match="1"))
    assert "not finished a match" in club.text(await club.slash(zoe, "history"))
    assert "Nickname" not in club.text(await club.slash(zoe, "settings"))
    await club.env.advance_time(30)
    assert await tables_that_hold(club, *traces) == set()


async def test_a_seat_that_was_handed_over_is_still_played(club):
    store, zoe = club.env.bot.services.store, club.member(NAME)

    def hand_over(match, _now):
        handed_over = replace(match.player(3), handed_over=True)
        return match.with_player(3, handed_over).with_stakes(rated=False)

    over, playing = [
        await running(club, "wallgo", club.ann, club.bob, zoe, moves=6) for _ in range(2)
    ]
    for match in (over, playing):
        await store.change(match.id, hand_over)
    await end(store, over, 2, 1)

    await forget(club, zoe)

    assert await tables_that_hold(club, zoe.id, *TRACES) == set()
    assert (await store.load(playing.id)).seats.people == (1, 2)
    await end(store, playing, 2, 1)
    history = club.text(await club.slash(club.ann, "history"))
    assert history.count("Former") == 2 and "Normal AI" not in history
    assert "Normal AI" not in club.text(await club.slash(club.ann, "stats"))


@pytest.mark.logs_errors
async def test_a_match_that_cannot_be_read_is_cleared_too(club):
    zoe, matches = club.member(NAME), match_tables.matches
    await finished(club, "wallgo", zoe, club.bob)
    await running(club, "wallgo", zoe, club.bob)
    async with club.env.bot.services.db.write() as conn:
        await conn.execute(update(matches).values(details=matches.c.details + "broken"))

    await forget(club, zoe)

    assert await tables_that_hold(club, zoe.id, *TRACES) == set()
    assert "matches" in await tables_that_hold(club, club.bob.id)
