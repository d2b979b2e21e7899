"""The real bot, in processes of its own, against the strict Discord on loopback.

Nothing settles here: an action returns with its answer, and `sees` waits for what follows.
"""

import asyncio

from bot.devtools.simulation import interactions
from bot.devtools.simulation.host import until
from bot.devtools.soak.audit import stored_matches
from bot.storage.database import Database
from tests.e2e.club import Club


class LiveClub(Club):
    def __init__(self, host):
        super().__init__(host.discord.env)
        self.host, self.discord, self.world = host, host.discord, host.discord.world
        self.clock = host.discord.clock
        self.bot = None

    async def start(self, **settings):
        """Start a process. Several may run, as with `SHARD_COUNT="2", SHARD_IDS="1"`."""
        self.bot = await self.host.start(**settings)
        return self.bot

    async def restart(self, downtime=0, *, kill=False, **settings):
        await self.bot.stop(kill=kill)
        self.clock.skip(downtime)
        return await self.start(**settings)

    def server_on_shard(self, shard, count=2):
        stamp = (self.env.backend.snowflake() >> 22) // count * count - count + shard
        return self.env.create_guild(id=stamp << 22 | 1000 + len(self.env.backend.guilds))

    async def slash(self, actor, name, /, where=None, **options):
        channel = where or self.channel
        return await self.answer(interactions.slash(self.env, actor, channel, name, **options))

    async def tap(self, actor, label, message=None):
        assert await until(lambda: self._shown(message) and label in self.buttons(message)), label
        target = self.buttons(message)[label]
        return await self.answer(interactions.tap(self.env, actor, self._message(message), target))

    async def choose(self, actor, placeholder, *values, message=None):
        message = self._message(message)
        menus = interactions.menus(self.env, message)
        [target] = [menu["custom_id"] for menu in menus if menu.get("placeholder") == placeholder]
        return await self.answer(interactions.tap(self.env, actor, message, target, values=values))

    async def play(self, *moves):
        for move in moves:
            assert await until(self.mover)
            await super().play(move)
            await self.sees(f"`{move}`", seconds=25)

    async def answer(self, sent):
        """Wait for more than "thinking…"."""
        assert await self.discord.timing(sent, 60), f"no answer in time: {self.host.log[-5:]}"
        assert await until(lambda: not (sent.response and sent.response.flags.loading))
        return sent

    async def until(self, condition, seconds=60):
        assert await until(condition, seconds), self.host.log[-5:]

    async def let_pass(self, seconds):
        """At ten times the real speed or more, whatever the clock's speed is otherwise."""
        usual, end = self.clock.speed, self.clock.now() + seconds
        self.clock.speed = max(usual, 10)
        await self.until(lambda: self.clock.now() >= end)
        self.clock.speed = usual

    def deadline(self):
        return super().deadline() + self.clock.now() - self.clock.host_time()

    async def matches(self):
        db = await Database.open(self.host.database_url)
        try:
            return sorted(await stored_matches(db), key=lambda match: match.id)
        finally:
            await db.close()

    async def until_stored(self, condition):
        for _ in range(300):
            if condition(await self.matches()):
                return
            await asyncio.sleep(0.2)
        raise AssertionError(self.host.log[-5:])

    async def sees(self, words, where=None, seconds=60):
        """Wait for a public message with these words, and return the latest."""

        def found():
            return [m for m in (where or self.channel).history() if words in self.text(m)]

        assert await until(found, seconds), (words, self.host.log[-5:])
        return found()[-1]

    async def picture(self, message=None):
        return self.env.backend.cdn.get(self._message(message).attachments[0].url)

    def _shown(self, message):
        return message is not None or self.boards()
