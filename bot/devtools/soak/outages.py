"""The faults of the soak that keep players from their boards for longer than a short clock."""

import asyncio
from functools import partial
from random import Random

from discord import Permissions
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from bot.devtools.simulation import interactions
from bot.devtools.simulation.host import START_SECONDS, until
from bot.devtools.simulation.players import Board, Crowd, Table
from bot.devtools.soak.faults import STRIKE_SECONDS, Fault
from bot.times import HOUR

OUTAGE_SECONDS = 45
AFTER_A_JUMP_SECONDS = 15
EDITS_USED_UP_SECONDS = 25


class DiscordOutages:
    def __init__(self, crowd: Crowd, random: Random) -> None:
        self._crowd = crowd
        self._discord = crowd.discord
        self._random = random

    def faults(self) -> list[Fault]:
        return [
            Fault("traffic stalled", 3, self._stall),
            Fault("server unavailable", 3, self._lose_the_server),
            Fault("thread locked", 3, self._lock_a_thread),
            Fault("bot shut out of a channel", 2, self._shut_out),
            Fault("host's clock set back", 3, partial(self._jump, -HOUR), True),
            Fault("host's clock set forward", 3, partial(self._jump, HOUR), True),
            Fault("a channel's edits used up", 4, self._use_up_edits, True),
            Fault("gateway dropped", 2, partial(self._drop, resumable=True)),
            Fault("gateway's session lost", 1, partial(self._drop, resumable=False)),
        ]

    async def _last(self, seconds: float = OUTAGE_SECONDS) -> None:
        await self._discord.clock.sleep(seconds)

    async def _stall(self) -> bool:
        with self._discord.network.stalled():
            await self._last()
        return True

    async def _lose_the_server(self) -> bool:
        guild = next(iter(self._crowd)).people[0].guild
        self._discord.world.start_outage(guild)
        await self._last()
        self._discord.world.end_outage(guild)
        return True

    async def _lock_a_thread(self) -> bool:
        """Half the time, a player brings the board out of it."""

        def in_threads() -> list[tuple[Table, Board]]:
            shown = [(table, board) for table in self._crowd for board in table.boards.values()]
            return [
                (table, board) for table, board in shown if board.channel_id != table.channel.id
            ]

        if not in_threads():
            pair = next(table for table in self._crowd if len(table.people) > 1)
            pair.open_match(clock="30s", thread=True)
        if not await until(in_threads, STRIKE_SECONDS):
            return False
        table, board = self._random.choice(in_threads())
        self._discord.world.set_thread(board.channel_id, locked=True)
        await self._last()
        if self._random.random() < 0.5:
            asked = interactions.slash(self._discord.env, table.people[0], table.channel, "board")
            await self._discord.timing(asked, STRIKE_SECONDS)
        self._discord.world.set_thread(board.channel_id, locked=False)
        return True

    async def _shut_out(self) -> bool:
        backend, channel = self._discord.env.backend, self._random.choice(list(self._crowd)).channel
        blind = Permissions(view_channel=True).value
        backend.set_overwrite(
            channel.id, Overwrite(backend.bot_user.id, OverwriteType.MEMBER, deny=blind)
        )
        await self._last()
        backend.delete_overwrite(channel.id, backend.bot_user.id)
        return True

    async def _jump(self, seconds: float) -> bool:
        self._discord.clock.set_host_clock(seconds)
        await self._last(AFTER_A_JUMP_SECONDS)
        return True

    async def _use_up_edits(self) -> bool:
        """In the channel that the most matches share."""
        channels = [table.channel.id for table in self._crowd]
        limits = self._discord.rate_limits
        seconds = EDITS_USED_UP_SECONDS / self._discord.clock.speed
        before = limits.refused["edits"]
        limits.exhaust("edits", max(channels, key=channels.count), seconds)
        await asyncio.sleep(seconds)
        return limits.refused["edits"] > before

    async def _drop(self, *, resumable: bool) -> bool:
        await self._discord.gateway.drop(resumable=resumable)
        return await until(lambda: self._discord.sessions, START_SECONDS)
