"""A simulated server with four members, and ways to play in it as they would."""

import asyncio
import re
from functools import partial
from unittest.mock import patch

from bot.app import WallGoBot, create_bot
from bot.devtools.simulation import interactions
from bot.workers.ai_worker import AiWorker
from engine.record import read_record

# For two players, and again for four: legal moves that end nothing.
OPENINGS = {"wallgo": ["d5", "d3", "e4", "c3"], "korridor": ["e2", "e8", "e3", "e7"]}
GROUP_OPENINGS = {"wallgo": ["b2", "b6", "f6", "f2"], "korridor": ["e2", "b5", "e8", "h5"]}


class Club:
    def __init__(self, env):
        self.env = env
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("games")
        self.ann, self.bob, self.cat, self.dan = map(self.member, ["ann", "bob", "cat", "dan"])

    def member(self, name, **options):
        return self.guild.add_member(self.env.create_user(name), **options)

    def boards(self, channel=None):
        """The public messages that carry a match, oldest first."""
        history = (channel or self.channel).history()
        return [m for m in history if m.components and not m.flags.ephemeral]

    @property
    def board(self):
        return self.boards()[-1]

    def text(self, message=None):
        """The text of a message, of the answer to an action, or of the latest board."""
        return interactions.text(self.env, self._message(message))

    def buttons(self, message=None):
        """The enabled buttons' `custom_id`s by label."""
        return {
            b["label"]: b["custom_id"]
            for b in interactions.buttons(self.env, self._message(message))
        }

    def all_buttons(self, message=None):
        return [
            button["custom_id"] for button in interactions.buttons(self.env, self._message(message))
        ]

    async def picture(self, message=None):
        return await self._message(message).attachments[0].read()

    async def tap(self, actor, label, message=None):
        message = self._message(message)
        return await actor.click(message, custom_id=self.buttons(message)[label])

    async def slash(self, actor, name, /, **options):
        return await actor.slash(self.channel, name, **options)

    async def challenge(self, game, host=None, guest=None, **options):
        """A running match in which the host (Ann) moves first against the guest (Bob)."""
        host, guest = host or self.ann, guest or self.bob
        await self.slash(host, game, opponent=guest, **{"first": "me", **options})
        await self.tap(guest, "Accept")

    async def under_way(self, game, **options):
        """A challenge in which both have moved, so that it will have a result. Ann is to move."""
        await self.challenge(game, **options)
        await self.play(*OPENINGS[game])

    async def gather(self, game, people, ais=(), **options):
        """A running match from a lobby, seated in the order given."""
        await self.slash(people[0], game, **{"first": "me", **options})
        for person in people[1:]:
            await self.tap(person, "Join")
        for level in ais:
            await self.choose(people[0], "Add AI", level)
        await self.tap(people[0], "Start")

    async def choose(self, actor, placeholder, *values, message=None):
        message = self._message(message)
        [menu] = [
            m for m in interactions.menus(self.env, message) if m.get("placeholder") == placeholder
        ]
        return await actor.select(message, list(values), custom_id=menu["custom_id"])

    async def record(self, actor=None):
        return read_record(self.text(await self.slash(actor or self.ann, "record")))

    async def moves(self, actor=None):
        return [str(move) for move in (await self.record(actor)).moves]

    def mover(self, message=None):
        """The member whom the board names as the one to move, if any."""
        named = re.search(r"\*\*(\w+)\*\* to move", self.text(message))
        return getattr(self, named[1]) if named else None

    async def play(self, *moves):
        for move in moves:
            answer = await self.slash(self.mover(), "move", move=move)
            assert "You played" in self.text(answer), self.text(answer)

    async def more(self, actor, label):
        return await self.tap(actor, label, await self.tap(actor, "More"))

    async def last_button(self, game, actor):
        """Tap up to the last button of the opening's first move, and return its `custom_id`."""
        if game == "wallgo":
            await self.tap(actor, "d")
        return self.buttons()[OPENINGS[game][0]]

    def notices(self, words=""):
        """The bot's public messages without a board that hold these words."""
        history = self.channel.history()
        return [m for m in history if m.author.bot and not m.components and words in m.content]

    def pinged(self, message):
        return self.env.backend.get_message(message.channel.id, message.id).mention_user_ids

    def deadline(self, message=None):
        return int(re.search(r"<t:(\d+):R>", self.text(message))[1]) - self.env.now().timestamp()

    def hold_the_ai(self):
        """Make every AI of this bot think until the returned event is set."""
        worker, release = self.env.bot.services.worker, asyncio.Event()
        worker.run = partial(self._after(release, AiWorker.run), worker)
        reviews = self.env.bot.services.reviews
        at_once, later = reviews.ask, self._after(release, reviews.ask)
        reviews.ask = lambda *args, **wait: (at_once if wait else later)(*args, **wait)
        # simcord's time stands still until a tap is answered, so no wait for the AI would end.
        self.env.bot.services.quick_replies.after = lambda match: asyncio.sleep(0, match)
        return release

    async def restart(self, downtime=0):
        await self.env.bot.close()
        if downtime:
            await self.env.advance_time(downtime)
        # simcord gives a starting bot five seconds, so its owed work has to wait until after.
        started = asyncio.Event()
        with (
            patch.object(AiWorker, "run", self._after(started, AiWorker.run)),
            patch.object(
                WallGoBot, "on_shard_ready", self._after(started, WallGoBot.on_shard_ready)
            ),
        ):
            await self.env.restart_bot(create_bot())
        started.set()
        await self.env.settle()

    def _after(self, event, run):
        async def held(*args, **options):
            await self.env.external_wait(event.wait(), reason="held by the test")
            return await run(*args, **options)

        return held

    def _message(self, message):
        if message is None:
            return self.board
        if hasattr(message, "followups"):
            return message.followups[-1] if message.followups else message.response
        return message
