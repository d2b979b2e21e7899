"""The figures of a player and of a server, over finished matches."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import RowMapping

from bot.accounts.preferences import Preferences
from bot.club import practice, rating_rows, stats_rows
from bot.club.practice import Progress
from bot.club.skill import NEWCOMER_RATING
from bot.club.standings import Rung, Standings
from bot.matches.codec import DRAW, LOSS, WIN
from bot.matches.parts.seats import Player
from bot.matches.past_rows import ANYONE, APART, PEOPLE, kind_of
from bot.storage.database import Database
from engine.registry import GAMES
from engine.search.levels import LEVELS, Level

_CHARTED_MATCHES = 1000
_RIVALS_NAMED = 5
_APART = {kind_of(game, it, APART): (game, it) for game in GAMES for it in (WIN, DRAW, LOSS)}

Tally = Counter[str]
"""Matches by result: WIN, DRAW or LOSS."""


class Share(NamedTuple):
    wins: int
    matches: int


class Rival(NamedTuple):
    player: Player | None
    """None for all who are not named, together."""
    tally: Tally
    met_at: tuple[int, int] | None = None
    """Their latest match and seat, which tell the player who is meant and give away no id."""
    is_stranger: bool = False

    async def shown(self, preferences: Preferences) -> Player | None:
        """As their latest match shows them: a stranger's new name would be free text."""
        if self.player is None or self.is_stranger:
            return self.player
        return self.player.named((await preferences.of_player(self.player.user_id)).display_name)


@dataclass(slots=True)
class PlayerFigures:
    """A player in one game."""

    against: defaultdict[Level | None, Tally] = field(default_factory=lambda: defaultdict(Counter))
    """Each match once: under None if it had another person, or else under its highest level."""
    apart: Tally = field(default_factory=Counter)
    """With pairs, a crowd or a handicap. These are in no other figure."""
    rung: Rung | None = None
    ratings: list[int] = field(default_factory=list)
    """Oldest first."""
    practice: Progress | None = None

    @property
    def results(self) -> Tally:
        return sum(self.against.values(), Counter())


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
        self._latest: tuple[int, float, dict[str, ServerFigures]] | None = None
        """The server that was counted last, when that began, and its figures."""

    async def of_player(self, user_id: int, club_id: int | None) -> dict[str, PlayerFigures]:
        """By game. With no club: results from everywhere, and the most played rating."""
        games = await self.results_of(user_id, club_id)
        for rung in await Standings(self._db).of_user(user_id, club_id):
            if (figures := games.setdefault(rung.game, PlayerFigures())).rung is None:
                figures.rung, figures.ratings = rung, await self.ratings_behind(rung)
        return games

    async def results_of(self, user_id: int, club_id: int | None) -> dict[str, PlayerFigures]:
        """The same without the ratings among people."""
        games: defaultdict[str, PlayerFigures] = defaultdict(PlayerFigures)
        async with self._db.read() as conn:
            for game, against, result, count in await stats_rows.results(conn, user_id, club_id):
                level = None if against == PEOPLE else LEVELS[against - 1]
                games[game].against[level][result] = count
            for kind, count in await stats_rows.by_kind(conn, user_id, club_id, _APART):
                game, result = _APART[kind]
                games[game].apart[result] = count
        for game in GAMES:
            if (progress := await practice.progress(self._db, user_id, game)).games:
                games[game].practice = progress
        return dict(games)

    async def ratings_behind(self, rung: Rung, limit: int = _CHARTED_MATCHES) -> list[int]:
        """Those that led up to it, oldest first."""
        async with self._db.read() as conn:
            latest = await rating_rows.latest_ratings(conn, rung.pool, rung.user_id, limit)
        return [*[NEWCOMER_RATING] * (len(latest) < limit), *reversed(latest)]

    async def clubs_of(self, user_id: int) -> list[int]:
        """Those in which they have a result, the most played first. They may have left some."""
        async with self._db.read() as conn:
            return list(await stats_rows.clubs(conn, user_id))

    async def even_level(self, user_id: int, game: str) -> Level:
        return (await practice.progress(self._db, user_id, game)).even_level

    async def rivals(
        self, user_id: int, club_id: int | None, first: int | None = None, most: int = _RIVALS_NAMED
    ) -> list[Rival]:
        """`first` and those met most often, and then everyone else together.

        To finish ahead of someone counts as a win over them.
        """
        async with self._db.read() as conn:
            rows = await stats_rows.head_to_head(conn, user_id, club_id, most, first)
        met = [_rival(row) for row in rows if row["rival_id"] != ANYONE][:most]
        rest = sum((_tally(row) for row in rows if row["rival_id"] == ANYONE), Counter[str]())
        rest -= sum((rival.tally for rival in met), Counter[str]())
        return [*met, Rival(None, rest)] if rest else met

    async def of_server(self, club_id: int) -> dict[str, ServerFigures]:
        games: defaultdict[str, ServerFigures] = defaultdict(ServerFigures)
        asked_at = time.perf_counter()
        async with self._db.read_at_length() as conn:
            # Those who asked while they waited together share one count.
            if self._latest and self._latest[0] == club_id and self._latest[1] > asked_at:
                return self._latest[2]
            began = time.perf_counter()
            for game, players, _seat, *share in await stats_rows.wins_by_seat(conn, club_id, WIN):
                games[game].by_seat[players].append(Share(*share))
            for game, level, *share in await stats_rows.wins_by_level(conn, club_id, WIN):
                games[game].by_level[Level(level)] = Share(*share)
            for game, count, moves in await stats_rows.lengths(conn, club_id):
                games[game].matches, games[game].moves = count, moves
            # A game's only match may have been voided between these reads.
            found = {game: figures for game, figures in games.items() if figures.matches}
            self._latest = club_id, began, found
        return found


def _rival(row: RowMapping) -> Rival:
    player = Player.person(row["rival_id"], row["name"] or "")
    return Rival(player, _tally(row), (row["latest"], row["seat"]), bool(row["among_strangers"]))


def _tally(row: RowMapping) -> Tally:
    ahead, behind = row["ahead"], row["behind"]
    return Counter({WIN: ahead, DRAW: row["matches"] - ahead - behind, LOSS: behind})
