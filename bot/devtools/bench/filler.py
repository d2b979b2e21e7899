"""Fills a database with other people's matches, quicker than playing them would."""

import time
from collections.abc import Sequence
from random import Random
from typing import Any

from sqlalchemy import func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.boards.tables import boards
from bot.clocks.controls import TimeControl
from bot.club.rating_rows import seat_values
from bot.club.skill import NEWCOMER, Skill
from bot.club.tables import rated_seats, ratings
from bot.devtools.bench.midgame import MOST_MOVES, long_record, random_record
from bot.matches import codec, deadlines, lobby, turns
from bot.matches import tables as match_tables
from bot.matches.model import Match
from bot.matches.parts.options import Options
from bot.matches.parts.seats import Player
from bot.scheduler.tables import jobs
from bot.storage.database import Database
from bot.times import DAY
from engine.registry import GAMES, KORRIDOR, make_setup

TEMPLATES = 15
BATCH = 50_000
SQLITE_CACHE_KIB = 500_000
PLAYERS_IN_A_SERVER = 50
YEAR = 365 * DAY
_STAND_INS = (9 * 10**18 + 1, 9 * 10**18 + 2)
"""Ids that nothing else in a match's details is like."""

Server = tuple[int, Sequence[int]]
"""Its id, and those of its players."""


async def fill(db: Database, servers: Sequence[Server], *, live: int, finished: int) -> None:
    """Spread evenly over the servers. Lists read `participants`, so only that names the players."""
    random, now = Random(1), time.time()
    running = [_running(game, random, now) for game in GAMES for _ in range(TEMPLATES)]
    ended = [turns.resign(match, random.choice((1, 2)), now) for match in running]
    owe = jobs.insert().values(kind=deadlines.LOOK.name, due_at=now + DAY, leased_until=0, waited=0)
    async with db.read() as conn:
        next_id = (await conn.scalar(select(func.max(match_tables.matches.c.id))) or 0) + 1
    for templates, count in ((ended, finished), (running, live)):
        rows = [(codec.match_values(match), codec.participant_values(match)) for match in templates]
        for first in range(0, count, BATCH):
            matches, participants = [], []
            for number in range(first, min(first + BATCH, count)):
                (match, seats), (club_id, users) = random.choice(rows), random.choice(servers)
                ended_at = match["ended_at"] and now - YEAR * (1 - number / count)
                shared = {"club_id": club_id, "ended_at": ended_at}
                matches.append(match | shared | {"id": next_id})
                for seat, user_id in zip(seats, random.sample(users, len(seats)), strict=True):
                    participants.append(seat | shared | {"match_id": next_id, "user_id": user_id})
                next_id += 1
            async with db.write() as conn:
                await _insert(db, conn, matches, participants)
                if templates is running:
                    await conn.execute(owe, [{"key": str(m["id"])} for m in matches])
    async with db.write() as conn:
        await conn.execute(ratings.insert(), _rating_rows(servers, random))
        if conn.dialect.name == "postgresql":
            # As autovacuum would have done while the rows came in.
            await conn.execute(text("ANALYZE"))
            await conn.execute(select(func.setval("matches_id_seq", next_id)))


async def fill_season(
    db: Database, club_id: int, regulars: Sequence[int], others: Sequence[int], count: int
) -> None:
    """Rated games of Korridor in an empty database, a fifth of them with one of the regulars.

    Unlike those of `fill` they name their players, so that they can be voided and forgotten.
    """
    random, now, everyone = Random(1), time.time(), [*regulars, *others]
    match, skill = _rated(club_id, random, now), Skill(25, 5, 1400)
    values, seats = codec.match_values(match), codec.participant_values(match)
    pool = {"club_id": club_id, "season": 1, "game": match.setup.game}
    counted = pool | seat_values(skill) | {"rating_after": skill.rating}
    for first in range(0, count, BATCH):
        matches, participants, results = [], [], []
        for number in range(first + 1, min(first + BATCH, count) + 1):
            users = random.sample(others, 2)
            if number % 5 == 1:
                users[random.randrange(2)] = random.choice(regulars)
            details, ended = (
                values["details"],
                {"ended_at": now - YEAR * (1 - number / count) - DAY},
            )
            for seat, user_id in zip(seats, users, strict=True):
                details = details.replace(str(seat["user_id"]), str(user_id))
                own = {"match_id": number, "user_id": user_id}
                participants.append(seat | own | ended)
                results.append(
                    counted | {"match_id": number, "career": user_id, "place": seat["place"]}
                )
            matches.append(values | ended | {"id": number, "details": details})
        async with db.write() as conn:
            await _insert(db, conn, matches, participants)
            await conn.execute(rated_seats.insert(), results)
    async with db.write() as conn:
        # Or voiding the first match would change no later skill, and leave nothing to recount.
        await conn.execute(rated_seats.update().filter_by(match_id=1).values(seat_values(NEWCOMER)))
        rows = [
            row
            for row in _rating_rows([(club_id, everyone)], random)
            if row["game"] == pool["game"]
        ]
        await conn.execute(ratings.insert(), [row | {"career": row["user_id"]} for row in rows])


async def _insert(
    db: Database,
    conn: AsyncConnection,
    matches: list[dict[str, Any]],
    participants: list[dict[str, Any]],
) -> None:
    if db.address.file:
        await conn.execute(text(f"PRAGMA cache_size=-{SQLITE_CACHE_KIB}"))
    await conn.execute(match_tables.matches.insert(), matches)
    await conn.execute(match_tables.participants.insert(), participants)
    await conn.execute(boards.insert(), list(map(_board_row, matches)))


def _rated(club_id: int, random: Random, now: float) -> Match:
    players = [Player.person(user_id, "rated") for user_id in _STAND_INS]
    match = lobby.start(lobby.draft(club_id, Options(KORRIDOR.name, 2), players, now), now)
    for move in long_record(match.setup, random, MOST_MOVES).moves:
        match = turns.play(match, match.position, move, now)
    return turns.resign(match, _STAND_INS[0], now).with_result(ratings=((1400, 1400),) * 2)


def _running(game: str, random: Random, now: float) -> Match:
    opening = tuple(map(str, random_record(make_setup(game), random).moves))
    options = Options(game, players=2, clock=TimeControl(DAY), opening=opening)
    players = [Player.person(1, "first"), Player.person(2, "second")]
    match = lobby.start(lobby.draft(1, options, players, now), now)
    return match.with_feed(noticed_position=match.position)


def _board_row(match: dict[str, Any]) -> dict[str, Any]:
    place = {"match_id": match["id"], "club_id": match["club_id"], "place_id": match["club_id"]}
    counts = dict.fromkeys(
        ("shown", "wanted", "owed", "settled", "position", "told", "news_tries"), 1
    )
    return place | counts | {"is_copy": False, "wants_thread": False}


def _rating_rows(servers: Sequence[Server], random: Random) -> list[dict[str, Any]]:
    skill = {"name": "rated", "mu": 25.0, "sigma": 5.0, "games": 20, "wins": 10}
    return [
        skill | {"club_id": club_id, "game": game, "user_id": user, "rating": rating}
        for club_id, users in servers
        for game in GAMES
        for user, rating in zip(users, random.choices(range(800, 2000), k=len(users)), strict=True)
    ]
