"""Presses whatever the bot shows, to reach every screen without being told the way."""

from collections import Counter, deque

import discord
from simcord.components import walk_components

from bot.devtools.simulation import interactions

Kind = discord.ComponentType
# These end what other screens need, so they wait until the rest has been seen, in this order.
LAST = (
    *("answer", "answer-chosen", "give-up", "solution", "dismiss", "leave", "cancel-seek"),
    "drill-drop",
    *("tournament-leave", "tournament-withdraw", "tournament-remove", "tournament-result"),
    *("block", "abort", "resign", "end", "void", "reset", "bar", "start-season"),
    *("ladder-close", "tournament-cancel"),
    "forget",
)
# These would take the explorer to another language or shut it out.
NEVER = ("set:language", "set-server:language", "choose-setting:places")
BUTTONS_OF_A_ROUTE = 2
"""On one message. Each setting, and each page of the viewer, counts as a route of its own."""
MOST_TRIES = 4


class Explorer:
    def __init__(self, club, people, picks):
        """`picks` is what to choose in a menu that Discord fills, and what to type in a form."""
        self.tried = Counter()
        self._env, self._people, self._picks = club.env, people, picks
        self._read, self._tries, self._seen = {}, Counter(), set()
        self._waiting = {turn: deque() for turn in ("", *LAST)}

    def look(self):
        """Note the buttons of every message that is new or has changed. False if there is none."""
        messages = (m for channel in self._env.backend.messages.values() for m in channel.values())
        fresh = [m for m in messages if m.components and self._read.get(m.id) is not m.components]
        for message in fresh:
            self._read[message.id] = message.components
            self._note(message)
        return bool(fresh)

    async def explore(self):
        """A button that leads to no screen is tried again, by someone else or somewhere else."""
        while waiting := next((each for each in self._waiting.values() if each), None):
            kind, person, message, part = waiting.popleft()
            is_there = message.id in self._env.backend.messages[message.channel_id]
            if is_there and self._tries[kind] < MOST_TRIES:
                led_on = await self.press(person, message, part["custom_id"], self._values(part))
                self._tries[kind] += MOST_TRIES if led_on else 1

    async def press(self, person, message, target, values=None):
        answer = interactions.tap(self._env, person, message, target, values=values)
        await self._env.settle()
        assert answer.acknowledged, target
        self.tried[target.split(":")[0]] += 1
        if form := answer.modal:
            field = form["components"][0]["component"]["custom_id"]
            await person.submit_modal(answer, {field: self._picks["typed"]})
            self.tried[form["custom_id"].split(":")[0]] += 1
        return self.look()

    def _note(self, message):
        places = Counter()
        for part in walk_components(message.components):
            target = part.get("custom_id")
            if not target or part.get("disabled") or target.startswith(NEVER):
                continue
            route, *arguments = target.split(":")
            name = (route, *arguments[:1]) if "set" in route else (route,)
            name += (arguments[3],) if route == "view" else ()
            kind = (*name, places[name] % BUTTONS_OF_A_ROUTE)
            places[name] += 1
            for person in self._people:
                sighting = (kind, person.id, message.id)
                if message.visible_to(person.id) and sighting not in self._seen:
                    self._seen.add(sighting)
                    queue = self._waiting[route if route in LAST else ""]
                    queue.append((kind, person, message, part))

    def _values(self, part):
        if part["type"] == Kind.button.value:
            return None
        if part["type"] == Kind.select.value:
            return [part["options"][-1]["value"]]
        return [str(self._picks[Kind(part["type"])])]
