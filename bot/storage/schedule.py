"""When each match next needs attention, and how long the bot was away."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import BigInteger, ColumnElement, case, func, literal, select, true, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.database import Database
from bot.storage.tables.bookkeeping import heartbeats
from bot.storage.tables.matches import matches

_GUILD_IDS_PER_SHARD_STEP = 1 << 22


@dataclass(frozen=True, slots=True)
class Shards:
    """The share of Discord's servers that a process looks after."""

    ids: tuple[int, ...] = (0,)
    count: int = 1

    def own_matches(self) -> ColumnElement[bool]:
        if len(self.ids) == self.count:
            return true()
        # Discord's own formula. Direct messages have no server and arrive on shard 0.
        step = literal(_GUILD_IDS_PER_SHARD_STEP, BigInteger)
        return (func.coalesce(matches.c.guild_id, 0) // step % self.count).in_(self.ids)


async def set_aside(conn: AsyncConnection, match_id: int) -> None:
    """Leave the match alone until the next start."""
    query = update(matches).where(matches.c.id == match_id)
    await conn.execute(query.values(wake_at=None, owed=True))


async def postpone(conn: AsyncConnection, match_id: int, wake_at: float, *, unshown: bool) -> None:
    query = update(matches).where(matches.c.id == match_id).values(wake_at=wake_at, owed=True)
    await conn.execute(query.values(shown=0) if unshown else query)


async def redraw(conn: AsyncConnection, match_id: int, now: float) -> None:
    """A new revision, so that no process still on its way to record a board as shown can."""
    query = update(matches).where(matches.c.id == match_id)
    await conn.execute(query.values(revision=matches.c.revision + 1, owed=True, wake_at=now))


async def wake_owed(conn: AsyncConnection, shards: Shards, now: float) -> None:
    """A match with no board yet keeps its lease: an overlapping process may be about to post it."""
    has_board = matches.c.message_id.is_not(None) | matches.c.wake_at.is_(None)
    query = update(matches).where(matches.c.owed, has_board, shards.own_matches())
    await conn.execute(query.values(wake_at=now))


async def claim_due(
    conn: AsyncConnection, shards: Shards, now: float, until: float, limit: int
) -> Sequence[int]:
    """Take the matches that are due, so that no other process does before `until`."""
    due = matches.c.wake_at <= now
    earliest = (
        select(matches.c.id)
        .where(due, shards.own_matches())
        .order_by(matches.c.wake_at)
        .limit(limit)
    )
    query = update(matches).where(matches.c.id.in_(earliest), due).values(wake_at=until)
    return (await conn.execute(query.returning(matches.c.id))).scalars().all()


async def beat(db: Database, conn: AsyncConnection, shards: Shards, now: float) -> dict[int, float]:
    """Record that the shards are alive. Returns the seconds since each was last seen."""
    query = select(heartbeats.c.shard_id, heartbeats.c.beat_at).order_by(heartbeats.c.shard_id)
    seen = {row.shard_id: row.beat_at for row in await conn.execute(query.with_for_update())}
    upsert = db.insert(heartbeats).values([{"shard_id": id_, "beat_at": now} for id_ in shards.ids])
    await conn.execute(
        upsert.on_conflict_do_update(index_elements=["shard_id"], set_={"beat_at": now})
    )
    # A shard that is new after resharding was served until the last of the old ones stopped.
    latest = max(seen.values(), default=now)
    return {shard: now - seen.get(shard, latest) for shard in shards.ids}


async def give_back(
    conn: AsyncConnection, shards: Shards, seconds: float, now: float, redraw_under: int
) -> None:
    """Start every running turn that much later, and redraw the boards with short clocks."""
    running = update(matches).where(matches.c.ended_at.is_(None), shards.own_matches())
    later = matches.c.turn_started_at + seconds
    await conn.execute(running.values(turn_started_at=case((later > now, now), else_=later)))
    await conn.execute(
        running.where(matches.c.clock < redraw_under).values(
            revision=matches.c.revision + 1, owed=True, wake_at=now
        )
    )
