"""A channel plays, in the simulated Discord."""

import re
from random import Random

import pytest
from discord import Permissions

from bot.accounts.preferences import ServerPreferences
from bot.crowds import credits
from bot.devtools.simulation import interactions
from bot.times import DAY

NEAR_THE_END = "korridor 2 pawns e5 / a9:"


@pytest.fixture
def sweep_seconds():
    return DAY


@pytest.fixture(autouse=True)
def _quick_weighing(monkeypatch):
    monkeypatch.setattr(credits, "LONGEST_SECONDS", 0.005)


async def vote(club, who, move):
    answer = await club.slash(who, "move", move=move)
    assert answer.ephemeral
    return club.text(answer)


async def let_close(club):
    await club.env.advance_time(club.deadline() + 3)


async def test_a_whole_game_against_a_person(club):
    ann, bob, cat, dan = club.ann, club.bob, club.cat, club.dan
    await club.challenge("korridor", side="crowd", clock="1h", **{"from": NEAR_THE_END})
    assert "**The channel** is voting" in club.text()
    assert "seat of your own" in club.text(await club.tap(bob, "Vote"))
    assert "not allowed" in await vote(club, ann, "e9")

    # Half-made moves are private. A tie goes to the move that was proposed first.
    plain, ballot = await club.picture(), await club.tap(ann, "Vote")
    other = await club.tap(cat, "Vote")
    await club.tap(cat, "Fence", other)
    assert ballot.ephemeral and await club.picture() == plain
    await club.tap(ann, "e6", ballot)
    assert "Your vote: `e6`" in club.text(ballot) and await club.picture() != plain
    await vote(club, cat, "d5")
    await club.restart(downtime=60)
    await club.env.advance_time(4)
    assert {"1 · e6", "2 · d5"} <= set(club.buttons())
    stale = club.buttons()["2 · d5"]
    await let_close(club)
    await club.play("b9")
    assert await club.moves(bob) == ["e6", "b9"]

    # A late vote counts nowhere, a changed one once, and a forgotten one not at all.
    late = interactions.tap(club.env, dan, club.board, stale)
    await club.env.settle()
    assert "has closed" in club.text(late) and "Anyone here can vote" in club.text()
    await vote(club, cat, "d6")
    assert (await club.tap(dan, "1 · d6")).ephemeral
    await vote(club, ann, "f6")
    await vote(club, ann, "e7")
    await vote(club, cat, "e7")
    await club.env.advance_time(4)
    assert re.search(r"\*\*3\*\* `e7`.*2 votes, leading", club.text()) and "f6" not in club.text()
    await club.tap(dan, "Yes, forget me", await club.slash(dan, "forget"))
    await club.env.advance_time(4)
    assert "d6" not in club.text()
    assert "no hints" in club.text(await club.slash(ann, "hint"))
    asked = await club.slash(dan, "analyse", record=f"{NEAR_THE_END} e6 b9")
    assert "voting on that position" in club.text(asked)
    await let_close(club)
    await club.play("a9")

    # From the third turn on, the regulars close the vote.
    for move, reply in (("e8", "b9"), ("e9", None)):
        assert "closed" not in await vote(club, ann, move)
        assert "That closed the vote" in club.text(await club.tap(cat, f"1 · {move}"))
        await club.play(*filter(None, [reply]))
    text = club.text()
    assert "**The channel** wins!" in text and "Unrated" in text and "dan" not in text
    assert "Voted most: **ann** (4), **cat** (4) · 2 voters" in text
    assert re.search(r"liked these votes best: \*\*ann\*\* \(\d+%\), \*\*cat", text)
    assert "only its players" in club.text(await club.tap(ann, "Play again"))
    await club.tap(bob, "Play again")
    assert "**bob** to move" in club.text()


async def test_a_whole_game_against_the_ai_by_the_buttons(club):
    random, start = Random(1), "wallgo show 2 pawns a1 b1 f7 g7 / a2 b2 f6 g6 walls {}:"
    walls = "a3n b3n c3n c1e c2e c3e e5s f5s g5s d5e d6e d7e"
    options = {"ai": "easy", "first": "me", "clock": "1h", "from": start.format(walls)}
    await club.slash(club.ann, "wallgo", side="crowd", **options)
    listed = await club.tap(
        club.dan, "Open games", await club.tap(club.dan, "More", await club.slash(club.dan, "help"))
    )
    assert "A vote in Wall Go" in club.text(listed)
    ballot = await club.tap(club.ann, "Vote")
    while "Voted most" not in club.text():
        while targets := [it for it in club.all_buttons(ballot) if it.startswith("ballot:")]:
            longest = [it for it in targets if len(it) == max(map(len, targets))]
            await club.ann.click(ballot.response, custom_id=random.choice(longest))
        if "closed" not in club.text(ballot):
            await let_close(club)
        await club.tap(club.ann, "Vote", ballot)
    assert "Only someone who voted" in club.text(await club.tap(club.bob, "Close"))
    await club.tap(club.bob, "Play again")
    assert "is voting" in club.text()
    await club.tap(club.bob, "Vote to resign", await club.more(club.bob, "Vote to resign"))
    await let_close(club)
    assert "No result" in club.text()


