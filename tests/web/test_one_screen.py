"""At each step, on seven screens: all that it needs is in sight, and nothing comes under a thumb.

It is in Spanish, our longest language. With `SCREENSHOTS=folder`, each step is saved there.
"""

import os
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.async_api import expect

from bot.coach.lessons import COURSES
from bot.i18n import _, speaking
from bot.times import DAY
from bot.web.common.site import COOKIE
from engine.record import read_record
from tests.bot.reviewed import drilled
from tests.e2e.coaching import LINES, hurry, record_text
from tests.web.browsing import PHONE, button, corner, square
from tests.web.test_study import pawn_of
from tests.web.test_viewer import THROWN

pytestmark = pytest.mark.usefixtures("shared_worker")

SIZES = [(320, 480), (360, 512), (375, 553), (390, 760), (480, 320), (667, 375), (1100, 700)]
SMALLEST_BOARD = 210
MEASURE = """() => {
    const shown = selector => [...document.querySelectorAll(selector)]
        .filter(it => it.checkVisibility({visibilityProperty: true}));
    const box = it => {
        const {left, top, right, bottom} = it.getBoundingClientRect();
        return [left, top, right, bottom].map(Math.round);
    };
    const name = it => it.ariaLabel || it.textContent || it.className;
    const isInSight = it => {
        const [left, top, right, bottom] = box(it);
        const [x, y] = [(left + right) / 2, (top + bottom) / 2];
        const edges = [[x, top + 2], [x, bottom - 2], [left + 2, y], [right - 2, y]];
        const own = it.closest(".board, .seat, .button, .icon-button, li, label") ?? it;
        return edges.every(point => own.contains(document.elementFromPoint(...point)));
    };
    for (const it of document.getAnimations()) it.finish();
    const needed = ".board, .button, .icon-button, select, .choices label, .best button";
    const whole = ".prompt, .button, .seat, .count, .clock, .notice p, .above .task, .stepper";
    const {scrollWidth, scrollHeight} = document.documentElement;
    const covers = document.querySelector(".notice.asks") ? "" : ", .count, .clock";
    return {
        faults: [
            ...(scrollWidth > innerWidth || scrollHeight > innerHeight ? ["the page scrolls"] : []),
            ...shown(needed + covers).filter(it => !isInSight(it)).map(it => `hidden: ${name(it)}`),
            ...shown(whole)
                .filter(it => it.scrollWidth > it.clientWidth + 2
                    || it.scrollHeight > it.clientHeight + 3)
                .map(it => `cut off: ${name(it)}`),
        ],
        counts: shown(".seat .count").map(box),
        clocks: shown(".clock").map(box),
        board: box(document.querySelector(".board")),
        confirm: shown(".controls .confirm").map(box),
        replies: shown(".notice .button").map(box),
        others: shown(".board, .controls .button, .icon-button, .moves").map(box),
    };
}"""


def overlap(one, other):
    return all(max(one[at], other[at]) < min(one[at + 2], other[at + 2]) for at in (0, 1))


class Tour:
    """One page, which takes each size at each step."""

    def __init__(self, served, page, client):
        self.served, self.page, self.client = served, page, client
        self.faults, self.earlier = [], {}

    async def open(self, path):
        self.earlier = {}
        await self.page.goto(self.served.address + path)
        await self.page.locator(".board").wait_for()

    def button(self, english):
        with speaking("es"):
            return button(self.page, _(english))

    async def check(self, step, shown=None):
        if shown:
            await self.page.locator(shown).first.wait_for()
        for width, height in SIZES:
            await self.page.set_viewport_size({"width": width, "height": height})
            now = await self.page.evaluate(MEASURE)
            before = self.earlier.get(width, now)
            faults = now["faults"]
            if now["board"] != before["board"]:
                faults.append("the board moved")
            if now["board"][2] - now["board"][0] < SMALLEST_BOARD:
                faults.append(f"the board is small: {now['board']}")
            if now["confirm"] and before["confirm"] not in ([], now["confirm"]):
                faults.append("Confirm moved")
            if any(overlap(new, old) for new in now["replies"] for old in before["others"]):
                faults.append("a notice came under a thumb")
            if any(overlap(one, other) for one in now["counts"] for other in now["clocks"]):
                faults.append("a clock covers a count")
            self.earlier[width] = now | {"confirm": now["confirm"] or before["confirm"]}
            self.faults += [f"{step}, {width}x{height}: {fault}" for fault in faults]
            if folder := os.environ.get("SCREENSHOTS"):
                await self.page.screenshot(path=Path(folder) / f"{step} {width}x{height}.png")

    async def table(self, record, players, clock):
        """The page has the seat to move, and every other seat has a socket."""
        match_id = await self.client.open("wallgo", record=record, clock=clock)
        key = (await self.client.post(f"matches/{match_id}/key"))["key"]
        others = []
        for name in ("Bartholomew", "cat", "dan")[: players - 1]:
            others.append(await (await self.served.guest(name)).watch(match_id, key=key))
            assert await others[-1].ask("join") is None
        assert await others[0].ask("start") is None
        await self.open(f"/m/{match_id}")
        return others

    async def offer(self, other, kind, step):
        await other.until(lambda: "counter" in other.view)
        assert await other.ask("offer", kind=kind, position=other.view["counter"]) is None
        await self.check(step, ".notice.asks")


