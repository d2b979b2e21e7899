import json
import re

import discord
import pytest

from bot.accounts.preferences import PlayerPreferences, ServerPreferences
from bot.devtools.simulation import interactions
from tests.e2e.club import OPENINGS
from tests.e2e.test_forget import tables_that_hold
from tests.e2e.test_managing import holders


@pytest.fixture
def elsewhere(club):
    """A second server, with Eve in its channel."""
    guild = club.env.create_guild("Far away")
    return guild.create_text_channel("lounge"), guild.add_member(club.env.create_user("eve"))


def everything_in(club, channel):
    stored = [club.env.backend.get_message(channel.id, m.id) for m in channel.history()]
    return json.dumps([(m.content, m.components) for m in stored], ensure_ascii=False)


async def strangers(club, elsewhere, **options):
    """Ann and Eve, paired across servers. Returns each with their channel, the mover first."""
    lounge, eve = elsewhere
    await club.slash(club.ann, "play", game="korridor", anywhere=True, **options)
    await eve.slash(lounge, "play", anywhere=True, **options)
    [match] = await club.env.bot.services.store.of_user(eve.id, ["playing"])
    seats = [(club.ann, club.channel), (eve, lounge)]
    return seats if match.is_turn_of(club.ann.id) else seats[::-1]


async def test_two_who_want_a_game_meet_on_one_board(any_database_url, club, game):
    await club.slash(club.ann, "play", game=game)
    assert "is looking for a game" in club.text()
    assert "your own seek" in club.text(await club.tap(club.ann, "Take this game"))
    assert "Only the person" in club.text(await club.tap(club.bob, "Cancel"))
    await club.slash(club.bob, "play")
    assert len(club.boards()) == 1
    await club.play(*OPENINGS[game])
    await club.slash(club.ann, "resign")
    assert "wins" in club.text() and "rating" in club.text()


async def test_a_seek_is_taken_and_confirmed_while_its_owner_plays_the_ai(club, shared_worker):
    await club.slash(club.ann, "play", game="korridor", clock="3+2")
    seek = club.board
    await club.tap(club.ann, "Play the AI meanwhile")
    assert "AI" in club.text()
    await club.env.advance_time(70)
    await club.tap(club.bob, "Take this game", seek)
    assert "asked to confirm" in club.text()
    [call] = club.notices("opponent")
    assert club.pinged(call) == [club.ann.id]
    await club.tap(club.ann, "I am here", seek)
    assert "ann" in club.text() and "bob" in club.text() and len(club.boards()) == 2


async def test_one_live_game_however_it_starts_and_however_often_one_taps(club):
    await club.slash(club.ann, "play", game="korridor")
    seek = club.board
    await club.challenge("wallgo", club.bob, club.ann, clock="3+2")
    assert "no longer looking" in club.text(seek)
    assert "Finish it first" in club.text(await club.slash(club.ann, "play"))
    await club.slash(club.cat, "play", game="korridor")
    take = club.buttons()["Take this game"]
    for _tap in range(2):
        interactions.tap(club.env, club.dan, club.board, take)
    await club.env.settle()
    assert len(club.boards()) == 3 and "to move" in club.text()
    assert not await club.env.bot.services.seeks.waiting()


async def test_a_seek_and_the_boards_that_it_leads_to_speak_the_servers_language(club, elsewhere):
    lounge, eve = elsewhere
    preferences = club.env.bot.services.preferences
    await preferences.save(club.guild.id, ServerPreferences(language="ko"))
    await preferences.save(club.ann.id, PlayerPreferences(language="es"))
    await club.slash(club.ann, "play", anywhere=True)
    seek = club.board
    assert re.search("[가-힣]", club.text())
    await club.env.advance_time(70)
    await eve.slash(lounge, "play", anywhere=True)
    [call] = club.notices()
    assert re.search("[가-힣]", call.content)
    await club.ann.click(seek, custom_id="confirm-seek:1")
    assert "차례" in club.text() and "to move" in club.text(club.boards(lounge)[-1])


