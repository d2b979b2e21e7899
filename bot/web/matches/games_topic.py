"""The topic `games`: someone's open matches, and the day's results. Following it is no presence.

A move on this process costs its followers one summary and no query for the list.
"""

import asyncio
import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import orjson

from bot.club.history import LISTED_AFTER_THE_END
from bot.matches import codec
from bot.matches.changes import Changed
from bot.matches.model import Match, Status
from bot.matches.names import with_display_names
from bot.matches.store import OPEN
from bot.pacing import give_way
from bot.services import Services
from bot.web.accounts.visitors import Visitors
from bot.web.common import limits
from bot.web.common.topics import Audience, Feed, Page, Topic, batches, topic
from bot.web.matches.summaries import call_of, summary

ENDED_LISTED = 12
"""So many of the latest are looked at. One that is over a day old needs an offer to be shown."""
_OPEN = (*OPEN, codec.INVITED)

_Order = tuple[bool, float]


class GamesFeed(Feed):
    def __init__(self, page: Page, games: "GamesTopic") -> None:
        super().__init__(page)
        self._games, self._services = games, games.services
        self._user_id = page.signed_in.account.id
        self._language = page.language
        self.open: dict[int, int] = {}
        """The revision of each open match on the list."""
        self._listed: dict[int, int] = {}
        self._summaries: dict[int, tuple[int, _Order, orjson.Fragment | None]] = {}
        """Each with its revision. Those that wait for this player come first, by deadline."""
        self._moved: dict[int, Match] = {}
        self._must_list = True

    @contextmanager
    def entered(self) -> Iterator[None]:
        try:
            with self._games.by_user.joined(self._user_id, self):
                yield
        finally:
            self._show({})

    def refresh(self) -> None:
        self._must_list = True
        self.behind.set()

    def notice(self, match: Match) -> None:
        """A match that goes on keeps its place on the list. Anything else may change the list."""
        goes_on = match.status is Status.PLAYING and match.seat_of(self._user_id)
        if not (goes_on and match.id in self.open):
            self.refresh()
        elif match.revision > self.open[match.id]:
            self._moved[match.id] = match
            self.open[match.id] = match.revision
            self.behind.set()

    async def snapshot(self) -> object:
        if self._language != self.page.language:
            self._language, self._summaries, self._must_list = self.page.language, {}, True
        moved, self._moved = self._moved, {}
        for match in moved.values():
            await self._summarise(match)
        if self._must_list:
            self._must_list = False
            await self._list()
        listed = [self._summaries[id_] for id_ in self._listed if id_ in self._summaries]
        return [game for _revision, _order, game in sorted(listed, key=lambda it: it[1]) if game]

    def lacks(self, stored: dict[int, int]) -> bool:
        """A move that it has heard of since these revisions were read is no reason to list anew."""
        return stored.keys() != self.open.keys() or any(stored[it] > self.open[it] for it in stored)

    def is_behind(self, match_id: int, revision: int) -> bool:
        return self._listed.get(match_id, revision) < revision

    @property
    def ended(self) -> list[int]:
        """Those on show, in which an offer to play again is likely to come or go."""
        return [id_ for id_, it in self._summaries.items() if it[2] and id_ not in self.open]

    async def _list(self) -> None:
        store, own = self._services.store, [self._user_id]
        running = await store.revisions_of_users(own, _OPEN)
        ended = await store.revisions_of_users(own, [Status.FINISHED], limit=ENDED_LISTED)
        self.open = {match_id: revision for _user, match_id, revision in running}
        self._show(self.open | {match_id: revision for _user, match_id, revision in ended})
        known = {id_: revision for id_, (revision, _order, _game) in self._summaries.items()}
        outdated = {id_ for id_, now in self._listed.items() if known.get(id_, -1) < now}
        # Most of those that have ended are not shown, and so need not be played through.
        for match in await store.load_readable(*outdated - self.open.keys(), replay=False):
            if not self._is_shown(match):
                self._summaries[match.id] = match.revision, (True, math.inf), None
                outdated.remove(match.id)
        for match in await store.load_readable(*outdated):
            await self._summarise(match)

    def _is_shown(self, match: Match) -> bool:
        is_old = (match.ended_at or math.inf) < self._services.now() - LISTED_AFTER_THE_END
        return not is_old or call_of(match, self.page.chairs(match)) is not None

    def _show(self, listed: dict[int, int]) -> None:
        for match_id in listed.keys() - self._listed.keys():
            self._games.by_match.add(match_id, self)
        for match_id in self._listed.keys() - listed.keys():
            self._games.by_match.remove(match_id, self)
        self._listed = listed
        self._summaries = {id_: each for id_, each in self._summaries.items() if id_ in listed}

    async def _summarise(self, match: Match) -> None:
        if self._summaries.get(match.id, (-1,))[0] > match.revision:
            return  # The list was read after word of this one came.
        await give_way()
        named = await with_display_names(self._services.preferences, match)
        game = summary(named, self.page.chairs(match))
        packed = orjson.Fragment(orjson.dumps(game))
        order = not game["call"], game["deadline"] or math.inf
        self._summaries[match.id] = match.revision, order, packed


@topic("games")
class GamesTopic(Topic):
    def __init__(
        self, services: Services, visitors: Visitors, allowances: limits.Allowances
    ) -> None:
        super().__init__(services, visitors, allowances)
        self.by_user = Audience[GamesFeed]()
        self.by_match = Audience[GamesFeed]()
        self._changed_elsewhere: set[int] = set()
        services.changes.subscribe(self._on_change)

    async def follow(self, page: Page, number: int, key: str | None) -> Feed:
        return GamesFeed(page, self)

    async def poll(self) -> None:
        for users in batches(self.by_user):
            stored = defaultdict[int, dict[int, int]](dict)
            for user, id_, revision in await self.services.store.revisions_of_users(users, _OPEN):
                stored[user][id_] = revision
            for user in users:
                for feed in self.by_user.of(user):
                    if feed.lacks(stored[user]):
                        feed.refresh()
            ended = {id_ for feed in self.by_user.of(*users) for id_ in feed.ended}
            for id_, revision in await self.services.store.revisions(ended) if ended else ():
                for feed in self.by_match.of(id_):
                    if feed.is_behind(id_, revision):
                        feed.refresh()

    def _on_change(self, changed: Changed) -> None:
        if match := changed.match:
            for feed in self.by_user.of(*match.seats.user_ids) | self.by_match.of(match.id):
                feed.notice(match)
        elif any(self.by_user):
            if not self._changed_elsewhere:
                self.services.background.spawn("the lists of games", self._catch_up())
            self._changed_elsewhere.add(changed.match_id)

    async def _catch_up(self) -> None:
        """Word from another process names no players, so they are looked up, many at a time."""
        await asyncio.sleep(GamesFeed.rest_seconds)
        changed, self._changed_elsewhere = self._changed_elsewhere, set()
        for matches in batches(changed):
            users = await self.services.store.users_in(matches)
            for feed in self.by_user.of(*users) | self.by_match.of(*matches):
                feed.refresh()
