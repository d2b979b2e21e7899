"""Two seeks become a match in one transaction, and only if neither has changed meanwhile."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.boards.model import Board, Trouble
from bot.boards.store import BoardStore
from bot.matches import results
from bot.matches.model import Match
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Player
from bot.matches.store import MatchStore
from bot.refusals import Refused
from bot.seeks import rules


@dataclass(frozen=True, slots=True)
class Found:
    match: Match
    """The caller's seek, or the match that it has led to."""
    board: Board | None = None
    """A board of that match which is left for the caller to post."""


class Meetings:
    def __init__(self, store: MatchStore, boards: BoardStore) -> None:
        self._store = store
        self._boards = boards

    async def meet(
        self, seek: Match, other: Match, waiting: Sequence[Match], *, asked: bool = False
    ) -> Found:
        """`asked` says that the first seek's owner waits for the answer. May raise `Overtaken`."""
        now = self._store.now()
        if not (rules.is_ready(seek, now) and rules.is_ready(other, now)):
            partners, held = {seek.id: other, other.id: seek}, {}
            async with self._store.db.write() as conn:
                for old in _in_order(seek, other):
                    held[old.id] = await self._store.update(
                        conn, old, rules.hold(old, partners[old.id], now)
                    )
            return Found(held[seek.id])
        try:
            return await self._begin(seek, other, waiting, asked)
        except Refused as refusal:
            # One of them cannot play just now, and must not keep the other from playing.
            player = refusal.details.get("player")
            user_id = player.user_id if isinstance(player, Player) else rules.seeker(seek)
            at_fault = other if user_id == rules.seeker(other) else seek
            await self._store.change(at_fault.id, cancel)
            if asked and at_fault is seek:
                raise
            return Found(seek)

    async def _begin(
        self, seek: Match, other: Match, waiting: Sequence[Match], asked: bool
    ) -> Found:
        now = self._store.now()
        rivals = [w for w in waiting if rules.competes(seek, w) or rules.competes(other, w)]
        places = _places([b for s in (seek, other) for b in await self._boards.of_match(s.id)])
        left_for_caller = None
        async with self._store.db.write() as conn:
            for old in _in_order(seek, other, *rivals):
                await self._store.hold(conn, old)
            match = await self._store.insert(conn, rules.match_of(seek, other, now))
            for old in (seek, other):
                await self._store.update(conn, old, rules.spend(old, match, now))
            for old in rivals:
                await self._store.update(conn, old, cancel(old, now))
            for place in places:
                leased = asked and place.serves(rules.seeker(seek))
                board = await self._boards.add(conn, match, place, leased=leased)
                if leased:
                    left_for_caller = board
        return Found(match, left_for_caller)


def cancel(seek: Match, now: float) -> Match:
    return results.close(seek, MatchEnding.CANCELLED, now)


def _in_order(*seeks: Match) -> list[Match]:
    """Rows are always locked in the same order, so two processes cannot deadlock."""
    return sorted(seeks, key=lambda seek: seek.id)


def _places(boards: Sequence[Board]) -> list[Board]:
    """Each player's own board where they asked, or one for both in a place that they share."""
    usable = [b.afresh() for b in boards if b.trouble is not Trouble.GONE and not b.is_copy]
    if len(usable) == 2 and usable[0].place.id == usable[1].place.id and usable[0].is_public:
        return [replace(usable[0], user_id=None)]
    return usable
