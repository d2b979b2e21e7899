"""The demo's server, channel and players, on simcord's preview page."""

import asyncio
import textwrap
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime
from typing import Any

import discord
import simcord
from simcord.preview import Preview

from bot.app import create_bot
from bot.chat.common.threads import NoThread
from bot.devtools.demo.typed_commands import Mistyped, read_command
from bot.devtools.simulation import SETTLE_SECONDS, interactions
from bot.settings import Settings, SettingsError

TICK_SECONDS = 1.0
LONGEST_TICK_SECONDS = 60.0
"""A laptop that wakes from sleep need not run every sweep that it missed."""
_COUNTDOWN_EVERY_SECONDS = 5
_COUNTDOWN_WITHIN_SECONDS = 11 * 60
_LONGEST_DESCRIPTION = 26
"""More would push Send off a phone's screen."""

WELCOME = (
    "**Welcome!** This is the real bot in a simulated Discord. Try typing:\n"
    "- `/wallgo ai:easy` or `/korridor ai:easy`\n"
    "- `/wallgo opponent:Friend`, then view as Friend to play both sides\n"
    "- `/tutorial` or `/help`\n"
    "-# Unlike Discord, this page has no threads or direct messages, counts down in steps of five "
    "seconds, and waits while the bot works: up to a minute for the AI's first move ever."
)


class DemoPage:
    def __init__(self, env: simcord.Env, preview: Preview) -> None:
        self.url = preview.url
        self.env = env
        self.preview = preview
        self._live = interactions.LivePage(preview, self.heard)
        self._since_countdown = 0.0

    async def keep_time(self) -> None:
        """The simulator's clock stands still unless it is moved."""
        last = time.monotonic()
        while True:
            await asyncio.sleep(TICK_SECONDS)
            now = time.monotonic()
            await self.advance(min(now - last, LONGEST_TICK_SECONDS))
            last = now

    async def advance(self, seconds: float) -> None:
        async with self._live.between_actions:
            requests = len(self.env.http_requests)
            await self.env.advance_time(seconds)
            self._since_countdown += seconds
            methods = {request.method for request in self.env.http_requests[requests:]} - {"GET"}
            # A refresh makes the page refuse a tap that is on its way, as it must after an edit.
            if "PATCH" in methods:
                await self.preview.refresh()
            elif methods or self._since_countdown >= _COUNTDOWN_EVERY_SECONDS:
                self._since_countdown = 0
                if (counting := self._live.counting_down(_COUNTDOWN_WITHIN_SECONDS)) or methods:
                    self._live.redraw(counting)

    async def heard(self, sender: simcord.MemberActor, text: str) -> None:
        """The page sends a command as chat, unless it was picked from the list."""
        if not text.lstrip().startswith("/"):
            return
        channel, commands = self.preview.channel, self.env.backend.commands[None].values()
        try:
            name, options = read_command(text, commands, self.preview.viewers)
            await sender.slash(channel, name, **options)
        except (Mistyped, simcord.SetupError) as error:
            await self.env.bot.get_partial_messageable(channel.id).send(str(error)[:500])


async def _refuse_thread(on: object, name: str) -> int:
    raise NoThread("This page cannot show threads.")


def _shorten_descriptions(commands: Iterable[dict[str, Any]]) -> None:
    for command in commands:
        command["description"] = textwrap.shorten(
            command.get("description") or "", _LONGEST_DESCRIPTION, placeholder="…"
        )
        _shorten_descriptions(command.get("options") or ())


@asynccontextmanager
async def demo_page(settings: Settings, port: int) -> AsyncIterator[DemoPage]:
    async with AsyncExitStack() as stack:
        bot = create_bot(settings)
        env = await stack.enter_async_context(
            simcord.run(bot, settle_timeout=SETTLE_SECONDS, check_errors=False)
        )
        stack.push_async_callback(bot.close)
        env.backend.bot_user.name = "wallgo"
        interactions.set_date(env, datetime.now(UTC))
        bot.threads.start = _refuse_thread  # type: ignore[method-assign]
        _shorten_descriptions(env.backend.commands[None].values())
        guest, friend = env.create_user("Guest"), env.create_user("Friend")
        guild = env.create_guild("wallgo demo")
        channel = guild.create_text_channel("games")
        admin = guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
        viewers = [guild.add_member(guest, roles=[admin]), guild.add_member(friend)]
        await env.settle()
        await bot.get_partial_messageable(channel.id).send(WELCOME)
        try:
            preview = await stack.enter_async_context(
                env.preview(channel, viewers=viewers, layout="channel", port=port)
            )
        except (OSError, simcord.SetupError) as error:
            raise SettingsError(f"The demo's page cannot start: {error}") from error
        yield DemoPage(env, preview)
