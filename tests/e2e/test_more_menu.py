"""Resigning, offers, and what follows the end."""

import discord
import pytest

from bot.devtools.simulation import interactions
from tests.e2e.club import GROUP_OPENINGS, OPENINGS

pytestmark = pytest.mark.usefixtures("shared_worker")


async def test_the_resign_button_asks_first(club, game):
    await club.under_way(game)
    await club.tap(club.bob, "Cancel", await club.more(club.bob, "Resign"))
    assert club.mover() is club.ann
    await club.tap(club.bob, "Yes, resign", await club.more(club.bob, "Resign"))
    assert "**ann** wins" in club.text() and "**bob** resigned." in club.text()
    assert (await club.picture()).startswith(b"GIF")


async def test_the_ais_share_the_win_when_the_last_person_leaves(club, game):
    await club.slash(club.ann, game, ai="easy", players=4, first="me")
    await club.play(GROUP_OPENINGS[game][0])
    await club.slash(club.ann, "resign")
    assert "share the win" in club.text() and "`4` 🔴 **ann**" in club.text()


async def test_a_seat_that_left_cannot_win_on_the_board(club):
    one_step_from_goal = (
        "e2 a4 d9 i4 e3 a5 e9 i5 e4 a6 d9 i6 e5 a7 c9 i7 e6 a8 b9 i8 e7 a7 c9 i7 e8"
    )
    record = f"korridor 4: {one_step_from_goal.removesuffix(' e8')}"
    await club.gather("korridor", [club.ann, club.bob, club.cat, club.dan], **{"from": record})
    await club.play("e8", "b7", "b9", "h7")
    await club.slash(club.ann, "resign")
    assert (await club.moves(club.bob))[-1] != "e9"
    assert club.mover() is club.bob


async def test_a_takeback_among_people_needs_consent_and_ends_the_rating(club, game):
    await club.challenge(game)
    await club.play(*OPENINGS[game][:2])
    await club.more(club.ann, "Take back")
    assert "not waiting for your answer" in club.text(await club.tap(club.ann, "Accept"))
    await club.tap(club.bob, "Decline")
    assert len(await club.moves()) == 2 and "Rated" in club.text()
    await club.play(OPENINGS[game][2])
    await club.more(club.ann, "Take back")
    await club.restart()
    await club.tap(club.bob, "Accept")
    kept = {"wallgo": [], "korridor": ["e2", "e8"]}[game]
    assert await club.moves() == kept and "Unrated" in club.text()
    await club.slash(club.ann, "resign")
    assert "rating" not in club.text()


async def test_a_double_tap_takes_back_one_turn(club):
    await club.slash(club.ann, "korridor", ai="easy", first="me")
    await club.play("e2", "d2")
    menu = (await club.tap(club.ann, "More")).response
    for _ in range(2):
        interactions.tap(club.env, club.ann, menu, club.buttons(menu)["Take back"])
    await club.env.settle()
    assert len(await club.moves()) == 2


async def test_a_draw_needs_every_other_person(any_database_url, club, game):
    await club.gather(game, [club.ann, club.bob, club.cat, club.dan])
    await club.play(*GROUP_OPENINGS[game])
    await club.more(club.ann, "Offer draw")
    if game == "korridor":
        await club.play("e3")
    for person in (club.bob, club.cat):
        await club.tap(person, "Accept")
    assert "Waiting for **dan**" in club.text()
    accept = club.buttons()["Accept"]
    for _ in range(2):
        interactions.tap(club.env, club.dan, club.board, accept)
    await club.env.settle()
    assert "agreed to a draw" in club.text()
    assert club.text().count("`1`") == club.text().count("rating ") == 4


async def test_moving_on_declines_an_offer_and_a_late_accept_agrees_to_nothing(club):
    await club.challenge("korridor")
    await club.more(club.bob, "Restart")
    late = club.buttons()["Accept"]
    await club.play("e2")
    assert "Accept" not in club.buttons()
    await club.more(club.bob, "Offer draw")
    answer = interactions.tap(club.env, club.ann, club.board, late)
    await club.env.settle()
    assert "no longer stands" in club.text(answer)
    assert club.mover() is club.bob


async def test_abort_is_possible_until_everyone_has_moved(club, game):
    await club.challenge(game)
    await club.play(OPENINGS[game][0])
    menu = await club.tap(club.ann, "More")
    await club.play(OPENINGS[game][1])
    assert "only before everyone has moved" in club.text(await club.tap(club.ann, "Abort", menu))
    await club.challenge(game, host=club.cat, guest=club.dan)
    await club.more(club.dan, "Abort")
    assert "aborted" in club.text() and "No result" in club.text()


