"""Ratings by openskill's Plackett-Luce model, for each server and game."""

from dataclasses import replace

from openskill.models import PlackettLuce, PlackettLuceRating
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.matches.codec import WIN, result_of
from bot.matches.model import Match
from bot.storage import rating_rows
from bot.storage.database import Database

_MODEL = PlackettLuce()
NEWCOMER_RATING = 1000
_POINTS_PER_MU = 40


def displayed(skill: PlackettLuceRating) -> int:
    """A cautious estimate (mu less three sigma), so that one lucky win tops no leaderboard."""
    return round(NEWCOMER_RATING + _POINTS_PER_MU * skill.ordinal())


class Ratings:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def set_terms(self, conn: AsyncConnection, match: Match) -> Match:
        return match

    async def count_result(self, conn: AsyncConnection, match: Match) -> Match:
        return await _count_result(self._db, conn, match)


async def _count_result(db: Database, conn: AsyncConnection, match: Match) -> Match:
    """Update the players' ratings, in the transaction that stores the result, and so only once."""
    if not (match.rated and match.result and match.guild_id):
        return match
    fresh = _MODEL.rating()
    newcomer = {"mu": fresh.mu, "sigma": fresh.sigma, "rating": displayed(fresh)}
    by_user = await rating_rows.lock(
        db,
        conn,
        match.guild_id,
        match.setup.game,
        [player.user_id for player in match.players if player.user_id],
        newcomer | {"name": "", "games": 0, "wins": 0},
    )
    # A player who asked to be forgotten has no row, and counts as a newcomer.
    rows = [by_user.get(player.user_id or 0) for player in match.players]
    before = [_MODEL.rating(row["mu"], row["sigma"]) if row else _MODEL.rating() for row in rows]
    shown_before = [displayed(skill) for skill in before]
    teams = _MODEL.rate([[skill] for skill in before], ranks=list(match.result.ranks))
    after = [skill for (skill,) in teams]
    for seat, (row, skill) in enumerate(zip(rows, after, strict=True), 1):
        if row:
            await rating_rows.save(
                conn,
                row,
                name=match.player(seat).name,
                mu=skill.mu,
                sigma=skill.sigma,
                rating=displayed(skill),
                games=row["games"] + 1,
                wins=row["wins"] + (result_of(match, seat) == WIN),
            )
    changes = tuple(zip(shown_before, map(displayed, after), strict=True))
    return replace(match, result=replace(match.result, ratings=changes))
