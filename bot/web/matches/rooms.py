"""The open pages of each match. Each is sent the latest state when it can take it."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import orjson

from bot.background import logged
from bot.i18n import _, speaking
from bot.matches.changes import Changed
from bot.matches.model import Match
from bot.services import Services
from bot.web.accounts.visitors import Visitor
from bot.web.matches.views import match_view
from bot.wording.words import AI_IS_BUSY
from engine.game import Seat

_AT_ONCE = 100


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
        self.elsewhere: set[int] = set()
        """The players who have it open on another process."""
        self._names: dict[int | None, str | None] = {}
        self._frames: dict[tuple[str | None, tuple[Seat, ...]], bytes] = {}

    def show(self, match: Match) -> None:
        """One of the same revision knows of later pauses."""
        if match.revision >= self.match.revision:
            self.match = match
            self.wake()

    def wake(self) -> None:
        self._frames.clear()
        # The player to move comes first, since their clock is running.
        match, turn = self.match, self.match.turn
        players = [page for page in self.pages if page.seats(match)]
        players.sort(key=lambda page: turn not in page.seats(match))
        _wake([*players, *self.pages.difference(players)])

    def refresh(self, page: Page) -> None:
        """For a page that has just come, since the clocks have run on."""
        self._frames.clear()
        page.behind.set()

    async def learn_names(self, *, anew: bool = False) -> None:
        if self.match.origin.among_strangers:
            return  # They keep the names that they met under.
        for player in self.match.players:
            if player.user_id and (anew or player.user_id not in self._names):
                chosen = await self._services.preferences.of_player(player.user_id)
                self._names[player.user_id] = chosen.display_name

    async def note_sent(self, page: Page) -> None:
        """A page that shows the turn starts its player's clock, whatever their boards do."""
        match = self.match
        if (match.clock.stop or match.clock.seen_at is None) and match.turn in page.seats(match):
            await logged(
                "a clock's start", self._services.access.start(match, self._services.now())
            )

    def frame(self, page: Page) -> bytes:
        """Made once for all the onlookers of a language."""
        match, key = self.match, (page.language, page.seats(self.match))
        if key not in self._frames:
            players = (player.named(self._names.get(player.user_id)) for player in match.players)
            present = {seat for other in self.pages for seat in other.seats(match)}
            present.update(filter(None, map(match.seat_of, self.elsewhere)))
            with speaking(page.language):
                view = match_view(
                    match.with_players(players), key[1], present, self._services.now()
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
        services.heartbeat.on_pause.append(self._on_pause)

    @contextmanager
    def entered(self, match: Match, page: Page) -> Iterator[Room]:
        room = self._rooms.setdefault(match.id, Room(self._services, match))
        room.pages.add(page)
        if match.revision > room.match.revision or page.seats(match):
            room.show(match)
        room.refresh(page)
        if page.seats(match):
            room.wake()
        # A change may have come while the match was being loaded.
        self._on_change(Changed(match.id, self._services.changes.latest(match.id)))
        visitor = page.visitor
        # An onlooker may take a seat, as may those who share their device.
        users = [visitor.account.id, *visitor.companions] if visitor else []
        try:
            with self._services.presence.page(match.id, users):
                yield room
        finally:
            room.pages.remove(page)
            if not room.pages:
                del self._rooms[match.id]
            elif page.seats(room.match):
                room.wake()

    async def poll(self) -> None:
        """Finds what other processes have done, since a broadcast may never arrive."""
        for batch in _batches(self._rooms):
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
            for batch in _batches(timed):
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


def _wake(pages: list[Page]) -> None:
    """Even to wake thousands of onlookers is too much for one turn of the loop."""
    for page in pages[:_AT_ONCE]:
        page.behind.set()
    if rest := pages[_AT_ONCE:]:
        asyncio.get_running_loop().call_soon(_wake, rest)


def _batches(match_ids: Iterable[int]) -> list[list[int]]:
    """More at once would hold up the moves that arrive meanwhile."""
    ids = list(match_ids)
    return [ids[first : first + _AT_ONCE] for first in range(0, len(ids), _AT_ONCE)]
