"""The topic `match:NUMBER`. To follow it is to be at that board."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.matches.model import Match
from bot.matches.offers import LEAD_TO_A_MATCH
from bot.refusals import Refused
from bot.services import Services
from bot.web.accounts.visitors import Visitors
from bot.web.common import limits, messages
from bot.web.common.refusals import WebRefusal
from bot.web.common.topics import Feed, Page, Topic, topic
from bot.web.matches.actions import Actions
from bot.web.matches.rooms import Room, Rooms

_SEQUELS = (*LEAD_TO_A_MATCH, "climb")


class MatchFeed(Feed):
    rest_seconds = 0

    def __init__(self, page: Page, match: Match, rooms: Rooms, visitors: Visitors) -> None:
        super().__init__(page)
        self._rooms, self._visitors = rooms, visitors
        self._room: Room | Match = match
        """Only the match, until the room is entered."""
        self._seated = match.seats.user_ids
        self._knows_names = False

    @property
    def match(self) -> Match:
        return self._room.match if isinstance(self._room, Room) else self._room

    @property
    def playing(self) -> int | None:
        match = self.match
        return match.id if match.result is None and self.page.chairs(match) else None

    @property
    def revision(self) -> int:
        return self.match.revision

    @contextmanager
    def entered(self) -> Iterator[None]:
        with self._rooms.entered(self.match, self) as self._room:
            yield

    def refresh(self) -> None:
        self._entered.outdate()
        super().refresh()

    async def snapshot(self) -> object:
        room, page = self._entered, self.page
        if not self._knows_names:
            await room.learn_names(anew=True)
            room.outdate()
            self._knows_names = True
        while self._seated != (seated := room.match.seats.user_ids):
            self._seated = seated
            await room.learn_names()
            if page.visitor:  # The newcomer may be a friend at this very device.
                page.visitor = await self._visitors.find(page.visitor.browser.digest)
                if page.visitor is None:
                    raise Refused(WebRefusal.SIGNED_OUT)
            room.outdate()
        self.behind.clear()
        return room.frame(page)

    async def note_sent(self) -> None:
        await self._entered.note_sent(self.page)

    @property
    def _entered(self) -> Room:
        assert isinstance(self._room, Room)
        return self._room


@topic("match")
class MatchTopic(Topic):
    def __init__(
        self, services: Services, visitors: Visitors, allowances: limits.Allowances
    ) -> None:
        super().__init__(services, visitors, allowances)
        self._rooms = Rooms(services)
        self._actions = Actions(services, visitors)

    async def follow(self, page: Page, number: int, key: str | None) -> Feed:
        match = await self.visitors.visible_match(page.visitor, number, key)
        return MatchFeed(page, match, self._rooms, self.visitors)

    async def poll(self) -> None:
        await self._rooms.poll()

    async def act(self, page: Page, number: int, request: str | bytes) -> None:
        action = messages.ACTION.validate_json(request)
        visitor, feed = page.visitor, page.feeds.get(action.topic)
        # A move is spared this, since someone who was forgotten has no seat left to move for.
        if visitor and not isinstance(action, messages.Move):
            visitor = await self.visitors.find(visitor.browser.digest)
        if visitor is None:
            raise Refused(WebRefusal.SIGNED_OUT)
        if not self.services.taps.spend(visitor.account.id):
            raise Refused(WebRefusal.TOO_FAST)
        if isinstance(feed, MatchFeed):
            match = feed.match
        else:
            match = await self.visitors.visible_match(visitor, number, None)
        if (action.kind if isinstance(action, messages.Offer) else action.do) in _SEQUELS:
            self.allowances.spend_match(visitor.account, page.address)
        elif _takes_a_seat(match, action):
            self.allowances.check_may_sit(visitor.account)
        await self._actions.perform(visitor, match, action)


def _takes_a_seat(match: Match, action: messages.Action) -> bool:
    """In a match that someone else has paid for."""
    if isinstance(action, messages.Answer) and action.agrees:
        offers = (offer for offer in match.offers.open if offer.serial == action.serial)
        return any(offer.kind in LEAD_TO_A_MATCH for offer in offers)
    return action.do in ("join", "join-team")
