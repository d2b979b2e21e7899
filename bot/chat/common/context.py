"""One interaction: who asked, in which language, and the ways to answer."""

import asyncio
import logging
import time
import zlib
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

import discord

from bot.accounts.names import cleaned
from bot.accounts.preferences import PlayerPreferences
from bot.background import logged
from bot.boards.model import Board, Reach
from bot.chat.boards.announcer import pinging
from bot.chat.boards.channel_boards import ChannelBoards
from bot.chat.boards.token_boards import TOKEN_SECONDS, reach_of
from bot.chat.common import wording
from bot.chat.common.attachments import Way, editing
from bot.chat.common.failures import DISCORD_FAILURES
from bot.chat.common.layout import Screen, build
from bot.chat.help.welcome import nothing_yet
from bot.i18n import _, language_of, speaking
from bot.matches.model import Match
from bot.matches.names import with_display_names
from bot.matches.parts.seats import Player
from bot.matches.service import Caller
from bot.pacing import asker, give_way
from bot.places import NO_CLUB, Place
from bot.refusals import Refused
from bot.services import Services
from bot.storage.errors import StorageError
from bot.wording.refusals import failure
from engine.errors import RefusalError

log = logging.getLogger(__name__)

T = TypeVar("T")

_DEFER_AFTER_SECONDS = 2.0
"""Discord wants a first answer within 3 seconds, whatever we are waiting for."""
_LATEST_UPLOAD_SECONDS = 1.0
_LARGEST_QUICK_UPLOAD_BYTES = 250_000


class Denied(Exception):
    """A refusal that only Discord's users meet, so it is worded where it is raised."""


class NothingYet(Denied):
    """The caller has no match for this, so the answer offers ways to start one."""


def outdated_button() -> Denied:
    return Denied(
        _("That button does not work any more. Use its command again, or `/board` for a match.")
    )


def name_of(user: discord.User | discord.Member) -> str:
    """The first of their names that shows at all."""
    return cleaned(user.display_name) or cleaned(user.global_name or "") or user.name