@pytest.fixture
def whole_browser():
    """A click waits for a frame, and the headless shell has failed to draw one after resizes."""
    return True


@pytest.fixture
async def tour(served, browser):
    ann = await served.guest("Anastasia")
    scheme = os.environ.get("SCHEME", "light")
    tour = Tour(served, await browser.page(None, PHONE, ann, locale="es", color_scheme=scheme), ann)
    yield tour
    if tour.faults:
        pytest.fail("\n".join(tour.faults))


async def play(others, *moves):
    for other, move in zip(others, moves, strict=False):
        await other.until(lambda other=other: other.view.get("position", {}).get("legal"))
        assert await other.move(move) is None


@pytest.mark.parametrize(("players", "clock"), [(2, "10+5"), (4, "2d")])
async def test_korridor(tour, players, clock):
    page, name = tour.page, f"korridor {players}"
    others = await tour.table(f"{name}: e2 a3h", players, clock)
    await tour.check(f"{name} turn", ".squares .target")
    await tour.button("Upright").click()
    await page.mouse.click(*await corner(page, "a3v"))
    await tour.check(f"{name} refused fence", ".prompt.warning")
    await page.mouse.click(*await corner(page, "g6v"))
    await tour.offer(others[0], "restart", f"{name} offer")
    await tour.button("Confirm").click()
    await page.locator(".controls.ahead").wait_for()
    await tour.button("Across").click()
    await tour.button("Confirm").click()
    await tour.check(f"{name} premove", ".ahead .advice")
    await tour.button("Cancel").click()
    await play(others, "a7h", "c7h", "g2h")
    assert await others[0].ask("resign", seat=others[0].view["you"][0]) is None
    if players == 4:
        await tour.check(f"{name} resigned", ".seat.out")
    else:
        tour.earlier = {}
        await tour.check(f"{name} over", ".scorecard")
        await tour.offer(others[0], "rematch", f"{name} rematch")


@pytest.mark.parametrize(
    ("players", "record"),
    [
        (2, "wallgo free 2 breaker: a1 g1 a7 g7 d4 f4 c2 f2 a1a1e g1g1n"),
        (4, "wallgo show 4 breaker: a1 g1 a7 g7 d4 f4 c2 f2 a1a1e g1g1n a7a7e g7g7w"),
    ],
    ids=["2", "4"],
)
async def test_wall_go(tour, players, record):
    page, name = tour.page, f"wallgo {players}"
    await page.add_init_script('localStorage.settings = \'{"confirmMoves": "always"}\'')
    await tour.table(f"wallgo show {players}:", players, "off")
    await square(page, "d4").click()
    await tour.check(f"{name} placing", ".controls .confirm")
    others = await tour.table(record, players, "3+2")
    await tour.check(f"{name} turn", ".squares .own")
    await tour.button("Break a wall").click()
    await tour.check(f"{name} breaking", ".slots .break")
    await page.locator('.slots [data-key="a1e"]').click()
    await square(page, "a1").click()
    await tour.check(f"{name} walking", ".squares .target")
    await square(page, "b1").click()
    await page.locator('.slots [data-key="b1n"]').click()
    await tour.offer(others[0], "draw", f"{name} offer")
    await tour.button("Confirm").click()
    await tour.check(f"{name} waiting", ".breaker.spent")


