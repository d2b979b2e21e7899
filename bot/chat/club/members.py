"""Asking Discord who is still in a server. By id, that needs no privileged intent."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import discord
from cachetools import TTLCache

from bot.accounts.names import cleaned
from bot.chat.boards.members import find_channel
from bot.chat.common.failures import DISCORD_FAILURES, UNKNOWN_MEMBER, code_of
from bot.chat.common.layout import in_rows
from bot.chat.common.permissions import channels_instead
from bot.club.directory import Directory
from bot.club.pools import Pool
from bot.matches.limits import Allowance
from bot.places import Place
from bot.services import Services
from bot.times import MINUTE

_PATIENCE_SECONDS = 1.5
_ANSWERS_REMEMBERED = 10_000
_IN_A_QUERY = 100


class _Answer(NamedTuple):
    """It has neither if Discord did not say."""

    member: discord.Member | None = None
    has_left: bool = False


class Members(Directory):
    def __init__(self, client: discord.Client, services: Services) -> None:
        self._client = client
        self.services = services
        # A shard may send 120 requests a minute, and the clocks need some of them.
        self._for_a_shard = Allowance(40, MINUTE)
        self._for_a_server = Allowance(20, MINUTE)
        self._answers: TTLCache[tuple[int, int], asyncio.Task[_Answer]] = TTLCache(
            _ANSWERS_REMEMBERED, MINUTE, services.now
        )

    async def name_for_member(self, club_id: int, user_id: int) -> str | None:
        member = (await self._answer(club_id, user_id)).member
        return cleaned(member.guild.name or "") if member else None

    async def shuts_out(self, place: Place, user_id: int) -> bool:
        member, has_left = await self._answer(place.club_id or 0, user_id)
        if member and (channel := member.guild.get_channel_or_thread(place.id)):
            return not channel.permissions_for(member).view_channel
        return has_left

    async def is_timed_out(self, club_id: int, user_id: int) -> bool:
        member = (await self._answer(club_id, user_id)).member
        return member is not None and member.is_timed_out()

    async def lets_games_start(self, place: Place) -> bool:
        listed = (await self.services.preferences.of_server(place.club_id)).places
        if listed and (guild := self._client.get_guild(place.club_id or 0)):
            with suppress(*DISCORD_FAILURES):
                return not channels_instead(guild, await find_channel(guild, place.id), listed)
        return True

    async def who_left(self, club_id: int, user_ids: Sequence[int]) -> set[int]:
        """A rung hangs on it, so whoever is missing from a list is also asked after by name."""
        missing: list[int] = []
        for some in in_rows(user_ids, _IN_A_QUERY):
            if (found := await self._ask(club_id, some)) is None:
                break
            missing += [user_id for user_id in some if user_id not in found]
        return {user_id for user_id in missing if (await self._fetch(club_id, user_id)).has_left}

    async def _answer(self, club_id: int, user_id: int) -> _Answer:
        """Discord is asked once a minute at most, however many pages want to know."""
        if (asking := self._answers.get((club_id, user_id))) is None:
            asking = asyncio.create_task(self._fetch(club_id, user_id))
            self._answers[club_id, user_id] = asking
        await asyncio.wait([asking], timeout=_PATIENCE_SECONDS)
        return asking.result() if asking.done() else _Answer()

    async def _fetch(self, guild_id: int, user_id: int) -> _Answer:
        client = self._client
        try:
            # Another process may hold that server's shard.
            guild = client.get_guild(guild_id) or await client.fetch_guild(guild_id)
            return _Answer(await guild.fetch_member(user_id))
        except DISCORD_FAILURES as error:
            return _Answer(has_left=code_of(error) == UNKNOWN_MEMBER)

    async def check(self, pool: Pool, offset: int = 0) -> bool:
        """False if Discord could not be asked. The table then stays as it was last found."""
        return await self.services.standings.check_members(
            pool, offset, partial(self._ask, pool.club_id)
        )

    async def _ask(self, guild_id: int, user_ids: Sequence[int]) -> dict[int, str] | None:
        guild = self._client.get_guild(guild_id)
        if guild is None or guild.unavailable:
            return None
        if not (self._for_a_server.spend(guild.id) and self._for_a_shard.spend(guild.shard_id)):
            return None
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                found = await guild.query_members(
                    user_ids=list(user_ids), limit=len(user_ids), cache=False
                )
        except (*DISCORD_FAILURES, discord.ClientException, TimeoutError):
            return None
        return {member.id: member.display_name for member in found}