class Context:
    def __init__(self, interaction: discord.Interaction[Any]) -> None:
        self.interaction = interaction
        self.services: Services = interaction.client.services
        self.surface: ChannelBoards = interaction.client.surface
        self.user_id = interaction.user.id
        self.preferences = PlayerPreferences()
        self.answered = False
        """Whether the caller has seen anything more than a deferral."""
        self.asked = ""
        """The command or route, under which the time of its answer is noted."""
        self.tapped_a_board = False
        self.afterwards = AsyncExitStack()
        """Unwound once the caller has their answer, even if that is a refusal."""
        self._sending = asyncio.Lock()
        self._posted = False
        """Whether the first answer was a new message, which `update` then edits."""
        self._arrived_at = time.perf_counter()
        self._made_at = interaction.client.arrivals.made_at(interaction.id, self.services.now())

    @property
    def player(self) -> Player:
        return Player.person(self.user_id, name_of(self.interaction.user))

    @property
    def caller(self) -> Caller:
        name, way = name_of(self.interaction.user), self.interaction.guild_id or NO_CLUB
        return Caller(self.user_id, name, self.fingerprint, way, self._made_at)

    @property
    def is_owner(self) -> bool:
        return self.user_id in self.interaction.client.owners

    @property
    def channel_id(self) -> int:
        return self.interaction.channel_id or 0

    @property
    def reach(self) -> Reach:
        return reach_of(self.interaction)

    @property
    def club_id(self) -> int | None:
        """This server, if the bot is in it. No other has ratings or settings."""
        return self.interaction.guild_id if self.reach is Reach.FULL else None

    @property
    def token(self) -> dict[str, Any]:
        """The fields of a board that this interaction's token is to reach."""
        until = self.services.store.now() + TOKEN_SECONDS
        return {"token": self.interaction.token, "token_until": until, "token_message_id": None}

    @property
    def fingerprint(self) -> int:
        """The same in two overlapping processes, which each get every tap and command."""
        return self.interaction.id ^ zlib.crc32(str(self.interaction.data).encode())

    @property
    def language(self) -> str | None:
        return self.preferences.language or language_of(self.interaction.locale)

    @property
    def public_language(self) -> str | None:
        """For what everyone here sees: the server's in Discord if it chose one, or the caller's."""
        guild, locale = self.interaction.guild, self.interaction.guild_locale
        # Only a Community server can choose, and all others are reported as American English.
        is_community = guild is not None and "COMMUNITY" in guild.features
        chose = is_community or locale is not discord.Locale.american_english
        return (language_of(locale) if chose else None) or self.language

    @property
    def chosen(self) -> list[str]:
        """The values picked in a menu."""
        data: Any = self.interaction.data or {}
        return [str(value) for value in data.get("values", [])]

    @property
    def typed(self) -> str:
        """What was written in a form with one field."""
        data: Any = self.interaction.data or {}
        match data.get("components"):
            case [{"component": dict(entry)}]:
                return str(entry.get("value") or "")
        raise outdated_button()

    @property
    def on_private_message(self) -> bool:
        message = self.interaction.message
        return message is not None and message.flags.ephemeral and not self.tapped_a_board

    def new_board(self, *, wants_thread: bool = False) -> Board:
        """A board for this channel. Where nobody else can see it, it is the caller's own."""
        board = Board(
            place=Place(self.interaction.guild_id, self.channel_id),
            language=self.public_language,
            wants_thread=wants_thread,
            reach=self.reach,
            # A direct message needs it too, if its owner shares no server with the bot.
            **({} if self.club_id else self.token),
        )
        is_shared = board.is_public and not board.in_bots_dm
        return board if is_shared else replace(board, user_id=self.user_id)

    async def load_preferences(self) -> None:
        with suppress(StorageError):
            self.preferences = await self.services.preferences.of_player(self.user_id)

    async def named(self, match: Match) -> Match:
        return await with_display_names(self.services.preferences, match)

    async def sign_in(self) -> None:
        """For someone who takes a seat."""
        user = self.interaction.user
        await self.services.accounts.of_discord_user(user.id, user.global_name or user.name)

    def choice_from(self, choices: Mapping[str, T]) -> T:
        """What the one value picked in a menu stands for."""
        if len(self.chosen) != 1 or self.chosen[0] not in choices:
            raise outdated_button()
        return choices[self.chosen[0]]

    async def tell(self, message: str | Screen) -> int:
        """Answer in private, with a new message. Returns its id."""
        return await self._send(message, private=True)

    async def post(self, screen: Screen, ping: discord.AllowedMentions | None = None) -> int:
        """Answer in public, with a new message that pings only those given. Returns its id."""
        return await self._send(screen, private=False, ping=ping)

    async def update(self, screen: Screen) -> None:
        """Replace the message that was tapped, or the one that answered the command."""
        interaction, attachments = self.interaction, self.surface.attachments
        tapped = interaction.message if not self._posted else None
        if tapped and not self.answered:
            attachments.seen(tapped)
        message_id = tapped.id if tapped else None
        way: Way = interaction.guild_id, "answer"
        if not attachments.has(way, message_id, screen):
            await self._defer_a_slow_upload(screen)
        async with self._sending:
            await attachments.edit(way, message_id, screen, editing(interaction))
            self._note_answer()

    async def show_privately(self, message: str | Screen) -> None:
        """Replace the private message that was tapped, or else answer with a new one."""
        if self.on_private_message:
            await self.update(Screen([message]) if isinstance(message, str) else message)
        else:
            await self.tell(message)

    async def defer(self) -> None:
        async with self._sending:
            if not self.interaction.response.is_done():
                with suppress(*DISCORD_FAILURES):
                    await self.interaction.response.defer(ephemeral=True)

    async def think(self) -> None:
        """Show that a slow private answer is on its way, which deferring a tap does not."""
        async with self._sending:
            if not self.interaction.response.is_done():
                await self.interaction.response.defer(ephemeral=True, thinking=True)
                self._posted = True

    def _note_answer(self) -> None:
        if self.asked and not self.answered:
            self.services.upkeep.vitals.answered(self.asked, time.perf_counter() - self._arrived_at)
        self.answered = True

    async def _defer_a_slow_upload(self, screen: Screen) -> None:
        """Nothing can be deferred once an upload has begun, so a large or late one waits for it."""
        size = screen.picture_bytes
        is_late = time.perf_counter() - self._arrived_at > _LATEST_UPLOAD_SECONDS
        if size > _LARGEST_QUICK_UPLOAD_BYTES or (size and is_late):
            await self.defer()

    async def _send(
        self, message: str | Screen, *, private: bool, ping: discord.AllowedMentions | None = None
    ) -> int:
        if isinstance(message, Screen):
            await self._defer_a_slow_upload(message)
        async with self._sending:
            interaction = self.interaction
            content: dict[str, Any] = {"content": message}
            if isinstance(message, Screen):
                view, files = build(message)
                content = {"view": view, "files": files, "allowed_mentions": ping or pinging()}
            is_thinking = not self.answered and (self._posted or not interaction.message)
            if not interaction.response.is_done():
                response = await interaction.response.send_message(ephemeral=private, **content)
                self._posted = True
                message_id = response.message_id or (await interaction.original_response()).id
            elif private and is_thinking:
                if "files" in content:
                    content["attachments"] = content.pop("files")
                message_id = (await interaction.edit_original_response(**content)).id
            else:
                if is_thinking:
                    # A deferral is private, and the first follow-up would take its place.
                    await interaction.edit_original_response(content="👇")
                sent = await interaction.followup.send(ephemeral=private, wait=True, **content)
                message_id = sent.id
            if isinstance(message, Screen) and not private:
                self.surface.attachments.sent(message_id, message)
            self._note_answer()
            return message_id


