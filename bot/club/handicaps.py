"""What the club knows that a handicap rests on: ratings, and how earlier matches went."""

from collections.abc import Collection

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club import history_rows, pools, rating_rows
from bot.club.history import Filter
from bot.matches import codec, handicaps, match_rows
from bot.matches.handicaps import ONE_SIDED, Strengths
from bot.matches.model import Match, Status
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.result import Evening
from bot.matches.store import readable


async def strengths(
    conn: AsyncConnection, user_ids: Collection[int], game: str, club_id: int | None
) -> Strengths:
    found = []
    for pool in (pools.practice(game), await pools.current(conn, club_id, game)):
        rows = await rating_rows.of_users(conn, pool, user_ids)
        found.append({user_id: row["rating"] for user_id, row in rows.items()})
    return Strengths(*found)


async def settle(conn: AsyncConnection, match: Match) -> Match:
    if match.options.handicap is None or match.status is not Status.LOBBY:
        return match
    return handicaps.settle(match, await _of_players(conn, match))


async def evening(conn: AsyncConnection, match: Match) -> Evening | None:
    """Asked as the match ends, before it is in its players' histories."""
    winner = handicaps.sweeper(match)
    if winner is None or not match.origin.allows(OfferKind.REMATCH):
        return None
    own, rival = (match.player(seat).user_id or 0 for seat in (winner, 3 - winner))
    results = (codec.WIN, codec.DRAW, codec.LOSS)
    wins, *others = (Filter(game=match.setup.game, result=it).kinds for it in results)
    kinds, mark = [*wins, *others[0], *others[1]], (match.ended_at or 0, match.id)
    rows = await history_rows.beyond(conn, own, rival, kinds, mark, ONE_SIDED - 1, older=True)
    won = [row["match_id"] for row in rows if row["kind"] in wins]
    if len(won) < ONE_SIDED - 1:
        return None
    earlier = readable(await match_rows.by_ids(conn, won), replay=False)
    return handicaps.evening(match, earlier, await _of_players(conn, match))


async def _of_players(conn: AsyncConnection, match: Match) -> Strengths:
    return await strengths(conn, match.seats.user_ids, match.setup.game, match.club_id)
