"""Ways to take part in a tournament, in either simulated Discord, by what its messages show."""

import re

from simcord import ChannelHandle

from bot.devtools.simulation.host import until


class Evening:
    def __init__(self, club, players):
        self.club = club
        self.people = [club.member(f"p{number}") for number in range(1, players + 1)]
        self._by_id = {person.id: person for person in self.people}
        self._seen = set()

    async def open(self, players=None, **options):
        """Ann organises, and does not play."""
        await self.club.slash(self.club.ann, "tournament", **options)
        self._first_seen = self.club.board
        for person in self.people[:players]:
            await self.tap(person, "Join")

    @property
    def message(self):
        return next(message for message in self.club.boards() if message.id == self._first_seen.id)

    @property
    def text(self):
        return self.club.text(self._first_seen)

    async def tap(self, person, label):
        return await self.club.tap(person, label, self.message)

    def places(self):
        channels = self.club.env.backend.channels.values()
        threads = [channel for channel in channels if channel.parent_id == self.club.channel.id]
        handles = (ChannelHandle(self.club.env, self.club.guild, thread) for thread in threads)
        return [self.club.channel, *handles]

    def calls(self):
        """As the simulator stores them, which is quick enough to poll."""
        channels = self.club.env.backend.messages.values()
        return [m for messages in channels for m in messages.values() if "is ready" in m.content]

    async def tables(self, count):
        """Wait for that many new calls, and follow the link in each."""
        assert await until(lambda: len(self.calls()) >= len(self._seen) + count, 120), self.text
        fresh = [call for call in self.calls() if call.id not in self._seen]
        assert len(fresh) == count
        self._seen |= {call.id for call in fresh}
        return [self._table(call) for call in fresh]

    def _table(self, call):
        channel_id, message_id = map(int, re.search(r"/(\d+)/(\d+)\)", call.content).groups())
        [place] = [place for place in self.places() if place.id == channel_id]
        people = [self._by_id[int(found)] for found in re.findall(r"<@(\d+)>", call.content)]
        assert set(call.mention_user_ids) == {person.id for person in people}
        return Table(self.club, place, message_id, people)


class Table:
    def __init__(self, club, place, message_id, people):
        self.club, self.place, self.people = club, place, people
        self._message_id = message_id

    @property
    def board(self):
        return next(message for message in self.place.history() if message.id == self._message_id)

    async def slash(self, person, name, **options):
        if hasattr(self.club, "host"):
            return await self.club.slash(person, name, where=self.place, **options)
        return await person.slash(self.place, name, **options)

    async def play(self, *moves):
        for person, move in zip(self.people, moves, strict=False):
            assert "You played" in self.club.text(await self.slash(person, "move", move=move))

    async def resign(self, *people):
        for person in people:
            assert "You resigned" in self.club.text(await self.slash(person, "resign"))

    async def won_by_the_first_to_join(self):
        """They move first, since a forfeit scores only for someone who is there."""
        winner, *others = sorted(self.people, key=lambda person: person.id)
        if "I am here" in self.club.buttons(self.board):
            moves = "e2 e8" if "Korridor" in self.club.text(self.board) else "d5 d3 c4 e4"
            # From a group the runner-up goes on too.
            scoring = [winner, *others[:-1][:1]]
            await self.play(*moves.split()[: max(map(self.people.index, scoring)) + 1])
        await self.resign(*reversed(others))
