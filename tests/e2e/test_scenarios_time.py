"""Ways in which game bots fail their players as time passes, each for both games."""

import discord
import pytest

from bot.accounts.preferences import Notices, PlayerPreferences
from bot.matches.parts.result import MatchEnding
from tests.e2e.club import GROUP_OPENINGS, OPENINGS

pytestmark = pytest.mark.usefixtures("shared_worker")

MINUTE, HOUR = 60, 3600
UNTIL_BOB = {"wallgo": ["d2", "d6", "b4", "f4", "f4g4n"], "korridor": ["e3"]}
hourly = pytest.mark.parametrize("sweep_seconds", [HOUR])


async def test_downtime_is_given_back(any_database_url, club, game):
    await club.under_way(game, clock="90s")
    await club.env.advance_time(30)
    await club.restart(downtime=HOUR)
    assert club.deadline() == pytest.approx(60, abs=6)
    await club.env.advance_time(50)
    assert club.mover() is club.ann
    await club.env.advance_time(25)
    assert "**bob** wins" in club.text()


@hourly
async def test_downtime_is_given_back_to_a_slow_clock(club, game):
    await club.under_way(game, clock="1d")
    await club.restart(downtime=30 * HOUR)
    await club.env.advance_time(23 * HOUR)
    assert club.mover() is club.ann
    await club.env.advance_time(2 * HOUR)
    assert "**bob** wins" in club.text()


async def test_time_out_is_announced_once(any_database_url, club, game):
    await club.challenge(game, clock="30s")
    await club.env.advance_time(40)
    assert "(Red, out of time)" in club.text()
    await club.restart()
    await club.env.advance_time(MINUTE)
    [announcement] = club.notices("ran out of time")
    assert club.ann.mention in announcement.content


async def test_three_play_on_when_the_fourth_runs_out_of_time(club, game):
    await club.gather(game, [club.ann, club.bob, club.cat, club.dan], clock="30s")
    await club.play(*GROUP_OPENINGS[game], *UNTIL_BOB[game])
    await club.env.advance_time(40)
    assert club.mover() is club.cat
    assert "an AI plays your seat" in club.text(await club.tap(club.bob, list(club.buttons())[-1]))
    await club.slash(club.dan, "resign")
    await club.slash(club.ann, "resign")
    places = [line[:3] + line.split("**")[1] for line in club.text().splitlines() if line[0] == "`"]
    assert places == ["`1`cat", "`2`ann", "`3`dan", "`4`bob"]
    assert club.text().count("rating ") == 4


@pytest.mark.parametrize("sweep_seconds", [MINUTE])
async def test_an_idle_seat_goes_to_the_ai_by_agreement(club, game):
    await club.gather(game, [club.ann, club.bob, club.cat, club.dan])
    await club.env.advance_time(9 * MINUTE)
    assert "Hand idle seat to AI" not in club.buttons(await club.tap(club.bob, "More"))
    await club.env.advance_time(MINUTE)
    await club.more(club.bob, "Hand idle seat to AI")
    await club.tap(club.cat, "Accept")
    assert club.mover() is club.ann and "Rated" in club.text()
    await club.tap(club.dan, "Accept")
    assert club.mover() is club.bob
    assert "played by the AI" in club.text() and "Unrated" in club.text()


@hourly
async def test_an_abandoned_match_ends_after_72_hours(club, game):
    await club.challenge(game)
    await club.env.advance_time(71 * HOUR)
    assert club.mover() is club.ann
    await club.env.advance_time(2 * HOUR)
    assert "(Red, out of time)" in club.text()


async def test_a_moderator_can_end_a_match(club, game):
    role = club.guild.create_role("mods", permissions=discord.Permissions(manage_messages=True))
    moderator = club.member("mod", roles=[role])
    await club.challenge(game)
    assert "End match" not in club.buttons(await club.tap(club.ann, "More"))
    await club.tap(moderator, "Yes, end it", await club.more(moderator, "End match"))
    assert "A moderator ended the match" in club.text() and "No result" in club.text()
    assert club.buttons() == {}


@hourly
@pytest.mark.parametrize("loss", ["channel", "thread", "server"])
@pytest.mark.parametrize("while_down", [False, True])
async def test_a_match_whose_place_is_gone_waits_three_days_and_closes_without_a_loser(
    club, game, loss, while_down
):
    await club.challenge(game, clock="30s", thread=loss == "thread")
    if while_down:
        await club.env.bot.close()
    backend = club.env.backend
    if loss == "server":
        backend.remove_guild(club.guild.id)
    else:
        backend.delete_channel((club.channel.threads[0] if loss == "thread" else club.channel).id)
    await club.restart() if while_down else await club.env.settle()
    await club.env.advance_time(MINUTE)
    store, requests = club.env.bot.services.store, len(club.env.http_requests)
    await club.env.advance_time(71 * HOUR)
    assert (await store.load(1)).clock.stop and len(club.env.http_requests) == requests
    await club.env.advance_time(HOUR)
    match = await store.load(1)
    assert (match.result.ending, match.result.ranks) == (MatchEnding.UNREACHABLE, ())


@hourly
async def test_a_slow_game_in_a_busy_channel_tells_the_mover_once(club, game):
    await club.challenge(game, clock="2d")
    await club.env.advance_time(10 * HOUR)
    await club.restart()
    await club.env.advance_time(10 * HOUR)
    [notice] = club.notices("your turn")
    assert club.pinged(notice) == [club.ann.id]

    await club.env.bot.services.preferences.save(
        club.bob.id, PlayerPreferences(notices=Notices.OFF)
    )
    await club.play(OPENINGS[game][0])
    await club.env.advance_time(10 * HOUR)
    assert not club.notices("your turn")


@hourly
async def test_a_direct_message_comes_only_to_those_who_asked(club):
    direct = PlayerPreferences(notices=Notices.DIRECT, language="en")
    await club.env.bot.services.preferences.save(club.bob.id, direct)
    await club.challenge("korridor")
    await club.env.advance_time(2 * HOUR)
    await club.play("e2")
    await club.env.advance_time(2 * HOUR)
    assert club.ann.user.dm_channel.history() == []
    assert "your turn" in club.text(club.bob.user.dm_channel.last_message)
    assert not club.notices("your turn")


async def test_slow_thinkers_in_a_live_game_are_not_pinged_on_every_move(club):
    await club.challenge("korridor", clock="90s")
    pinged = []
    for move in OPENINGS["korridor"]:
        await club.env.advance_time(70)
        pinged += [club.pinged(notice) for notice in club.notices()]
        await club.play(move)
    assert pinged == [[club.ann.id], [club.bob.id]]


async def test_a_takeback_removes_the_ais_reply_too(club, game):
    await club.slash(club.ann, game, ai="easy", first="me")
    await club.play(OPENINGS[game][0])
    assert len(await club.moves()) > 1
    await club.more(club.ann, "Take back")
    assert await club.moves() == []
    assert club.mover() is club.ann


async def test_a_takeback_drops_the_move_that_the_ai_is_thinking_about(club, game):
    release = club.hold_the_ai()
    await club.slash(club.ann, game, ai="easy", first="me")
    await club.play(OPENINGS[game][0])
    assert "is thinking" in club.text()
    await club.more(club.ann, "Take back")
    release.set()
    await club.env.advance_time(MINUTE)
    assert await club.moves() == []
    assert club.mover() is club.ann
