"""What the bot posts in a server by itself: results, winners, final tables and puzzles."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord

from bot.accounts.preferences import ServerPreferences
from bot.chat.boards.announcer import nonce
from bot.chat.club import post_screens
from bot.chat.club.champions import crown, final_tables
from bot.chat.club.members import Members
from bot.chat.common import wording
from bot.chat.common.failures import DISCORD_FAILURES
from bot.chat.common.layout import Screen, build
from bot.chat.tournaments import announcements, words
from bot.club.chores import Chore
from bot.coach.streaks import day_of
from bot.i18n import speaking
from bot.matches.names import with_display_names
from bot.matches.parts.result import Unrated
from bot.scheduler.service import TryLater
from bot.services import Services
from bot.times import DAY
from bot.tournaments import standings


class Posts:
    def __init__(self, client: discord.Client, services: Services, members: Members) -> None:
        self._client = client
        self._members = members
        self._services = services

    def take_chores(self) -> None:
        chores = self._services.chores
        chores.register(Chore.RESULT, self._post_result)
        chores.register(Chore.TOURNAMENT, self._post_winner)
        chores.register(Chore.FINAL_TABLES, self._post_final_tables)
        chores.register(Chore.PUZZLE, self._post_puzzle)
        chores.register(Chore.CROWN, self._crown)

    async def _post_result(self, guild_id: int, match_id: int) -> None:
        services, server = self._services, await self._settings(guild_id)
        channel = self._channel(guild_id, server.results_place_id)
        match = await services.store.load(match_id)
        boards = [
            b for b in await services.boards.of_match(match_id) if b.place.club_id == guild_id
        ]
        if channel is None or not boards or match.stakes.unrated is Unrated.VOIDED:
            return
        if not await self._is_news_in(channel, boards[0].place.id):
            return

        async def screen() -> Screen:
            named = await with_display_names(services.preferences, match)
            return post_screens.result(named, wording.board_link(boards[0]))

        await self._post(channel, server, screen, Chore.RESULT, match_id)

    async def _post_winner(self, guild_id: int, tournament_id: int) -> None:
        services, server = self._services, await self._settings(guild_id)
        channel = self._channel(guild_id, server.results_place_id)
        tournament = await services.tournaments.store.load(tournament_id)
        if channel is None or not await self._is_news_in(channel, tournament.place_id):
            return

        async def screen() -> Screen:
            named = await words.with_display_names(services.preferences, tournament)
            return Screen([announcements.podium(named)])

        # A correction that changes the winner is posted too.
        if winners := [entrant.number for entrant in standings.winners(tournament)]:
            await self._post(channel, server, screen, Chore.TOURNAMENT, tournament_id, winners)

    async def _post_final_tables(self, guild_id: int, season: int) -> None:
        server = await self._settings(guild_id)
        if channel := self._channel(guild_id, server.results_place_id):
            tables = await final_tables(self._members, guild_id, season)

            async def screen() -> Screen:
                return await post_screens.final_tables(self._services.preferences, season, tables)

            await self._post(channel, server, screen, Chore.FINAL_TABLES, season)

    async def _post_puzzle(self, guild_id: int, day: int) -> None:
        services, server = self._services, await self._settings(guild_id)
        if server.puzzle_place_id is None:
            return
        today = day_of(services.now())
        following = max(day + 1, today)
        await services.chores.add(guild_id, Chore.PUZZLE, following, following * DAY)
        if day == today and (channel := self._channel(guild_id, server.puzzle_place_id)):

            async def screen() -> Screen:
                return await post_screens.puzzles(services, guild_id, day)

            await self._post(channel, server, screen, Chore.PUZZLE, day)

    async def _crown(self, guild_id: int, _number: int) -> None:
        role_id = (await self._settings(guild_id)).champion_role_id
        if guild := self._server(guild_id):
            await crown(self._members, guild, role_id)

    async def _settings(self, guild_id: int) -> ServerPreferences:
        self._services.preferences.drop_cached(guild_id)
        return await self._services.preferences.of_server(guild_id)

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
        guild = channel.guild
        place: object = guild.get_channel_or_thread(place_id)
        with suppress(*DISCORD_FAILURES):
            place = place or await guild.fetch_channel(place_id)
        if isinstance(place, discord.Thread):
            place = None if place.is_private() else place.parent
        if not isinstance(place, discord.abc.GuildChannel) or place_id == channel.id:
            return False
        readers = (role for role in guild.roles if channel.permissions_for(role).view_channel)
        return all(place.permissions_for(role).view_channel for role in readers)

    async def _post(
        self,
        channel: discord.TextChannel,
        server: ServerPreferences,
        screen: Callable[[], Awaitable[Screen]],
        *what: object,
    ) -> None:
        with speaking(server.language or server.managers_language):
            view, files = build(await screen())
        try:
            await channel.send(view=view, files=files, nonce=nonce(channel.id, *map(str, what)))
        except DISCORD_FAILURES as error:
            raise TryLater(error) from error
