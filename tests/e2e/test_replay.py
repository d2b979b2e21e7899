"""`/replay`, and who may choose which match."""

import io

import discord
from PIL import Image

from bot.devtools.simulation import interactions
from tests.e2e.archive import finished, running


async def test_stepping_through_the_latest_match_and_posting_it(any_database_url, club, game):
    match = await finished(club, game, club.ann, club.bob, club.cat, club.dan, moves=30)
    await finished(club, game, club.ann, club.bob, moves=0)
    last = len(match.moves)

    answer = await club.slash(club.ann, "replay")

    assert answer.ephemeral and f"Move 0 of {last}" in club.text(answer)
    start = await club.picture(answer)
    await club.tap(club.ann, "Next", answer)
    assert f"`{match.moves[0]}`" in club.text(answer) and await club.picture(answer) != start
    await club.tap(club.ann, "»", answer)
    assert "**ann** wins" in club.text(answer) and "Next" not in club.buttons(answer)
    await club.choose(club.ann, "Go to a move", "10", message=answer)
    await club.tap(club.ann, "‹", answer)
    assert f"Move 9 of {last}" in club.text(answer) and "wins" not in club.text(answer)

    posted = await club.tap(club.ann, "Post as GIF", answer)

    gif = await club.picture(posted)
    assert not posted.ephemeral and len(gif) < 2_000_000
    assert Image.open(io.BytesIO(gif)).n_frames == last + 1
    onlooker = await club.tap(club.member("eve"), "Step through", posted)
    assert onlooker.ephemeral and "Move 0" in club.text(onlooker)


async def test_a_number_reaches_only_what_the_caller_played_or_can_see(club):
    ann, bob, cat = club.ann, club.bob, club.cat
    closed = {club.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    staff = club.guild.create_text_channel("staff", overwrites=closed)
    lounge = club.guild.create_text_channel("lounge")
    abroad = club.env.create_guild("Elsewhere").create_text_channel("games")
    await club.env.settle()
    seen = [await finished(club, "wallgo", ann, bob, channel=c) for c in (club.channel, lounge)]
    hidden = [await finished(club, "wallgo", ann, bob, channel=c) for c in (staff, abroad)]
    hidden.append(await finished(club, "wallgo", ann, "easy", channel=ann.user.dm_channel))
    message = (await club.slash(cat, "settings")).response

    async def replay(actor, match):
        return club.text(await club.slash(actor, "replay", match=str(match.id)))

    for match in seen:
        assert "Move 0" in await replay(cat, match)
        assert "no such match" in club.text(await cat.user.slash("replay", match=str(match.id)))
    for match in hidden:
        assert "Move 0" in await replay(ann, match)
        assert await replay(cat, match) == "There is no such match."
        for target in ("replay:{}", "view:m{}::1:replay:0:", "post-replay:{}"):
            forged = interactions.tap(club.env, cat, message, target.format(match.id))
            await club.env.settle()
            assert club.text(forged) == "There is no such match."
    assert "not over" in await replay(ann, await running(club, "wallgo", ann, bob, moves=2))


async def test_choosing_a_match_as_people_type_it(club):
    await finished(club, "wallgo", club.ann, club.bob)
    await finished(club, "korridor", club.ann, club.cat)

    async def suggested(typed):
        choices = await club.ann.autocomplete(club.channel, "replay", "match", typed)
        return [choice["value"] for choice in choices]

    assert await suggested("") == ["2", "1"]
    assert await suggested("KORR") == await suggested("#2") == ["2"]
    assert await suggested("bob wall") == ["1"]
    for typed in ("1", " #1 ", "＃１", "#1 Wall Go: ann · bob", "Wall Go #1"):
        assert "Wall Go #1" in club.text(await club.slash(club.ann, "replay", match=typed))
    for typed in ("first", "-1", "1.5", "9" * 40):
        assert "Give the number" in club.text(await club.slash(club.ann, "replay", match=typed))
    assert "no such match" in club.text(await club.slash(club.ann, "replay", match="9" * 15))


async def test_posting_names_the_missing_permission(club):
    await finished(club, "wallgo", club.ann, club.bob)
    answer = await club.slash(club.ann, "replay")
    button, nothing = club.buttons(answer)["Post as GIF"], discord.Permissions.none()

    refused = interactions.tap(club.env, club.ann, answer.response, button, app_permissions=nothing)
    await club.env.settle()

    assert refused.ephemeral and "Attach Files" in club.text(refused)


async def test_a_match_in_a_thread_can_be_replayed_from_its_channel(club):
    await club.challenge("korridor", thread=True)
    [thread] = club.channel.threads
    await club.ann.slash(thread, "move", move="e2")
    await club.bob.slash(thread, "resign")

    assert "Move 0 of 1" in club.text(await club.slash(club.cat, "replay", match="1"))
