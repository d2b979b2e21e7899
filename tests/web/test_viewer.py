"""The viewer and the hint on the touch board, and what they keep back during a running match."""

import re
from urllib.parse import urlencode

import pytest
from playwright.async_api import expect

from bot.coach import reports
from engine.coach.review import Mistake, Review
from engine.record import read_record
from tests.bot.test_fair_play import rated
from tests.e2e.coaching import hurry
from tests.web.browsing import Finger, button
from tests.web.test_study import has_no_finding

pytestmark = pytest.mark.usefixtures("shared_worker")

# Red stands one step from the goal at move 15, walks sideways twice, and loses.
THROWN = "korridor 2: e2 d9 e3 d8 e4 d7 e5 d6 e6 d5 e7 d4 e8 d3 f8 d2 g8 d1"
MOVES = THROWN.split()[2:]


@pytest.fixture(autouse=True)
def _quick_coach(monkeypatch):
    hurry(monkeypatch)


async def played(served, moves):
    sockets = await served.table()
    for ply, move in enumerate(moves):
        socket = sockets[ply % 2]
        await socket.until(lambda socket=socket: socket.view["position"]["legal"])
        assert await socket.move(move) is None
    return sockets


async def whole(client, path, **body):
    while (report := await client.post(path, **body))["progress"] < 1:
        pass
    return report


@pytest.mark.slow
async def test_from_the_scorecard_to_the_better_move_and_on_to_the_other_pages(
    served, browser, packages
):
    await played(served, MOVES)
    page = await browser.page(f"{served.address}/m/1", client=served.ann)
    hand, graph = Finger(page), page.get_by_role("slider", name="Chances to win")
    await page.get_by_role("link", name="Review").tap()
    await expect(page.locator(".accuracies li").first).to_contain_text(re.compile(r"ann\d+%"))
    assert page.url.endswith("/m/1/review")
    await expect(page.locator(".moves li").nth(16).get_by_label("Blunder")).to_be_visible()
    await has_no_finding(page, packages)

    box = await graph.bounding_box()
    start, end = ((box["x"] + box["width"] * ply / 18, box["y"] + 9) for ply in (2, 9))
    await hand.drag(start, end)
    await expect(graph).to_have_attribute("aria-valuenow", "9")
    await graph.press("End")
    await graph.press("PageDown")
    await expect(page.locator(".finding")).to_contain_text("Blunder g8 cut the chance to win")

    await button(page, "What follows").tap()
    await expect(page.locator(".stepper")).to_contain_text("Blue plays d1")
    await button(page, "Find the better move").tap()
    await hand.play("f7", "f8")
    await expect(page.locator(".task.wrong")).to_contain_text("there is better")
    await hand.play("f9", "f8")
    await expect(page.locator(".task.right")).to_have_text("You found it: f9! It wins the game.")
    await page.reload()
    await expect(page.locator(".task.right")).to_be_visible()
    await expect(page.locator('.drawing [data-key="advice f9"]')).to_have_count(1)

    await button(page, "Analysis").tap()
    await expect(page.locator(".best .line").first).to_contain_text("f9")
    await page.locator(".why").last.tap()
    await expect(page.locator(".task")).to_contain_text("f9 is better")
    await expect(page.locator(".stepper")).to_contain_text("Red could play")
    await button(page, "Back to the analysis").tap()
    await hand.play("f7", "f8")
    await page.locator(".variations").wait_for()
    await page.reload()
    await expect(page.locator('.variations [aria-pressed="true"]')).to_have_text("f7")
    await button(page, "Review").tap()
    await button(page, "Replay").tap()
    await expect(page.locator(".caption")).to_contain_text("After move 16 of 18")

    await page.goto(f"{served.address}/games")
    await page.get_by_role("link", name="Review").tap()
    await expect(graph).to_have_attribute("aria-valuenow", "18")


