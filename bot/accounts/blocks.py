"""Two people of whom one has blocked the other are not paired, and hear nothing of each other."""

from collections.abc import Collection, Iterable
from enum import Enum

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts import aliases
from bot.accounts.tables import blocks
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
        new = self._db.insert(blocks).values(user_id=user_id, blocked_id=blocked_id, name=name)
        async with self._db.write() as conn:
            # One from before a `/forget` would go on counting after this one is lifted.
            older = blocks.c.blocked_id.in_(await aliases.of(conn, [blocked_id]))
            await conn.execute(blocks.delete().where(blocks.c.user_id == user_id, older))
            await conn.execute(new.on_conflict_do_nothing())

    async def remove(self, user_id: int, block_id: int) -> None:
        async with self._db.write() as conn:
            await conn.execute(blocks.delete().filter_by(id=block_id, user_id=user_id))

    async def of_user(self, user_id: int) -> dict[int, str]:
        """The names by the blocks' ids, latest first. That of someone forgotten is empty."""
        query = select(blocks).filter_by(user_id=user_id).order_by(blocks.c.id.desc())
        async with self._db.read() as conn:
            return {row.id: row.name for row in await conn.execute(query)}

    async def among(self, user_ids: Collection[int]) -> set[frozenset[int]]:
        pair = blocks.c["user_id", "blocked_id"]
        async with self._db.read() as conn:
            people = await aliases.and_ids(conn, user_ids)
            query = select(*pair).where(blocks.c.user_id.in_(user_ids))
            # The `+ 0` keeps SQLite from trying every pair of these people.
            found = await conn.execute(query.where((blocks.c.blocked_id + 0).in_(people)))
            return {frozenset((user_id, people[blocked])) for user_id, blocked in found}

    async def between(self, user_id: int, others: Iterable[int | None]) -> bool:
        pairs = await self.among([user_id, *filter(None, others)])
        return any(user_id in pair for pair in pairs)


async def keep_under(conn: AsyncConnection, user_id: int, alias: int) -> None:
    """Other people's blocks of someone who is being forgotten."""
    kept = select(blocks.c.user_id).where(blocks.c.blocked_id == alias).correlate(None)
    theirs = blocks.c.blocked_id == user_id
    await conn.execute(blocks.delete().where(theirs, blocks.c.user_id.in_(kept)))
    await conn.execute(blocks.update().where(theirs).values(blocked_id=alias, name=""))
