"""The open pages of each match. Each is sent the latest state when it can take it."""

from collections.abc import Iterator
from contextlib import contextmanager

import orjson

from bot.background import logged
from bot.i18n import _
from bot.matches.changes import Changed
from bot.matches.model import Match
from bot.matches.parts.seats import Chair
from bot.services import Services
from bot.web.common.topics import Feed, Page, batches, wake
from bot.web.matches.catalogue import engine_choices
from bot.web.matches.views import match_view
from bot.wording.words import AI_IS_BUSY


class Room:
    def __init__(self, services: Services, match: Match) -> None:
        self._services = services
        self.match = match
        self.feeds: set[Feed] = set()
        self.elsewhere: set[int] = set()
        """The players who have it open on another process."""
        self._names: dict[int | None, str | None] = {}
        self._frames: dict[tuple[str | None, tuple[Chair, ...]], orjson.Fragment] = {}

    def show(self, match: Match) -> None:
        """One of the same revision knows of later pauses."""
        if match.revision >= self.match.revision:
            self.match = match
            self.wake()

    def wake(self) -> None:
        self._frames.clear()
        # The player to move comes first, since their clock is running.
        match, turn = self.match, self.match.chair_to_move
        players = [feed for feed in self.feeds if feed.page.chairs(match)]
        players.sort(key=lambda feed: turn not in feed.page.chairs(match))
        wake([*players, *self.feeds.difference(players)])

    def outdate(self) -> None:
        """For a page that has just come, since the clocks have run on."""
        self._frames.clear()

    async def learn_names(self, *, anew: bool = False) -> None:
        if self.match.origin.among_strangers:
            return  # They keep the names that they met under.
        for user_id in self.match.seats.user_ids:
            if anew or user_id not in self._names:
                chosen = await self._services.preferences.of_player(user_id)
                self._names[user_id] = chosen.display_name

    async def note_sent(self, page: Page) -> None:
        """A page that shows the turn starts its player's clock, whatever their boards do."""
        match = self.match
        is_waiting = match.clock.stop or match.clock.seen_at is None
        if is_waiting and match.chair_to_move in page.chairs(match):
            await logged(
                "a clock's start", self._services.access.start(match, self._services.now())
            )

    def frame(self, page: Page) -> orjson.Fragment:
        """Made once for all the onlookers of a language."""
        match, key = self.match, (page.language, page.chairs(self.match))
        if key not in self._frames:
            present = {chair for other in self.feeds for chair in other.page.chairs(match)}
            present.update(filter(None, map(match.chair_of, self.elsewhere)))
            view = match_view(match.with_names(self._names), key[1], present, self._services.now())
            is_kept_waiting = self._services.ai_seats.keeps_waiting(match)
            view["busy"] = _(AI_IS_BUSY) if is_kept_waiting else None
            if match.started_at is None:
                view["lobby"]["engines"] = engine_choices(self._services.matches.engines_for(match))
            self._frames[key] = orjson.Fragment(orjson.dumps(view))
        return self._frames[key]


class Rooms:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._rooms: dict[int, Room] = {}
        services.changes.subscribe(self._on_change)
        services.heartbeat.on_pause.append(self._on_pause)

    @contextmanager
    def entered(self, match: Match, feed: Feed) -> Iterator[Room]:
        page = feed.page
        room = self._rooms.setdefault(match.id, Room(self._services, match))
        room.feeds.add(feed)
        if match.revision > room.match.revision or page.chairs(match):
            room.show(match)
        if page.chairs(match):
            room.wake()
        # A change may have come while the match was being loaded.
        self._on_change(Changed(match.id, self._services.changes.latest(match.id)))
        visitor = page.visitor
        # An onlooker may take a seat, as may those who share their device.
        users = [visitor.account.id, *visitor.companions] if visitor else []
        try:
            with self._services.presence.page(match.id, users, lambda: page.is_hidden):
                yield room
        finally:
            room.feeds.remove(feed)
            if not room.feeds:
                del self._rooms[match.id]
            elif page.chairs(room.match):
                room.wake()

    async def poll(self) -> None:
        for batch in batches(self._rooms):
            elsewhere = await self._services.presence.elsewhere(batch)
            for match_id, revision in await self._services.store.revisions(batch):
                self._on_change(Changed(match_id, revision))
                if (room := self._rooms.get(match_id)) and room.elsewhere != elsewhere[match_id]:
                    room.elsewhere = elsewhere[match_id]
                    room.wake()

    def _on_pause(self) -> None:
        async def reload() -> None:
            timed = (
                id_ for id_, it in self._rooms.items() if it.match.options.clock and it.match.mover
            )
            for batch in batches(timed):
                for match in await self._services.store.load_readable(*batch):
                    if room := self._rooms.get(match.id):
                        room.show(match)

        self._services.background.spawn("the clocks on open pages", reload())

    def _on_change(self, changed: Changed) -> None:
        room = self._rooms.get(changed.match_id)
        if room is None or changed.revision <= room.match.revision:
            return
        if changed.match:
            room.show(changed.match)
        else:
            self._services.background.spawn(f"the pages of match {room.match.id}", self._load(room))

    async def _load(self, room: Room) -> None:
        room.show(await self._services.store.load(room.match.id))
