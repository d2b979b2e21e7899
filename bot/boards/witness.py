"""Finds out, at a deadline, whether the person to move had a way to."""

from bot.boards.delivery import Delivery
from bot.boards.model import Board
from bot.boards.store import BoardStore
from bot.boards.surface import BoardBarred, BoardFailed
from bot.boards.watchers import Watchers
from bot.matches.model import Match
from bot.matches.outages import WEB, Outages
from bot.matches.sweep import Evidence
from bot.times import Now

_FRESH_BEAT_SECONDS = 15


class BoardWitness:
    def __init__(
        self, boards: BoardStore, delivery: Delivery, watchers: Watchers, outages: Outages, now: Now
    ) -> None:
        self._boards = boards
        self._delivery = delivery
        self._watchers = watchers
        self._outages = outages
        self._now = now

    async def could_move(self, match: Match, at: float) -> tuple[Evidence, float]:
        boards = await self._boards_of_mover(match)
        if not boards:
            worked = await self._outages.worked_since(WEB, at)
            return Evidence.COULD_MOVE if worked else Evidence.UNKNOWN, at
        usable = [board for board in boards if board.lets_move(match)]
        found = set()
        for board in usable:
            found.add(await self._look_at(board, at))
            if Evidence.COULD_MOVE in found:
                return Evidence.COULD_MOVE, at
        sure_at = max((board.worked_at or 0 for board in usable), default=0)
        return Evidence.UNKNOWN if Evidence.UNKNOWN in found else Evidence.COULD_NOT, sure_at

    async def needs_no_board(self, match: Match) -> bool:
        if await self._boards_of_mover(match):
            return False
        return await self._outages.worked_since(WEB, self._now() - _FRESH_BEAT_SECONDS)

    async def _boards_of_mover(self, match: Match) -> list[Board]:
        """None for someone who plays on the web."""
        if match.mover and self._watchers.is_watching(match.id, match.mover.user_id):
            return []
        return [b for b in await self._boards.of_match(match.id) if b.serves_mover(match)]

    async def _look_at(self, board: Board, at: float) -> Evidence:
        presenter, shard = self._delivery.presenter, self._delivery.shards.of(board.place.club_id)
        if presenter is None or not await self._outages.worked_since(shard, at):
            return Evidence.UNKNOWN
        try:
            await presenter.surface.check(board)
        except BoardBarred as barred:
            await presenter.failed(board, barred, since=board.worked_at or 0)
            return Evidence.COULD_NOT
        except BoardFailed:
            return Evidence.UNKNOWN
        return Evidence.COULD_MOVE
