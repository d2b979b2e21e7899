"""Handicaps on the touch board."""

from playwright.async_api import expect

from tests.web.browsing import Finger, button

ONE_GAP = "wallgo show 2 pawns a1 a2 a3 c7 / g1 g2 g3 g4 walls c1e c2e c3e c4e c5e c6e:"


async def test_from_the_form_to_the_scorecard_and_the_editor(served, browser):
    ann = await served.guest("ann")
    page = await browser.page(ann.address, client=ann)
    await page.get_by_text("Options").click()
    await page.get_by_label("Handicap").select_option("auto")
    await button(page, "Play the AI").click()
    await expect(page.get_by_text("has no practice rating")).to_be_visible()
    await page.get_by_label("Handicap").select_option("6")
    await button(page, "Invite a friend").click()
    await expect(page.get_by_text("Handicap 6 for the lower-rated player")).to_be_visible()
    # Two changes before the first is answered.
    await page.get_by_label("Handicap").evaluate(
        """(handicap, clock) => {
            for (const [menu, value] of [[handicap, "8"], [clock, "5m"]]) {
                menu.value = value;
                menu.dispatchEvent(new Event("change", { bubbles: true }));
            }
        }""",
        await page.get_by_label("Clock").element_handle(),
    )
    await expect(page.get_by_text("Handicap 8 for the lower-rated player")).to_be_visible()
    await page.get_by_label("Help for").select_option("me")
    await expect(page.get_by_text("Handicap 8 for")).to_contain_text("ann")
    await expect(page.get_by_label("Clock")).to_have_value("5m")

    match_id = await ann.open("wallgo", record=ONE_GAP, handicap="8", friends=["bob"])
    await page.goto(f"{ann.address}/m/{match_id}")
    await expect(page.locator(".seat.seat-1")).to_contain_text("handicap +8")
    await Finger(page).play("c7c7e")
    await expect(page.locator(".scorecard .winner")).to_contain_text("total 29")
    await expect(page.locator(".scorecard")).to_contain_text("handicap is not rated")

    await page.goto(f"{ann.address}/editor#line=korridor 2 handicap 3: e2 e3h")
    await button(page, "Options").click()
    await page.get_by_label("Handicap").select_option("5")
    await page.keyboard.press("Escape")
    await expect(page.locator(".hands .seat-2 select")).to_have_value("4")
    await button(page, "Analyse").click()
    await expect(page.locator(".seat.seat-2, .titles").first).to_contain_text("Handicap 5")


async def test_three_one_sided_games_at_one_device(served, browser):
    ann = await served.guest("ann")
    match_id = await ann.open("korridor", friends=["bob"])
    for seat_of_bob in (2, 1, 2):
        line = await ann.watch(match_id)
        for count, move in enumerate(("e2", "e8"), 1):
            assert await line.move(move) is None
            await line.until(lambda: len(line.view["moves"]) == count)  # noqa: B023
        assert await line.ask("resign", seat=seat_of_bob) is None
        if match_id < 3:
            assert await line.ask("offer", kind="rematch", position=0) is None
            match_id += 1
    page = await browser.page(f"{ann.address}/m/3", client=ann)
    await expect(page.locator(".scorecard")).to_contain_text("all went one way")
    await page.get_by_role("button", name="Play again with handicap").click()
    await expect(page.locator(".titles")).to_contain_text("Handicap")
    await expect(page.locator(".seat.seat-1")).to_contain_text("bob")
