"""The figures of a player and of a server, over finished matches."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.club import practice, rating_rows, stats_rows
from bot.club.practice import Progress
from bot.club.skill import NEWCOMER_RATING
from bot.club.standings import Rung, Standings
from bot.matches.codec import DRAW, LOSS, WIN
from bot.matches.parts.seats import Player
from bot.storage.database import Database
from engine.registry import GAMES
from engine.search.levels import Level

_CHARTED_MATCHES = 1000

Tally = Counter[str]
"""Matches by result: WIN, DRAW or LOSS."""


class Share(NamedTuple):
    wins: int
    matches: int


@dataclass(slots=True)
class PlayerFigures:
    """A player in one game."""

    results: Tally = field(default_factory=Counter)
    against_ai: defaultdict[Level, Tally] = field(default_factory=lambda: defaultdict(Counter))
    rung: Rung | None = None
    ratings: list[int] = field(default_factory=list)
    """Oldest first."""
    practice: Progress | None = None


@dataclass(slots=True)
class ServerFigures:
    """A server in one game."""

    matches: int = 0
    moves: int = 0
    by_seat: defaultdict[int, list[Share]] = field(default_factory=lambda: defaultdict(list))
    """For each number of players."""
    by_level: dict[Level, Share] = field(default_factory=dict)


class Stats:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def of_player(self, user_id: int, club_id: int | None) -> dict[str, PlayerFigures]:
        """By game. With no club: results from everywhere, and the most played rating."""
        games: defaultdict[str, PlayerFigures] = defaultdict(PlayerFigures)
        rungs = {
            rung.game: rung
            for rung in reversed(await Standings(self._db).of_user(user_id, club_id))
        }
        async with self._db.read() as conn:
            for game, result, count in await stats_rows.results(conn, user_id, club_id):
                games[game].results[result] = count
            against_ai = await stats_rows.results_against_ai(conn, user_id, club_id)
            for game, level, result, count in against_ai:
                games[game].against_ai[Level(level)][result] = count
            for game, rung in rungs.items():
                latest = await rating_rows.latest_ratings(
                    conn, rung.pool, user_id, _CHARTED_MATCHES
                )
                start = [NEWCOMER_RATING] if len(latest) < _CHARTED_MATCHES else []
                games[game].rung, games[game].ratings = rung, [*start, *reversed(latest)]
        for game in GAMES:
            if (progress := await practice.progress(self._db, user_id, game)).games:
                games[game].practice = progress
        return dict(games)

    async def even_level(self, user_id: int, game: str) -> Level:
        return (await practice.progress(self._db, user_id, game)).even_level

    async def rivals(self, user_id: int, club_id: int | None) -> list[tuple[Player, Tally]]:
        """Those met most often come first. To finish ahead of one counts as a win over them."""
        async with self._db.read() as conn:
            rows = await stats_rows.head_to_head(conn, user_id, club_id)
        met = [
            (Player.person(rival_id, name), Counter({WIN: ahead, DRAW: level, LOSS: behind}))
            for rival_id, name, ahead, level, behind in rows
        ]
        return sorted(met, key=lambda rival: -rival[1].total())

    async def of_server(self, club_id: int) -> dict[str, ServerFigures]:
        games: defaultdict[str, ServerFigures] = defaultdict(ServerFigures)
        async with self._db.read() as conn:
            for game, players, _seat, *share in await stats_rows.wins_by_seat(conn, club_id, WIN):
                games[game].by_seat[players].append(Share(*share))
            for game, level, *share in await stats_rows.wins_by_level(conn, club_id, WIN):
                games[game].by_level[Level(level)] = Share(*share)
            for game, count, moves in await stats_rows.lengths(conn, club_id):
                games[game].matches, games[game].moves = count, moves
        return dict(games)