async def test_a_restart_keeps_the_seats_and_the_settings(club, game):
    await club.challenge(game, clock="5m")
    await club.play(*OPENINGS[game])
    await club.more(club.bob, "Restart")
    await club.tap(club.ann, "Accept")
    assert "restarted" in club.text(club.boards()[0])
    assert await club.moves() == [] and club.mover() is club.ann
    assert "5 minutes a move" in club.text()


async def test_play_again_needs_consent_and_rotates_who_starts(any_database_url, club, game):
    await club.under_way(game)
    await club.slash(club.bob, "resign")
    scorecard = club.board
    assert "watching" in club.text(await club.tap(club.cat, "Play again"))
    await club.tap(club.ann, "Play again")
    assert len(club.boards()) == 1
    accept = club.buttons()["Accept"]
    for _ in range(2):
        interactions.tap(club.env, club.bob, scorecard, accept)
    await club.env.settle()
    assert len(club.boards()) == 2
    assert club.mover() is club.bob
    assert "Play again" not in club.buttons(scorecard)


async def test_play_again_against_the_ai_starts_at_once(club, game):
    await club.slash(club.ann, game, ai="easy", first="me")
    await club.play(OPENINGS[game][0])
    await club.slash(club.ann, "resign")
    await club.tap(club.ann, "Play again")
    assert "🟦 **ann** to move" in club.text()


async def test_close_puts_the_buttons_away_and_keeps_the_breakdown(club, game):
    await club.under_way(game)
    await club.slash(club.bob, "resign")
    breakdown = club.text()
    await club.tap(club.bob, "Close")
    assert club.buttons() == {} and club.text() == breakdown
    assert club.board.attachments


async def test_a_declined_offer_waits_for_the_next_move(club):
    await club.challenge("korridor")
    await club.more(club.bob, "Offer draw")
    await club.tap(club.ann, "Decline")
    assert "after the next move" in club.text(await club.more(club.bob, "Offer draw"))
    await club.play("e2")
    await club.more(club.bob, "Offer draw")
    assert "offers a draw" in club.text()


@pytest.mark.parametrize("sweep_seconds", [600])
async def test_a_late_yes_to_a_rematch_starts_no_clock_on_someone_who_has_gone(club):
    await club.under_way("korridor", clock="30s")
    await club.slash(club.bob, "resign")
    await club.tap(club.bob, "Play again")
    await club.env.advance_time(1200)
    await club.tap(club.ann, "Accept")
    assert "Waiting for **bob**" in club.text()


@pytest.mark.parametrize("sweep_seconds", [600])
async def test_one_player_cannot_void_a_rating_by_handing_over_the_other(club):
    await club.gather("wallgo", [club.ann, club.bob, club.cat])
    await club.play("a1", "g7", "d4", "a7", "g1", "d3")
    await club.slash(club.cat, "resign")
    await club.env.advance_time(1200)
    assert "Hand idle seat to AI" not in club.buttons(await club.tap(club.bob, "More"))


async def test_a_moderator_cannot_end_their_own_rated_match(club):
    role = club.guild.create_role("mods", permissions=discord.Permissions(manage_messages=True))
    moderator = club.member("mod", roles=[role])
    await club.challenge("korridor", guest=moderator)
    assert "End match" not in club.buttons(await club.tap(moderator, "More"))
    answer = interactions.tap(club.env, moderator, club.board, "end:1")
    await club.env.settle()
    assert "Another moderator" in club.text(answer) and club.mover() is club.ann


@pytest.mark.parametrize("sweep_seconds", [600])
async def test_a_restart_cannot_seat_a_player_who_has_gone(club):
    await club.gather("wallgo", [club.cat, club.ann, club.bob])
    await club.env.advance_time(1200)
    before = await club.tap(club.ann, "More")
    await club.more(club.ann, "Hand idle seat to AI")
    await club.tap(club.bob, "Accept")
    assert "Restart" not in club.buttons(await club.tap(club.ann, "More"))
    assert "cannot be restarted" in club.text(await club.tap(club.ann, "Restart", before))


async def test_a_moderator_who_comes_too_late_is_told_so(club):
    role = club.guild.create_role("mods", permissions=discord.Permissions(manage_messages=True))
    moderator = club.member("mod", roles=[role])
    await club.challenge("korridor")
    question = await club.more(moderator, "End match")
    await club.slash(club.ann, "resign")
    assert "is over" in club.text(await club.tap(moderator, "Yes, end it", question))
