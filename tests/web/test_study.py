"""Analysis, the editor, puzzles and lessons, in a real browser at phone width."""

import asyncio
import re
from urllib.parse import urlencode

import pytest
from playwright.async_api import expect

from bot.coach.lessons import COURSES
from bot.times import DAY
from bot.web.common.positions import position_view
from engine.record import read_record
from tests.web.browsing import Finger, button, corner, middle, moves_shown, square
from tests.web.test_looks import AXE

pytestmark = pytest.mark.usefixtures("shared_worker")


def pawn_of(state):
    view = position_view(state)
    return view["pawns"][state.turn - 1][0] if "goals" in view else None


async def has_no_finding(page, packages):
    await page.evaluate((packages / "axe-core" / "axe.min.js").read_text())
    assert await page.evaluate(AXE) == []


async def from_menu(page, entry):
    await button(page, "More").tap()
    await button(page, entry).tap()


async def test_a_position_is_entered_analysed_and_played_out(served, browser, packages):
    page = await browser.page(served.address)
    hand = Finger(page)
    await button(page, "Korridor").tap()
    await page.get_by_role("link", name="Analysis").tap()
    await button(page, "Set up a position").tap()
    await page.get_by_text("Tap or drag a pawn").wait_for()
    await hand.walk("e1", "c7")
    await hand.walk("e9", "g6")
    await page.get_by_label("Across").tap()
    for fence in ("f5h", "h5h", "a2h", "a2h"):
        await hand.tap(await corner(page, fence))
    await page.get_by_role("combobox", name="Blue").select_option("0")
    await has_no_finding(page, packages)
    await button(page, "Analyse").tap()

    best = page.locator(".best .line")
    await expect(best.first).to_have_accessible_name(re.compile(r"(9\d|100)% c8"))
    await expect(page.locator(".chances")).to_have_accessible_name(re.compile(r"Red (9\d|100)%"))
    await has_no_finding(page, packages)
    await page.locator(".why").first.tap()
    await expect(page.locator(".stepper")).to_contain_text("Red should play c8")
    await button(page, "Back to the analysis").tap()

    await from_menu(page, "Play the AI from here")
    await button(page, "Start").tap()
    await page.wait_for_url(re.compile("/m/"))
    await hand.play("c8", "c7")
    await moves_shown(page, 2)
    await hand.play("c9", "c8")
    await expect(page.locator(".verdict")).to_contain_text("Guest wins")
    match = await served.stored(1)
    assert str(match.setup) == "korridor 2 pawns c7 / g6 fences f5h h5h left 9 / 0"
    assert match.options.is_practice and match.result.winners == {1}


async def test_a_bare_list_of_moves_is_pasted_whichever_game_is_on_the_board(served, browser):
    page = await browser.page(f"{served.address}/analysis#{urlencode({'line': 'wallgo 2:'})}")
    await from_menu(page, "Paste a record or a position")
    field = page.get_by_role("textbox", name="Record")
    await field.fill("1. e2 e8\nbetter was d2")
    await button(page, "Analyse").tap()
    await page.get_by_text("move 3, d2: this stands in a remark").wait_for()
    await field.fill("Friday's final\n1. e2 e8 2. d2")
    await button(page, "Analyse").tap()
    await moves_shown(page, 3)
    assert "korridor" in page.url


async def test_every_variation_stays_in_the_address_and_one_too_many_is_refused(served, browser):
    fences = [f"{file}{rank}h" for file in "abcdefgh" for rank in range(2, 9)][:50]
    lines = urlencode([("line", f"korridor 2: {fence}") for fence in fences])
    page = await browser.page(f"{served.address}/analysis#{lines}")
    await button(page, "Previous move").tap()
    await expect(page.locator(".variations button")).to_have_text(fences)
    assert page.url.count("line=") == 50
    await Finger(page).play("e2", "e1")
    await page.get_by_text("An analysis holds 50 lines").wait_for()
    await expect(page.locator(".variations button")).to_have_count(50)
    await expect(square(page, "e1")).to_have_accessible_name(re.compile("Red pawn"))


