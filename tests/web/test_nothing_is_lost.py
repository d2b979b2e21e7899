"""A reload, Back, a sleeping phone, a cut connection and another language, at each step.

A page is a row of `JOURNEYS`: it yields after each step, once the page has come to rest. A step in
a sheet yields what opens that sheet.
"""

import re
from urllib.parse import urlencode

import pytest
from playwright.async_api import expect

from bot.coach.lessons import COURSES
from bot.devtools.bench.filler import fill_history
from bot.devtools.simulation.web_client import WebClient
from bot.times import DAY
from bot.web.common import limits
from tests.bot.reviewed import drilled
from tests.bot.test_drills import GAME
from tests.web.browsing import button, corner, moves_shown, square
from tests.web.clubs import hold_tournament
from tests.web.mishaps import MISHAPS, NO_STORAGE, SLEEP, Phone
from tests.web.relay import Relay
from tests.web.test_study import from_menu, pawn_of
from tests.web.test_viewer import THROWN

pytestmark = pytest.mark.usefixtures("shared_worker")

ASK = """async request => {
    const from = name => import(new URL(name, document.querySelector("script[type=module]").src));
    const [{ ask }, { complain }] = [await from("match/outbox.js"), await from("widgets.js")];
    ask(1, request).catch(complain);
}"""


@pytest.fixture
async def phone(served, browser, monkeypatch):
    monkeypatch.setattr(limits, "POSTS_PER_MINUTE", 10_000)
    await served.restart()
    relay, ann = Relay(served.port), await served.guest("ann")
    address = await relay.start()
    page = await browser.page(None, client=WebClient(served.http, address, ann.secret))
    yield Phone(served, ann, page, relay, address)
    relay.close()


async def home(phone):
    page = phone.page
    await phone.open("/")
    await button(page, "Korridor").tap()
    await page.get_by_label("Your name").fill("Annie")
    await page.get_by_text("Options").tap()
    await page.get_by_label("4", exact=True).tap()
    await page.get_by_label("Clock").select_option("3+2")
    await page.get_by_label("Start from a record").fill("korridor 4: e2")
    yield
    await button(page, "On this device").tap()
    await page.get_by_placeholder("Player 3").fill("cat")
    yield button(page, "On this device").tap


async def lobby(phone):
    await phone.open(f"/m/{await phone.client.open('wallgo', players=3)}")
    await button(phone.page, "On this device").tap()
    await phone.page.get_by_label("Name").fill("bob")
    yield button(phone.page, "On this device").tap


async def devices(phone):
    await phone.open("/devices")
    await button(phone.page, "Add a device").tap()
    await button(phone.page, "Copy").wait_for()
    yield


async def wall_go(phone):
    page, record = phone.page, "wallgo show 2: d5 d3 e4 c3"
    await phone.open(f"/m/{await phone.client.open('wallgo', record=record, friends=['b'])}")
    await square(page, "d5").tap()
    yield
    await square(page, "d6").tap()
    yield
    await phone.finger.build("n")
    await moves_shown(page, 5)
    await button(page, "Previous move").tap()
    await page.get_by_text("After move 4 of 5").wait_for()
    yield


async def korridor(phone):
    page = phone.page
    await phone.open(f"/m/{await phone.client.open('korridor', friends=['b'])}")
    await from_menu(page, "Turn the board")
    await button(page, "Upright").tap()
    await phone.finger.tap(await corner(page, "b3v"))
    yield
    await button(page, "Confirm").tap()
    await moves_shown(page, 1)
    assert (await phone.served.stored(1)).moves == ("b3v",)


async def premove(phone):
    served, page = phone.served, phone.page
    match_id = await phone.client.open("wallgo", record="wallgo show 2: d5 d3 e4 c3", first="last")
    key = (await phone.client.post(f"matches/{match_id}/key"))["key"]
    other = await (await served.guest("bob")).watch(match_id, key=key)
    assert [await other.ask("join"), await other.ask("start")] == [None, None]
    await phone.open(f"/m/{match_id}")
    await square(page, "d3").tap()
    await square(page, "d2").tap()
    yield
    await phone.finger.build("s")
    yield
    await other.until(lambda: "position" in other.view)
    assert await other.move("d5d6n") is None
    await other.until(lambda: other.view["moves"][5:] == ["d3d2s"])


