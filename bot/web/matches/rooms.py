"""The open pages of each match. Each is sent the latest state when it can take it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import orjson

from bot.i18n import _, speaking
from bot.matches.changes import Changed
from bot.matches.model import Match
from bot.services import Services
from bot.web.accounts.visitors import Visitor
from bot.web.matches.views import match_view
from bot.wording.words import AI_IS_BUSY
from engine.game import Seat


@dataclass(eq=False, slots=True)
class Page:
    visitor: Visitor | None
    language: str | None
    behind: asyncio.Event = field(default_factory=asyncio.Event)
    """Stands for any number of changes, so nothing piles up for a slow reader."""

    def seats(self, match: Match) -> tuple[Seat, ...]:
        return self.visitor.seats(match) if self.visitor else ()


class Room:
    def __init__(self, services: Services, match: Match) -> None:
        self._services = services
        self.match = match
        self.pages: set[Page] = set()
        self._names: dict[int | None, str | None] = {}
        self._frames: dict[tuple[str | None, tuple[Seat, ...]], bytes] = {}

    def show(self, match: Match) -> None:
        if match.revision > self.match.revision:
            self.match = match
            self.wake()

    def wake(self) -> None:
        self._frames.clear()
        # The player to move comes first, since their clock is running.
        match, turn = self.match, self.match.turn
        for page in sorted(self.pages, key=lambda page: turn not in page.seats(match)):
            page.behind.set()

    def refresh(self, page: Page) -> None:
        """For a page that has just come, since the clocks have run on."""
        self._frames.clear()
        page.behind.set()

    async def learn_names(self, *, anew: bool = False) -> None:
        if self.match.among_strangers:
            return  # They keep the names that they met under.
        for player in self.match.players:
            if player.user_id and (anew or player.user_id not in self._names):
                chosen = await self._services.preferences.of_player(player.user_id)
                self._names[player.user_id] = chosen.display_name

    def frame(self, page: Page) -> bytes:
        """Made once for all the onlookers of a language."""
        match, key = self.match, (page.language, page.seats(self.match))
        if key not in self._frames:
            players = (replace(p, name=self._names.get(p.user_id) or p.name) for p in match.players)
            present = {seat for other in self.pages for seat in other.seats(match)}
            with speaking(page.language):
                view = match_view(
                    replace(match, players=tuple(players)), key[1], present, self._services.now()
                )
                is_kept_waiting = self._services.ai_seats.keeps_waiting(match)
                view["busy"] = _(AI_IS_BUSY) if is_kept_waiting else None
            self._frames[key] = orjson.dumps({"match": view})
        return self._frames[key]


class Rooms:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._rooms: dict[int, Room] = {}
        services.changes.subscribe(self._on_change)

    @contextmanager
    def entered(self, match: Match, page: Page) -> Iterator[Room]:
        room = self._rooms.setdefault(match.id, Room(self._services, match))
        room.pages.add(page)
        room.show(match)
        room.refresh(page)
        if page.seats(match):
            room.wake()
        # A change may have come while the match was being loaded.
        self._on_change(Changed(match.id, self._services.changes.latest(match.id)))
        user_id = page.visitor.account.id if page.visitor else None
        try:
            with self._services.watchers.watching(match.id, user_id):
                yield room
        finally:
            room.pages.remove(page)
            if not room.pages:
                del self._rooms[match.id]
            elif page.seats(room.match):
                room.wake()

    async def catch_up(self) -> None:
        """For a room whose last load failed."""
        for match_id in list(self._rooms):
            self._on_change(Changed(match_id, self._services.changes.latest(match_id)))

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