async def test_variations_outlast_a_link_and_an_unsound_position_is_named(served, browser):
    line = urlencode({"line": "wallgo show 2: d5 d3 e4 c3 b2c2n"})
    page = await browser.page(f"{served.address}/analysis#{line}")
    hand = Finger(page)
    await moves_shown(page, 5)
    await button(page, "Previous move").tap()
    await page.locator(".squares .own").first.wait_for()
    await hand.play("f6f5s")
    await expect(page.locator(".variations button")).to_have_text(["b2c2n", "f6f5s"])
    await expect(page.locator(".best .line")).to_have_count(3)
    await from_menu(page, "Share this analysis")
    link = await page.get_by_label("Link").input_value()
    await page.goto(served.address)
    await page.goto(link)
    await expect(page.locator('.variations [aria-pressed="true"]')).to_have_text("f6f5s")
    await from_menu(page, "Delete this move and what follows")
    await expect(page.locator(".variations")).to_have_count(0)

    await button(page, "Set up a position").tap()
    await page.get_by_label("Upright").tap()
    x, y = await middle(square(page, "a1"))
    await hand.tap((x + 15, y))
    await expect(square(page, "a1")).to_have_accessible_name(re.compile("wall east"))
    await button(page, "Options").tap()
    await page.get_by_label("Korridor").tap()
    await button(page, "Close").tap()
    await page.get_by_text("Fences left").wait_for()
    for fence in ("d1v", "e1v"):
        await hand.tap(await corner(page, fence))
    await page.get_by_label("Across").tap()
    await hand.tap(await corner(page, "e2h"))
    await button(page, "Analyse").tap()
    await expect(page.locator(".prompt.warning")).to_contain_text("Red")


async def test_a_puzzle_is_missed_and_then_solved(served, browser, packages):
    while (attempt := served.services.puzzles.daily("wallgo")).puzzle.moves > 1:
        served.ahead += DAY
    page = await browser.page(f"{served.address}/puzzle/wallgo")
    hand = Finger(page)
    wrong = next(m for m in attempt.state.legal_moves() if m != attempt.puzzle.solution)
    await page.get_by_text("to move and win").wait_for()
    await hand.play(str(wrong))
    await page.get_by_text("Not this one").wait_for()
    await has_no_finding(page, packages)
    await button(page, "Try again").tap()
    await hand.play(str(attempt.puzzle.solution))
    await expect(page.locator(".task.right")).to_be_visible()
    await page.reload()
    await expect(page.locator(".titles")).to_contain_text("1 day in a row")


async def test_a_rated_puzzle_and_a_rush_outlast_a_reload(served, browser, packages, monkeypatch):
    puzzles, rushes = served.services.puzzles, served.services.rushes
    page = await browser.page(
        f"{served.address}/puzzle/wallgo#rated", client=await served.member(5, "ann")
    )
    await page.get_by_text("Your rating").wait_for()
    hand, puzzle = Finger(page), (await puzzles.rated(5, "wallgo")).puzzle
    await hand.play(str(next(m for m in puzzle.state.legal_moves() if m != puzzle.solution)))
    await page.get_by_text("First try").wait_for()
    await page.reload()
    await page.get_by_text(f"→ {(await puzzles.skill(5, 'wallgo')).rating}.").wait_for()
    await button(page, "Next puzzle").tap()
    await button(page, "Give up").wait_for()

    await button(page, "More puzzles").tap()
    await page.get_by_role("link", name="Puzzle rush").tap()
    await button(page, "Start the rush").tap()
    await page.get_by_role("timer").wait_for()
    await hand.play(str((await rushes.latest(5, "wallgo")).puzzle.solution))
    await page.get_by_text("✓ 1").wait_for()
    await has_no_finding(page, packages)
    await button(page, "Skip (a miss)").click(click_count=2, delay=60)
    await page.get_by_role("img", name="Misses left 2").wait_for()
    assert len((await rushes.latest(5, "wallgo")).missed) == 1
    # A jump of the clock is downtime, which a rush does not count.
    served.ahead += 1000
    await page.reload()
    await expect(page.get_by_role("timer")).to_have_text(re.compile("^[12]:"))
    monkeypatch.setattr(served.services.heartbeat, "pauses", lambda *_: ())
    await button(page, "Skip (a miss)").tap()
    await page.get_by_text("Time is up. That is your new best!").wait_for()
    await has_no_finding(page, packages)


