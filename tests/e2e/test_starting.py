"""Challenges, lobbies, direct messages, threads and pasted records."""

import pytest

from bot.accounts.preferences import ServerPreferences
from bot.clocks.controls import CLOCKS
from bot.matches.limits import MAX_OPEN_MATCHES, Allowance
from tests.e2e.club import OPENINGS

pytestmark = pytest.mark.usefixtures("shared_worker")


async def test_a_challenge_pings_its_guest_and_only_they_can_accept(club, game):
    await club.slash(club.ann, game, opponent=club.bob, first="last")
    assert club.pinged(club.board) == [club.bob.id]
    for other in (club.ann, club.cat):
        assert "Only the person who was challenged" in club.text(await club.tap(other, "Accept"))
    assert (await club.tap(club.cat, "Decline")).ephemeral
    await club.restart()
    await club.tap(club.bob, "Accept")
    assert club.mover() is club.bob
    assert len(club.boards()) == 1


@pytest.mark.parametrize(("who", "words"), [("bob", "declined"), ("ann", "withdrawn")])
async def test_a_challenge_can_be_declined_or_withdrawn(club, who, words):
    await club.slash(club.ann, "wallgo", opponent=club.bob)
    await club.tap(getattr(club, who), "Decline")
    assert words in club.text()
    assert club.buttons() == {}


async def test_requests_that_make_no_match_name_the_cause(club):
    robot = club.guild.add_member(club.env.create_user("robot", bot=True))
    for game, options, cause in [
        ("wallgo", {"opponent": club.ann}, "yourself"),
        ("wallgo", {"opponent": robot}, "Bots cannot"),
        ("korridor", {"players": 3}, "2, 4"),
        ("wallgo", {"opponent": club.bob, "ai": "easy", "players": 2}, "none for the AI"),
        ("wallgo", {"from": "korridor 2: e2"}, "`/korridor`"),
        ("wallgo", {"from": "wallgo show 2: d5 d3 e4 c3 b2c9n"}, "move 5, b2c9n: c9 is not on"),
        ("wallgo", {"from": "wallgo show 2: d5", "players": 3}, "`players` disagrees"),
        ("wallgo", {"from": "@everyone **hello**"}, "no moves in this text"),
        ("korridor", {"from": "korridor 2: e2 e8 e1 e9 e2 e8 e1 e9"}, "That game is over"),
    ]:
        answer = await club.slash(club.ann, game, **options)
        assert answer.ephemeral and cause in club.text(answer)
    assert club.boards() == []


async def test_the_ai_fills_every_other_seat_at_once(club, game):
    await club.slash(club.ann, game, ai="easy", players=4, first="last")
    assert club.text().count("**Easy AI** (") == 4 - 1
    assert len(await club.moves()) == 3
    assert club.mover() is club.ann


@pytest.mark.parametrize("level", ["normal", "hard", "challenger"])
async def test_every_level_opens(club, game, level):
    await club.slash(club.ann, game, ai=level, first="last")
    assert len(await club.moves()) == 1


async def test_a_challenge_with_more_seats_becomes_a_lobby(club):
    await club.slash(club.ann, "wallgo", opponent=club.bob, players=3)
    await club.tap(club.bob, "Accept")
    assert "Start" not in club.buttons()
    await club.tap(club.cat, "Join")
    await club.tap(club.ann, "Start")
    assert (await club.record()).setup.players == 3


async def test_the_host_sets_up_a_lobby(any_database_url, club):
    await club.slash(club.ann, "wallgo")
    assert "Start" not in club.buttons()
    await club.tap(club.bob, "Join")
    assert "already" in club.text(await club.tap(club.bob, "Join"))
    for label in ("Start", "TV rules"):
        assert "Only the host" in club.text(await club.tap(club.bob, label))
    for level in ("easy", "normal"):
        await club.choose(club.ann, "Add AI", level)
    assert "Join" not in club.buttons()
    await club.restart()
    assert "at least two" in club.text(await club.choose(club.ann, "Allied AI seats", "3"))
    await club.choose(club.ann, "Allied AI seats", "3", "4")
    await club.choose(club.ann, "Clock", "90s")
    for label in ("TV rules", "Breaker on", "Random start", "Start"):
        await club.tap(club.ann, label)
    assert str(await club.record()) == "wallgo free 4:"
    assert "**Easy AI** (Yellow, allied)" in club.text()
    assert "**Normal AI** (Green, allied)" in club.text()
    assert club.mover() is club.ann
    assert club.deadline() == pytest.approx(90, abs=1)