async def hint(phone):
    page = phone.page
    await phone.open(f"/m/{await phone.client.open('korridor', ai='easy')}")
    await button(page, "Hint").tap()
    await button(page, "Play it").wait_for()
    english = await page.locator(".notice p").text_content()
    yield
    await expect(page.locator(".notice p")).to_have_text(english)
    await phone.speak("ja")
    await expect(page.locator(".notice.asks p")).not_to_contain_text(re.compile("[A-Za-z]{3}"))


async def analysis(phone):
    page = phone.page
    await phone.open(f"/analysis#{urlencode({'line': 'korridor 2: e2 e8'})}")
    await button(page, "Previous move").tap()
    await phone.finger.play("d9", "e9")
    await expect(page.locator(".moves li").last).to_contain_text("d9")
    await page.locator(".best .line").first.wait_for()  # Or the coach's arrow comes as a change.
    await button(page, "Across").tap()
    yield

    async def paste():
        await from_menu(page, "Paste a record or a position")

    await paste()
    await page.get_by_role("textbox", name="Record").fill("1. e2")
    yield paste


async def review(phone):
    page = phone.page
    await phone.open(f"/analysis#{urlencode({'line': THROWN, 'page': 'review', 'at': '0.17'})}")
    await page.locator(".accuracies b", has_text="%").first.wait_for()
    await button(page, "Find the better move").tap()
    await phone.finger.play("f7", "f8")
    await page.locator(".task.wrong").wait_for()
    yield


async def drill(phone):
    await drilled(phone.served.services, await phone.become(1), GAME, {8: 0.3})
    phone.served.ahead += DAY
    await phone.open("/drills")
    await button(phone.page, "Reveal").tap()
    await phone.page.locator(".stepper").wait_for()
    yield


async def editor(phone):
    page = phone.page
    await phone.open(f"/editor#{urlencode({'line': 'korridor 2:'})}")
    await page.get_by_text("Tap or drag a pawn").wait_for()
    await phone.finger.walk("e1", "c7")
    await page.get_by_role("combobox", name="Red").select_option("9")
    await page.get_by_role("combobox", name="Blue").select_option("7")
    await page.get_by_label("Across").tap()
    yield
    for fence in ("a2h", "c2h", "e2h", "a5h"):
        await phone.finger.tap(await corner(page, fence))
    await button(page, "Analyse").tap()
    await page.wait_for_url(re.compile(r"analysis.*c7.*a5h\+left\+9\+%2F\+7"))
    await page.go_back()
    await expect(square(page, "c7")).to_have_accessible_name(re.compile("Red pawn"))


async def puzzle(phone):
    page, served = phone.page, phone.served
    while (attempt := served.services.puzzles.daily("wallgo")).puzzle.moves != 2:
        served.ahead += DAY
    await phone.open("/puzzle/wallgo")
    await phone.finger.play(str(attempt.puzzle.solution))
    await page.locator(".task.right").wait_for()
    yield
    await button(page, "Give up").tap()
    await button(page, "Show solution").tap()
    await button(page, "Next move").tap()
    yield
    await phone.speak("ja")
    for words in (".task", ".stepper"):
        await expect(page.locator(words)).not_to_contain_text(re.compile("[A-Za-z]{3}"))


async def rush(phone):
    rushes, user_id = phone.served.services.rushes, await phone.become(1)
    begun = await rushes.start(user_id, "wallgo")
    await phone.open("/rush/wallgo")
    await phone.finger.play(str(begun.puzzle.solution))
    await phone.page.locator(".task.right").wait_for()
    yield