async def test_teams_keep_their_sides_and_their_secrets(club):
    await club.tap(club.ann, "Korridor as a crowd", await club.slash(club.ann, "help"))
    await club.choose(club.ann, "Clock", "1h")
    assert "Only the host" in club.text(await club.tap(club.bob, "Two teams"))
    await club.tap(club.ann, "Two teams")
    plain, blind = await club.picture(), await club.picture(await club.tap(club.bob, "Vote"))
    assert "`c3h`" in await vote(club, club.ann, "c3h")
    await club.env.advance_time(4)
    undecided = await club.tap(club.bob, "Vote")
    assert "1 vote" in club.text() and await club.picture() == plain
    assert await club.picture(undecided) == blind
    for message in (club.board, undecided):
        assert "c3h" not in club.text(message) + "".join(club.all_buttons(message))
    assert "1 · c3h" in club.buttons(await club.tap(club.ann, "Vote"))
    await let_close(club)
    await vote(club, club.bob, "f6v")
    for answer in (await club.tap(club.ann, "Vote"), await club.slash(club.ann, "resign")):
        assert "side that you first voted for" in club.text(answer)
    await let_close(club)
    assert "closed the vote" in club.text(await club.slash(club.ann, "resign"))
    assert "**Team B** wins!" in club.text()


async def test_another_server_comes_by_a_code(club):
    far = club.env.create_guild("Far @everyone")
    there, eve = far.create_text_channel("go"), far.add_member(club.env.create_user("eve"))
    await club.slash(
        club.ann,
        "korridor",
        side="crowd",
        first="me",
        clock="1h",
        **{"from": "korridor 2 pawns e7 / a2:"},
    )
    await club.tap(club.ann, "Another server")
    code = re.search(r"code:(\S+?)`", club.text())[1]
    assert "for another server" in club.text(await club.slash(club.bob, "accept", code=code))
    await eve.slash(there, "accept", code=code)
    [theirs] = club.boards(there)
    await vote(club, club.ann, "e8")
    assert (
        "e8" in club.text() and "e8" not in club.text(theirs) and "Vote" not in club.buttons(theirs)
    )
    assert "other side's turn" in club.text(await eve.slash(there, "move", move="e8"))
    await let_close(club)
    await eve.slash(there, "move", move="a1")
    assert "a1" in club.text(theirs) and "`a1`" not in club.text()
    await let_close(club)
    assert "wins!" in club.text() and "eve" in club.text(theirs) and "**eve" not in club.text()
    assert "@everyone" not in club.text() and "Play again" not in club.buttons()


async def test_a_manager_keeps_a_game_standing(club):
    role = club.guild.create_role("Managers", permissions=Permissions(manage_guild=True))
    boss = club.member("boss", roles=[role])

    async def start():
        await club.tap(boss, "Start Korridor", page)
        await boss.select(page.response, [club.channel], custom_id="standing-channel:korridor")
        await club.tap(boss, "1 day a move", page)

    page = await club.slash(boss, "manage")
    await club.tap(boss, "Standing game", page)
    await start()
    assert "Normal AI" in club.text() and "is voting" in club.text()
    await club.board.delete()
    await club.env.settle()
    await vote(club, club.ann, "e2")
    await let_close(club)
    await club.slash(club.ann, "resign")
    ended, begun = club.boards()
    assert "goes on against Level 4 AI" in club.text(ended) and "Level 4 AI" in club.text(begun)
    assert "now at level 4 · 0 won, 1 lost" in club.text(
        await club.slash(club.ann, "stats", server=True)
    )

    # No next game begins where games may no longer start.
    elsewhere = ServerPreferences(places=(club.guild.create_text_channel("games").id,))
    await club.env.bot.services.preferences.save(club.guild.id, elsewhere)
    await club.slash(club.ann, "resign")
    await let_close(club)
    assert "The standing game has stopped" in club.text()
    await club.env.bot.services.preferences.save(club.guild.id, ServerPreferences())

    page = await club.slash(boss, "manage")
    await club.tap(boss, "Standing game", page)
    await start()
    for label in ("Stop Korridor", "Stop"):
        await club.tap(boss, label, page)
    assert "stopped at level 4" in club.text(page) and "has stopped" in club.text()
    for label in ("Back", "Who did what"):
        await club.tap(boss, label, page)
    assert "stopped the standing game of Korridor" in club.text(page)
