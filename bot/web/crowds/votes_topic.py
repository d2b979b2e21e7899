"""The topic `votes:NUMBER`: the vote in a crowd's match, as far as a page's visitor may see it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from bot.background import logged
from bot.crowds import rules, words
from bot.crowds.credits import Credits
from bot.crowds.reasons import CrowdReason
from bot.crowds.rules import RESIGN, Tally
from bot.i18n import _, spoken
from bot.matches.model import Match
from bot.matches.parts.seats import Phase
from bot.places import Place
from bot.refusals import Refused
from bot.services import Services
from bot.times import MINUTE
from bot.web.accounts.visitors import Visitor, Visitors
from bot.web.common import limits, messages
from bot.web.common.positions import Json, choices_view
from bot.web.common.refusals import WebRefusal
from bot.web.common.topics import Audience, Feed, Page, Topic, topic, wake
from engine.game import Seat

_TRUSTED_SECONDS = 10 * MINUTE
"""After that Discord is asked again whether a voter is still in the channel."""
_DOUBTED_SECONDS = 5


class Vote(messages.Request, frozen=True):
    do: Literal["vote"]
    position: messages.Number
    move: str


@dataclass(frozen=True)
class _Standing:
    """It is read once for all the pages of a match."""

    match: Match
    tally: Tally
    choices: dict[int, str]
    sides: dict[int, Seat | None]
    credits: dict[Seat, Credits]
    moves: dict[str, Json] = field(default_factory=dict, compare=False)
    """The legal ones, by language."""


class VotesFeed(Feed):
    rest_seconds = 0.5

    def __init__(self, page: Page, match_id: int, votes: "VotesTopic") -> None:
        super().__init__(page)
        self._match_id, self._topic = match_id, votes
        self._places: list[Place] = []
        self._checked_at = 0.0

    @contextmanager
    def entered(self) -> Iterator[None]:
        try:
            with self._topic.audience.joined(self._match_id, self):
                yield
        finally:
            if not self._topic.audience.of(self._match_id):
                self._topic.forget(self._match_id)

    def refresh(self) -> None:
        self._checked_at = 0
        super().refresh()

    async def places(self, match: Match) -> list[Place]:
        """Those of the match that the visitor is known to be in."""
        now = self._topic.services.now()
        if abs(now - self._checked_at) >= (_TRUSTED_SECONDS if self._places else _DOUBTED_SECONDS):
            self._places, self._checked_at = await self._topic.places(self.page.visitor, match), now
        return self._places

    async def snapshot(self) -> object:
        standing = await self._topic.standing(self._match_id)
        match, places = standing.match, await self.places(standing.match)
        clubs = {place.club_id for place in places}
        own = (it for seat, it in standing.credits.items() if match.player(seat).way in clubs)
        view: Json = {
            "counter": match.position,
            "credits": [line for credits in own for line in words.credit_lines(credits)],
            "proposals": [],
            "choices": None,
            "yours": None,
            "note": "",
        }
        if match.crowd is None:
            return view
        if self.page.visitor is None or match.crowd.way not in clubs:
            is_stranger = not (places or self.page.chairs(match))
            return view | {"note": _(CrowdReason.NOT_IN_THE_CHANNEL.value) * is_stranger}
        return view | self._as_member(standing, self.page.visitor.account.id)

    def _as_member(self, standing: _Standing, user_id: int) -> Json:
        match, tally, view = standing.match, standing.tally, Json()
        assert match.crowd
        side = standing.sides.get(user_id)
        if rules.shows_proposals(match, match.crowd.way, side):
            view["proposals"] = [proposal._asdict() for proposal in tally.shown]
        if objection := rules.objection(match, user_id, match.crowd.way, side):
            return view | {"note": _(objection.value) * (objection is CrowdReason.OTHER_SIDE)}
        if spoken() not in standing.moves:
            standing.moves[spoken()] = choices_view(match.state)
        note, yours = _("Your move is a vote."), standing.choices.get(user_id)
        if yours:
            note = _("Your vote: {move}").format(move=_("Resign") if yours == RESIGN else yours)
        elif match.crowd.phase is Phase.TIME_UP:
            note = _("The next vote starts the time.")
        elif match.crowd.team and side is None:
            note = _("Your first vote picks your team. Only that team sees its proposals.")
        return view | {"choices": standing.moves[spoken()], "yours": yours, "note": note}


@topic("votes")
class VotesTopic(Topic):
    def __init__(
        self, services: Services, visitors: Visitors, allowances: limits.Allowances
    ) -> None:
        super().__init__(services, visitors, allowances)
        self.audience: Audience[VotesFeed] = Audience()
        self._read: dict[int, asyncio.Future[_Standing]] = {}
        services.crowds.votes.listeners.append(self._on_change)
        services.changes.subscribe(lambda changed: self._on_change(changed.match_id))

    async def follow(self, page: Page, number: int, key: str | None) -> Feed:
        return VotesFeed(
            page, (await self.visitors.visible_match(page.visitor, number, key)).id, self
        )

    async def poll(self) -> None:
        for match_id in list(self.audience):
            await logged("a vote on open pages", self._look(match_id))

    async def act(self, page: Page, number: int, request: str | bytes) -> None:
        vote, visitor = Vote.model_validate_json(request), page.visitor
        # Or someone who was forgotten a moment ago would be stored again.
        if visitor is None or (visitor := await self.visitors.find(visitor.browser.digest)) is None:
            raise Refused(WebRefusal.SIGNED_OUT)
        if not self.services.taps.spend(visitor.account.id):
            raise Refused(WebRefusal.TOO_FAST)
        feed = page.feeds.get(vote.topic)
        if isinstance(feed, VotesFeed):
            match, _places = await self.services.crowds.votes.recent.get(number, vote.position)
            places = await feed.places(match)
        else:
            match = await self.visitors.visible_match(visitor, number, None)
            places = await self.places(visitor, match)
        if not places:
            raise Refused(CrowdReason.NOT_IN_THE_CHANNEL)
        place = max(
            places, key=lambda it: match.crowd is not None and it.club_id == match.crowd.way
        )
        # Asking Discord must not make the vote late.
        who = replace(visitor.caller(vote.id, name=visitor.account.name), at=self.services.now())
        # Most timeouts are over before a page's places are checked again.
        if await self.services.directory.is_timed_out(place.club_id or 0, who.user_id):
            raise Refused(CrowdReason.TIMED_OUT)
        await self.services.crowds.votes.cast(who, number, vote.position, vote.move, place)

    async def places(self, visitor: Visitor | None, match: Match) -> list[Place]:
        """A link to the match may travel further than its channel, and so gives no vote."""
        if visitor is None:
            return []
        user_id, shuts_out = visitor.account.id, self.services.directory.shuts_out
        seen = await self.services.crowds.votes.places_of(user_id, match)
        return [place for place in seen if not await shuts_out(place, user_id)]

    async def standing(self, match_id: int) -> _Standing:
        if match_id not in self._read:
            self._read[match_id] = reading = asyncio.ensure_future(self._load(match_id))
            reading.add_done_callback(partial(self._drop_failure, match_id))
        return await asyncio.shield(self._read[match_id])

    def forget(self, match_id: int) -> None:
        self._read.pop(match_id, None)

    async def _load(self, match_id: int) -> _Standing:
        match, crowds = await self.services.store.load(match_id), self.services.crowds
        credits = await crowds.credits.of(match) if match.result else {}
        tally, choices = await crowds.votes.tally(match), await crowds.votes.choices(match)
        return _Standing(match, tally, choices, await crowds.votes.sides(match), credits)

    def _drop_failure(self, match_id: int, reading: "asyncio.Future[_Standing]") -> None:
        if reading.cancelled() or reading.exception():
            self.forget(match_id)

    async def _look(self, match_id: int) -> None:
        if await self.standing(match_id) != await self._load(match_id):
            self._on_change(match_id)

    def _on_change(self, match_id: int) -> None:
        self.forget(match_id)
        wake(self.audience.of(match_id))