async def test_every_way_finds_a_game_after_the_bot_has_left_one_players_server(club, elsewhere):
    lounge, eve = elsewhere
    seats = await strangers(club, elsewhere, clock="1d")
    for (person, channel), move in zip(seats, ("e2", "e8"), strict=True):
        await person.slash(channel, "move", move=move)
    if seats[0][0] is club.ann:
        await club.slash(club.ann, "move", move="d2")
    board = club.board
    club.env.bot.dispatch("guild_remove", club.env.bot.get_guild(lounge.guild.id))
    await club.env.settle()
    assert str(board.id) in club.text(await club.slash(club.ann, "games"))

    # Someone else's match in the channel does not hide one's own.
    home, club.channel = club.channel, club.guild.create_text_channel("other")
    await club.challenge("wallgo", club.bob, club.cat)
    assert any("eve" in label for label in club.buttons(await club.slash(club.ann, "board")))

    eve = club.guild.add_member(eve.user)
    assert "`/board` brings it back" in club.text(await club.slash(eve, "games"))
    await club.challenge("wallgo", eve, club.dan, clock="1d")
    played = await club.slash(eve, "move", move="d5")
    await club.tap(eve, "Next game", played)
    assert "**eve** to move" in club.text() and "Korridor" in club.text()
    assert "**eve** to move" in club.text(club.boards(home)[-1])


async def test_a_cancelled_or_expired_seek_says_so_and_pairs_nobody(club):
    await club.slash(club.ann, "play")
    stale = club.buttons()["Take this game"]
    await club.tap(club.ann, "Cancel")
    assert "no longer looking" in club.text()
    late = interactions.tap(club.env, club.bob, club.board, stale)
    await club.env.settle()
    assert "closed" in club.text(late)
    await club.slash(club.bob, "play")
    await club.env.advance_time(610)
    assert "found no game" in club.text()


async def test_strangers_play_in_their_own_languages_and_learn_only_a_name(club, elsewhere):
    lounge, eve = elsewhere
    await club.slash(club.ann, "play", game="korridor")
    assert "Only the person" in club.text(await club.tap(club.bob, "Look on any server"))
    await club.tap(club.ann, "Look on any server")
    interactions.slash(club.env, eve, lounge, "play", anywhere=True, locale="ko")
    await club.env.settle()
    assert "eve" in club.text() and "차례" in club.text(club.boards(lounge)[-1])
    await club.tap(club.ann, "Good luck!", await club.more(club.ann, "Say or block"))
    assert "행운을 빌어요!" in club.text(club.boards(lounge)[-1])
    await club.more(club.ann, "Offer draw")
    await club.env.advance_time(100)
    for channel, secrets in (
        (club.channel, [eve.id, lounge.id, lounge.guild.id, "Far away"]),
        (lounge, [club.ann.id, club.channel.id, club.guild.id]),
    ):
        assert not [secret for secret in secrets if str(secret) in everything_in(club, channel)]


async def test_a_blocked_stranger_is_not_met_again(club, elsewhere):
    lounge, eve = elsewhere
    await strangers(club, elsewhere)
    asked = await club.tap(club.ann, "Block eve", await club.more(club.ann, "Say or block"))
    assert "eve" in club.text(await club.tap(club.ann, "Block", asked))
    await club.slash(club.ann, "resign")
    await club.slash(club.ann, "play", anywhere=True)
    await eve.slash(lounge, "play", anywhere=True)
    await club.env.advance_time(10)
    assert "is looking" in club.text()
    await club.tap(club.ann, "Unblock", await club.slash(club.ann, "block"))
    await club.env.advance_time(10)
    assert "eve" in club.text()


@pytest.mark.parametrize("sweep_seconds", [60])
async def test_a_match_goes_on_elsewhere_when_one_channel_is_deleted(club, elsewhere):
    (first, gone), (second, stays) = await strangers(club, elsewhere, clock="5m")
    await first.slash(gone, "move", move="e2")
    await second.slash(stays, "move", move="e8")
    club.env.backend.delete_channel(gone.id)
    await club.env.advance_time(400)
    assert "stopped" in club.text(club.boards(stays)[-1])
    assert "has lost their board" in club.text(club.boards(stays)[-1])
    new = gone.guild.create_text_channel("new")
    assert "waits for your move" in club.text(await first.slash(new, "play"))
    preferences = club.env.bot.services.preferences
    await preferences.save(new.guild.id, ServerPreferences(plays_anywhere=False))
    await first.slash(new, "board")
    assert not club.boards(new)
    await preferences.save(new.guild.id, ServerPreferences())
    await first.slash(new, "board")
    await first.slash(new, "move", move="e3")
    assert "e3" in club.text(club.boards(stays)[-1]) + everything_in(club, stays)
    await second.slash(stays, "move", move="e7")
    await first.slash(new, "move", move="e4")
    await club.env.advance_time(400)
    assert f"{first.name}** wins" in club.text(club.boards(new)[-1])


