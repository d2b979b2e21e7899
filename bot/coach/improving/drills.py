"""Asking a player their own mistakes again. Each board and answer passes the guard of fair play."""

from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from bot.coach.fair_play import Helped
from bot.coach.improving import drill_rows
from bot.coach.improving.drill import Drill, DrillStatus, Key
from bot.coach.refusals import CoachRefusal
from bot.coach.reports import Case
from bot.coach.reviews import Reviews
from bot.coach.service import Coach, Guess
from bot.i18n import N_
from bot.refusals import Refused
from bot.storage.database import Database
from bot.times import Now
from engine.game import Move


class DrillRefusal(Enum):
    GONE = N_("That is not among your drills any more.")


class Asked(NamedTuple):
    drill: Drill
    case: Case


class Offer(NamedTuple):
    """A drill that has not been shown yet."""

    drill: Drill
    helped: Helped
    """Seeing it would count as help in these games against the AI."""


@dataclass(frozen=True, slots=True)
class Pile:
    due: list[Drill]
    later: list[Drill]
    learned: int


class Drills:
    def __init__(self, db: Database, reviews: Reviews, coach: Coach, now: Now) -> None:
        self._db = db
        self._reviews = reviews
        self._coach = coach
        self._now = now

    async def pile(self, user_id: int) -> Pile:
        drills, now = await drill_rows.open_ones(self._db, user_id), self._now()
        return Pile(
            [drill for drill in drills if drill.is_due(now)],
            [drill for drill in drills if not drill.is_due(now)],
            await drill_rows.count_learned(self._db, user_id),
        )

    async def count_due(self, user_id: int) -> int:
        return await drill_rows.count_due(self._db, user_id, self._now())

    async def next_due(self, user_id: int) -> Offer | None:
        """It passes over those that are in play, and leaves for last those that count as help."""
        last_resort = None
        for drill in (await self.pile(user_id)).due:
            try:
                offer = await self._offer(user_id, drill)
            except Refused:
                continue
            if not offer.helped:
                return offer
            last_resort = last_resort or offer
        return last_resort

    async def offer(self, user_id: int, key: Key) -> Offer:
        return await self._offer(user_id, await self._own(user_id, key))

    async def ask(self, user_id: int, key: Key) -> Asked:
        drill = await self._own(user_id, key)
        return Asked(drill, await self._reviews.case(user_id, drill.review, key.ply))

    async def guess(self, user_id: int, asked: Asked, move: Move) -> tuple[Asked, Guess]:
        guess = await self._coach.guess(user_id, asked.case, move)
        return await self._answered(user_id, asked, right=guess.good), guess

    async def reveal(self, user_id: int, key: Key) -> Asked:
        """Looking at the answer to one that is due is a miss."""
        return await self._answered(user_id, await self.ask(user_id, key), right=False)

    async def set_dropped(self, user_id: int, key: Key, *, dropped: bool) -> Drill:
        drill = await self._own(user_id, key)
        if drill.status is DrillStatus.LEARNED:
            return drill
        status = DrillStatus.DROPPED if dropped else DrillStatus.OPEN
        return await self._change(user_id, drill, replace(drill, status=status))

    async def _own(self, user_id: int, key: Key) -> Drill:
        if drill := await drill_rows.one(self._db, user_id, key):
            return drill
        raise Refused(DrillRefusal.GONE)

    async def _offer(self, user_id: int, drill: Drill) -> Offer:
        try:
            return Offer(drill, await self._reviews.helped_by(user_id, drill.review, drill.key.ply))
        except Refused as refusal:
            if refusal.reason is not CoachRefusal.NO_SUCH_MISTAKE:
                raise
        # Its review was lost, or was made anew and has cleared the move.
        await drill_rows.remove(self._db, user_id, drill.key)
        raise Refused(DrillRefusal.GONE)

    async def _answered(self, user_id: int, asked: Asked, *, right: bool) -> Asked:
        new = asked.drill.answered(self._now(), right=right)
        return asked._replace(drill=await self._change(user_id, asked.drill, new))

    async def _change(self, user_id: int, old: Drill, new: Drill) -> Drill:
        if new == old or await drill_rows.change(self._db, user_id, old, new):
            return new
        return await self._own(user_id, old.key)