@pytest.mark.parametrize("game", COURSES)
async def test_the_lessons_lead_to_a_first_game(served, browser, game):
    page = await browser.page(f"{served.address}/learn/{game}")
    hand, lessons = Finger(page), COURSES[game].rules
    for lesson in lessons:
        await expect(page.locator("h1")).to_have_text(lesson.title)
        await hand.play(str(lesson.example), pawn_of(lesson.state))
        await page.get_by_text("Well done!").wait_for()
        await button(page, "Play level 1" if lesson is lessons[-1] else "Next lesson").tap()
    await page.wait_for_url(re.compile("/m/"))
    match = await served.stored(1)
    climb = await served.services.paths.of(match.player(1).user_id, match.setup.game)
    assert climb.passed == {lesson.name for lesson in lessons}


async def test_the_coach_is_silent_on_a_running_match_and_on_its_mirror(served):
    first, second = await served.table()
    for socket, move in zip((first, second) * 2, ("e2", "e8", "a3h", "c6v"), strict=True):
        await socket.until(lambda socket=socket: socket.view["position"]["legal"])
        assert await socket.move(move) is None
    for moves in ("e2 e8 a3h c6v", "e2 e8 h3h f6v"):
        record = str(read_record(f"korridor 2: {moves}"))
        for path, more in (("analysis/best", {}), ("analysis/why", {"move": "e3"})):
            with pytest.raises(RuntimeError, match="no help"):
                await served.ann.post(path, record=record, **more)
    assert len((await served.ann.post("analysis/best", record="korridor 2: d1"))["lines"]) == 3


async def test_a_second_question_waits_for_the_first(served):
    ann = await served.guest("ann")
    asked = (ann.post("analysis/best", record=f"korridor 2: {move}") for move in ("e2", "f1"))
    assert all(answer["lines"] for answer in await asyncio.gather(*asked))


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("analysis/line", {"record": "korridor 2: e5"}),
        ("analysis/editable", {"record": "chess"}),
        ("analysis/why", {"record": "korridor 2:", "move": "a9"}),
        ("puzzles/open", {"game": "chess"}),
        ("puzzles/move", {"id": "none", "day": 0, "line": [], "move": "e2"}),
        ("rush/start", {"game": "chess"}),
        ("lessons/move", {"game": "wallgo", "lesson": 99, "move": "a1"}),
    ],
)
async def test_what_makes_no_sense_is_refused_in_words(served, path, body):
    status, answer = await (await served.guest("ann")).request(path, **body)
    assert status in (400, 409) and answer["refused"] and " /" not in answer["refused"]


async def test_analysis_and_puzzles_show_the_score_and_the_fences_left(served, browser):
    page = await browser.page(f"{served.address}/analysis#line=korridor 2: a3h e8 c3h")
    figures = page.get_by_role("list", name="Score").locator("b")
    await expect(figures).to_have_text(["8", "8", "7", "10"])
    await button(page, "Previous move").tap()
    await expect(figures).to_have_text(["8", "9", "7", "10"])
    for game, count in (("korridor", 4), ("wallgo", 2)):
        await page.goto(f"{served.address}/puzzle/{game}")
        await expect(figures).to_have_count(count)
