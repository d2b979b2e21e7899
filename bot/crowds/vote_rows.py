"""Reading and writing votes, voters and proposals."""

from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    BigInteger,
    Integer,
    Row,
    RowMapping,
    Text,
    bindparam,
    case,
    func,
    select,
    text,
    update,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.boards.tables import boards
from bot.crowds.rules import REGULAR_FOR_TURNS, RESIGN, Proposal, Regulars, Tally, Vote
from bot.crowds.tables import proposals, voters, votes
from bot.matches.model import Match
from bot.matches.tables import OF_CROWDS, matches
from bot.storage.hot_statement import HotStatement, Query, Values
from engine.game import Seat

Fetch = Callable[[Query], Awaitable[Sequence[Mapping[Any, Any]]]]

_MATCH, _USER = bindparam("match", type_=BigInteger), bindparam("user", type_=BigInteger)
_POSITION, _SEAT = bindparam("in_position", type_=Integer), bindparam("of_seat", type_=Integer)
_PROPOSED_HERE = (proposals.c.match_id == _MATCH, proposals.c.position == _POSITION)
_CAST_HERE = (votes.c.match_id == _MATCH, votes.c.position == _POSITION)
_ITS_PROPOSAL = (
    (proposals.c.match_id == votes.c.match_id)
    & (proposals.c.position == votes.c.position)
    & (proposals.c.move == votes.c.move)
)


def _enter(insert: Any) -> Any:
    new = insert(voters)
    seat = func.coalesce(voters.c.seat, new.excluded.seat)
    changed = {"place_id": new.excluded.place_id, "seat": seat}
    return new.on_conflict_do_update(index_elements=["match_id", "user_id"], set_=changed)


def _cast(insert: Any) -> Any:
    new = insert(votes)
    return new.on_conflict_do_update(
        index_elements=["match_id", "position", "user_id"],
        set_={name: new.excluded[name] for name in ("move", "at")},
        where=votes.c.at <= new.excluded.at,
    )


def _propose(insert: Any) -> Any:
    number = func.coalesce(func.max(proposals.c.number), 0) + 1
    given = bindparam("named", type_=Text), _SEAT, bindparam("at_ply", type_=Integer)
    row = select(_MATCH, _POSITION, number, *given).where(*_PROPOSED_HERE)
    new = insert(proposals).from_select(
        ["match_id", "position", "number", "move", "seat", "ply"], row
    )
    return new.on_conflict_do_nothing()


_ENTER, _CAST, _PROPOSE = map(HotStatement, (_enter, _cast, _propose))
_HOLD = HotStatement(
    select(matches.c.id)
    .where(matches.c.id == _MATCH, matches.c.revision == bindparam("expected"))
    .with_for_update(key_share=True)
)
_SIDE = HotStatement(
    select(voters.c.seat).where(voters.c.match_id == _MATCH, voters.c.user_id == _USER)
)
_SIDES = HotStatement(select(*voters.c["user_id", "seat"]).where(voters.c.match_id == _MATCH))
_COUNTS = (
    select(votes.c.move, func.count().label("votes")).where(*_CAST_HERE).group_by(votes.c.move)
).subquery()
_NUMBER = select(proposals.c.number).where(*_PROPOSED_HERE, proposals.c.move == _COUNTS.c.move)
_COUNT = HotStatement(select(_COUNTS, _NUMBER.scalar_subquery().label("number")))
_EARLIER = HotStatement(
    select(proposals.c.position)
    .where(proposals.c.match_id == _MATCH, proposals.c.position < _POSITION)
    .where(proposals.c.seat == _SEAT)
    .group_by(proposals.c.position)
    .order_by(proposals.c.position.desc())
    .limit(REGULAR_FOR_TURNS)
)
_NOW = func.max(case((votes.c.position == _POSITION, votes.c.move)))
_EACH_REGULAR = (
    select(_NOW.label("move"))
    .where(votes.c.match_id == _MATCH, votes.c.seat == _SEAT)
    .where(votes.c.position.between(bindparam("since", type_=Integer), _POSITION))
    .group_by(votes.c.user_id)
    .having(func.min(votes.c.position) < _POSITION)
).subquery()
_REGULARS = HotStatement(
    select(
        func.count().label("total"),
        func.count(_EACH_REGULAR.c.move).label("voted"),
        func.count(case((_EACH_REGULAR.c.move == RESIGN, 1))).label("resigning"),
    )
)
_CHOICES = HotStatement(select(votes.c.user_id, votes.c.move).where(*_CAST_HERE))
# As text, since SQLite uses a partial index only for the very words of its condition.
_RUNNING = select(matches.c.id).where(text(OF_CROWDS))
_SHOWN = select(*boards.c["match_id", "place_id"]).where(
    boards.c.match_id.in_(_RUNNING),
    boards.c.user_id.is_(None),
    boards.c.club_id == bindparam("club"),
)
_IN_CLUB = HotStatement(
    _SHOWN.add_columns(boards.c.parent_id)
    .where(boards.c.trouble.is_distinct_from("gone"))
    .order_by(boards.c.match_id)
)


