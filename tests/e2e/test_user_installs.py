"""Where a player has carried the commands, and the bot has no channel."""

import re

import discord
import pytest

from bot.devtools.simulation import interactions
from bot.devtools.simulation.world import USER_INSTALL
from bot.times import MINUTE
from tests.e2e.club import OPENINGS


@pytest.fixture
def sweep_seconds():
    return 60


@pytest.fixture
async def away(club, world):
    """The club, with its channel turned to a group message of Ann, Bob and Cat."""

    async def slash(actor, name, **options):
        sent = interactions.slash(club.env, actor, club.channel, name, **options)
        await club.env.settle()
        return sent

    async def tap(actor, label, message=None):
        sent = interactions.tap(
            club.env, actor, club._message(message), club.buttons(message)[label]
        )
        await club.env.settle()
        return sent

    await club.restart()
    world.install(club.ann, club.bob)
    club.channel = world.group(club.ann, club.bob, club.cat)
    club.slash, club.tap = slash, tap
    yield club
    assert not world.deprecated


def installs(club):
    commands = club.env.backend.commands[None].values()
    return {c["name"] for c in commands if int(USER_INSTALL) in c["integration_types"]}


async def test_commands_sync_whether_or_not_the_portal_allows_user_installs(away, world):
    assert {"wallgo", "play", "puzzle", "tutorial", "accept"} <= installs(away)
    world.user_installs = False
    await away.restart()
    assert not installs(away) and away.env.backend.commands[None]


async def test_friends_play_in_a_group_and_play_again(any_database_url, away, game):
    await away.under_way(game)
    await away.slash(away.ann, "resign")
    assert "wins" in away.text() and "rating" not in away.text()
    assert "no such match" not in away.text(await away.tap(away.cat, "Replay"))
    await away.env.advance_time(20 * MINUTE)
    await away.tap(away.ann, "Play again")
    await away.tap(away.bob, "Play again")
    assert away.mover() is away.bob


async def test_an_ai_seat_outlives_the_token_and_nobody_loses_by_it(away, shared_worker):
    await away.slash(away.ann, "wallgo", opponent=away.bob, ai="easy", first="me", clock="5m")
    await away.tap(away.bob, "Accept")
    await away.play("b2")
    thinking = away.hold_the_ai()
    await away.play("b6")
    await away.env.advance_time(16 * MINUTE)
    thinking.set()
    await away.env.advance_time(8 * MINUTE)
    assert "is thinking" in away.text()
    await away.tap(away.cat, "More")
    assert away.mover() is away.bob and away.deadline() == pytest.approx(5 * MINUTE, abs=2)
    match = await away.env.bot.services.store.load(1)
    while match.turn:
        await away.play(str(match.state.legal_moves()[0]))
        match = await away.env.bot.services.store.load(1)
        await away.env.advance_time(MINUTE)
    assert match.result.ranks and not match.seats.departed and "Play again" in away.buttons()


@pytest.mark.parametrize("sweep_seconds", [3600])
async def test_a_time_out_shows_at_the_next_tap(away):
    await away.under_way("korridor", clock="1d")
    assert "Any tap wakes it" in away.text()
    await away.env.advance_time(16 * MINUTE)
    await away.slash(away.ann, "move", move="e4")
    assert away.mover() is away.bob and not away.board.flags.ephemeral
    await away.env.advance_time(26 * 60 * MINUTE)
    assert away.mover() is away.bob
    await away.tap(away.ann, "More")
    assert "wins" in away.text()


async def test_only_what_can_work_is_offered(away, world):
    assert "15 minutes" in away.text(await away.slash(away.ann, "play", clock="1d"))
    guild = world.server_without_bot()
    away.channel, ann = guild.create_text_channel("chat"), guild.add_member(away.ann.user)
    await away.slash(ann, "korridor", thread=True)
    assert "Join" in away.buttons()
    assert (await away.env.bot.services.store.load(1)).club_id is None


async def test_where_answers_are_private_the_board_is_the_callers_own(away, world, shared_worker):
    guild = world.server_without_bot(external_apps=False)
    away.channel, ann = guild.create_text_channel("chat"), guild.add_member(away.ann.user)
    board = away._message(await away.slash(ann, "korridor", ai="easy", first="me"))
    await away.tap(ann, "More", board)
    await away.slash(ann, "move", move="e2")
    assert "to move" in away.text(board) and len(await away.moves(ann)) == 2
    await away.env.advance_time(16 * MINUTE)
    await away.tap(ann, "Play it", await away.tap(ann, "Hint", board))
    assert "to move" in away.text(board) and len(await away.moves(ann)) == 4
    bob = guild.add_member(away.bob.user)
    assert "No match is running" in away.text(await away.slash(bob, "board"))
    for name in ("puzzle", "tutorial"):
        assert away.buttons(await away.slash(ann, name))
    await away.slash(ann, "resign")
    assert "only you can see" in away.text(await away.tap(ann, "Share", board))
    for name in ("stats", "leaderboard", "settings", "games", "history", "replay", "watch"):
        assert away.text(await away.slash(ann, name))


async def test_someone_whose_answers_are_private_cannot_hide_a_shared_board(away, world):
    guild = world.server_without_bot(external_apps=False)
    trusted = guild.create_role("apps", permissions=discord.Permissions(use_external_apps=True))
    away.channel = guild.create_text_channel("chat")
    away.ann, bob = guild.add_member(away.ann.user, roles=[trusted]), away.bob.user
    away.bob = guild.add_member(bob)
    await away.challenge("korridor")
    await away.env.advance_time(16 * MINUTE)
    assert "ann · bob" in away.text(await away.slash(away.bob, "board"))
    [board] = await away.env.bot.services.boards.of_match(1)
    assert board.message_id == away.board.id


async def test_an_invitation_from_the_bots_direct_message_is_accepted_anywhere(away):
    group = away.channel
    away.channel = direct = away.ann.user.dm_channel
    await away.slash(away.ann, "korridor", players=2, first="me")
    assert "Join" not in away.buttons()
    pasted = re.search("/accept code:\\S+", away.text())[0]
    away.channel = group
    await away.slash(away.bob, "accept", code=pasted)
    away.channel = direct
    if "Start" in away.buttons():
        await away.tap(away.ann, "Start")
    for channel, move in zip((direct, group) * 2, OPENINGS["korridor"], strict=True):
        away.channel = channel
        await away.play(move)
    assert away.mover() is away.ann