@asynccontextmanager
async def serve(interaction: discord.Interaction[Any]) -> AsyncIterator[Context]:
    """Run a handler in the caller's language, answer in time, and turn errors into replies."""
    ctx = Context(interaction)
    deferrals: list[asyncio.Task[None]] = []
    timer = asyncio.get_running_loop().call_later(
        _DEFER_AFTER_SECONDS, lambda: deferrals.append(asyncio.create_task(ctx.defer()))
    )
    answered = asyncio.get_running_loop().create_future()
    ctx.services.answering.add(answered)
    handler = asyncio.current_task()
    # Left to go on after a shutdown, it would meet a closed database and a closed connection.
    answered.add_done_callback(lambda _done: answered.cancelled() and handler and handler.cancel())
    asker.set(ctx.user_id)
    if interaction.guild_id:
        ctx.services.electorate.saw(ctx.user_id, interaction.guild_id)
    try:
        await give_way()
        await ctx.load_preferences()
        with speaking(ctx.language):
            try:
                yield ctx
            except DISCORD_FAILURES as error:
                log.warning("an answer did not reach Discord: %s", error)
            except Exception as error:
                with suppress(*DISCORD_FAILURES):
                    await ctx.tell(_explain(error))
    finally:
        timer.cancel()
        ctx.services.answering.discard(answered)
        if not answered.done():
            answered.set_result(None)
        await asyncio.gather(*deferrals)
        await logged("the end of an interaction", ctx.afterwards.aclose())


async def within_allowance(interaction: discord.Interaction[Any]) -> bool:
    """Count a tap or a command, and refuse it past the limit."""
    if interaction.client.services.taps.spend(interaction.user.id):
        return True
    if interaction.type is not discord.InteractionType.autocomplete:
        async with serve(interaction):
            raise Denied(_("That is too fast. Wait a few seconds, then try again."))
    return False


def _explain(error: Exception) -> str | Screen:
    if isinstance(error, NothingYet):
        return nothing_yet(str(error))
    if isinstance(error, Denied):
        return str(error)
    if isinstance(error, Refused):
        return wording.refused(error)
    if isinstance(error, RefusalError):
        return wording.refusal(error)
    return failure(error, "an interaction")
