"""Finding the guests who have gone, and moving a guest's rows to an account."""

from collections.abc import Sequence

from sqlalchemy import Column, ColumnElement, Table, delete, exists, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.sign_ins import GUEST_SECONDS
from bot.accounts.tables import accounts, blocks, browsers, companions, match_keys
from bot.club import pools
from bot.club.tables import beaten_levels, practice_wins, ratings
from bot.coach.improving import drill_rows
from bot.coach.improving.tables import drills, reviewed_games
from bot.matches.tables import participants
from bot.path.tables import passed_lessons
from bot.puzzles import rush_rows, solver_rows
from bot.puzzles.tables import daily_puzzles, dealt_puzzles, puzzle_solvers, rushes
from bot.sharing.tables import shares


async def gone(
    conn: AsyncConnection, *, without_games: float, with_games: float, limit: int
) -> Sequence[int]:
    """Those last seen before the time that applies to them. A companion goes with their host."""
    guest = accounts.c.user_id
    expiry = select(func.max(browsers.c.expires_at)).where(browsers.c.user_id == guest)
    seen_at = func.coalesce(expiry.scalar_subquery() - GUEST_SECONDS, accounts.c.created_at)
    played = exists().where(participants.c.user_id == guest)
    ended_at = participants.c.ended_at
    query = select(guest).where(
        guest < 0,
        seen_at < without_games,
        ~played | (seen_at < with_games),
        ~played.where(ended_at.is_(None) | (ended_at >= with_games)),
        ~exists().where(companions.c.guest_id == guest),
    )
    return (await conn.scalars(query.limit(limit))).all()


async def match_ids(conn: AsyncConnection, user_id: int) -> Sequence[int]:
    return (await conn.scalars(select(participants.c.match_id).filter_by(user_id=user_id))).all()


async def practised_games(conn: AsyncConnection, user_id: int) -> set[str]:
    query = select(ratings.c.game).filter_by(club_id=pools.PRACTICE, user_id=user_id)
    return set(await conn.scalars(query))


async def move_rows(conn: AsyncConnection, guest_id: int, user_id: int) -> None:
    """Where the account has such a row of its own, that one stands."""
    for table in (companions, match_keys, shares):
        await conn.execute(update(table).filter_by(user_id=guest_id).values(user_id=user_id))
    pair = (guest_id, user_id)
    await conn.execute(
        delete(blocks).where(blocks.c.user_id.in_(pair), blocks.c.blocked_id.in_(pair))
    )
    await _move(conn, blocks.c.user_id, ["blocked_id"], *pair)
    await _move(conn, blocks.c.blocked_id, ["user_id"], *pair)
    await _move(conn, daily_puzzles.c.user_id, ["game", "day"], *pair)
    await _move(conn, passed_lessons.c.user_id, ["game", "lesson"], *pair)
    await solver_rows.make_room_for_guest(conn, *pair)
    await rush_rows.keep_guests_best(conn, *pair)
    await _move(conn, dealt_puzzles.c.user_id, ["game", "puzzle_id"], *pair)
    for table in (puzzle_solvers, rushes):
        await _move(conn, table.c.user_id, ["game"], *pair)
    # The levels go where the practice rating goes, since the same wins earned both.
    unrated = beaten_levels.c.game.not_in(await practised_games(conn, user_id))
    await _move(conn, beaten_levels.c.user_id, ["game", "level"], *pair, unrated)
    await _move(conn, practice_wins.c.user_id, ["match_id"], *pair)
    await _move(conn, ratings.c.user_id, ["club_id", "season", "game"], *pair)
    # What came of a seat that stays the guest's stays with it.
    seats_kept = select(participants.c.match_id).filter_by(user_id=guest_id)
    for table, key in ((reviewed_games, "match_id"), (drills, "line")):
        await _move(conn, table.c.user_id, [key], *pair, table.c.match_id.not_in(seats_kept))
    await drill_rows.trim(conn, user_id)


async def keep_as_companion(conn: AsyncConnection, guest_id: int, user_id: int) -> None:
    await conn.execute(delete(browsers).filter_by(user_id=guest_id))
    await conn.execute(delete(companions).filter_by(guest_id=guest_id))
    await conn.execute(companions.insert().values(guest_id=guest_id, user_id=user_id))


async def _move(
    conn: AsyncConnection,
    whose: Column[int],
    key: Sequence[str],
    guest_id: int,
    user_id: int,
    *only: ColumnElement[bool],
) -> None:
    table: Table = whose.table
    own = table.alias()
    same = (own.c[name] == table.c[name] for name in key)
    is_new = ~exists().where(own.c[whose.name] == user_id, *same)
    moving = update(table).where(whose == guest_id, is_new, *only)
    await conn.execute(moving.values({whose: user_id}))
