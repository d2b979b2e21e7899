"""On a phone, a lost game comes back as a drill, and shows on the profile."""

import os
import re
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from playwright.async_api import expect

from bot.coach.wording import THEME_NAMES
from bot.times import DAY
from engine.coach.reasons import Theme
from tests.bot.reviewed import LOST_RACE, RACE, drilled, fill_reviews
from tests.bot.test_drills import GAME, MOVES
from tests.e2e.coaching import hurry
from tests.web.browsing import Finger, button, moves_shown
from tests.web.test_study import has_no_finding

pytestmark = pytest.mark.usefixtures("shared_worker")


@pytest.mark.slow
async def test_lose_review_retry_meet_it_again_and_see_the_profile_change(
    served, browser, packages, monkeypatch
):
    hurry(monkeypatch)
    ann = await served.member(1, "ann")
    await fill_reviews(served.services, 1, "korridor", 4)
    page = await browser.page(f"{served.address}/profile", client=ann)
    hand, tile = Finger(page), page.get_by_role("link", name="Your mistakes")

    steps = count()

    async def sees(selector, words):
        await expect(page.locator(selector)).to_contain_text(words)
        if folder := os.environ.get("SCREENSHOTS"):
            await page.screenshot(path=Path(folder) / f"improving {next(steps):02}.png")

    await sees(".insight", "Reviewed games: 4 of 5")
    await page.goto(f"{served.address}/m/{await ann.open('korridor', record=RACE, ai='hard')}")
    for number, end in enumerate(LOST_RACE, 1):
        await page.locator(f'.squares .target[data-key="{end}"]').wait_for()
        await hand.choose(end)
        await moves_shown(page, 2 * number)
    await page.get_by_role("link", name="Review").tap()
    await page.locator(".accuracies b", has_text="%").first.wait_for()
    await page.locator(".moves li").first.tap()
    await button(page, "Find the better move").tap()
    await hand.play("e4")
    await page.locator(".task.right").wait_for()
    while not (await ann.post("drills"))["drills"]:
        pass
    await page.goto(f"{served.address}/drills")
    await sees(".pile", "The next one comes back in 12 hours")

    # Both of the two ways round the fence are right.
    for days, move, outlook in ((1, "d3", "comes back in 4 days"), (4, "e4", "Learned!")):
        served.ahead += days * DAY
        await page.goto(served.address)
        await sees(".drill-tile", re.compile("Your mistakes1"))
        await tile.tap()
        await sees(".task", "than f3")
        await hand.play(move)
        await sees(".below .note", outlook)
        await page.reload()
        await expect(page.locator(".task.right")).to_contain_text(move)
    await has_no_finding(page, packages)
    await button(page, "Done").tap()
    await page.get_by_role("link", name="Profile").tap()
    await sees(".insight", "From your latest 5 reviewed games")
    await expect(page.locator(".pile")).to_contain_text("1 Learned")
    await has_no_finding(page, packages)
    await page.locator(".theme").tap()
    await sees(".bar", re.compile(f"Rated puzzle.*{THEME_NAMES[Theme.RACE]}"))


async def test_help_against_the_ai_is_asked_about_and_a_drop_can_be_undone(served, browser):
    ann, services = await served.member(1, "ann"), served.services
    await drilled(services, 1, GAME, {8: 0.3})
    match_id = await ann.open("korridor", ai="easy", first="me")
    await services.store.change(match_id, lambda it, _: replace(it, moves=tuple(MOVES[:8])))
    served.ahead += DAY
    page = await browser.page(f"{served.address}/drills", client=ann)
    await expect(page.get_by_role("heading")).to_contain_text("counts as help")
    await page.get_by_role("link", name="Not now").tap()
    await button(page, "Drop it: Match #1, move 9").tap()
    await expect(page.locator(".drill-row.dropped")).to_be_visible()
    assert (await ann.post("hello"))["me"]["drillsDue"] == 0
    await button(page, "Keep it").tap()
    await page.get_by_role("link", name="Start").tap()
    await button(page, "Show it anyway").wait_for()
    assert not (await served.stored(match_id)).is_helped
    await button(page, "Show it anyway").tap()
    await expect(page.locator(".task")).to_contain_text("than c2")
    assert (await served.stored(match_id)).is_helped

    bob, drill = await served.guest("bob"), {"match": 1, "ply": 8}
    assert (await bob.post("drills"))["drills"] == []
    for path, more in {"open": {}, "answer": {}, "guess": {"move": "d1"}}.items():
        _status, answer = await bob.request(f"drills/{path}", **drill, **more)
        assert "not among your drills" in answer["refused"]
        assert (await served.client().request(f"drills/{path}", **drill, **more))[0] == 401
