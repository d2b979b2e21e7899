"""A lost game comes back as a drill, and shows in `/stats`."""

import pytest

from bot.times import DAY, HOUR
from engine.record import read_record
from tests.bot.reviewed import LOST_RACE, RACE, drilled, fill_reviews
from tests.e2e.coaching import LINES, NO_HELP, answer_to, enter_move, hurry, record_text


@pytest.fixture
def sweep_seconds():
    return 12 * HOUR


async def test_lose_review_retry_meet_it_again_and_see_the_stats_change(club, monkeypatch):
    hurry(monkeypatch)
    ann = club.ann
    await fill_reviews(club.env.bot.services, ann.id, "korridor", 4)
    assert "Reviewed games: 4 of 5" in club.text(await club.slash(ann, "stats"))
    await club.slash(ann, "korridor", ai="hard", first="me", **{"from": RACE})
    await club.play(*LOST_RACE)

    review = await club.tap(ann, "Review")
    for label in ("See the mistakes", "Find the better move", "e4"):
        await club.tap(ann, label, review)
    assert "✅" in club.text(review)
    page = (await club.slash(ann, "puzzle")).response
    await club.tap(ann, "Your mistakes", page)
    assert "Due **0** · Later **1**" in club.text(page)

    await club.env.advance_time(DAY)
    await club.slash(ann, "review")
    for move in ("d3", "e4"):
        page = (await club.slash(ann, "puzzle")).response
        await club.tap(ann, "Your mistakes (1)", page)
        assert "Match #1, move 1" in club.text(page) and "than `f3`" in club.text(page)
        assert "not among your drills" in await answer_to(club, club.bob, page, "drill:1:0:")
        await club.tap(ann, move, page)
        assert "Show why" in club.buttons(page)
        if move == "d3":
            assert "Solved 1 of 2 times" in club.text(page)
            await club.env.advance_time(4 * DAY)
    assert "Learned!" in club.text(page)
    await club.tap(ann, "Done", page)
    assert "Learned **1**" in club.text(page)

    stats = (await club.slash(ann, "stats")).response
    assert "Korridor: Accuracy **" in club.text(stats)
    await club.tap(ann, "What to work on", stats)
    assert "From your latest 5 reviewed games" in club.text(stats)
    assert await club.picture(stats) and club.buttons(stats)["Puzzles"].endswith("korridor:race")
    await club.tap(ann, "Puzzles", stats)
    assert "Korridor puzzle" in club.text(stats)
    assert "Accuracy" not in club.text(await club.slash(club.bob, "stats", player=ann))


async def test_a_drill_is_missed_dropped_kept_and_held_back(club, game):
    ann, line = club.ann, LINES[game]
    await drilled(club.env.bot.services, ann.id, read_record(record_text(game, line)), {8: 0.3})
    await club.env.advance_time(DAY)
    await club.challenge(game)
    await club.play(*line[:8])
    page = (await club.slash(ann, "stats")).response
    await club.tap(ann, "Your mistakes (1)", page)
    assert "they must wait" in club.text(page)
    for target in ("drill:1:8:", "drill-answer:1:8:0", "drill-keep:1:8"):
        assert NO_HELP in await answer_to(club, ann, page, target)
    await club.slash(ann, "resign")

    await club.choose(ann, "Practise one now", "1.8", message=page)
    await club.tap(ann, "Drop it", page)
    assert "will not come back" in club.text(page)
    await club.tap(ann, "Keep it", page)
    assert "Only your first try counts" in club.text(page)
    await enter_move(club, ann, page, read_record(record_text(game, line)).moves[8])
    assert "was played" in club.text(page) and "It comes back <t:" in club.text(page)
    await club.tap(ann, "Reveal", page)
    assert "was better" in club.text(page) and "Solved 0 of 2" in club.text(page)
