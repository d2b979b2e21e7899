"""`/games` and `/history`."""

import re

import pytest

from bot.devtools.simulation import interactions
from bot.times import HOUR
from tests.e2e.archive import end, finished, running


@pytest.fixture
def sweep_seconds():
    return 6 * HOUR


def numbers(club, answer):
    return [int(number) for number in re.findall(r" #(\d+)", club.text(answer))]


async def test_games_puts_your_turn_first_and_pages(club, any_database_url):
    ann, bob = club.ann, club.bob
    over = await finished(club, "wallgo", ann, bob)
    out = await running(club, "wallgo", bob, ann, club.cat, moves=3)
    await end(club.env.bot.services.store, out, 2)
    await club.slash(ann, "korridor")
    lobby = out.id + 1
    waiting = await running(club, "korridor", bob, ann, club.cat, club.dan)
    await club.slash(bob, "wallgo", opponent=ann)
    challenge = waiting.id + 1
    untimed = await running(club, "wallgo", ann, bob)
    await club.challenge("korridor", clock="90s")
    await running(club, "wallgo", bob, club.cat)

    answer = await club.slash(ann, "games")

    assert answer.ephemeral
    assert numbers(club, answer) == [untimed.id + 1, untimed.id, challenge, waiting.id, lobby]
    text = club.text(answer)
    assert "Open: 6 · Your turn: 2" in text
    assert f"/{club.guild.id}/{club.channel.id}/{club.board.id})" in text
    assert f"<t:{round(club.env.now().timestamp()) + 90}:R>" in text
    assert "🔴 ann `8` 🟦 bob `8`" in " ".join(text.split())
    assert len(answer.response.attachments) == 5
    await club.tap(ann, "Next", answer)
    assert numbers(club, answer) == [out.id, over.id]
    assert "You are out" in club.text(answer) and "You won" in club.text(answer)
    assert "Next" not in club.buttons(answer)


async def test_a_finished_match_leaves_games_after_a_day_but_not_the_history(club):
    match = await finished(club, "korridor", club.ann, club.bob)
    await club.env.advance_time(23 * HOUR)
    assert "You lost" in club.text(await club.slash(club.bob, "games"))

    await club.env.advance_time(2 * HOUR)

    assert "no open match" in club.text(await club.slash(club.bob, "games"))
    assert numbers(club, await club.slash(club.bob, "history")) == [match.id]


async def test_history_pages_latest_first_without_what_was_called_off(club, any_database_url):
    played = [await finished(club, "wallgo", club.ann, club.bob) for _ in range(6)]
    played.append(await finished(club, "korridor", club.cat, club.ann, club.bob, club.dan))
    await club.challenge("wallgo")
    await club.more(club.ann, "Abort")
    await club.slash(club.bob, "wallgo", opponent=club.ann)
    await club.tap(club.ann, "Decline")

    answer = await club.slash(club.ann, "history")

    assert numbers(club, answer) == [match.id for match in played[:0:-1]]
    assert "7 matches" in club.text(answer) and "Place 2 of 4" in club.text(answer)
    interactions.tap(club.env, club.ann, answer.response, "history:999999999999999")
    await club.env.settle()
    assert numbers(club, answer) == [played[0].id]
    assert numbers(club, await club.tap(club.ann, "Replay", answer)) == [played[0].id] * 2


async def test_the_longest_names_fit_and_stay_text(club):
    people = [club.member("[*_" * 10 + f"@{n}") for n in range(4)]
    for _ in range(6):
        await finished(club, "korridor", *people)
        await running(club, "korridor", *people, moves=1)

    for command in ("games", "history", "leaderboard", "stats", "replay"):
        text = club.text(await club.slash(people[0], command))
        assert r"\[\*\_" in text and "[*_" not in text
        assert len(text) < 4000


async def test_every_command_answers_a_newcomer_and_in_a_direct_message(club):
    user = club.env.create_user("eve")
    eve = club.guild.add_member(user)
    expected = {
        "games": ("no open match", "Wall Go #1"),
        "history": ("not finished a match", "Wall Go #1"),
        "replay": ("not finished a match", "Wall Go #1"),
        "leaderboard": ("No rating yet", "**Wall Go** · Test Guild 1/1"),
        "stats": ("No finished match", "`1–0–0` **bob**"),
        "settings": ("Your settings", "Your settings"),
        "forget": ("cannot be undone", "cannot be undone"),
    }
    for command, (at_first, _later) in expected.items():
        assert at_first in club.text(await club.slash(eve, command))
        assert at_first in club.text(await user.slash(command))
    await finished(club, "wallgo", eve, club.bob)
    for command, (_at_first, later) in expected.items():
        assert later in club.text(await user.slash(command))
    assert "in a server" in club.text(await user.slash("stats", server=True))