async def tutorial(phone):
    page, lesson = phone.page, COURSES["korridor"].lessons[0]
    await phone.open("/learn/korridor")
    await phone.finger.play(str(lesson.example), pawn_of(lesson.state))
    await page.get_by_text("Well done!").wait_for()
    yield
    await button(page, "Next lesson").tap()
    yield
    await page.get_by_role("link", name="Path").tap()
    await page.locator(".mountain .done").wait_for()
    yield


async def invitation(phone):
    page, host = phone.page, await phone.served.guest("bob")
    match_id = await host.open("korridor")
    made = await host.post(f"matches/{match_id}/key")
    await phone.open(f"/m/{match_id}{made['preview']}#key={made['key']}")
    await page.get_by_label("Your name").fill("Annie")
    yield
    await button(page, "Tutorial").tap()
    await button(page, "Back to the invitation").wait_for()
    yield


async def shared(phone):
    made = await phone.client.post("shares/make", record="korridor 2: e2 e8")
    await phone.open(f"/s/{made['code']}")
    await button(phone.page, "Turn the board").tap()
    await button(phone.page, "Previous move").tap()
    yield


async def games(phone):
    page = phone.page
    await fill_history(phone.served.services.db, await phone.become(1), 60, 0)
    await phone.open("/games")
    await page.get_by_role("combobox", name="Opponent").select_option("people")
    await expect(page.locator(".history")).not_to_contain_text("AI")
    await page.get_by_role("link", name="Older").tap()
    await page.get_by_role("link", name="Newer").wait_for()
    yield


async def profile(phone):
    await fill_history(phone.served.services.db, await phone.become(1), 10, 0)
    await phone.open("/profile")
    await phone.page.get_by_role("combobox", name="Game").select_option("korridor")
    yield


async def tournament(phone):
    await phone.become(1)
    await hold_tournament(phone.served, 4)
    await phone.open("/t/1")
    await expect(phone.page.locator(".mini")).to_have_count(2)
    yield


JOURNEYS = [
    devices,
    home,
    lobby,
    wall_go,
    korridor,
    premove,
    hint,
    analysis,
    editor,
    puzzle,
    tutorial,
]
JOURNEYS += [review, drill, rush, invitation, shared, games, profile, tournament]


@pytest.mark.parametrize("journey", JOURNEYS)
async def test_no_mishap_at_any_step_loses_anything(phone, journey):
    async for reopen in journey(phone):
        await phone.loses_nothing(MISHAPS, reopen)


@pytest.mark.parametrize("journey", [home, editor])
async def test_nor_where_the_browser_blocks_storage(phone, journey):
    await phone.page.add_init_script(NO_STORAGE)
    async for reopen in journey(phone):
        await phone.loses_nothing([Phone.go_away_and_back, Phone.reload], reopen)


async def at_a_board(phone, **options):
    """It is the phone's turn. Gives another page of the same player."""
    match_id = await phone.client.open("korridor", friends=["bob"], **options)
    await phone.open("/")
    await phone.page.locator(f'a[href="/m/{match_id}"]').tap()
    await phone.page.locator(".squares .target").first.wait_for()
    return await phone.client.watch(match_id)


async def test_the_clock_is_right_on_waking_before_the_server_has_answered(phone):
    await at_a_board(phone, clock="1d")
    clock = phone.page.locator(".clock.ticking")
    await expect(clock).to_have_text(re.compile("^23:5"))
    phone.relay.loses_answers = phone.relay.is_down = True
    await phone.page.evaluate(SLEEP, 3600)
    await expect(clock).to_have_text(re.compile("^22:5"))
    await expect(phone.trouble).to_contain_text("may be out of date")
    await expect(phone.page.locator(".board")).to_have_css("opacity", "0.55")
    # For the server no time has passed, and it has the last word.
    phone.relay.cut()
    await phone.reconnect()
    await expect(clock).to_have_text(re.compile("^23:5"))
    await expect(phone.page.locator(".board")).to_have_css("opacity", "1")


