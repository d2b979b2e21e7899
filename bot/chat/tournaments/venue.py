"""Tournaments through their channel: nothing here needs an interaction's token."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

import discord

from bot.boards.model import Board
from bot.boards.surface import BoardBarred, BoardFailed, BoardGone
from bot.chat.boards.announcer import nonce, pinging
from bot.chat.boards.channel_boards import ChannelBoards
from bot.chat.common import wording
from bot.chat.common.failures import DISCORD_FAILURES
from bot.chat.common.layout import Screen, build, classic_row
from bot.chat.common.threads import NoThread, Threads
from bot.chat.tournaments import announcements, events, words
from bot.chat.tournaments.look import Message
from bot.chat.tournaments.looks import look_of
from bot.chat.tournaments.screens import tournament_screen
from bot.club.chores import Chore
from bot.i18n import speaking
from bot.matches.model import Match
from bot.places import Place
from bot.services import Services
from bot.tournaments.model import Announcement, AnnouncementKind, Hours, Table, Tournament


class ChannelVenue:
    def __init__(
        self, client: discord.Client, services: Services, boards: ChannelBoards, threads: Threads
    ) -> None:
        self._client = client
        self._services = services
        self._preferences = services.preferences
        self._boards = boards
        self._threads = threads
        self._starting_a_thread = asyncio.Lock()

    async def show(self, tournament: Tournament) -> int:
        screen = await tournament_screen(self._services, tournament)
        channel = self._client.get_partial_messageable(tournament.place_id)
        old = channel.get_partial_message(tournament.message_id) if tournament.message_id else None
        with self._boards.reported(place := _place(tournament)):
            if old and (await self._boards.edited(place, screen) or tournament.call_off):
                return old.id
            view, files = build(screen)
            facts = ("tournament", tournament.id, tournament.created_at, tournament.message_id)
            sent = await channel.send(view=view, files=files, nonce=nonce(*facts))
            self._boards.attachments.sent(sent.id, screen)
        if old:
            with suppress(*DISCORD_FAILURES):
                await old.delete()
        return sent.id

    async def announce(self, tournament: Tournament, announcement: Announcement) -> None:
        named = await words.with_display_names(self._preferences, tournament)
        with speaking(await words.language(self._preferences, tournament)):
            messages = await announcements.messages(named, announcement)
        for index, message in enumerate(messages):
            facts = ("tournament", tournament.id, tournament.created_at, announcement.serial, index)
            await self._say(tournament, message, nonce(*facts))
        if announcement.kind is AnnouncementKind.FINISHED:
            await self._services.chores.add(tournament.club_id, Chore.TOURNAMENT, tournament.id)
        is_dethroned = tournament.ended_at and tournament.ladder.champion
        if announcement.kind is AnnouncementKind.NEW_CHAMPION or is_dethroned:
            await self._services.chores.add(tournament.club_id, Chore.CROWN)

    async def who_left(self, club_id: int, user_ids: Sequence[int]) -> set[int]:
        return await self._services.directory.who_left(club_id, user_ids)

    async def is_allowed(self, tournament: Tournament) -> bool:
        place = Place(tournament.club_id, tournament.place_id)
        return await self._services.directory.lets_games_start(place)

    async def thread_for(self, tournament: Tournament, table: Table) -> int | None:
        """A table keeps its thread from round to round, as Discord allows few new ones."""
        channel = self._client.get_channel(tournament.place_id)
        if not isinstance(channel, discord.TextChannel):
            return None
        me = channel.guild.me
        allowed = channel.permissions_for(me)
        if not (allowed.create_public_threads and allowed.send_messages_in_threads):
            return None
        with speaking(await words.language(self._preferences, tournament)):
            name = f"{words.table_name(table)} · {words.plain_title(tournament)}"
        for thread in channel.threads:
            if (thread.name, thread.owner_id) == (name, me.id) and not thread.locked:
                return thread.id
        # In turn, so that each request knows whether the one before it was the last allowed.
        async with self._starting_a_thread:
            with suppress(NoThread):
                return await self._threads.start(channel, name)
        return None

    async def call(self, tournament: Tournament, table: Table, match: Match, board: Board) -> None:
        named = await words.with_display_names(self._preferences, tournament)
        with speaking(await words.language(self._preferences, tournament)):
            message = announcements.call(tournament, table, match, board)
            link = wording.linked_title(match, board)
            signposts = look_of(tournament).signposts(named, table, link)
        # A board that nobody can use stops its own clock, and tells its players so.
        with suppress(BoardBarred, BoardGone):
            await self._send(board, message, nonce("call", match.id, match.origin.created_at))
        for signpost in signposts:
            with suppress(BoardFailed):
                once = nonce("signpost", match.id, match.origin.created_at, signpost.place_id)
                await self._send(_thread(tournament, signpost), signpost, once)

    async def list_as_event(self, tournament: Tournament, hours: Hours | None) -> None:
        with speaking(await words.language(self._preferences, tournament)):
            await events.keep_in_step(self._client, tournament, hours, self._services.now())

    async def _say(self, tournament: Tournament, message: Message, once: int) -> None:
        """A thread that is gone or locked is no reason to call the tournament off."""
        if message.place_id not in (None, tournament.place_id):
            with suppress(BoardBarred, BoardGone):
                await self._send(_thread(tournament, message), message, once)
                return
        await self._send(_place(tournament), message, once)

    async def _send(self, place: Board, message: Message, once: int) -> None:
        channel = self._client.get_partial_messageable(place.place.id)
        allowed = pinging(*message.pinged)
        with self._boards.reported(place):
            if message.parts:
                view, files = build(Screen([message.text, *message.parts], framed=False))
                await channel.send(view=view, files=files, nonce=once, allowed_mentions=allowed)
            else:
                row = classic_row(message.buttons)
                await channel.send(message.text, view=row, nonce=once, allowed_mentions=allowed)


def _place(tournament: Tournament) -> Board:
    return Board(place=tournament.place, message_id=tournament.message_id)


def _thread(tournament: Tournament, message: Message) -> Board:
    return Board(place=Place(tournament.club_id, message.place_id or 0, tournament.place_id))
