"""The Discord client: wires the parts together, and passes Discord's events to them."""

import asyncio
import logging
from collections.abc import Iterable
from typing import Any

import discord
from discord.ext import tasks

from bot.accounts.preferences import Preferences
from bot.chat import routes
from bot.chat.channel_boards import DiscordStage
from bot.chat.command_tree import Commands
from bot.chat.failures import DISCORD_FAILURES
from bot.chat.permissions import INVITE_PERMISSIONS
from bot.chat.screens.pictures import painter, warm_up_pictures
from bot.coach.service import Coach
from bot.matches.model import Match
from bot.matches.service import Steward
from bot.matches.store import MatchStore
from bot.matches.sweep import Sweep
from bot.services import Services
from bot.settings import Settings, load_settings
from bot.storage.database import Database, StorageError
from bot.storage.schedule import Shards
from bot.workers.ai_worker import AiWorker

log = logging.getLogger(__name__)

_LONGEST_RATE_LIMIT_WAIT = 30.0
_LAST_ANSWERS_SECONDS = 3.0


def create_bot(settings: Settings | None = None, *, auto_shard: bool = False) -> "WallGoBot":
    """The client, set up from the environment and not yet logged in.

    It has one shard unless the settings say otherwise, or `auto_shard` lets Discord choose.
    """
    return WallGoBot(settings or load_settings(), auto_shard=auto_shard)


def invite_url(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=INVITE_PERMISSIONS)


class WallGoBot(discord.AutoShardedClient):
    services: Services

    def __init__(self, settings: Settings, *, auto_shard: bool) -> None:
        shards: dict[str, Any] = {
            "shard_count": settings.shard_count or (None if auto_shard else 1)
        }
        if settings.shard_ids:
            shards["shard_ids"] = settings.shard_ids
        super().__init__(
            # Messages are only counted, to tell when talk has buried a board.
            intents=discord.Intents(guilds=True, guild_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=_LONGEST_RATE_LIMIT_WAIT,
            **shards,
        )
        # Discord echoes every edit of a board, and discord.py would parse each for nobody.
        self._connection.parsers["MESSAGE_UPDATE"] = lambda _data: None
        self.settings = settings
        self.tree = Commands(self)
        self._connected: set[int] = set()
        self._sweeping = asyncio.Lock()
        self._sweeper = tasks.loop(seconds=settings.sweep_seconds)(self.sweep)
        self._shutdown: asyncio.Task[None] | None = None

    async def setup_hook(self) -> None:
        db = await Database.open(self.settings.database_url)
        store = MatchStore(db, lambda: discord.utils.utcnow().timestamp())
        preferences, worker = Preferences(db), AiWorker(bot_is_busy=lambda: painter.is_busy)
        stage = DiscordStage(self, preferences)
        steward = Steward(store, worker, stage)
        self.services = Services(db, store, preferences, worker, stage, steward, Coach(db, worker))
        self._sweep = Sweep(store, steward, self.settings.sweep_seconds)
        if self.settings.warm_up:
            worker.start_warm_up()
            warm_up_pictures()
        try:
            await self.tree.sync_if_changed(db)
        except DISCORD_FAILURES as error:
            log.warning("the slash commands stay as Discord knows them: %s", error)
        self._sweeper.start()

    async def close(self) -> None:
        self._shutdown = self._shutdown or asyncio.create_task(self._close_services())
        try:
            await self._shutdown
        finally:
            await super().close()

    async def _close_services(self) -> None:
        self._connected.clear()
        # No new taps come in, and those in hand are answered while there is still a database.
        await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        async with self._sweeping:
            self._sweeper.cancel()
        if hasattr(self, "services"):
            await self.services.coach.close()
            if self.services.answering:
                await asyncio.wait(self.services.answering, timeout=_LAST_ANSWERS_SECONDS)
            await self.services.steward.close()
            await self.services.worker.close()
            painter.stop_process()
            await self.services.db.close()

    async def sweep(self) -> None:
        async with self._sweeping:
            try:
                await self._sweep.run(Shards(tuple(sorted(self._connected)), self.shard_count or 1))
            except StorageError as error:
                log.warning("the sweep will try again: %s", error)
            except Exception:
                log.exception("the sweep will try again")

    async def on_shard_ready(self, shard_id: int) -> None:
        if self._shutdown is None:
            self._connected.add(shard_id)
            await self.sweep()

    on_shard_resumed = on_shard_ready

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._connected.discard(shard_id)

    async def on_interaction(self, interaction: discord.Interaction[Any]) -> None:
        if interaction.type in (
            discord.InteractionType.component,
            discord.InteractionType.modal_submit,
        ):
            await routes.dispatch(interaction)

    async def on_message(self, message: discord.Message) -> None:
        if not message.flags.ephemeral:
            self.services.stage.heard(message)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._close_matches(await self.services.store.open_in(channel.id))

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._close_matches(await self.services.store.open_in(event.thread_id))

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._close_matches(await self.services.store.open_in_guild(guild.id))

    async def _close_matches(self, matches: Iterable[Match]) -> None:
        for match in matches:
            await self.services.steward.close_gone(match)