@pytest.mark.parametrize("then", ["home", "reload", "reload without storage"])
async def test_a_move_on_a_stalled_connection_is_played_once(phone, then):
    if "without" in then:
        await phone.page.add_init_script(NO_STORAGE)
    other = await at_a_board(phone)
    phone.relay.loses_requests = True
    await phone.finger.choose("e2")
    if then == "home":
        await phone.page.get_by_role("link", name="Home").tap()
        await phone.cut()
        await expect(phone.trouble).to_contain_text("Your move is still on its way.")
        await phone.reconnect()
    else:
        await phone.cut()
        await phone.page.evaluate("WebSocket.prototype.send = () => {}")
        phone.relay.is_down = False
        await phone.reload()
    await other.until(lambda: other.view["moves"] == ["e2"])
    await expect(phone.page.locator(".yours, .moves li")).to_have_count(1)
    await expect(phone.page.locator(".toast")).to_have_count(0)


async def test_a_resignation_does_not_turn_up_hours_later(phone):
    other = await at_a_board(phone, record="korridor 2: e2 e8")
    await phone.cut()
    await phone.page.evaluate(ASK, {"do": "resign", "seat": 1})
    await phone.page.evaluate(SLEEP, 3600)
    await phone.reconnect()
    await expect(phone.page.locator(".toast")).to_contain_text("may not have reached")
    assert await other.move("e3") is None


@pytest.mark.parametrize("then", ["reconnect", "reload"])
async def test_nothing_of_one_account_is_left_to_the_next(phone, then):
    await phone.become(1)
    bob, page = await phone.served.member(2, "bob"), phone.page
    match_id = await phone.client.open("korridor", players=2)
    key = (await phone.client.post(f"matches/{match_id}/key"))["key"]
    await phone.open(f"/m/{match_id}")
    await page.wait_for_function("() => localStorage.keys")
    assert await (await bob.watch(match_id, key)).ask("join") is None
    await page.evaluate("sessionStorage.name = '1'")
    await phone.cut()
    await page.evaluate(ASK, {"do": "leave", "seat": 2})
    await phone.become(2)
    phone.relay.is_down = False
    await getattr(phone, then)()
    await page.wait_for_function("() => !(localStorage.keys || sessionStorage.name)")
    await expect(page.get_by_role("button", name="Leave")).to_be_visible()
    assert (await phone.served.stored(match_id)).seats.user_ids == [1, 2]


async def test_a_player_at_home_is_told_of_a_move_that_came_too_late(phone):
    other = await at_a_board(phone)
    await phone.cut()
    await phone.finger.choose("e2")
    await phone.page.get_by_role("link", name="Home").tap()
    assert await other.move("d1") is None
    await phone.reconnect()
    await expect(phone.page.locator(".toast")).to_contain_text("Your move e2 was not played.")
    assert await other.ask("abort") is None
    await expect(phone.page.locator(".yours .badge")).to_have_count(0)


async def test_analysis_and_a_puzzle_go_on_after_a_cut(phone):
    page, served = phone.page, phone.served
    await phone.open(f"/analysis#{urlencode({'line': 'korridor 2:'})}")
    await page.locator(".best .line").first.wait_for()
    await phone.cut()
    await phone.finger.choose("e2")
    await phone.reconnect()
    await expect(page.locator(".best .line")).to_have_count(3)
    await phone.finger.play("e8", "e9")
    await moves_shown(page, 2)

    await phone.open("/puzzle/wallgo")
    await page.locator(".squares .own").first.wait_for()
    await phone.cut()
    await phone.finger.play(str(served.services.puzzles.daily("wallgo").puzzle.solution))
    await phone.reconnect()
    await page.locator(".task.right").wait_for()


async def test_a_screen_that_could_not_be_fetched_opens_when_the_connection_is_back(phone):
    await phone.open("/")
    await button(phone.page, "Korridor").tap()
    await phone.cut()
    await phone.page.get_by_role("link", name="Tutorial").tap()
    await phone.page.get_by_text("cannot be reached").wait_for()
    phone.relay.is_down = False
    await phone.page.get_by_text("Lesson 1 of").wait_for()
