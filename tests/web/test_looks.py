"""Every screen, small and large, light and dark: axe-core finds nothing, and nothing sticks out."""

import pytest
from playwright.async_api import expect

from bot.devtools.bench.filler import fill_history
from bot.devtools.bench.web_load import first_load_bytes
from bot.i18n import LANGUAGES, _, speaking
from tests.web.browsing import DESKTOP, SMALL_PHONE, button, square
from tests.web.clubs import hold_tournament

LONG_NAME = "W" * 32
# On a slow machine axe holds the page up for so long that it thinks it has slept, and fades.
AXE = """async () => {
    document.styleSheets[0].insertRule(".stale .live { opacity: 1 !important }");
    return (await axe.run()).violations.map(
        ({id, impact, nodes}) => `${impact} ${id}: ${nodes.map(node => node.html.slice(0, 120))}`);
}"""
STICKING_OUT = """() => [...document.querySelectorAll("#screen *, dialog *")]
    .filter(it => it instanceof HTMLElement && it.checkVisibility())
    .filter(it => !it.closest(".moves, .strip"))
    .filter(it => getComputedStyle(it).display !== "inline")
    .filter(it => it.getBoundingClientRect().right > document.documentElement.clientWidth + 1
        || (it.matches(".button") && it.scrollWidth > it.clientWidth + 1))
    .map(it => it.outerHTML.slice(0, 120))"""


@pytest.mark.parametrize(("device", "scheme"), [(SMALL_PHONE, "light"), (DESKTOP, "dark")])
async def test_no_screen_has_a_finding(served, browser, packages, device, scheme):
    ann = await served.guest(LONG_NAME)
    page = await browser.page(None, device, ann, color_scheme=scheme)
    await page.add_init_script(path=packages / "axe-core" / "axe.min.js")

    async def check(shown):
        await expect(shown).to_be_visible()
        assert await page.evaluate(AXE) == []
        assert await page.evaluate(STICKING_OUT) == []

    async def open_match(game, **options):
        await page.goto(f"{served.address}/m/{await ann.open(game, **options)}")

    await open_match("wallgo", players=4)
    await check(button(page, "Copy"))
    await open_match("wallgo", record="wallgo show 2: d5 d3 e4 c3", friends=["b"], clock="3+2")
    await square(page, "d5").click()
    await button(page, "Stay").click()
    await check(button(page, "wall north"))
    await button(page, "Settings").click()
    await check(button(page, "Forget me"))
    await button(page, "Forget me").click()
    await check(page.get_by_text("backups forget you within 7 days"))
    await open_match("korridor", players=4, friends=[LONG_NAME] * 3, clock="2d")
    await button(page, "Upright").click()
    await check(button(page, "Rotate"))
    await open_match("korridor", record="korridor 2 pawns e8 / a3:", friends=["b"])
    await square(page, "e9").click()
    await check(button(page, "Play again"))
    await page.get_by_role("link", name="New game").click()
    await page.get_by_text("Options").click()
    await check(page.get_by_role("heading", name="Your games"))


@pytest.mark.slow
async def test_nor_have_the_pages_of_a_club_player(served, browser, packages):
    await fill_history(served.services.db, 1, 20, 2)
    await hold_tournament(served, 4, name=LONG_NAME[1:], title=LONG_NAME)
    page = await browser.page(None, SMALL_PHONE, await served.member(1, LONG_NAME), locale="es")
    await page.add_init_script(path=packages / "axe-core" / "axe.min.js")
    for path, shown in (("games", ".history"), ("profile", ".leaderboard"), ("t/1", ".standings")):
        await page.goto(f"{served.address}/{path}")
        await expect(page.locator(shown)).to_be_visible()
        assert await page.evaluate(AXE) == []
        assert await page.evaluate(STICKING_OUT) == []


@pytest.mark.slow
async def test_six_languages_fit_a_small_phone(served, browser):
    ann = await served.guest("ann")
    match_id = await ann.open("korridor", friends=["bob"])
    locales = {"zh_TW": "zh-Hant-HK", "zh_CN": "zh-CN", "es": "es-419"}
    for language in LANGUAGES:
        locale = locales.get(language, language)
        page = await browser.page(served.address, SMALL_PHONE, ann, locale=locale)
        with speaking(language):
            await expect(button(page, _("Play the AI"))).to_be_visible()
            await page.get_by_text(_("Options")).tap()
            assert await page.evaluate(STICKING_OUT) == []
            await page.locator(f'a[href="/m/{match_id}"]').tap()
            await button(page, _("Upright")).tap()
            await expect(button(page, _("Confirm"))).to_be_in_viewport(ratio=1)
            await expect(page.locator(".titles p")).to_have_text(_("Unrated"))
            assert await page.evaluate(STICKING_OUT) == []
        await page.context.close()


async def test_the_first_load_is_small_and_all_our_own(served, browser):
    page, answers = await browser.page(None, locale="ja"), []
    page.on("requestfinished", lambda request: answers.append(request))
    await page.goto(served.address)
    await page.locator(".games").wait_for()
    sizes = [await request.sizes() for request in answers]
    sent = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
    assert all(request.url.startswith(served.address) for request in answers)
    assert sent <= 150_000
    # So the benchmark, which has no browser, counts what a browser fetches.
    assert sent == pytest.approx(await first_load_bytes(served.http, served.address), rel=0.05)
