"""The rows of a player's reviewed games."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.coach.improving.figures import FEWEST_MOVES, LATEST_GAMES, Played, Tally
from bot.coach.improving.tables import reviewed_games
from bot.matches.tables import participants
from bot.storage.database import Database
from engine.coach.reasons import Phase


async def is_known(db: Database, user_id: int, match_id: int) -> bool:
    query = select(reviewed_games.c.match_id).filter_by(user_id=user_id, match_id=match_id)
    async with db.read() as conn:
        return await conn.scalar(query) is not None


async def add(db: Database, conn: AsyncConnection, user_id: int, game: str, played: Played) -> bool:
    """False if it was there already, or if its player has been forgotten during the review."""
    whose = {"user_id": user_id, "match_id": played.match_id}
    seat = select(participants.c.seat).filter_by(**whose).with_for_update(read=True)
    if await conn.scalar(seat) is None:
        return False
    values: dict[str, object] = {"missed": " ".join(played.missed), "learned": 0}
    for phase, (moves, points) in played.phases.items():
        values |= {f"{phase}_moves": moves, f"{phase}_points": points}
    new = db.insert(reviewed_games).values(game=game, ended_at=played.ended_at, **whose, **values)
    return bool((await conn.execute(new.on_conflict_do_nothing())).rowcount)


async def latest(db: Database, user_id: int, game: str) -> list[Played]:
    """Oldest first, by when they were played."""
    columns = reviewed_games.c
    first, *others = (columns[f"{phase}_moves"] for phase in Phase)
    query = (
        select(reviewed_games)
        .filter_by(user_id=user_id, game=game)
        .where(sum(others, first + 0) >= FEWEST_MOVES)
        .order_by(columns.ended_at.desc(), columns.match_id.desc())
        .limit(LATEST_GAMES)
    )
    async with db.read() as conn:
        rows = (await conn.execute(query)).mappings().all()
    return [
        Played(
            row["match_id"],
            row["ended_at"],
            {phase: Tally(row[f"{phase}_moves"], row[f"{phase}_points"]) for phase in Phase},
            tuple(row["missed"].split()),
        )
        for row in reversed(rows)
    ]
