import asyncio
import os
import shutil
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from aiohttp.test_utils import TestServer as MockServer
from playwright.async_api import async_playwright

from bot.devtools.simulation.web_client import WebClient, http_session
from bot.services import Services
from bot.settings import Settings
from bot.web.accounts import discord_app
from bot.web.common.site import Site
from bot.web.server import WebServer
from tests.e2e.conftest import _lasting_worker, _no_unexpected_errors, shared_worker  # noqa: F401
from tests.web.browsing import Browser
from tests.web.fake_discord import BOT_TOKEN, CLIENT_ID, CLIENT_SECRET, FakeDiscord

PACKAGES = Path(__file__).parents[2] / "node_modules"
QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")


class Served:
    """The services and the touch board in this process, on a clock that the test can put on."""

    def __init__(self, http):
        self.http, self.ahead, self.port = http, 0, 0
        self._ring = asyncio.Event()

    async def start(self, site=None):
        async def sleep(seconds):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ring.wait(), seconds)

        self.services = await Services.open(Settings(), lambda: time.time() + self.ahead, sleep)
        self.server = WebServer(self.services, site or Site())
        await self.server.start(self.port)
        await self.services.start()
        self.port = self.server.port
        self.address = f"http://127.0.0.1:{self.port}"

    def ring(self):
        """Have every timer run now, as the next poll would."""
        self._ring.set()
        self._ring = asyncio.Event()

    async def let_pass(self, seconds):
        """In steps too small to look like a stall."""
        for _ in range(seconds * 4):
            self.ahead += 0.25
            await self.services.heartbeat.beat()
        self.ring()

    async def stop(self):
        await self.services.stop_clocks()
        await self.server.close()
        await self.services.close()

    async def restart(self, site=None):
        await self.stop()
        await self.start(site)

    def client(self):
        return WebClient(self.http, self.address)

    async def guest(self, name):
        return await self.client().as_guest(name)

    async def member(self, user_id, name):
        """A Discord user, signed in."""
        await self.services.accounts.of_discord_user(user_id, name)
        return WebClient(self.http, self.address, await self.services.sign_ins.sign_in(user_id))

    async def table(self, game="korridor", **options):
        """Two guests, by an invitation link. The first is to move."""
        self.ann, self.bob = await self.guest("ann"), await self.guest("bob")
        self.match_id = await self.ann.open(game, players=2, **options)
        self.key = (await self.ann.post(f"matches/{self.match_id}/key"))["key"]
        first = await self.ann.watch(self.match_id)
        second = await self.bob.watch(self.match_id, key=self.key)
        assert await second.ask("join") is None
        assert await first.ask("start") is None
        await second.until(lambda: second.view["status"] == "playing")
        return first, second

    async def stored(self, match_id=None):
        return await self.services.store.load(match_id or self.match_id)


@pytest.fixture
async def served(ready_database):
    async with http_session() as http:
        served = Served(http)
        await served.start()
        yield served
        await served.stop()


@pytest.fixture
async def discord(served, monkeypatch):
    """The touch board has a client secret, for this stand-in."""
    fake = FakeDiscord()
    fake.redirect = f"{served.address}/discord"
    settings = Settings(
        public_url=served.address,
        web_guests=True,
        discord_token=BOT_TOKEN,
        discord_client_secret=CLIENT_SECRET,
    )
    async with MockServer(fake.app) as server:
        monkeypatch.setattr(discord_app, "DISCORD_API", str(server.make_url("/api")))
        monkeypatch.setattr(discord_app, "AUTHORIZE", str(server.make_url("/oauth2/authorize")))
        await served.restart(Site.of(settings, CLIENT_ID))
        yield fake


def _required(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


@pytest.fixture
def packages():
    _required(PACKAGES.exists(), "What package.json lists")
    return PACKAGES


@pytest.fixture
def whole_browser():
    """The headless shell opens a page for a fraction of its cost."""
    return False


@pytest.fixture
async def browser(whole_browser):
    """A real Chromium. A script error or a breach of the security policy fails the test."""
    names = ("chromium", "chromium-browser", "google-chrome")
    program = _required(next(filter(None, map(shutil.which, names)), None), "Chromium")
    async with async_playwright() as playwright:
        flags = [f"--disable-{name}" for name in QUIET]
        launch = {"executable_path": program, "args": flags}
        shell = None if whole_browser else shutil.which("chromium-headless-shell")
        lighter = {"executable_path": shell or program}
        browser = Browser(await playwright.chromium.launch(**launch | lighter))
        browser.with_profile = partial(playwright.chromium.launch_persistent_context, **launch)
        yield browser
        await browser.chromium.close()
    assert not browser.faults