async def test_watch_lists_what_the_caller_may_see(club, elsewhere, world):
    assert "No match" in club.text(await club.slash(club.cat, "watch"))
    await club.challenge("wallgo", club.bob, club.cat)
    await strangers(club, elsewhere)
    third = club.env.create_guild("Third")
    hall, zed = third.create_text_channel("hall"), third.add_member(club.env.create_user("zed"))
    here = club.text(await club.slash(club.dan, "watch"))
    assert "bob" in here and "eve" in here
    listed = await zed.slash(hall, "watch")
    assert "eve" in club.text(listed) and "bob" not in club.text(listed)
    watched = await club.tap(zed, "Watch", listed)
    assert await club.picture(watched) and "Refresh" in club.buttons(watched)
    forged = interactions.tap(club.env, zed, watched.response, "watch:1")
    await club.env.settle()
    assert "no such match" in club.text(forged)


async def test_a_stranger_cannot_write_with_a_name_or_slip_away(club, elsewhere):
    lounge, eve = elsewhere
    preferences = club.env.bot.services.preferences
    await preferences.save(eve.id, PlayerPreferences(display_name="Masked"))
    (first, here), (second, there) = await strangers(club, elsewhere)
    await preferences.save(eve.id, PlayerPreferences(display_name="Call me"))
    await first.slash(here, "move", move="e2")
    await second.slash(there, "move", move="e8")
    assert "Masked" in club.text()

    powers = lounge.guild.create_role("mods", permissions=discord.Permissions(manage_messages=True))
    friend = lounge.guild.add_member(club.env.create_user("friend"), roles=[powers])
    menu = await club.tap(friend, "More", club.boards(lounge)[-1])
    assert "End match" not in club.buttons(menu)
    interactions.tap(club.env, friend, menu.response, "end:3")
    await club.env.settle()
    assert "You resigned" in club.text(await eve.slash(lounge, "resign"))

    await club.tap(eve, "Close", club.boards(lounge)[-1])
    asked = await club.tap(club.ann, "Block Masked", await club.tap(club.ann, "Say or block"))
    assert "Masked" in club.text(await club.tap(club.ann, "Block", asked))

    await eve.slash(lounge, "block", player=friend)
    await eve.slash(lounge, "play", clock="1d", anywhere=True)
    question = await eve.slash(lounge, "forget")
    await club.tap(eve, "Yes, forget me", question)
    assert not await club.env.bot.services.seeks.waiting()
    assert not await tables_that_hold(club, eve.id, "Masked", "Call me")


async def test_members_take_the_role_for_seeks_and_are_pinged_sparingly(club, world):
    def called():
        return club.env.backend.get_message(club.channel.id, club.board.id).mention_role_ids

    role = club.guild.create_role("players", mentionable=True)
    await club.env.bot.services.preferences.save(
        club.guild.id, ServerPreferences(seek_role_id=role.id)
    )
    await club.slash(club.ann, "play", game="wallgo")
    assert called() == [role.id]
    await club.slash(club.bob, "play", game="korridor")
    assert not called()
    assert "Manage Roles" in club.text(await club.tap(club.cat, "Ping me for games"))
    world.grant(club.guild, manage_roles=True)
    for expected in ({club.cat.id}, set(), {club.cat.id}):
        await club.tap(club.cat, "Ping me for games")
        assert holders(club, role) == expected
    muted = {role: discord.PermissionOverwrite(send_messages=False)}
    club.guild.create_text_channel("quiet", overwrites=muted)
    await club.env.settle()
    assert "ordinary role" in club.text(await club.tap(club.cat, "Ping me for games"))
    assert holders(club, role) == {club.cat.id}