async def test_a_lobby_passes_to_the_next_person_and_closes_with_the_last(club):
    await club.slash(club.ann, "korridor")
    await club.choose(club.ann, "Add AI", "easy")
    await club.tap(club.bob, "Join")
    assert "Start" not in club.buttons() and "2, 4" in club.text()
    await club.tap(club.ann, "Leave")
    assert "**bob** (host)" in club.text()
    await club.tap(club.bob, "Remove AI")
    assert "Easy AI" not in club.text()
    await club.tap(club.bob, "Leave")
    assert club.buttons() == {}


async def test_a_game_against_the_ai_in_a_direct_message(club, game):
    user = club.ann.user
    await user.slash(game, ai="easy", first="me")
    await user.slash("move", move=OPENINGS[game][0])
    await club.restart()
    assert club.mover(club.boards(user.dm_channel)[-1]) is club.ann
    await user.slash("resign")
    assert "**Easy AI** wins" in club.text(club.boards(user.dm_channel)[-1])


async def test_a_match_opens_in_its_own_thread(club, game):
    await club.challenge(game, thread=True)
    [thread] = club.channel.threads
    assert thread.mention in club.text() and club.buttons() == {}
    club.channel = thread
    await club.play(*OPENINGS[game])
    assert len(club.boards()) == 1
    assert await club.moves() == OPENINGS[game]


async def test_a_match_stays_put_when_its_thread_cannot_be_made(club):
    club.env.inject_error("POST", "/channels/*/messages/*/threads", status=403, code=50013)
    await club.challenge("korridor", thread=True)
    await club.play("e2")
    assert club.mover() is club.bob
    assert len(club.notices("is played here. I lack the permission to create threads")) == 1


async def test_a_servers_defaults_apply_unless_an_option_says_otherwise(club):
    defaults = ServerPreferences(rules="free", clock=CLOCKS["90s"])
    await club.env.bot.services.preferences.save(club.guild.id, defaults)
    await club.challenge("wallgo")
    assert "Free rules · 90 seconds a move" in club.text()
    await club.challenge("wallgo", rules="show", clock="off")
    assert "TV rules · Rated" in club.text()


async def test_a_pasted_record_starts_an_unrated_match_with_the_caller_to_move(club, game):
    moves = OPENINGS[game][:1]
    pasted = f"```\n{game.upper()} 2:\n1. {moves[0].upper()}\n```"
    await club.challenge(game, **{"from": pasted})
    assert await club.moves() == moves
    assert club.mover() is club.ann and "🟦 **ann**" in club.text()
    assert "Unrated" in club.text()
    assert "Take back" not in club.buttons(await club.tap(club.bob, "More"))


async def test_the_position_of_a_running_match_cannot_be_tried_against_the_ai(club):
    await club.challenge("wallgo")
    await club.play("d5", "d3", "e4", "c3")
    reordered = {"from": "wallgo show 2: c3 e4 d3 d5", "ai": "easy", "first": "me"}
    assert "your match #1" in club.text(await club.slash(club.ann, "wallgo", **reordered))
    assert not (await club.slash(club.cat, "wallgo", **reordered)).ephemeral


async def test_the_match_past_the_limit_is_refused(any_database_url, club):
    for _ in range(MAX_OPEN_MATCHES):
        await club.slash(club.ann, "korridor", ai="easy", first="me")
    refusal = await club.slash(club.ann, "wallgo", ai="easy")
    assert "20 open matches" in club.text(refusal) and "/games" in club.text(refusal)
    await club.slash(club.bob, "wallgo", opponent=club.ann)
    assert "20 open matches" in club.text(await club.tap(club.ann, "Accept"))
    menu = await club.tap(club.ann, "More", club.boards()[0])
    await club.tap(club.ann, "Restart", await club.tap(club.ann, "Restart", menu))
    assert club.mover() is club.ann
    assert len(club.boards()) == MAX_OPEN_MATCHES + 2


@pytest.mark.parametrize("sweep_seconds", [600])
@pytest.mark.parametrize(
    ("first", "wait", "pings"), [("me", 300, 1), ("me", 10, 0), ("last", 300, 0)]
)
async def test_a_late_accept_calls_the_challenger_whose_clock_it_starts(club, first, wait, pings):
    await club.slash(club.ann, "korridor", opponent=club.bob, first=first, clock="30s")
    await club.env.advance_time(wait)
    await club.tap(club.bob, "Accept")
    assert [club.pinged(each) for each in club.notices("your turn")] == [[club.ann.id]] * pings


async def test_challenges_past_the_limit_ping_nobody(club):
    club.env.bot.services.matches.challenges = Allowance(1, 3600)
    await club.slash(club.ann, "korridor", opponent=club.bob)
    refusal = await club.slash(club.ann, "korridor", opponent=club.bob)
    assert "challenges in an hour" in club.text(refusal) and len(club.boards()) == 1
