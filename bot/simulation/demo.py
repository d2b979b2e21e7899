"""The demo's server, channel and players, on simcord's preview page."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import discord
import simcord
from simcord.preview import Preview

from bot.app import create_bot
from bot.settings import Settings, SettingsError
from bot.simulation import SETTLE_SECONDS, interactions

TICK_SECONDS = 1.0
LONGEST_TICK_SECONDS = 60.0
"""A laptop that wakes from sleep need not run every sweep that it missed."""

WELCOME = (
    "**Welcome!** This is the real bot in a simulated Discord. Type `/` below and pick a command:\n"
    "- `/wallgo` with `ai` set to `easy` plays Wall Go against the AI, and `/korridor` likewise\n"
    "- `/wallgo` with `opponent` set to `Friend` lets you play both sides: "
    "switch the viewer to Friend to accept, and back for each turn\n"
    "- `/tutorial` teaches a game in a few moves, and `/help` lists the rest\n"
    "-# On a first run the AI is still compiling, so its first move may take a minute. "
    "This page shows no progress while the bot works: a review appears after about 15 seconds."
)


class DemoPage:
    def __init__(self, env: simcord.Env, preview: Preview) -> None:
        self.url = preview.url
        self.env = env
        self.preview = preview
        self._between_actions = interactions.lock_page_actions(preview)

    async def keep_time(self) -> None:
        """The simulator's clock stands still unless it is moved."""
        last = time.monotonic()
        while True:
            await asyncio.sleep(TICK_SECONDS)
            now = time.monotonic()
            await self.advance(min(now - last, LONGEST_TICK_SECONDS))
            last = now

    async def advance(self, seconds: float) -> None:
        async with self._between_actions:
            requests = len(self.env.http_requests)
            await self.env.advance_time(seconds)
            # A refresh makes the page refuse a tap that is on its way, so do it only for news.
            if len(self.env.http_requests) > requests:
                await self.preview.refresh()


@asynccontextmanager
async def demo_page(settings: Settings, port: int) -> AsyncIterator[DemoPage]:
    async with AsyncExitStack() as stack:
        bot = create_bot(settings)
        env = await stack.enter_async_context(
            simcord.run(bot, settle_timeout=SETTLE_SECONDS, check_errors=False)
        )
        stack.push_async_callback(bot.close)
        env.backend.bot_user.name = "wallgo"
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
