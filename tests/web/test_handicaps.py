"""Handicaps on the touch board."""

from playwright.async_api import expect

from tests.web.browsing import Finger, button

ONE_GAP = "wallgo show 2 pawns a1 a2 a3 c7 / g1 g2 g3 g4 walls c1e c2e c3e c4e c5e c6e:"


async def test_from_the_form_to_the_scorecard_and_the_editor(served, browser):
    ann = await served.guest("ann")
    page = await browser.page(ann.address, client=ann)
    page.set_default_timeout(25000)  # TEMP
    await page.get_by_text("Options").click()
    await page.get_by_label("Handicap").select_option("auto")
    await button(page, "Play the AI").click()
    await expect(page.get_by_text("has no practice rating")).to_be_visible()
    await page.get_by_label("Handicap").select_option("6")
    await page.screenshot(path="/tmp/h-s1.png", full_page=True)
    await button(page, "Invite a friend").click()
    await expect(page.get_by_text("Handicap 6 for the lower-rated player")).to_be_visible()
    await page.get_by_label("Handicap").select_option("8")
    await expect(page.get_by_text("Handicap 8 for the lower-rated player")).to_be_visible()
    await page.get_by_label("Help for").select_option("me")
    await expect(page.get_by_text("Handicap 8 for")).to_contain_text("ann")
    await page.screenshot(path="/tmp/h-s2.png", full_page=True)

    match_id = await ann.open("wallgo", record=ONE_GAP, handicap="8", friends=["bob"])
    await page.goto(f"{ann.address}/m/{match_id}")
    await expect(page.locator(".seat.seat-1")).to_contain_text("handicap +8")
    await page.screenshot(path="/tmp/h-s3.png")
    await Finger(page).play("c7c7e")
    await expect(page.locator(".scorecard .winner")).to_contain_text("total 29")
    await expect(page.locator(".scorecard")).to_contain_text("handicap is not rated")
    await page.screenshot(path="/tmp/h-s4.png")

    await page.goto(f"{ann.address}/editor#line=korridor 2 handicap 3: e2 e3h")
    await button(page, "Options").click()
    await page.get_by_label("Handicap").select_option("5")
    await page.keyboard.press("Escape")
    await expect(page.locator(".hands .seat-2 select")).to_have_value("4")
    await page.screenshot(path="/tmp/h-s5.png")
    await button(page, "Analyse").click()
    await expect(page.locator(".seat.seat-2, .titles").first).to_contain_text("Handicap 5")
