"""Two people of whom one has blocked the other are not paired, and hear nothing of each other."""

from collections.abc import Collection, Iterable
from enum import Enum

from bot.accounts import block_rows
from bot.i18n import N_
from bot.refusals import Refused
from bot.storage.database import Database

MAX_BLOCKS = 200


class BlockRefusal(Enum):
    CANNOT_BLOCK = N_("Only another person can be blocked.")
    TOO_MANY_BLOCKS = N_("You can block {limit} people. `/block` lets you unblock some.")


class Blocks:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(self, user_id: int, blocked_id: int | None, name: str) -> None:
        if blocked_id is None or blocked_id == user_id:
            raise Refused(BlockRefusal.CANNOT_BLOCK)
        if len(await self.of_user(user_id)) >= MAX_BLOCKS:
            raise Refused(BlockRefusal.TOO_MANY_BLOCKS, limit=MAX_BLOCKS)
        async with self._db.write() as conn:
            await block_rows.add(self._db, conn, user_id, blocked_id, name)

    async def remove(self, user_id: int, block_id: int) -> None:
        async with self._db.write() as conn:
            await block_rows.remove(conn, user_id, block_id)

    async def of_user(self, user_id: int) -> dict[int, str]:
        """The names by the blocks' ids, latest first."""
        async with self._db.read() as conn:
            return await block_rows.of_user(conn, user_id)

    async def among(self, user_ids: Collection[int]) -> set[frozenset[int]]:
        async with self._db.read() as conn:
            return set(map(frozenset, await block_rows.among(conn, set(user_ids))))

    async def between(self, user_id: int, others: Iterable[int | None]) -> bool:
        pairs = await self.among([user_id, *filter(None, others)])
        return any(user_id in pair for pair in pairs)
