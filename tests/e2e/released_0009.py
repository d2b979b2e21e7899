"""What commit d13227d left behind. tests/bot/storage/version_0009_maker.py tells the story."""

import re
from functools import partial
from unittest.mock import patch

import discord
from simcord import ChannelHandle

from bot.chat.common.layout import in_rows
from bot.devtools.simulation import interactions
from tests.e2e import released
from tests.e2e.club import Club
from tests.e2e.evening import Evening

load_dump = partial(released.load_dump, revision="0009")


class OldClub(Club):
    """The server and its public messages, under their old ids. Each match has a named channel."""

    def __init__(self, world, facts):
        self.env, self.world, self.facts = world.env, world, facts
        self.guild = self.env.create_guild(id=facts["guild"])
        world.grant(self.guild, manage_roles=True)
        roles = {}
        for name, holder in (("managers", "boss"), ("champion", "ann")):
            powers = discord.Permissions(manage_guild=name == "managers")
            with self._next_id(facts["roles"][name]):
                roles[holder] = [self.guild.create_role(name, permissions=powers)]
        for name, user_id in facts["users"].items():
            with self._next_id(user_id):
                user = self.env.create_user(name)
            setattr(self, name, self.guild.add_member(user, roles=roles.get(name, [])))
        self.places, self._by_id = {}, {}
        for channel in facts["channels"]:
            self._add_channel(*channel)
        for message in facts["messages"]:
            self._add_message(*message)

    def go(self, name):
        self.channel = self.places[name]

    def shown(self):
        """The id, text and buttons of the release's last message with buttons here."""
        ours = [m for m in self.facts["messages"] if m[1] == self.channel.id and m[3]]
        message_id, _place, text, buttons = ours[-1]
        return message_id, text, buttons

    def had_left(self):
        """The seconds that the release's board here showed when it stopped."""
        return int(re.search(r"<t:(\d+):R>", self.shown()[1])[1]) - self.facts["now"]

    def news(self, words=""):
        """The texts of the public messages here that the release did not post."""
        old = {message[0] for message in self.facts["messages"]}
        new = [m for m in self.channel.history() if m.id not in old and not m.flags.ephemeral]
        return [text for text in map(self.text, new) if words in text]

    async def tap_old(self, actor, label):
        """Press a button that the release drew, whatever its message shows by now."""
        message_id, _text, buttons = self.shown()
        message = self.env.backend.get_message(self.channel.id, message_id)
        answer = interactions.tap(self.env, actor, message, buttons[label])
        await self.env.settle()
        assert answer.acknowledged
        return answer

    def _add_channel(self, channel_id, name, kind, parent_id):
        backend = self.env.backend
        with self._next_id(channel_id):
            match discord.ChannelType(kind):
                case discord.ChannelType.category:
                    place = self.guild.create_category(name)
                case discord.ChannelType.text:
                    place = self.guild.create_text_channel(
                        name, category=self._by_id.get(parent_id)
                    )
                case discord.ChannelType.private:
                    name, place = "direct", self.fay.user.dm_channel
                case _:
                    thread = backend.create_thread(parent_id, name, backend.bot_user.id)
                    place = ChannelHandle(self.env, self.guild, thread)
        self.places[name.partition(" · ")[0]] = self._by_id[channel_id] = place
        if parent_id and backend.get_channel(parent_id).name == "locked":
            self.world.set_thread(channel_id, locked=True)

    def _add_message(self, message_id, channel_id, text, buttons):
        backend, looks = self.env.backend, {"content": text}
        if buttons:
            drawn = [
                {"type": 2, "style": 2, "label": label, "custom_id": target}
                for label, target in buttons.items()
            ]
            parts = [{"type": 10, "content": text}]
            parts += [{"type": 1, "components": row} for row in in_rows(drawn)]
            looks = {"components": parts, "flags": discord.MessageFlags(components_v2=True).value}
        with self._next_id(message_id):
            backend.create_message(channel_id, backend.bot_user.id, **looks)

    def _next_id(self, wanted):
        return patch.object(self.env.backend, "snowflake", return_value=wanted)


class OldEvening(Evening):
    """The tournament in the club's channel, from its next round on."""

    def __init__(self, club):
        self.club, self._first_seen = club, club.board
        self._by_id = {
            user_id: getattr(club, name) for name, user_id in club.facts["users"].items()
        }
        self._seen = {call.id for call in self.calls()}
