"""Places where a match cannot work, languages that nobody chose, and slow uploads."""

from datetime import timedelta

import discord
import pytest

from bot.accounts.preferences import ServerPreferences
from bot.chat.common import context
from bot.devtools.simulation import interactions
from bot.devtools.soak.audit import stored_matches
from tests.e2e.test_languages import said


def deferred(club):
    answers = [each for each in club.env.http_requests if each.path.endswith("/callback")]
    return "deferred" in discord.InteractionResponseType(answers[-1].json["type"]).name


async def test_a_thread_that_the_bot_cannot_use_gets_no_match(club, world):
    club.channel = thread = world.private_thread(club.channel, club.ann)
    answer = await club.slash(club.ann, "korridor", ai="easy", first="me")
    assert answer.ephemeral and f"Mention {club.env.bot.user.mention} here" in club.text(answer)

    members = club.env.backend.get_channel(thread.id).thread_members
    members[club.env.bot.user.id] = club.env.backend.now_iso()
    answer = await club.slash(club.ann, "korridor", opponent=club.bob)
    assert "**bob** is not in this private thread" in club.text(answer)
    assert await stored_matches(club.env.bot.services.db) == []

    members[club.bob.id] = club.env.backend.now_iso()
    await club.challenge("korridor")
    await club.play("e2")
    assert club.mover() is club.bob

    role = club.guild.create_role("mods", permissions=discord.Permissions(manage_threads=True))
    moderator = club.member("mod", roles=[role])
    world.set_thread(thread.id, locked=True)
    answer = interactions.slash(club.env, moderator, thread, "wallgo")
    await club.env.settle()
    assert "This thread is locked" in club.text(answer)


async def test_nobody_is_challenged_who_could_not_accept(club):
    hidden = {club.bob: discord.PermissionOverwrite(view_channel=False)}
    club.channel = club.guild.create_text_channel("staff", overwrites=hidden)
    answer = await club.slash(club.ann, "wallgo", opponent=club.bob)
    assert answer.ephemeral and "**bob** cannot see this channel" in club.text(answer)

    cat = club.env.backend.get_member(club.guild.id, club.cat.id)
    cat.timed_out_until = (club.env.now() + timedelta(hours=1)).isoformat()
    assert "timed out" in club.text(await club.slash(club.ann, "wallgo", opponent=club.cat))
    assert await stored_matches(club.env.bot.services.db) == []


async def test_a_board_speaks_its_starters_language_unless_the_server_chose_one(club, world):
    async def lobby_buttons():
        interactions.slash(club.env, club.ann, club.channel, "wallgo", locale="ko")
        await club.env.settle()
        return club.buttons()

    assert said("ko", "Join") in await lobby_buttons()
    await club.tap(club.bob, said("ko", "Join"))
    assert "bob" in club.text() and said("ko", "Leave") in club.buttons()
    world.make_community(club.guild, "en-US")
    assert "Join" in await lobby_buttons()
    world.make_community(club.guild, "de")
    assert said("ko", "Join") in await lobby_buttons()
    await club.env.bot.services.preferences.save(club.guild.id, ServerPreferences(language="ja"))
    assert said("ja", "Join") in await lobby_buttons()


async def test_slow_pictures_are_deferred_first_and_a_plain_tap_is_not(club):
    await club.under_way("korridor")
    await club.tap(club.ann, "e4")
    assert not deferred(club)
    zoomed = interactions.tap(club.env, club.ann, club.board, "zoom:1")
    await club.env.settle()
    assert deferred(club) and zoomed.response.attachments
    games = await club.slash(club.ann, "games")
    assert deferred(club) and games.ephemeral and games.response.attachments

    await club.slash(club.bob, "resign")
    await club.tap(club.ann, "Post as GIF", await club.slash(club.ann, "replay"))
    assert deferred(club) and club.board.attachments[0].filename.endswith(".gif")


@pytest.mark.parametrize("limit", ["_LATEST_UPLOAD_SECONDS", "_LARGEST_QUICK_UPLOAD_BYTES"])
async def test_any_late_or_large_upload_is_deferred_first(club, monkeypatch, limit):
    await club.challenge("korridor")
    monkeypatch.setattr(context, limit, 0)
    await club.tap(club.ann, "e2")
    assert deferred(club) and club.mover() is club.bob
    await club.tap(club.ann, "e8")
    assert not deferred(club)


async def test_real_rate_limit_headers_cost_no_thread_and_hang_nothing(live):
    limits = live.discord.rate_limits
    limits.speed = 1
    await live.start()

    # "49 left, reset in 300 s"
    for count, player in enumerate((live.ann, live.bob), 1):
        await live.slash(player, "korridor", ai="easy", first="me", thread=True)
        await live.until(lambda n=count: sum(map(len, map(live.boards, live.channel.threads))) == n)

    limits.exhaust("threads", live.channel.id, 300)
    await live.slash(live.cat, "korridor", ai="easy", first="me", thread=True)
    await live.sees("is played here. Discord allows no more new threads")
    await live.tap(live.cat, "Fence")

    # The last one of a bucket succeeds, and the one after it is never sent.
    live.channel = live.guild.create_text_channel("busy")
    limits.exhaust("threads", live.channel.id, 300, but=1)
    for player in (live.ann, live.bob):
        await live.slash(player, "korridor", ai="easy", first="me", thread=True)
    await live.sees("Discord allows no more new threads")
    await live.sees("This match is played in")
    assert len(live.channel.threads) == 1
