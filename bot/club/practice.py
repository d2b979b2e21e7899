"""A player's rating against the AI. The levels stand still, and so they fix its scale.

It is Glicko's update, on the ladder's Elo scale, against opponents whose strength is certain.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club import pools, rating_rows
from bot.club.skill import Skill, won
from bot.club.tables import beaten_levels, practice_wins
from bot.matches import match_rows
from bot.matches.model import Match, Status
from bot.matches.parts.result import MatchEnding, Result
from bot.matches.store import readable
from bot.matches.tables import matches
from bot.storage.database import Database
from bot.wording.scale import nearest_level
from engine.game import Seat
from engine.search import ladder
from engine.search.levels import LEVELS, Level

EVEN = "even"
"""What a player chooses in place of a level, to get the one nearest to their rating."""
FIRST_LEVEL = Level("3")
"""Where a newcomer is taken to stand."""
_FIRST_DOUBT = 350.0
_LEAST_DOUBT = 90.0
"""People get better, so an even game always moves the figure by about 20."""
_DOUBT_KEPT = 0.92
"""By Glicko alone the steps would shrink long before a strong player had reached their level."""
_Q = math.log(10) / 400
_FEWEST_REPEATED = 12
"""Unrelated games can have fewer moves than this in common."""
_GAMES_COMPARED = 5


@dataclass(frozen=True, slots=True)
class Progress:
    game: str
    rating: int
    games: int = 0
    beaten: frozenset[Level] = frozenset()

    @property
    def best_level(self) -> Level | None:
        return max(self.beaten, key=LEVELS.index, default=None)

    @property
    def even_level(self) -> Level:
        return nearest_level(self.game, self.rating)


async def even_levels(
    conn: AsyncConnection, user_ids: Collection[int], game: str
) -> dict[int, Level]:
    rows = await rating_rows.of_users(conn, pools.practice(game), user_ids)
    known = {user_id: Progress(game, row["rating"]).even_level for user_id, row in rows.items()}
    return dict.fromkeys(user_ids, Progress(game, newcomer(game).rating).even_level) | known


async def progress(db: Database, user_id: int, game: str) -> Progress:
    levels = select(beaten_levels.c.level).filter_by(user_id=user_id, game=game)
    async with db.read() as conn:
        row = (await rating_rows.of_users(conn, pools.practice(game), [user_id])).get(user_id)
        beaten = frozenset(LEVELS[number - 1] for number in await conn.scalars(levels))
    if row is None:
        return Progress(game, newcomer(game).rating, 0, beaten)
    return Progress(game, row["rating"], row["games"], beaten)


def newcomer(game: str) -> Skill:
    rating = ladder.rating(game, FIRST_LEVEL)
    return Skill(rating, _FIRST_DOUBT, rating)


def rate(
    skill: Skill, scores: Sequence[tuple[int, float]], *, unbeaten: bool, shown: float = 1.0
) -> Skill:
    """Each AI's rating, and 1 for finishing ahead of it. A table weighs as much as one game.

    Only the share `shown` of a gap between ratings tells there. Else a beginner, who often slips
    past AIs that hinder each other, would be rated nearly as high as they are.
    """
    slope = _Q * shown
    chances = [1 / (1 + math.exp(slope * (rating - skill.mu))) for rating, _score in scores]
    surprise = (sum(score for _rating, score in scores) - sum(chances)) / len(scores)
    evidence = sum(chance * (1 - chance) for chance in chances) / len(scores)
    variance = 1 / (1 / skill.sigma**2 + slope**2 * evidence)
    mu = skill.mu + slope * variance * surprise
    # Until a player first loses, nothing says how strong they may be.
    kept = skill.sigma * (1 if unbeaten else _DOUBT_KEPT**shown)
    return Skill(mu, max(math.sqrt(variance), kept, _LEAST_DOUBT), round(mu))


async def count_result(db: Database, conn: AsyncConnection, match: Match, seat: Seat) -> Match:
    result, game, user_id = match.result, match.setup.game, match.player(seat).user_id
    ranks = _counted_ranks(match, result, seat) if result else ()
    if not (result and user_id):
        return match
    if ranks and won(ranks[seat - 1], ranks) and await _repeats_a_win(conn, match, user_id):
        match = match.with_stakes(repeated=True)
    if match.options.is_practice or match.is_apart or not ranks:
        return match
    place = ranks[seat - 1]
    if place < max(ranks) and await _is_relayed(conn, match, seat, user_id):
        match = match.with_stakes(repeated=True)
    ais = [(level, r) for other, r in enumerate(ranks, 1) if (level := match.level_counted(other))]
    if match.spoils_a_win:
        ais = [(level, rank) for level, rank in ais if rank < place]
    if not ais:
        return match
    pool = pools.practice(game)
    row = (await rating_rows.lock(db, conn, pool, [user_id], newcomer(game)._asdict()))[user_id]
    scores = [(ladder.rating(game, level), (place < r) + (place == r) / 2) for level, r in ais]
    has_won = won(place, ranks)
    unbeaten, shown = has_won and row["wins"] == row["games"], ladder.gap_shown(match.setup)
    after = rate(Skill.of(row), scores, unbeaten=unbeaten, shown=shown)
    if has_won and match.setup.players == 2:  # At a larger table, anyone wins now and then.
        beaten = {"user_id": user_id, "game": game, "level": ais[0][0].number}
        await conn.execute(db.insert(beaten_levels).on_conflict_do_nothing(), beaten)
    await rating_rows.save(
        conn,
        pool,
        user_id,
        **after._asdict(),
        games=row["games"] + 1,
        wins=row["wins"] + has_won,
    )
    return replace(match, result=replace(result, practice=(row["rating"], after.rating)))


def _counted_ranks(match: Match, result: Result, seat: Seat) -> tuple[int, ...]:
    """Empty if it does not count. Were a lost game easy to drop, only wins would be left."""
    if result.ranks:
        return result.ranks
    gave_up = result.ending is MatchEnding.RESTARTED and match.can_cost_practice
    if gave_up or match.is_being_lost:
        return tuple(len(match.players) if other == seat else 1 for other in match.setup.seats)
    return ()


def _first_half(match: Match) -> int:
    return max(_FEWEST_REPEATED, len(match.moves) // 2)


async def _repeats_a_win(conn: AsyncConnection, match: Match, user_id: int) -> bool:
    """It also notes this win. One with help is noted too, or it could be played again without."""
    if len(match.moves) < _FEWEST_REPEATED:
        return False
    key = {"user_id": user_id, "opening": " ".join(match.moves[:_FEWEST_REPEATED])}
    half = " ".join(match.moves[: _first_half(match)])
    alike = (
        select(practice_wins)
        .filter_by(**key)
        .join(matches, matches.c.id == practice_wins.c.match_id)
        .where(matches.c.game == match.setup.game, (matches.c.moves + " ").startswith(half + " "))
    )
    repeats = await conn.scalar(alike.limit(1)) is not None
    await conn.execute(practice_wins.insert().values(**key, match_id=match.id))
    return repeats


async def _is_relayed(conn: AsyncConnection, match: Match, seat: Seat, user_id: int) -> bool:
    """Whoever copies moves between two games, from opposite seats, has the AI beat itself."""
    length = _first_half(match)
    if len(match.moves) < length:
        return False
    rows = [
        *await match_rows.of_user(conn, user_id, [Status.PLAYING], limit=None),
        *await match_rows.of_user(conn, user_id, [Status.FINISHED], limit=_GAMES_COMPARED),
    ]
    # A handicap on the other game would change few of the AI's moves there.
    return any(
        any(it.is_machine for it in other.player(seat).members)
        for other in readable(rows, replay=False)
        if replace(other.setup, handicap=0) == match.setup
        and other.moves[:length] == match.moves[:length]
    )
