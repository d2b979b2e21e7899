"""Heartbeats, and the giving back of time to every match that an outage touched."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, case, exists, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.boards.board_rows import Shards
from bot.boards.tables import boards
from bot.matches.tables import matches
from bot.storage.bookkeeping import heartbeats
from bot.storage.database import Database

WEB = -1
"""In place of a shard's number: the way in for players who have no board in Discord."""

_OPEN = matches.c.ended_at.is_(None)
_FIRST_BEAT_SECONDS = 10
"""Taps are answered a little before a shard counts as ready, and so before its first beat."""


async def last_beat(conn: AsyncConnection, link: int) -> float | None:
    query = select(heartbeats.c.beat_at).where(heartbeats.c.shard_id == link)
    beat_at: float | None = await conn.scalar(query)
    return beat_at


async def any_clock_matters(conn: AsyncConnection, live_under: int, due_by: float) -> bool:
    pressing = (matches.c.clock < live_under) | (matches.c.due_at <= due_by)
    running = exists().where(_OPEN, matches.c.status == "playing", matches.c.clock > 0, pressing)
    return bool(await conn.scalar(select(running)))


async def beat(
    db: Database, conn: AsyncConnection, links: Sequence[int], now: float
) -> dict[int, float]:
    """Record that the links work. Returns the seconds since each last did."""
    query = select(heartbeats.c.shard_id, heartbeats.c.beat_at).order_by(heartbeats.c.shard_id)
    seen = {row.shard_id: row.beat_at for row in await conn.execute(query.with_for_update())}
    upsert = db.insert(heartbeats).values([{"shard_id": link, "beat_at": now} for link in links])
    await conn.execute(
        upsert.on_conflict_do_update(index_elements=["shard_id"], set_={"beat_at": now})
    )
    # A shard that is new after resharding was served until the last of the old ones stopped.
    latest = max(seen.values()) if seen else await _oldest_turn(conn, now)
    return {link: now - seen.get(link, latest) for link in links}


async def _oldest_turn(conn: AsyncConnection, now: float) -> float:
    """A bot that died before its first heartbeat is not known to have worked during any turn."""
    query = select(func.min(matches.c.turn_started_at)).where(_OPEN)
    began: float | None = await conn.scalar(query)
    return began if began is not None and now - began > _FIRST_BEAT_SECONDS else now


async def wake_owed(conn: AsyncConnection, link: int, shard_count: int, now: float) -> None:
    """A board with no message yet keeps its lease: an overlapping process may be posting it."""
    touched = _touched_by(link, shard_count)
    await conn.execute(update(matches).where(matches.c.owed, touched).values(due_at=now))
    if link != WEB:
        posted = boards.c.due_at.is_not(None) & boards.c.message_id.is_not(None)
        own = Shards((link,), shard_count).own_boards()
        await conn.execute(update(boards).where(posted, own).values(due_at=now))


async def give_back(
    conn: AsyncConnection, link: int, shard_count: int, gap: float, now: float, stop_under: int
) -> None:
    """Leave the gap out of every running turn. Short clocks also stop until they are redrawn."""
    touched = (_OPEN, _touched_by(link, shard_count))
    started = matches.c.turn_started_at
    if gap > 0:
        moved = case((started + gap > now, now), else_=started + gap)
    else:
        # The host's clock went back. Only a start that lies ahead is sure to be in the old time.
        moved = case((started + gap > now, now), (started > now, started + gap), else_=started)
        for table in (matches, boards):
            waiting = update(table).where(table.c.due_at.is_not(None))
            await conn.execute(waiting.values(due_at=table.c.due_at + gap))
        worked = boards.c.worked_at
        await conn.execute(update(boards).where(worked > now).values(worked_at=worked + gap))
    if link != WEB:
        # Retries grow further apart with the length of a board's trouble, and this is none of it.
        own, since = Shards((link,), shard_count).own_boards(), boards.c.trouble_since
        troubled = update(boards).where(own, boards.c.due_at.is_not(None), since.is_not(None))
        await conn.execute(troubled.values(trouble_since=since + gap))
    running = update(matches).where(*touched, matches.c.stopped_at.is_(None))
    await conn.execute(running.values(turn_started_at=moved, revision=matches.c.revision + 1))
    short = (*touched, matches.c.clock < stop_under)
    playing = running.where(*short, matches.c.status == "playing")
    await conn.execute(playing.values(stopped_at=now, due_at=now))
    revision = select(matches.c.revision).where(matches.c.id == boards.c.match_id).scalar_subquery()
    theirs = update(boards).where(
        boards.c.match_id.in_(select(matches.c.id).where(*short).correlate(None)),
        boards.c.trouble.is_distinct_from("gone"),
    )
    await conn.execute(theirs.values(wanted=revision, owed=revision, due_at=now))


def _touched_by(link: int, shard_count: int) -> ColumnElement[bool]:
    its = boards.alias("its")
    has_board = exists().where(its.c.match_id == matches.c.id)
    if link == WEB:
        return ~has_board.where(its.c.user_id.is_(None))
    return has_board.where(Shards((link,), shard_count).own_boards(its))
