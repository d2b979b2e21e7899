"""What the released commit left behind: its databases, and the Discord in which it ran."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import asyncpg
import discord

from bot.chat.common.layout import in_rows
from bot.devtools.simulation import interactions
from bot.storage.address import Address
from tests.e2e.club import Club

DUMPS = Path(__file__).parents[1] / "bot" / "storage"
PRIVATE = ("puzzle", "review", "more menu")


async def load_dump(url, revision="0002"):
    """Fill an empty database as the release did. Returns the ids and buttons that go with it."""
    file = Address.parse(url).file
    dump = DUMPS / (f"version_{revision}.sql" if file else f"version_{revision}_postgres.sql")
    if file:
        with closing(sqlite3.connect(file)) as database:
            database.executescript(dump.read_text(encoding="utf-8"))
    else:
        database = await asyncpg.connect(url)
        await database.execute(dump.read_text(encoding="utf-8"))
        await database.close()
    return json.loads(dump.with_suffix(".json").read_text(encoding="utf-8"))


class OldClub(Club):
    """The server, its members and its messages, under the ids that the dump has for them."""

    def __init__(self, env, facts):
        self.env, self.facts, backend = env, facts, env.backend
        self.guild = env.create_guild(id=facts["guild"])
        with self._next_id(facts["channel"]):
            self.channel = self.guild.create_text_channel("games")
        for name, user_id in facts["users"].items():
            with self._next_id(user_id):
                user = env.create_user(name)
            setattr(self, name, self.guild.add_member(user))
        with self._next_id(facts["thread"]):
            backend.create_thread(self.channel.id, "match", backend.bot_user.id)
        with self._next_id(facts["direct"]):
            backend.get_dm_channel(self.bob.id)
        for name, board in facts["boards"].items():
            buttons = [
                {"type": 2, "style": 2, "label": label, "custom_id": target}
                for label, target in board["buttons"].items()
            ]
            parts = [{"type": 10, "content": name}]
            parts += [{"type": 1, "components": row} for row in in_rows(buttons)]
            flags = discord.MessageFlags(components_v2=True, ephemeral=name in PRIVATE).value
            with self._next_id(board["message"]):
                backend.create_message(
                    board["channel"], backend.bot_user.id, None, components=parts, flags=flags
                )

    def old(self, name):
        board = self.facts["boards"][name]
        return self.env.backend.get_message(board["channel"], board["message"])

    async def tap_old(self, actor, name, label, values=None):
        """Press a button that the release drew, whatever its message shows by now."""
        target = self.facts["boards"][name]["buttons"][label]
        answer = interactions.tap(self.env, actor, self.old(name), target, values=values)
        await self.env.settle()
        assert answer.acknowledged, target
        if answer.ephemeral or answer.followups:
            assert "does not work any more" not in self.text(answer), target
        return answer

    def _next_id(self, wanted):
        return patch.object(self.env.backend, "snowflake", return_value=wanted)
