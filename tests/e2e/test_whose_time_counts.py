"""Late moves, and boards that are deleted, hidden or gone, as players meet them in Discord."""

import discord
import pytest
from simcord.backend.models import Overwrite

from bot.accounts.preferences import Notices, PlayerPreferences
from bot.devtools.simulation import interactions
from bot.matches.tables import matches
from bot.times import DAY, HOUR, MINUTE
from tests.e2e.club import OPENINGS
from tests.e2e.test_seeks import elsewhere, everything_in, strangers  # noqa: F401


async def stored(club):
    [match] = await club.env.bot.services.store.of_user(club.ann.id, ["playing", "finished"])
    return match


def hide(club, member):
    unseen = discord.Permissions(view_channel=True).value
    club.env.backend.set_overwrite(club.channel.id, Overwrite(member.id, 1, deny=unseen))


async def test_a_move_after_the_time_is_refused_and_ends_the_match(club):
    await club.under_way("korridor", clock="30s")
    await club.env.advance_time(31)
    await club.tap(club.ann, "e4")
    assert "**bob** wins" in club.text()
    assert list((await stored(club)).moves) == OPENINGS["korridor"]


async def test_with_no_move_the_loss_shows_within_three_seconds(club):
    await club.under_way("korridor", clock="30s")
    await club.env.advance_time(31.5)
    assert "to move" in club.text()
    await club.env.advance_time(1.5)
    assert "**bob** wins" in club.text()


async def test_a_tap_counts_from_when_it_reached_discord(club, monkeypatch):
    await club.under_way("korridor", clock="30s")
    await club.env.advance_time(29.5)
    backend, on_its_way = club.env.backend, []
    with monkeypatch.context() as slow_gateway:
        slow_gateway.setattr(backend, "emit", lambda *event: on_its_way.append(event))
        interactions.tap(club.env, club.ann, club.board, club.buttons()["e4"])
    await club.env.advance_time(1.5)
    backend.emit(*on_its_way[0])
    await club.env.settle()
    assert club.mover() is club.bob


async def test_a_deleted_board_is_posted_again_and_its_clock_runs(club):
    await club.under_way("korridor", clock="90s")
    for _ in range(3):
        await club.env.advance_time(25)
        club.env.backend.delete_message(club.channel.id, club.board.id)
        await club.env.settle()
        assert club.mover() is club.ann
    assert club.deadline() == pytest.approx(15, abs=2)
    await club.env.advance_time(18)
    assert "**bob** wins" in club.text()


@pytest.mark.parametrize("button", ["Claim the win", "No result"])
async def test_a_loser_cannot_escape_by_deleting_their_channel(club, elsewhere, button):  # noqa: F811
    (loser, gone), (waiting, stays) = await strangers(club, elsewhere, clock="5m")
    await loser.slash(gone, "move", move="e2")
    await waiting.slash(stays, "move", move="e8")
    club.env.backend.delete_channel(gone.id)
    await club.env.advance_time(9 * MINUTE)
    early = interactions.tap(club.env, waiting, club.boards(stays)[-1], "claim:3:1")
    await club.env.settle()
    assert early.ephemeral and button not in club.buttons(club.boards(stays)[-1])

    await club.env.advance_time(65)
    assert everything_in(club, stays).count("you need not wait") == 1
    await club.tap(waiting, button, club.boards(stays)[-1])
    words = f"**{waiting.name}** wins" if button == "Claim the win" else "No result"
    assert words in club.text(club.boards(stays)[-1])


async def test_a_player_who_is_shut_out_is_told_and_goes_on_elsewhere(club):
    other = club.guild.create_text_channel("other")
    await club.under_way("korridor", clock="90s")
    await club.env.advance_time(20)
    hide(club, club.ann)
    await club.env.advance_time(5 * MINUTE)
    assert "The clock is stopped" in club.text()
    assert "`/board`" in club.ann.user.dm_channel.history()[-1].content

    await club.ann.slash(other, "board")
    own = club.boards(other)[-1]
    assert 60 <= club.deadline(own) <= 70
    await club.tap(club.ann, "e4", own)
    await club.tap(club.bob, "e6")
    assert club.mover(club.boards(other)[-1]) is club.ann


@pytest.mark.parametrize("is_told", [True, False])
async def test_whoever_shuts_out_their_opponent_wins_only_if_that_one_was_told(club, is_told):
    notices = Notices.AT_THE_BOARD if is_told else Notices.OFF
    await club.env.bot.services.preferences.save(club.ann.id, PlayerPreferences(notices=notices))
    await club.under_way("korridor", clock="90s")
    hide(club, club.ann)
    await club.env.advance_time(11 * MINUTE)
    assert ("Claim the win" in club.buttons()) == is_told and "No result" in club.buttons()
    for forger in (club.cat, club.ann):
        interactions.tap(club.env, forger, club.board, "claim:1:1")
        await club.env.settle()
    assert (await stored(club)).result is None
    interactions.tap(club.env, club.bob, club.board, "claim:1:1")
    await club.env.settle()
    assert ("**bob** wins" in club.text()) == is_told


@pytest.mark.parametrize("sweep_seconds", [HOUR])
async def test_a_game_against_the_ai_with_no_clock_closes_with_no_result(club):
    await club.slash(club.ann, "korridor", ai="easy", first="me", clock="off")
    await club.play("e2")
    await club.env.advance_time(3 * DAY + MINUTE)
    assert "No result" in club.text() and "three days without a move" in club.text()
    assert "practice rating" not in club.text()


async def test_choosing_a_move_starts_a_clock_whose_board_seemed_not_to_arrive(club):
    await club.under_way("korridor", clock="3+2")
    async with club.env.bot.services.db.write() as conn:
        await conn.execute(matches.update().values(seen_position=0))
    assert (await stored(club)).clock.seen_at is None
    await club.tap(club.ann, "Fence")
    await club.env.advance_time(20)
    await club.play("e4")
    assert (await stored(club)).clock.banks[0] == pytest.approx(182 + 2 - 20, abs=1)
