"""Invitations, shared games and positions, and what a chat learns from a link."""

import io
from html.parser import HTMLParser
from urllib.parse import urlencode, urljoin, urlsplit

import pytest
from PIL import Image
from playwright.async_api import expect

from bot.coach.lessons import COURSES
from bot.coach.saved_lines import KEPT_DAYS
from bot.sharing import service
from bot.times import DAY
from bot.web.common import limits
from bot.web.common.site import Site
from bot.web.sharing import pictures
from engine.record import read_record
from rendering.cards import CARD_SIZE
from tests.web.browsing import DESKTOP, SMALL_PHONE, Finger, Keyboard, button, moves_shown
from tests.web.test_activity import framed  # noqa: F401
from tests.web.test_study import from_menu, has_no_finding, pawn_of

MARKUP = '"><script>x</script>&amp;'
LINE = "korridor 2: e2 e8 e3h"


class Head(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.text, self.tags, self.scripts = text, {}, 0
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.scripts += tag == "script"
        if tag == "meta":
            found = dict(attrs)
            self.tags[found.get("property") or found.get("name")] = found.get("content")


async def unfurl(served, path):
    async with served.http.get(served.address + path) as response:
        assert response.headers["Referrer-Policy"] == "no-referrer"
        assert "Set-Cookie" not in response.headers
        return Head(await response.text())


async def picture(served, address):
    async with served.http.get(urljoin(served.address, address)) as response:
        return Image.open(io.BytesIO(await response.read())) if response.ok else response.status


async def finished(served):
    """Bob resigns after three moves."""
    ann, bob = await served.table()
    for page, move in ((ann, "e2"), (bob, "e8"), (ann, "e3h")):
        await page.until(lambda page=page: page.view["position"]["legal"])
        assert await page.move(move) is None
    assert await bob.ask("resign", seat=2) is None


async def share(client, record="", match=None):
    return (await client.post("shares/make", record=record, match=match))["code"]


async def test_a_shared_game_unfolds_until_it_is_withdrawn(served):
    await finished(served)
    plain = (await unfurl(served, "/")).text
    assert (await unfurl(served, f"/m/{served.match_id}")).text == plain
    served.ann.headers["Accept-Language"] = "es"
    code = await share(served.ann, match=served.match_id)
    assert await share(served.ann, match=served.match_id) == code
    assert (await unfurl(served, f"/m/{served.match_id}")).text == plain

    tags = (await unfurl(served, f"/s/{code}")).tags
    assert tags["og:title"] == "Korridor: ann · bob"
    assert tags["og:description"].endswith("3 jugadas")
    assert (await picture(served, tags["og:image"])).size == CARD_SIZE
    told = await served.client().post("shares/open", code=code)
    assert (told["headline"], told["moves"]) == ("ann wins!", ["e2", "e8", "e3h"])
    assert not told["yours"]
    assert (await served.client().watch(served.match_id, key=code)).closed_with

    await served.bob.post("shares/withdraw", code=code)
    assert (await served.ann.post("shares/open", code=code))["yours"]
    await served.ann.post("shares/withdraw", code=code)
    assert (await unfurl(served, f"/s/{code}")).text == plain
    assert await picture(served, tags["og:image"]) == 404
    assert (await served.client().request("shares/open", code=code))[0] == 404
    assert await share(served.ann, match=served.match_id) != code


async def test_forgetting_takes_a_name_from_a_share_and_a_share_from_its_maker(served):
    await finished(served)
    anns, bobs = [await share(it, match=served.match_id) for it in (served.ann, served.bob)]
    position = await share(served.bob, LINE)
    assert "bob" in (await unfurl(served, f"/s/{anns}")).tags["og:title"]
    await served.bob.post("forget")
    head = await unfurl(served, f"/s/{anns}")
    assert head.tags["og:title"] == "Korridor: ann · Former player"
    assert "bob" not in head.text + str(await served.client().post("shares/open", code=anns))
    for code in (bobs, position):
        assert (await served.client().request("shares/open", code=code))[0] == 404


async def test_only_a_player_shares_a_match_and_nobody_a_running_one(served):
    ann, bob = await served.table()
    assert await ann.move("e3h") is None
    with pytest.raises(RuntimeError, match="not over yet"):
        await share(served.ann, match=served.match_id)
    with pytest.raises(RuntimeError, match="ann"):
        await share(served.bob, "korridor 2: e3h")
    assert await bob.ask("abort") is None
    cat = await served.member(3, "cat")
    with pytest.raises(RuntimeError, match="no such match"):
        await share(cat, match=served.match_id)
    await served.services.sign_ins.new_key(3, served.match_id, 1)
    with pytest.raises(RuntimeError, match="watching"):
        await share(cat, match=served.match_id)
    assert await share(served.bob, "korridor 2: e3h")


async def test_a_shared_position_outlasts_other_lines_and_follows_its_guest(
    any_database_url, served
):
    services, guest = served.services, await served.guest("ann")
    code = await share(guest, LINE)
    [guest_id] = [(await services.sharing.open(code)).share.user_id]
    await served.member(1, "Ann")
    await services.guests.bring_along(guest_id, 1)
    unshared = await services.saved_lines.save(1, read_record("korridor 2: d1"))
    served.ahead += (KEPT_DAYS + 1) * DAY
    await services.saved_lines.save(1, read_record("korridor 2: f1"))
    with pytest.raises(service.Refused):
        await services.saved_lines.load(unshared)
    shown = await services.sharing.open(code)
    assert (str(shown.record), shown.share.user_id) == (LINE, 1)


async def test_an_invitation_unfolds_without_its_key_and_names_stay_text(served):
    host = await served.guest(MARKUP)
    match_id = await host.open("korridor", players=4, clock="3+2")
    made = await host.post(f"matches/{match_id}/key")
    plain, before = await unfurl(served, "/"), await served.stored(match_id)
    head = await unfurl(served, f"/m/{match_id}{made['preview']}")
    assert head.tags["og:title"] == f"{MARKUP} invites you to Korridor"
    terms = "4 players · 3 minutes, plus 2 seconds a move · Unrated\n"
    assert head.tags["og:description"].startswith(terms)
    assert head.scripts == plain.scripts
    assert made["key"] not in head.text + made["preview"]
    assert (await picture(served, head.tags["og:image"])).size == CARD_SIZE
    assert await served.stored(match_id) == before

    mark, other = made["preview"].removeprefix("?i="), await host.open("wallgo")
    assert (await (await served.guest("bob")).watch(match_id, key=mark)).closed_with
    for path in (f"{match_id}", f"{match_id}?i=", f"{match_id}?i={mark[:-1]}", f"{other}?i={mark}"):
        assert (await unfurl(served, f"/m/{path}")).text == plain.text
    assert await (await host.watch(match_id)).ask("leave", seat=1) is None
    assert (await unfurl(served, f"/m/{match_id}?i={mark}")).text == plain.text


async def test_pictures_are_drawn_once_and_strangers_have_a_budget(served, monkeypatch):
    monkeypatch.setattr(limits, "GIFS_PER_HOUR", 1)
    monkeypatch.setattr(limits, "PREVIEWS_PER_MINUTE", 2)
    monkeypatch.setattr(limits, "SHARES_PER_HOUR", 3)
    monkeypatch.setattr(service, "MOST_SHARES", 1)
    drawn, draw = [], pictures.render_card
    monkeypatch.setattr(pictures, "render_card", lambda *it: drawn.append(it) or draw(*it))
    await served.restart()
    ann = await served.member(1, "ann")
    card = f"{served.address}/s/{await share(ann, LINE)}/card.png"
    assert await picture(served, card) == await picture(served, card) != 429
    assert (await picture(served, card), len(drawn)) == (429, 1)

    asked = [(served.client(), LINE)] * 2 + [(await served.guest("bob"), "korridor 2: d1")]
    asked.append((ann, "korridor 2: d1"))
    statuses = [(await client.request("gif", record=record))[0] for client, record in asked]
    assert statuses == [200, 200, 429, 200]
    more = [(await ann.request("shares/make", record="korridor 2: d1"))[0] for _ in range(3)]
    assert more == [409, 409, 429]


async def test_an_invitation_explains_itself_and_leads_through_the_tutorial_and_back(
    served, browser, packages
):
    ann = await served.guest("ann")
    host = await browser.page(f"{served.address}/m/{await ann.open('korridor')}", client=ann)
    link = await host.get_by_label("Link", exact=True).input_value()
    page = await browser.page(link, color_scheme="light")
    sent = []
    page.on("request", lambda request: sent.append(request.url + str(request.headers)))
    await expect(page.get_by_role("heading", name="ann invites you to Korridor")).to_be_visible()
    await expect(page.locator(".invitation .note")).to_contain_text("2/4 players")
    await expect(page.locator(".invitation li")).to_have_count(3)
    await has_no_finding(page, packages)
    await page.get_by_label("Your name").fill("bob")
    await button(page, "Tutorial").tap()
    await button(page, "Back to the invitation").tap()
    await button(page, "Tutorial").tap()
    for number, lesson in enumerate(COURSES["korridor"].rules):
        if number:
            await button(page, "Next lesson").tap()
        await Finger(page).play(str(lesson.example), pawn_of(lesson.state))
        await page.locator(".task.right").wait_for()
    await button(page, "Back to the invitation").last.tap()
    await button(page, "Join").tap()
    await expect(host.locator(".places")).to_contain_text("bob")
    assert urlsplit(link).fragment.removeprefix("key=") not in "".join(sent)


async def test_a_game_is_shared_saved_and_read_where_there_are_no_guests(served, browser, packages):
    await finished(served)
    address = f"{served.address}/m/{served.match_id}"
    page = await browser.page(address, DESKTOP, served.ann)
    keys = Keyboard(page)
    await keys.press(button(page, "Share"))
    async with page.expect_download() as saved:
        await keys.press(button(page, "Save the record"))
    assert (await (await saved.value).path()).read_text() == f"{LINE}\n"
    assert await served.ann.post("shares") == {"shares": []}
    await keys.press(button(page, "Make a link"))
    await expect(button(page, "Copy").first).to_be_focused()
    link = await page.get_by_label("Link", exact=True).input_value()
    await has_no_finding(page, packages)

    await served.restart(Site(served.address, guests=False))
    reader = await browser.page(link, SMALL_PHONE)
    await expect(reader.locator(".caption")).to_have_text("ann wins!bob resigned.")
    await has_no_finding(reader, packages)
    await button(reader, "Previous move").tap()
    await expect(reader.locator(".caption")).to_contain_text("After move 2 of 3")
    await expect(reader.locator(".squares .own, .squares .target")).to_have_count(0)
    await button(reader, "Share").tap()
    async with reader.expect_download() as saved:
        await button(reader, "Save as GIF").tap()
    assert Image.open(await (await saved.value).path()).n_frames == 4
    await expect(button(reader, "Stop sharing")).to_have_count(0)
    assert await reader.context.cookies() == []

    await page.reload()
    await button(page, "Settings").click()
    await button(page, "Shared links").click()
    await button(page, "Stop sharing").click()
    await page.get_by_text("You have shared nothing.").wait_for()
    await reader.reload()
    await expect(reader.get_by_role("heading")).to_contain_text("was withdrawn")


@pytest.mark.usefixtures("shared_worker")
async def test_a_position_is_shared_from_the_analysis_board_and_the_editor(served, browser):
    page = await browser.page(None)

    async def make_and_follow():
        await button(page, "Make a link").tap()
        await page.goto(await page.get_by_label("Link", exact=True).input_value())
        await page.locator(".sides").wait_for()

    await page.goto(f"{served.address}/analysis#{urlencode({'line': LINE})}")
    await button(page, "Previous move").tap()
    await from_menu(page, "Share this position")
    await make_and_follow()
    await moves_shown(page, 2)
    await page.goto(f"{served.address}/editor#{urlencode({'line': LINE})}")
    await button(page, "Share").tap()
    await make_and_follow()
    await moves_shown(page, 0)
    await expect(page.locator('.squares [aria-label^="e3"]')).to_have_accessible_name(
        "e3, wall north"
    )


async def test_the_activity_offers_a_link_and_no_file_or_worker(served, discord, framed):  # noqa: F811
    ann = await served.member(1, "Ann")
    table = await ann.watch(
        await ann.open("korridor", record="korridor 2 pawns e8 / a3:", friends=["b"])
    )
    assert await table.move("e9") is None
    frame = await framed(discord.code(1), f"/m/{table.view['id']}")
    await button(frame, "Share").tap()
    await button(frame, "Make a link").tap()
    link = await frame.get_by_label("Link", exact=True).input_value()
    tags = (await unfurl(served, urlsplit(link).path)).tags
    assert (tags["og:title"], tags["og:image"]) == ("Korridor: Ann · b", f"{link}/card.png")
    await expect(frame.locator("dialog")).to_contain_text("Discord lets no file be saved")
    assert await frame.evaluate("navigator.serviceWorker.getRegistrations()") == []