@pytest.mark.slow
async def test_a_pass_and_a_hint(tour):
    walls = "a1n a1e a6n a7e f1e g1n f7e b7e"
    record = f"wallgo show 2 breaker pawns a1 a7 g1 g7 / c3 c5 e3 g6 walls {walls}:"
    await tour.open(f"/m/{await tour.client.open('wallgo', record=record, ai='easy')}")
    await expect(tour.button("Pass")).to_be_visible()
    await tour.check("pass")
    await tour.open(f"/m/{await tour.client.open('wallgo', record='korridor 2: e2 e8', ai='easy')}")
    await tour.check("alone", ".squares .target")
    await tour.button("Hint").click()
    await tour.check("hint", ".notice.asks")


@pytest.mark.slow
async def test_analysis_and_the_editor(tour):
    page = tour.page
    lines = [("line", f"wallgo show 2: d5 d3 e4 c3 {move}") for move in ("b2c2n", "f6f5s")]
    await tour.open(f"/analysis#{urlencode(lines)}")
    await tour.check("analysis", ".best .line")
    await page.locator(".why").first.click()
    await tour.check("analysis why", ".stepper")
    await page.goto("about:blank")
    lines = [("line", f"korridor 4: e2 {move}") for move in ("a3h", "b5")]
    await tour.open(f"/analysis#{urlencode(lines)}")
    await tour.check("analysis of four", ".stocks")
    for setup in ("korridor 4", "wallgo show 2"):
        await page.goto("about:blank")
        await tour.open(f"/editor#{urlencode({'line': f'{setup}:'})}")
        await tour.check(f"editor {setup}")


@pytest.mark.slow
async def test_a_review(tour, monkeypatch):
    hurry(monkeypatch)
    await tour.open(f"/analysis#{urlencode({'line': THROWN, 'page': 'review'})}")
    await tour.page.locator(".accuracies b", has_text="%").first.wait_for()
    await tour.page.locator(".moves button", has_text="g8").click()
    await tour.check("review")
    await tour.button("Find the better move").click()
    await tour.check("review search", ".squares .target")
    await tour.button("Reveal").click()
    await tour.check("review answer", ".stepper")
    await tour.button("Replay").click()
    await tour.check("replay", ".sides")


@pytest.mark.parametrize("game", LINES)
@pytest.mark.slow
async def test_a_drill(tour, game):
    member = await tour.served.member(1, "ann")
    cookie = {"name": COOKIE, "value": member.secret, "url": member.address}
    await tour.page.context.add_cookies([cookie])
    record = read_record(record_text(game, LINES[game]))
    await drilled(tour.served.services, 1, record, {8: 0.3})
    tour.served.ahead += DAY
    await tour.open("/drills")
    await tour.check(f"{game} drill")
    await tour.button("Reveal").click()
    await tour.check(f"{game} drill answer", ".stepper")


@pytest.mark.slow
async def test_a_puzzle(tour):
    served = tour.served
    while (attempt := served.services.puzzles.daily("wallgo")).puzzle.moves > 1:
        served.ahead += DAY
    await tour.open("/puzzle/wallgo")
    await tour.check("puzzle")
    wrong = next(m for m in attempt.state.legal_moves() if m != attempt.puzzle.solution)
    await click_move(tour, str(wrong))
    await tour.check("puzzle wrong", ".task.wrong")
    await tour.button("Try again").click()
    await click_move(tour, str(attempt.puzzle.solution))
    await tour.check("puzzle solved", ".task.right")
    await tour.button("Why?").click()
    await tour.check("puzzle solution", ".stepper")


@pytest.mark.parametrize("game", COURSES)
async def test_the_lessons(tour, game):
    await tour.open(f"/learn/{game}")
    for number, lesson in enumerate(COURSES[game].lessons, 1):
        if number > 1:
            await tour.button("Next lesson").click()
        await tour.check(f"lesson {game} {number}")
        await click_move(tour, str(lesson.example), pawn_of(lesson.state))
        await tour.check(f"lesson {game} {number} done", ".task.right")


async def click_move(tour, move, pawn=None):
    page = tour.page
    if len(move) == 3:
        await tour.button("Across" if move[2] == "h" else "Upright").click()
        if not await page.locator(f'.handle[aria-label$="{move}"]').count():
            await page.mouse.click(*await corner(page, move))
        await tour.button("Confirm").click()
        return
    if move[6:]:
        await tour.button("Break a wall").click()
        await page.locator(f'.slots [data-key="{move[6:]}"]').click()
    for name in filter(None, (pawn, move[:2], move[2:4])):
        await square(page, name).click()
    if move[4:]:
        side = {"n": "north", "e": "east", "s": "south", "w": "west"}[move[4]]
        await tour.button(f"wall {side}").click()