async def test_a_game_of_four_is_reviewed_for_a_visitor_who_was_nobody(served, browser):
    line = urlencode({"line": "korridor 4: e2 b5 e8 h5 e1 c5"})
    page = await browser.page(f"{served.address}/analysis#{line}")
    await button(page, "Review").tap()
    await expect(page.locator(".accuracies b")).to_have_text([re.compile(r"\d+%")] * 4)
    await expect(page.locator(".graph .band")).to_have_count(4)


async def test_a_hint_draws_what_it_says_steps_through_its_line_and_closes(served, browser):
    ann = await served.guest("ann")
    record = "wallgo show 2: d5 d3"  # Every reason for a placement marks squares.
    match = await ann.open("wallgo", record=record, ai="easy")
    page = await browser.page(f"{served.address}/m/{match}", client=ann)
    async with page.expect_response(re.compile("/hint$")) as answer:
        await button(page, "Hint").tap()
    hint = await (await answer.value).json()
    squares = hint["frames"][0]["looks"]["marks"]["squares"]
    assert squares and all(f["looks"]["marks"]["squares"] == squares for f in hint["frames"])
    await expect(page.locator(".drawing .marked")).to_have_count(len(squares))
    await button(page, "Show why").tap()
    await expect(page.locator(".prompt")).to_have_text(hint["frames"][1]["caption"]["en"])
    await button(page, "Close").tap()
    await expect(page.locator(".notice.asks, .drawing .marked, .drawing .advice")).to_have_count(0)
    await page.locator(".squares .target").first.wait_for()


async def test_a_review_needs_an_ended_match_that_one_may_see_and_no_running_one_like_it(served):
    first, _second = await played(served, MOVES[:6])
    ann, cat = served.ann, await served.guest("cat")

    async def refusal(client, path, **body):
        return (await client.request(path, **body))[1].get("refused", "")

    report = await whole(cat, "review", record=THROWN)
    slip = {"review": report["review"], "ply": 6, "move": "e5"}
    for path in ("matches/1/game", "matches/1/review"):
        assert await refusal(ann, path) == "That match is not over yet."
        assert "no such match" in await refusal(cat, path)
    for record in (THROWN, f"korridor 2: {' '.join(MOVES[:8])}"):  # Stored, and new.
        assert "your match #1 with bob" in await refusal(ann, "review", record=record)
    for path in ("review/mistake", "review/guess", "review/answer"):
        assert "your match #1" in await refusal(ann, path, **slip)
        assert "no mistake at that move" in await refusal(cat, path, **slip | {"ply": 99})
    assert await first.ask("resign", seat=1) is None
    assert len((await whole(cat, "matches/1/review", key=served.key))["chances"]) == 7


async def test_no_point_of_a_graph_and_no_mistake_tells_of_a_rated_board(served):
    guest = await served.guest("nobody")
    await rated(served.services, MOVES[:8])
    withheld = list(range(8, 13))
    while True:
        report = await guest.post("review", record=THROWN)
        assert not any(report["chances"][ply] for ply in withheld)
        if report["progress"] == 1:
            break
    assert [ply for ply, row in enumerate(report["chances"]) if not row] == withheld

    # A stored review that marks the move on that very board, and the one that leads to it.
    record = read_record(THROWN)
    better = record.final_state().parse_move("a1h")
    marked = [Mistake(ply, ply % 2 + 1, record.moves[ply], better, 0.4) for ply in (7, 8, 16)]
    review = Review(record.setup, ((0.5, 0.5),) * 19, (50, 50), tuple(marked))
    await reports.save(served.services.db, reports.Report(record, review))
    report = await guest.post("review", record=THROWN)
    assert [mistake["ply"] for mistake in report["mistakes"]] == [16]
    for ply in (7, 8, 9):
        _status, answer = await guest.request("review/answer", review=report["review"], ply=ply)
        assert "rated match" in answer["refused"]
    assert (await guest.post("review/answer", review=report["review"], ply=16))["reason"]
