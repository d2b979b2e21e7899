"""Keeping each person's list of past matches, and the counts of their results, true."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Table, bindparam, case, delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.matches import codec
from bot.matches.model import Match, Status
from bot.matches.tables import participants, past_matches, result_counts, rival_counts
from bot.storage.database import Database
from engine.search.levels import Level

ANYONE = 0
"""As a `rival_id`. In the counts that takes in those who were forgotten."""
EVERYWHERE = 0
"""As the `club_id` of a count."""
PEOPLE = 0
"""As its `against`."""
UNCOUNTED = "uncounted"
"""In place of a result: practice, a win with help, a void match, or one that was closed."""
AI, UNRATED, RATED, APART = "ai", "unrated", "rated", "apart"
"""The company. Only matches between people are rated, and `Match.is_apart` tells the last."""

Seats = Sequence[Mapping[Any, Any]]
"""One match's rows of `participants`."""
Row = dict[str, Any]


def kind_of(game: str, result: str, company: str) -> str:
    return f"{game} {result} {company}"


def listings(match: Match, seats: Seats) -> Iterator[Row]:
    """None for a match that was closed before a full round."""
    if match.status is not Status.FINISHED and len(match.moves) < len(match.players):
        return
    practice = match.result.practice if match.result else None
    people = [seat for seat in seats if seat["user_id"]]
    for own in people:
        company = AI if match.seats.lone_person else UNRATED if own["rating"] is None else RATED
        result = own["result"]
        if match.is_apart:
            company, seat = APART, match.seats.seat_at(own["seat"])
            result = codec.result_of(match, seat) if codec.is_counted(match) else None
        row = {name: own[name] for name in ("match_id", "user_id", "club_id", "ended_at")}
        row["kind"] = kind_of(own["game"], result or UNCOUNTED, company)
        row["practice"] = practice[1] if practice else None
        for other in people:
            yield row | {"rival_id": ANYONE if other is own else other["user_id"]}


class Counts:
    """What some matches add to the counts, or take from them."""

    def __init__(self) -> None:
        self._results = Counter[tuple[Any, ...]]()
        self._rivals: dict[tuple[int, int, int], list[int]] = {}

    def add(self, seats: Seats, times: int = 1) -> None:
        for own in seats:
            if own["user_id"] and own["result"] and own["status"] == Status.FINISHED:
                others = [seat for seat in seats if seat is not own]
                for club_id in {EVERYWHERE, own["club_id"] or EVERYWHERE}:
                    key = own["user_id"], club_id, own["game"], _against(others), own["result"]
                    self._results[key] += times
                    self._add_rivals(own, others, club_id, times)

    async def save(self, db: Database, conn: AsyncConnection) -> None:
        results = ((*key, count) for key, count in self._results.items() if count)
        await _add_to(db, conn, result_counts, results)
        rivals = ((*key, *counts) for key, counts in self._rivals.items() if any(counts[:3]))
        await _add_to(db, conn, rival_counts, rivals)

    def _add_rivals(self, own: Mapping[Any, Any], others: Seats, club_id: int, times: int) -> None:
        for other in others:
            if other["result"] and not other["level"]:
                for rival_id in {ANYONE, other["user_id"] or ANYONE}:
                    counts = self._rivals.setdefault((own["user_id"], rival_id, club_id), [0] * 4)
                    counts[0] += times
                    counts[1] += times * (own["place"] < other["place"])
                    counts[2] += times * (own["place"] > other["place"])
                    counts[3] = max(counts[3], own["match_id"])


async def restate(
    db: Database, conn: AsyncConnection, match: Match, old: Seats, new: Seats
) -> None:
    """For a match that has ended, whose seats were `old` until now."""
    if any(seat["ended_at"] is not None for seat in old):
        await conn.execute(delete(past_matches).filter_by(match_id=match.id))
    if rows := list(listings(match, new)):
        await conn.execute(insert(past_matches), rows)
    counts = Counts()
    counts.add(old, -1)
    counts.add(new)
    await counts.save(db, conn)


async def forget(conn: AsyncConnection, user_id: int, match_ids: Collection[int]) -> None:
    """The others keep these matches, but not whom they were against."""
    past = past_matches.c
    # The `+ 0` keeps SQLite off the user's index, where it would go through all their matches.
    theirs = (past.user_id + 0 == user_id) | (past.rival_id == user_id)
    await conn.execute(delete(past_matches).where(past.match_id.in_(match_ids), theirs))
    met = select(participants.c.user_id).where(participants.c.match_id.in_(match_ids))
    rows = delete(rival_counts).filter_by(rival_id=user_id)
    await conn.execute(rows.where(rival_counts.c.user_id.in_(met)))


def _against(others: Seats) -> int:
    # A person's seat that was handed over to the AI may have a level, but has no result.
    if all(seat["level"] and seat["result"] for seat in others):
        return max(Level(seat["level"]).number for seat in others)
    return PEOPLE


async def _add_to(
    db: Database, conn: AsyncConnection, table: Table, values: Iterable[tuple[Any, ...]]
) -> None:
    # Always in one order, so that two matches that end together cannot deadlock.
    rows = [dict(zip(table.c.keys(), each, strict=True)) for each in sorted(values)]
    if not rows:
        return
    adding, key = db.insert(table), list(table.primary_key)
    new = adding.excluded
    sums: Row = {old.name: old + new[old.name] for old in table.c if not old.primary_key}
    if "latest" in sums:
        sums["latest"] = case((new.latest > table.c.latest, new.latest), else_=table.c.latest)
    await conn.execute(adding.on_conflict_do_update(index_elements=key, set_=sums), rows)
    if lessened := [row for row in rows if row["matches"] <= 0]:
        same = (column == bindparam(column.name) for column in key)
        await conn.execute(delete(table).where(*same, table.c.matches <= 0), lessened)
