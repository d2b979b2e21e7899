"""The map, in a real browser at phone size."""

import re

from playwright.async_api import expect

from bot.coach.lessons import COURSES
from bot.matches import turns
from bot.matches.parts.seats import Departure
from tests.web.browsing import PHONE, SMALL_PHONE, Finger, button, moves_shown
from tests.web.test_study import has_no_finding, pawn_of


async def test_a_player_climbs_on_from_where_they_were_in_discord(
    served, browser, packages, shared_worker
):
    course, services = COURSES["korridor"], served.services
    ann = await served.member(1, "ann")
    for lesson in course.rules:
        await services.paths.note_passed(1, lesson)
    page = await browser.page(served.address, SMALL_PHONE, ann)
    hand, lesson = Finger(page), course.strategy[0]
    await button(page, "Korridor").tap()
    await page.get_by_role("link", name="Path Next lesson: Count first").tap()
    await expect(page.locator(".mountain .done")).to_have_count(5)
    await has_no_finding(page, packages)

    await button(page, "Next lesson: Count first").tap()
    await expect(page.locator(".stocks .seat-2 b")).to_have_text(["6", "0"])  # Steps and fences.
    await hand.play(str(lesson.obvious), pawn_of(lesson.state))
    await expect(page.locator(".task.wrong")).to_contain_text(lesson.correction_of(lesson.obvious))
    await hand.play(str(lesson.example), pawn_of(lesson.state))
    await button(page, "Next lesson").tap()
    await page.reload()
    await expect(page.locator("h1")).to_have_text("Tempo")
    await page.get_by_role("link", name="Path").tap()
    await button(page, "6 · Count first: done").wait_for()

    await button(page, "Level 5 · Normal").tap()
    await page.wait_for_url(re.compile("/m/1"))
    await hand.play("e2", "e1")
    await moves_shown(page, 2)
    await services.store.change(1, lambda m, now: turns.depart(m, 2, Departure.RESIGNED, now))
    await expect(page.locator(".scorecard")).to_contain_text(re.compile(r"About level \d"))
    await page.set_viewport_size(PHONE["viewport"])
    await page.locator(".scorecard ol").evaluate("list => list.style.height = '30rem'")
    await expect(button(page, "Play again")).to_be_in_viewport(ratio=0.9)
    await page.get_by_role("link", name="Path").tap()
    await button(page, "Level 5 · Normal: done").wait_for()
    await button(page, "Play level 6").wait_for()
    [rating] = (await ann.post("profile"))["ratings"]
    [game] = (await ann.post("games"))["games"]
    assert rating["rating"] == game["level"] and game["level"].startswith("About level")
