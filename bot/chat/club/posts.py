"""What the bot posts in a server by itself: results, winners, final tables, puzzles, digests."""

from collections.abc import Awaitable, Callable
from functools import partial

import discord

from bot.accounts.preferences import ServerPreferences
from bot.chat.boards.announcer import nonce
from bot.chat.club import post_screens
from bot.chat.club.champions import crown, final_tables, take_role
from bot.chat.club.digest import digest
from bot.chat.club.members import Members
from bot.chat.club.readers import Readers
from bot.chat.common.failures import DISCORD_FAILURES
from bot.chat.common.layout import Screen, build
from bot.chat.tournaments import announcements, words
from bot.club.chores import Chore
from bot.club.digests import Week
from bot.i18n import _, speaking
from bot.matches.names import with_display_names
from bot.matches.parts.result import Unrated
from bot.scheduler.service import TryLater
from bot.services import Services
from bot.times import DAY, day_of
from bot.tournaments import formats

Work = Callable[[int, ServerPreferences, int], Awaitable[None]]


class Posts:
    def __init__(self, client: discord.Client, services: Services, members: Members) -> None:
        self._client = client
        self._members = members
        self._services = services

    def take_chores(self) -> None:
        for chore, work in (
            (Chore.RESULT, self._post_result),
            (Chore.VOID, self._post_void),
            (Chore.TOURNAMENT, self._post_winner),
            (Chore.FINAL_TABLES, self._post_final_tables),
            (Chore.PUZZLE, self._post_puzzle),
            (Chore.DIGEST, self._post_digest),
            (Chore.CROWN, self._crown),
        ):
            self._services.chores.register(chore, partial(self._do, work))
        self._services.chores.register(Chore.TAKE_ROLE, self._take_role)

    async def _do(self, work: Work, guild_id: int, number: int) -> None:
        self._services.preferences.drop_cached(guild_id)
        server = await self._services.preferences.of_server(guild_id)
        with speaking(server.language or server.managers_language):
            await work(guild_id, server, number)

    async def _post_result(self, guild_id: int, server: ServerPreferences, match_id: int) -> None:
        services, channel = self._services, self._channel(guild_id, server.results_place_id)
        match = await services.store.load(match_id)
        boards = await services.boards.of_match(match_id)
        board = next((board for board in boards if board.place.club_id == guild_id), None)
        if channel is None or board is None or match.stakes.unrated is Unrated.VOIDED:
            return
        if await self._is_news_in(channel, board.place.id):
            named = await with_display_names(services.preferences, match)
            await _post(channel, post_screens.result(named, board), Chore.RESULT, match_id)

    async def _post_void(self, guild_id: int, server: ServerPreferences, match_id: int) -> None:
        """A line of its own, since the message with the result is not kept track of."""
        channel = self._channel(guild_id, server.results_place_id)
        boards = await self._services.boards.of_match(match_id)
        board = next((board for board in boards if board.place.club_id == guild_id), None)
        if channel and board and await self._is_news_in(channel, board.place.id):
            line = _("Match #{number} is void.").format(number=match_id)
            await _post(channel, Screen([line]), Chore.VOID, match_id)

    async def _post_winner(self, guild_id: int, server: ServerPreferences, number: int) -> None:
        channel = self._channel(guild_id, server.results_place_id)
        tournament = await self._services.tournaments.store.load(number)
        if channel is None or not await self._is_news_in(channel, tournament.place_id):
            return
        # A correction that changes the winner is posted too.
        if winners := [entrant.number for entrant in formats.winners(tournament)]:
            named = await words.with_display_names(self._services.preferences, tournament)
            podium = await announcements.podium(named)
            screen = Screen([podium.text, *podium.parts])
            await _post(channel, screen, Chore.TOURNAMENT, number, winners)

    async def _post_final_tables(
        self, guild_id: int, server: ServerPreferences, season: int
    ) -> None:
        if channel := self._channel(guild_id, server.results_place_id):
            tables = await final_tables(self._members, guild_id, season)
            screen = await post_screens.final_tables(self._services.preferences, season, tables)
            await _post(channel, screen, Chore.FINAL_TABLES, season)

    async def _post_puzzle(self, guild_id: int, server: ServerPreferences, day: int) -> None:
        if server.puzzle_place_id is None:
            return
        services, today = self._services, day_of(self._services.now())
        following = max(day + 1, today)
        await services.chores.add(guild_id, Chore.PUZZLE, following, following * DAY)
        if day == today and (channel := self._channel(guild_id, server.puzzle_place_id)):
            screen = await post_screens.puzzles(services, guild_id, day)
            await _post(channel, screen, Chore.PUZZLE, day)

    async def _post_digest(self, guild_id: int, server: ServerPreferences, _number: int) -> None:
        if server.digest_place_id is None:
            return
        services, this_week = self._services, Week.of(self._services.now())
        await services.chores.add(guild_id, Chore.DIGEST, 0, this_week.end)
        channel, week = self._channel(guild_id, server.digest_place_id), Week(this_week.number - 1)
        if channel and (screen := await digest(services, guild_id, server, week, Readers(channel))):
            async with services.digests.sending(guild_id, week) as is_due:
                if is_due:
                    await _post(channel, screen, Chore.DIGEST, week.number)

    async def _crown(self, guild_id: int, server: ServerPreferences, _number: int) -> None:
        if guild := self._server(guild_id):
            await crown(self._members, guild, server.champion_role_id)

    async def _take_role(self, guild_id: int, user_id: int, role_id: int) -> None:
        if guild := self._server(guild_id):
            await take_role(guild, user_id, role_id)

    def _server(self, guild_id: int) -> discord.Guild | None:
        """None if the bot has left it."""
        guild = self._client.get_guild(guild_id)
        if guild.unavailable if guild else not self._client.is_ready():
            raise TryLater("the server is unavailable")
        return guild

    def _channel(self, guild_id: int, channel_id: int | None) -> discord.TextChannel | None:
        guild = self._server(guild_id) if channel_id else None
        channel = guild.get_channel(channel_id or 0) if guild else None
        return channel if isinstance(channel, discord.TextChannel) else None

    async def _is_news_in(self, channel: discord.TextChannel, place_id: int) -> bool:
        """Not where it was announced anyway, nor to readers who could not have watched it."""
        return place_id != channel.id and await Readers(channel).could_watch(place_id)


async def _post(channel: discord.TextChannel, screen: Screen, *what: object) -> None:
    view, files = build(screen)
    try:
        await channel.send(view=view, files=files, nonce=nonce(channel.id, *map(str, what)))
    except DISCORD_FAILURES as error:
        raise TryLater(error) from error
