"""`/leaderboard` and `/stats`."""

import re

from bot.devtools.simulation import interactions
from bot.matches import lobby, results
from bot.matches.limits import POSTS_PER_HOUR
from bot.matches.parts.options import First, Options
from bot.matches.parts.origin import Source
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Player
from tests.bot.matches.drafts import after
from tests.e2e.archive import end, finished, running, unheard


def plain(club, answer):
    return club.text(answer).replace("\N{NO-BREAK SPACE}", "")


def table(club, answer):
    rows = re.findall(r"`(\d+)` `(\d+)` .*?\*\*(\w+)\*\* (\d+/\d+)", plain(club, answer))
    return [(int(place), int(rating), name, won) for place, rating, name, won in rows]


def other_server(club, *members):
    guild = club.env.create_guild("Elsewhere")
    for member in members:
        guild.add_member(member.user)
    return guild.create_text_channel("games")


async def test_the_leaderboard_of_everyone_lists_strangers_by_their_public_names(club):
    store, options = unheard(club.env.bot.services.store), Options("korridor", 2, first=First.ME)
    people = [club.ann, *(club.env.create_user(f"far{number}") for number in range(11))]
    for person in people:
        await club.env.bot.services.accounts.of_discord_user(person.id, person.name)
    for loser in people[1:]:
        seats = [Player.person(person.id, "nickname") for person in (club.ann, loser)]
        draft = lobby.draft(None, options, seats, store.now(), Source.SEEK)
        await end(store, await store.create(after(lobby.start(draft, store.now()), "e2 e8")), 2)

    shown = await club.slash(club.bob, "leaderboard", everyone=True)

    assert len(table(club, shown)) == 10 and table(club, shown)[0][2:] == ("ann", "11/11")
    await club.tap(club.bob, "Next", shown)
    assert [name[:3] for _place, _rating, name, _won in table(club, shown)] == ["far"] * 2
    assert table(club, await club.slash(club.bob, "leaderboard", game="korridor")) == []


async def test_leaderboard_ranks_one_game_of_one_server(club, any_database_url):
    match = await finished(club, "korridor", club.cat, club.ann, club.dan, club.bob)
    await finished(club, "wallgo", club.bob, club.ann)
    await finished(club, "korridor", club.bob, club.ann, channel=other_server(club))
    await finished(club, "korridor", club.bob, "easy")

    answer = await club.slash(club.ann, "leaderboard")

    ratings = [after for _before, after in match.result.ratings]
    names, won = ["cat", "ann", "dan", "bob"], ["1/1", "0/1", "0/1", "0/1"]
    assert table(club, answer) == list(zip([1, 2, 3, 4], ratings, names, won, strict=True))
    await club.tap(club.ann, "Wall Go", answer)
    assert [row[2] for row in table(club, answer)] == ["bob", "ann"]
    posted = await club.tap(club.ann, "Post", answer)
    assert not posted.ephemeral and table(club, posted) == table(club, answer)
    forged = interactions.tap(club.env, club.ann, answer.response, "leaderboard:chess:0")
    await club.env.settle()
    assert "does not work" in club.text(forged)


async def test_leaderboard_shares_places_and_finds_the_caller_on_another_page(club):
    people = [club.member(f"p{number}") for number in range(12)]
    for winner, loser in zip(people[:6], people[6:], strict=True):
        await finished(club, "wallgo", winner, loser, moves=2)

    answer = await club.slash(people[-1], "leaderboard")

    assert [row[0] for row in table(club, answer)] == [1] * 6 + [7] * 5
    assert table(club, answer)[-1][2] == "p11"
    await club.tap(people[-1], "Next", answer)
    assert [(row[0], row[2]) for row in table(club, answer)] == [(7, "p10"), (7, "p11")]


async def test_stats_of_a_player_and_of_the_server(club, any_database_url):
    ann, bob, cat = club.ann, club.bob, club.cat
    await finished(club, "wallgo", ann, bob, moves=10)
    last = await finished(club, "wallgo", cat, ann, bob, moves=6)
    await finished(club, "wallgo", ann, "hard", losers=[1], moves=2)
    await finished(club, "korridor", ann, "easy", "easy", "normal")
    drawn = await running(club, "korridor", bob, ann, moves=8)
    await club.env.bot.services.store.change(
        drawn.id, lambda match, now: results.shared_by_those_in(match, MatchEnding.DRAW_AGREED, now)
    )
    await running(club, "wallgo", ann, bob)
    await finished(club, "wallgo", ann, club.dan, channel=other_server(club))

    answer = await club.slash(ann, "stats")

    text = plain(club, answer)
    assert "33% won\n`1–0–2` All matches\n`1–0–1` Against people\n`0–0–1` Hard AI" in text
    assert "50% won\n`1–1–0` All matches\n`0–1–0` Against people\n`1–0–0` Normal AI" in text
    assert "**Head to head**\n`2–1–0` **bob**\n`0–0–1` **cat**\n**Rating" in text
    assert f"Wall Go: **{last.result.ratings[1][1]}**" in text
    assert (await club.picture(answer)).startswith(b"\x89PNG")
    of_bob = plain(club, await club.slash(cat, "stats", player=bob))
    assert "**Head to head**\n`0–0–1` **cat**\n`0–1–2` **ann**" in of_bob
    assert "dan" not in plain(club, await club.slash(cat, "stats", player=ann))
    assert "`1–0–0` **dan**" in plain(club, await ann.user.slash("stats"))

    await club.tap(ann, "Server stats", answer)

    text = re.sub("[█░`]", "", plain(club, answer))
    assert "**Wall Go** · 3 matches\n6 moves on average" in text
    assert "2 players · 2 matches\n 50% 🔴 Red\n 50% 🟦 Blue" in text
    assert "3 players · 1 match\n 100% 🔴 Red\n 0% 🟦 Blue\n 0% 🔶 Yellow" in text
    assert "100% Hard 1/1" in text and "0% Easy 0/1" in text


async def test_posting_has_a_limit(club):
    await finished(club, "wallgo", club.ann, club.bob)
    answer = await club.slash(club.ann, "leaderboard")
    for _ in range(POSTS_PER_HOUR):
        club.env.bot.services.posts.spend(club.ann.id)

    refused = await club.tap(club.ann, "Post", answer)

    assert refused.ephemeral and f"post {POSTS_PER_HOUR} of these" in club.text(refused)


async def test_someone_who_has_gone_is_left_out_until_they_are_back(club):
    await finished(club, "wallgo", club.cat, club.bob, club.ann)
    club.guild.remove_member(club.cat)

    answer = await club.slash(club.ann, "leaderboard")

    assert [row[::2] for row in table(club, answer)] == [(1, "bob"), (2, "ann")]
    assert "Provisional until they have played 3 different people" in club.text(answer)
    club.guild.add_member(club.cat.user, nick="kitty")
    answer = await club.slash(club.ann, "leaderboard")
    assert [row[2] for row in table(club, answer)] == ["kitty", "bob", "ann"]
    await club.choose(club.ann, "Which table", "0", message=answer)
    assert "across servers" in club.text(answer) and table(club, answer) == []
