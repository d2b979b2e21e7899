"""Two against two in Discord."""

import re

import pytest

from bot.club.export import finished_matches
from bot.devtools.bench.planted import plant
from tests.e2e.test_forget import forget, tables_that_hold
from tests.e2e.test_whose_time_counts import hide

pytestmark = pytest.mark.usefixtures("shared_worker")


async def test_a_whole_game_with_a_restart_and_a_partner_who_leaves(club):
    ann, bob, cat, dan = club.ann, club.bob, club.cat, club.dan
    await club.slash(ann, "korridor", first="me", clock="5m")
    await club.choose(ann, "Sides", "pair")
    for person in (bob, cat, dan):
        await club.tap(person, "Join Side B")
    assert "Someone has to change sides" in club.text() and "Start" not in club.buttons()
    await club.tap(cat, "Join Side A")
    await club.tap(dan, "Start")
    assert "**ann & cat**" in club.text() and "Hint" not in club.buttons()

    await club.play("e2", "d9")
    assert club.mover() is cat
    for answer in (await club.tap(ann, "e3"), await club.slash(ann, "move", move="e3")):
        assert "It is the turn of your partner, **cat**" in club.text(answer)
    await club.env.advance_time(125)
    [notice] = club.notices("it is your turn")
    assert club.pinged(notice) == [cat.id]
    await club.restart()
    await club.play("e3")
    assert club.mover() is dan

    assert "Your partner answers" in club.text(await club.slash(dan, "resign"))
    assert "not waiting for your answer" in club.text(await club.tap(ann, "Decline"))
    await club.tap(bob, "Decline")
    await club.more(dan, "Leave the pair")
    assert club.mover() is bob and "**bob** plays on alone" in club.text()
    await club.play("c9", "e4", "b9", "e5")
    await club.more(dan, "Rejoin")
    await club.play("a9", "e6")
    assert club.mover() is dan
    await forget(club, dan)
    assert not await tables_that_hold(club, dan.id)
    await club.play("a8", "e7", "a7", "e8", "a6", "e9")
    assert "**ann & cat** win!" in club.text() and "**bob & Former player**" in club.text()
    assert "rating" not in club.text()

    await plant(club.env.bot.services, await club.record(), {2: 0.5})
    review = club.text(await club.tap(cat, "Review"))
    assert re.search(r"ann\W+accuracy \W+100%.+cat\W+accuracy \W+\d\d%.+×1.+bob", review, re.S)
    assert "You won" in club.text(await club.slash(cat, "history"))
    figures = club.text(await club.slash(cat, "stats"))
    assert "`1–0–0` Pairs" in figures and "All matches" not in figures
    [entry] = [entry async for entry in finished_matches(club.env.bot.services.db)]
    chosen = [[partner["moves"] for partner in pair] for pair in entry["pairs"]]
    assert chosen == [[[1, 5, 9, 13], [3, 7, 11, 15]], [[2, 4, 6, 8, 10, 12, 14], []]]


async def test_each_of_two_opponents_has_the_ai_for_a_partner(club):
    await club.challenge("korridor", side="pair", ai="easy")
    await club.play("e2", "e8")
    assert len(await club.moves()) == 4 and club.mover() is club.ann
    await club.more(club.bob, "Take back")
    await club.tap(club.ann, "Accept")
    assert await club.moves() == ["e2"] and club.mover() is club.bob
    await club.play("e8")
    await club.slash(club.ann, "resign")
    assert "**bob & Easy AI** win!" in club.text()
    await club.tap(club.ann, "Play again")
    await club.tap(club.bob, "Accept")
    assert "**Easy AI & ann**" in club.text() and club.mover() is club.bob


async def test_a_partner_who_is_shut_out_strands_nobody(club):
    await club.slash(club.ann, "korridor", side="pair", first="me", clock="30s")
    for person, side in ((club.bob, "B"), (club.cat, "A"), (club.dan, "B")):
        await club.tap(person, f"Join Side {side}")
    await club.tap(club.ann, "Start")
    await club.play("e2", "e8")
    assert "You can go on alone once" in club.text(await club.more(club.ann, "Go on alone"))
    hide(club, club.cat)
    await club.env.advance_time(35)
    assert "Their partner may go on alone" in club.text()
    await club.more(club.ann, "Go on alone")
    assert club.mover() is club.ann and club.deadline() == pytest.approx(30, abs=2)