def holding(match: Match) -> Query:
    """Finds no row if the match has moved on, and else keeps it from doing so."""
    return _HOLD({"match": match.id, "expected": match.revision})


def entering(match_id: int, user_id: int, name: str, place_id: int) -> Query:
    return _ENTER.for_each([_voter(match_id, user_id, name, place_id, None)])


def casting(match: Match, cast: Sequence[Vote]) -> Iterator[Query]:
    turn, ply = _turn(match), len(match.moves)
    moves = dict.fromkeys(it.move for it in sorted(cast, key=lambda it: it.at) if it.move != RESIGN)
    if moves:
        yield _PROPOSE.for_each([turn | {"named": move, "at_ply": ply} for move in moves])
    yield _ENTER.for_each(
        [_voter(match.id, it.user_id, it.name, it.place_id, match.turn) for it in cast]
    )
    here = {"match_id": match.id, "position": match.position, "seat": match.turn}
    yield _CAST.for_each(
        [here | {"user_id": it.user_id, "move": it.move, "at": it.at} for it in cast]
    )


def sides(match_id: int) -> Query:
    return _SIDES({"match": match_id})


def side_of(match_id: int, user_id: int) -> Query:
    return _SIDE({"match": match_id, "user": user_id})


def choices(match: Match) -> Query:
    return _CHOICES({"match": match.id, "in_position": match.position})


def running_in(club_id: int) -> Query:
    return _IN_CLUB({"club": club_id})


async def tally(fetch: Fetch, match: Match) -> Tally:
    turn = _turn(match)
    counted = await fetch(_COUNT({"match": match.id, "in_position": match.position}))
    earlier, regulars = await fetch(_EARLIER(turn)), Regulars()
    if earlier:
        [row] = await fetch(_REGULARS(turn | {"since": earlier[-1]["position"]}))
        regulars = Regulars(**row)
    return Tally(
        tuple(Proposal(**row) for row in counted if row["move"] != RESIGN),
        sum(row["votes"] for row in counted if row["move"] == RESIGN),
        len(earlier),
        regulars,
    )


async def places_of(conn: AsyncConnection, user_id: int, among: Collection[int]) -> set[int]:
    query = select(voters.c.place_id).where(voters.c.place_id.in_(among))
    return set(await conn.scalars(query.where(voters.c.user_id == user_id).distinct()))


async def running_of(conn: AsyncConnection, user_id: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """The id and club of each running match in which the user is a voter."""
    own = select(voters.c.match_id).where(voters.c.user_id == user_id)
    query = select(*matches.c["id", "club_id"]).where(text(OF_CROWDS), matches.c.id.in_(own))
    return (await conn.execute(query)).all()


async def voted_for(conn: AsyncConnection, match_id: int) -> Sequence[RowMapping]:
    """The proposals that had votes in the end: by turn, and then with the most votes first."""
    key = proposals.c["position", "move", "ply", "number"]
    query = select(*key).join(votes, _ITS_PROPOSAL).where(proposals.c.match_id == match_id)
    query = query.group_by(*key).order_by(key.position, func.count().desc(), key.number)
    return (await conn.execute(query)).mappings().all()


async def weigh(
    conn: AsyncConnection, match_id: int, found: Mapping[tuple[int, str], float]
) -> None:
    """Accuracies by position and move."""
    named = update(proposals).where(*_PROPOSED_HERE, proposals.c.move == bindparam("named"))
    rows = [
        {"match": match_id, "in_position": position, "named": move, "accuracy": accuracy}
        for (position, move), accuracy in found.items()
    ]
    await conn.execute(named, rows)


async def careers(conn: AsyncConnection, match_id: int) -> Sequence[RowMapping]:
    """Each voter's figures over the whole match, in the order of their first votes."""
    each = (
        select(
            votes.c.user_id,
            func.count().label("votes"),
            func.count(proposals.c.accuracy).label("weighed"),
            func.avg(proposals.c.accuracy).label("accuracy"),
            func.min(votes.c.at).label("since"),
        )
        .join(proposals, _ITS_PROPOSAL)
        .where(votes.c.match_id == match_id)
        .group_by(votes.c.user_id)
    ).subquery()
    query = select(each, *voters.c["name", "seat"]).join(voters, voters.c.user_id == each.c.user_id)
    query = query.where(voters.c.match_id == match_id).order_by(each.c.since, each.c.user_id)
    return (await conn.execute(query)).mappings().all()


def _voter(match_id: int, user_id: int, name: str, place_id: int, seat: Seat | None) -> Values:
    who = {"user_id": user_id, "name": name, "place_id": place_id}
    return {"match_id": match_id, "seat": seat, **who}


def _turn(match: Match) -> dict[str, object]:
    return {"match": match.id, "in_position": match.position, "of_seat": match.turn}
