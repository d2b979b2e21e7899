"""Two against two on the touch board."""

from playwright.async_api import expect

from bot.devtools.bench.planted import plant
from tests.web.browsing import SMALL_PHONE, Finger, button, moves_shown


async def test_a_pair_is_formed_by_a_link_and_takes_turns(served, browser):
    page = await browser.page(served.address, client=await served.guest("ann"))
    await page.get_by_text("Options").tap()
    await page.get_by_role("switch", name="Pairs").tap()
    await button(page, "Korridor").tap()
    await button(page, "Invite a friend").tap()
    await page.get_by_role("region", name="Side B").get_by_text("Add an AI").tap()
    await page.get_by_label("AI level").select_option("easy")
    await button(page, "Add").tap()
    await expect(page.get_by_role("region", name="Side B")).to_contain_text("Easy AI")
    link = await page.locator(".copyable input").input_value()

    served.match_id, key = 1, link.partition("key=")[2]
    cat = await served.guest("cat")
    partner = await cat.watch(1, key=key)
    assert await partner.ask("join-team", team=1) is None
    bob = await (await served.guest("bob")).watch(1, key=key)
    assert await bob.ask("join") is None
    await button(page, "Start").tap()

    finger, prompt = Finger(page), page.locator(".prompt")
    await finger.play("e2", "e1")
    await bob.until(lambda: len(bob.view.get("moves", ())) == 2)
    await expect(prompt).to_contain_text("Your partner")
    await finger.choose("e3")
    await expect(page.locator(".toast")).to_contain_text("It is the turn of your partner")

    # The seat follows a guest who signs in.
    await served.services.accounts.of_discord_user(5 << 32, "cat")
    guest_id = (await served.stored()).member(3).user_id
    await served.services.guests.bring_along(guest_id, 5 << 32)
    partner = await (await served.member(5 << 32, "cat")).watch(1)
    assert await partner.move("a1h") is None
    await moves_shown(page, 3)
    await page.locator(".board.ahead").wait_for()
    await finger.choose("d2")
    await bob.until(lambda: bob.view["position"]["legal"])
    assert await bob.move("h8h") is None
    await bob.until(lambda: bob.view["moves"][4:5] == ["d2"])

    await moves_shown(page, 6)
    assert await partner.ask("resign", seat=3) is None
    await expect(page.locator(".notice").first).to_contain_text("asks their partner to resign")
    await button(page, "Accept").tap()
    await expect(page.locator(".verdict h2")).to_contain_text("Easy AI & bob win!")
    signed_in = await served.member(5 << 32, "cat")
    [past] = (await signed_in.post("games", apart=True))["games"]
    assert (past["outcome"], past["names"]) == ("loss", ["Easy AI & bob"])
    assert not (await signed_in.post("games", people=True))["games"]

    await plant(served.services, (await served.stored()).record, {2: 0.5})
    await page.set_viewport_size(SMALL_PHONE["viewport"])
    await page.get_by_role("link", name="Review").tap()
    for name in ("ann", "cat", "bob"):
        await expect(page.locator(".accuracies").get_by_text(name)).to_be_visible()
    await expect(page.locator(".accuracies li").first).to_have_text("ann100%")


async def test_four_at_one_device_take_their_turns_and_resign_unasked(served):
    ann = await served.guest("ann")
    page = await ann.watch(await ann.open("korridor", side="pair", friends=["bob", "cat", "dan"]))
    assert [player["name"] for player in page.view["players"]] == ["ann & cat", "bob & dan"]
    for move in ("e2", "e8", "e3", "e7"):
        assert await page.move(move) is None
    assert await page.ask("offer", kind="takeback", position=page.view["counter"]) is None
    assert [it["name"] for it in page.view["players"][1]["members"] if it["up"]] == ["dan"]
    assert await page.ask("resign", seat=4) is None
    assert page.view["result"]["winners"] == [1]
