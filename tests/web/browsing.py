"""Pages in Chromium, and three ways to make any move on them: by finger, mouse and keyboard."""

import asyncio
import re

from playwright.async_api import expect

from bot.web.common.site import COOKIE

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
DESKTOP = {"viewport": {"width": 1100, "height": 700}}
SIDES = {"n": "north", "e": "east", "s": "south", "w": "west"}
PATIENCE_MILLISECONDS = 60_000

expect.set_options(timeout=PATIENCE_MILLISECONDS)


class Browser:
    def __init__(self, chromium):
        self.chromium, self.faults = chromium, []

    async def page(self, address, device=PHONE, client=None, **options):
        """With a `client`, it is signed in as that one. Animations are off: they cost time."""
        context = await self.chromium.new_context(**{"reduced_motion": "reduce"} | device | options)
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        if client:
            cookie = {"name": COOKIE, "value": client.secret, "url": client.address}
            await context.add_cookies([cookie])
        page = await context.new_page()
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._hear)
        if address:
            await page.goto(address)
        return page

    def _hear(self, message):
        if re.search("Content Security Policy|Trusted", message.text):
            self.faults.append(message.text)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def square(page, name):
    return page.locator(f'.squares [data-key="{name}"]')


async def middle(locator):
    box = await locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def corner(page, name):
    """The middle of the fence that is named after a square."""
    beyond = chr(ord(name[0]) + 1) + str(int(name[1]) + 1)
    (x0, y0), (x1, y1) = await middle(square(page, name[:2])), await middle(square(page, beyond))
    return (x0 + x1) / 2, (y0 + y1) / 2


async def moves_shown(page, count):
    await expect(page.locator(".moves li")).to_have_count(count)


class Hand:
    """`pawn` is where the mover stands in Korridor."""

    def __init__(self, page):
        self.page, self.drags = page, False

    async def play(self, move, pawn=None):
        await self.page.locator(
            ".squares .own, .squares .target, .controls .confirm"
        ).first.wait_for()
        if move == "pass":
            await self.press(button(self.page, "Pass"))
        elif len(move) == 3:
            await self.fence(move)
        elif len(move) == 2:
            await (self.walk(pawn, move) if pawn else self.choose(move))
        else:
            if broken := move[6:]:
                await self.press(button(self.page, "Break a wall"))
                await self.press(button(self.page, f"Break wall {SIDES[broken[2]]}, {broken[:2]}"))
            await self.walk(move[:2], move[2:4])
            await self.build(move[4])

    async def choose(self, name):
        await self.press(square(self.page, name))

    async def walk(self, start, end):
        """Every other walk is a drag."""
        self.drags = not self.drags
        if self.drags and start != end:
            await self.drag(*[await middle(square(self.page, name)) for name in (start, end)])
        else:
            await self.choose(start)
            await self.choose(end)

    async def build(self, side):
        await self.press(button(self.page, f"wall {SIDES[side]}"))

    async def fence(self, name):
        """Dragged from the stock, and turned if that was the wrong way up."""
        x, y = await corner(self.page, name)
        stock = await middle(button(self.page, "Across"))
        await self.drag(stock, (x, y + self.lift))
        if not await button(self.page, f"Fence {name}").count():
            await self.press(button(self.page, "Rotate"))
        await self.press(button(self.page, "Confirm"))


class Finger(Hand):
    lift = 44
    _session = None

    async def press(self, locator):
        await self.tap(await middle(locator))

    async def tap(self, point):
        await self.page.touchscreen.tap(*point)

    async def touch(self, kind, *points):
        self._session = self._session or await self.page.context.new_cdp_session(self.page)
        touches = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(points)]
        await self._session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    async def drag(self, start, *path):
        await self.touch("touchStart", start)
        for point in path:
            await self.touch("touchMove", point)
        # Lifted in mid-swing it is a fling, and Chromium spends the next tap on stopping that.
        await asyncio.sleep(0.12)
        await self.touch("touchEnd")


class Mouse(Hand):
    lift = 0

    async def press(self, locator):
        await self.page.mouse.click(*await middle(locator))

    async def drag(self, start, *path):
        await self.page.mouse.move(*start)
        await self.page.mouse.down()
        for point in path:
            await self.page.mouse.move(*point, steps=2)
        await self.page.mouse.up()


class Keyboard(Hand):
    """Keys alone: nothing here sets the focus. The board must have a1 at the bottom left."""

    async def focused(self):
        return await self.page.evaluate("document.activeElement.ariaLabel ?? ''")

    async def press(self, locator):
        await locator.wait_for()
        await self.tab_to(locator)
        await self.page.keyboard.press("Enter")

    async def tab_to(self, locator):
        for _ in range(30):
            order = await locator.evaluate(
                "it => document.activeElement.compareDocumentPosition(it)"
            )
            if not order:
                return
            await self.page.keyboard.press("Tab" if order & 4 else "Shift+Tab")
        raise AssertionError(f"Tab never reaches {locator}")

    async def arrows(self, start, end):
        files, ranks = ord(end[0]) - ord(start[0]), int(end[1]) - int(start[1])
        keys = ["Right"] * files + ["Left"] * -files + ["Up"] * ranks + ["Down"] * -ranks
        for key in keys:
            await self.page.keyboard.press(f"Arrow{key}")

    async def choose(self, name):
        await self.tab_to(self.page.locator('.squares [tabindex="0"]'))
        await self.arrows(await self.focused(), name)
        await self.page.keyboard.press("Enter")

    async def walk(self, start, end):
        await self.choose(start)
        await self.choose(end)

    async def build(self, side):
        arrow = {"n": "Up", "e": "Right", "s": "Down", "w": "Left"}[side]
        await self.page.keyboard.press(f"Arrow{arrow}")
        await self.page.keyboard.press("Enter")

    async def fence(self, name):
        await self.tab_to(self.page.locator('.squares [tabindex="0"]'))
        await self.page.keyboard.press("h")
        await self.arrows((await self.focused()).split()[1], name)
        if name[2] == "v":
            await self.page.keyboard.press("r")
        await self.page.keyboard.press("Enter")
