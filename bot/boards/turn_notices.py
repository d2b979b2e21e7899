"""One notice for all the games that wait for a player, unless their clock is live.

A notice stands until its player moves somewhere. Games that come to wait meanwhile ping nobody.
"""

import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from sqlalchemy import select

from bot.boards.tables import turn_notices
from bot.matches import timing
from bot.matches.model import Match, Status
from bot.matches.parts.news import News, NewsKind
from bot.matches.store import MatchStore
from bot.storage.hot_statement import Row
from bot.times import HOUR

STANDS_FOR = {NewsKind.YOUR_TURN: 12 * HOUR, NewsKind.LAST_WARNING: HOUR}


@dataclass
class Notice:
    about: Match
    others: list[Match] = field(default_factory=list)
    """That wait for the same player, the most urgent first."""
    is_due: bool = True
    """Otherwise an earlier one stands, and `about` is the match of that."""
    message: tuple[int, int] | None = None
    """Its place and id, if it can be edited. Of one that stands, only if it lacks the new game."""


class TurnNotices:
    def __init__(self, store: MatchStore) -> None:
        self._store = store
        self._db = store.db

    @asynccontextmanager
    async def giving(self, user_id: int, match: Match, news: News) -> AsyncIterator[Notice]:
        """The caller sends it if it is due, and notes its message. If that raises, none stands."""
        if news.kind not in STANDS_FOR or not _can_wait(match):
            yield Notice(match)
            return
        key = {"user_id": user_id, "kind": news.kind.value}
        notice = await self._claim(user_id, match, news.kind)
        if not notice.is_due:
            yield notice
            return
        own = key | {"match_id": match.id}
        try:
            yield notice
        except Exception:
            async with self._db.write() as conn:
                await conn.execute(turn_notices.delete().filter_by(**own))
            raise
        if notice.message:
            sent = dict(zip(("place_id", "message_id"), notice.message, strict=True))
            async with self._db.write() as conn:
                await conn.execute(turn_notices.update().filter_by(**own).values(sent))

    async def _claim(self, user_id: int, match: Match, kind: NewsKind) -> Notice:
        """Of nine boards that come at once, in any process, one gets to send it."""
        key = {"user_id": user_id, "kind": kind.value}
        while True:
            async with self._db.read() as conn:
                row = (await conn.execute(select(turn_notices).filter_by(**key))).mappings().first()
            running, now = await self._store.of_user(user_id, [Status.PLAYING]), self._store.now()
            waiting = sorted(
                (it for it in running if it.is_turn_of(user_id) and _can_wait(it)),
                key=lambda it: (timing.deadline(it) or math.inf, it.id),
            )
            if all(it.id != match.id for it in waiting):
                return Notice(match)  # It has just moved on, or its player was forgotten.
            since = max(now - STANDS_FOR[kind], _latest_act(running, user_id))
            head = _still_waiting(row, waiting) if row and row["sent_at"] >= since else None
            # A match that gives notice again does so on purpose, as from a new place.
            if row and head and head.id != match.id:
                others = [it for it in waiting if it is not head]
                is_new = match.clock.began_at > row["sent_at"] and row["message_id"]
                message = (row["place_id"], row["message_id"]) if is_new else None
                return Notice(head, others, is_due=False, message=message)
            values = {
                "match_id": match.id,
                "position": match.position,
                "sent_at": now,
                "place_id": None,
                "message_id": None,
            }
            as_read = turn_notices.c.match_id == (row["match_id"] if row else 0)
            claim = self._db.insert(turn_notices).values(key | values)
            claim = claim.on_conflict_do_update(
                index_elements=list(key), set_=values, where=as_read
            )
            async with self._db.write(durable=False) as conn:
                if await conn.scalar(claim.returning(turn_notices.c.match_id)):
                    return Notice(match, [it for it in waiting if it.id != match.id])


def _can_wait(match: Match) -> bool:
    """An untimed game against the AI alone keeps nobody waiting, and gives no notice."""
    return not timing.is_live(match) if match.options.clock else len(match.seats.in_play) > 1


def _still_waiting(row: Row, waiting: list[Match]) -> Match | None:
    told = row["match_id"], row["position"]
    return next((match for match in waiting if (match.id, match.position) == told), None)


def _latest_act(running: list[Match], user_id: int) -> float:
    """A seat that has yet to act has the match's start there."""
    acts = (
        (it, it.feed.acted_at[(it.chair_of(user_id) or 1) - 1])
        for it in running
        if it.feed.acted_at
    )
    return max((at for match, at in acts if at != match.started_at), default=0)
