"""Taking one result out of a pool, and working out again what followed from it."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club import rating_rows, ratings, skill
from bot.club.pools import Pool
from bot.club.skill import NEWCOMER, Skill

Seat = Mapping[Any, Any]
"""A row of `rated_seats`."""


async def take_out(conn: AsyncConnection, match_id: int) -> None:
    seats = await rating_rows.seats_of_match(conn, match_id)
    if not seats:
        return
    first = seats[0]
    pool = Pool(first["club_id"], first["season"], first["game"])
    rows = await rating_rows.lock_all(conn, pool)
    later = await rating_rows.seats_from(conn, pool, 0 if first["mu"] is None else first["id"])
    skills, entries = await asyncio.to_thread(_without, match_id, later)
    await rating_rows.update_seats(conn, entries)
    await rating_rows.remove_seats(conn, match_id)
    for user_id, new in skills.items():
        await rating_rows.save(conn, pool, user_id, **new._asdict())
    # As they are under the lock: a reset may have struck one since.
    voided = [seat for seat in later if seat["match_id"] == match_id]
    for seat in voided:
        if row := rows.get(_player(seat) or 0):
            await rating_rows.save(
                conn,
                pool,
                row["user_id"],
                games=row["games"] - 1,
                wins=row["wins"] - skill.won(seat["place"], [each["place"] for each in voided]),
                provisional=await ratings.is_provisional(conn, pool, row["user_id"]),
            )


def _without(
    match_id: int, seats: Sequence[Seat]
) -> tuple[dict[int, Skill], dict[int, dict[str, float]]]:
    """The new skills of the players that it reaches, and the new values of the seats.

    Someone who was forgotten or reset since stays as strong as they were on the day.
    """
    by_match = defaultdict(list)
    for seat in seats:
        by_match[seat["match_id"]].append(seat)
    as_it_was: dict[int, Skill] = {}
    anew: dict[int, Skill] = {}
    entries = {}
    for number, table in by_match.items():
        players, places = list(map(_player, table)), [seat["place"] for seat in table]
        if table[0]["mu"] is None:
            # Only the figures of so old a result were kept, and the rest follows from the start.
            before = [as_it_was.get(seat["user_id"], NEWCOMER) for seat in table]
            for seat, old, new in zip(table, before, skill.rate(before, places), strict=True):
                shown = new._replace(rating=seat["rating_after"])
                entries[seat["id"]] = ratings.entry(old, shown)
                if seat["user_id"]:
                    as_it_was[seat["user_id"]] = shown
        else:
            before = [Skill(seat["mu"], seat["sigma"], seat["rating_before"]) for seat in table]
        if number == match_id:
            after = before
        elif any(player in anew for player in players):
            before = [anew.get(p or 0, old) for p, old in zip(players, before, strict=True)]
            after = skill.rate(before, places)
        else:
            continue
        for seat, player, old, new in zip(table, players, before, after, strict=True):
            entries[seat["id"]] = ratings.entry(old, new)
            if player:
                anew[player] = new
    return anew, entries


def _player(seat: Seat) -> int | None:
    return None if seat["struck"] else seat["user_id"]
