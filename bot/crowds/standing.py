"""The game that a club keeps going: its channel against the AI, one level up or down each time."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.preferences import Preferences
from bot.boards.model import Board
from bot.boards.store import BoardStore
from bot.club.directory import Directory
from bot.club.managing import ActKind, Manager, Managing
from bot.crowds.reasons import CrowdReason
from bot.crowds.tables import standing_games
from bot.matches import lobby, requests, results
from bot.matches.model import Match, Status
from bot.matches.parts.options import First, SideKind
from bot.matches.parts.origin import Source
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Departure, Player
from bot.matches.store import MatchStore, Overtaken
from bot.refusals import Refused
from bot.scheduler.service import Job, Kind, Scheduler
from bot.storage.hot_statement import Query
from engine.search.levels import LEVELS, Level

GO_ON = Kind("standing game")
"""Count the result of the match with that number, and begin the next or stop."""
CLOCKS = ("1h", "1d")
FIRST_LEVEL = Level.NORMAL


class StandingGame(NamedTuple):
    """A row of `standing_games`."""

    club_id: int
    game: str
    match_id: int | None
    level: int
    highest: int
    wins: int
    losses: int


def was_deserted(match: Match) -> bool:
    return match.player(match.seats.crowds[0]).departure is Departure.OUT_OF_TIME


def next_level(match: Match) -> Level | None:
    """That of the game which follows an ended one. None if the standing game stops there."""
    assert match.result
    ending, level = match.result.ending, _level(match)
    if was_deserted(match) or not (match.result.ranks or ending is MatchEnding.NOT_BEGUN):
        return None
    return LEVELS[min(max(level.number + _step(match), 1), len(LEVELS)) - 1]


def _level(match: Match) -> Level:
    return next(player.own_level for player in match.players if player.own_level)


def _step(match: Match) -> int:
    """A game that nobody voted in says nothing about the level."""
    result = match.result
    if result is None or len(result.winners) != 1 or was_deserted(match):
        return 0
    return 1 if match.seats.crowds[0] in result.winners else -1


class StandingGames:
    def __init__(
        self,
        store: MatchStore,
        boards: BoardStore,
        preferences: Preferences,
        managing: Managing,
        scheduler: Scheduler,
        directory: Callable[[], Directory],
    ) -> None:
        self._directory = directory
        self._store = store
        self._db = store.db
        self._boards = boards
        self._preferences = preferences
        self._managing = managing
        self._scheduler = scheduler
        scheduler.register(GO_ON, self._go_on)

    async def of(self, club_id: int) -> dict[str, StandingGame]:
        """By game, those that were ever started."""
        async with self._db.read() as conn:
            rows = await conn.execute(select(standing_games).filter_by(club_id=club_id))
        return {row.game: StandingGame(*row) for row in rows}

    async def level_after(self, match: Match) -> Level | None:
        """That of the game which follows an ended one, or is about to."""
        standing = (await self.of(match.club_id or 0)).get(match.setup.game)
        is_due = standing and standing.match_id == match.id
        # The match may have been read before its sequel began.
        goes_on = is_due or (await self._store.load(match.id)).sequel_id
        return next_level(match) if goes_on else None

    async def start(self, who: Manager, game: str, clock: str, board: Board) -> Match:
        """It goes on at the level where it stopped."""
        server, club_id = await self._preferences.of_server(who.club_id), who.club_id
        new = StandingGame(club_id, game, None, FIRST_LEVEL.number, 0, 0, 0)
        async with self._db.write() as conn:
            await conn.execute(
                self._db.insert(standing_games).on_conflict_do_nothing(), new._asdict()
            )
            standing = await _hold(conn, club_id, game)
            if standing.match_id:
                raise Refused(CrowdReason.STANDS_ALREADY)
            request = requests.Request(
                game=game,
                club_id=club_id,
                ai=LEVELS[standing.level - 1],
                first=First.ME,
                side=SideKind.CROWD,
                clock=clock,
            )
            match = requests.draft(Player.person(who.user_id), request, server, self._store.now())
            match = replace(match, origin=replace(match.origin, source=Source.STANDING))
            match = await self._store.insert(conn, match)
            await self._boards.add(conn, match, board)
            await _save(conn, standing._replace(match_id=match.id))
            await self._managing.note(conn, who, ActKind.START_STANDING, game)
        return match

    async def stop(self, who: Manager, game: str) -> None:
        """Its present match ends with no result."""
        while (standing := (await self.of(who.club_id)).get(game)) and standing.match_id:
            match = await self._store.load(standing.match_id)
            with suppress(Overtaken):
                async with self._db.write() as conn:
                    await self._store.hold(conn, match)
                    if (standing := await _hold(conn, who.club_id, game)).match_id != match.id:
                        raise Overtaken
                    await _save(conn, _counted(standing, match)._replace(match_id=None))
                    if match.status is Status.PLAYING:
                        ended = results.close(
                            match, MatchEnding.ENDED_BY_MODERATOR, self._store.now()
                        )
                        await self._store.update(conn, match, ended)
                    await self._managing.note(conn, who, ActKind.STOP_STANDING, game)

    def follow(self, old: Match | None, new: Match, _quietly: bool) -> Iterator[Query]:
        if new.origin.source is Source.STANDING and new.result and not (old and old.result):
            yield self._scheduler.owing(GO_ON, new.id, None, new.club_id)

    async def _go_on(self, job: Job) -> float | None:
        match, following = await self._store.load(int(job.key)), None
        boards, level = await self._boards.of_match(match.id), next_level(match)
        allowed = [await self._directory().lets_games_start(board.place) for board in boards]
        try:
            async with self._db.write() as conn:
                await self._store.hold(conn, match)
                standing = await _hold(conn, match.club_id, match.setup.game)
                if standing.match_id == match.id:
                    if level and any(allowed):
                        following = await self._begin_next(conn, match, level)
                    await _save(conn, _counted(standing, match)._replace(match_id=following))
        except Overtaken:
            return self._store.now()
        if level and not following:  # Its scorecard may promise another game.
            for board in boards:
                await self._boards.spoil(board)
        return None

    async def _begin_next(self, conn: AsyncConnection, match: Match, level: Level) -> int:
        players = (Player.ai(level) if player.is_machine else player for player in match.players)
        sequel = lobby.sequel(match.with_players(players), self._store.now())
        sequel = await self._store.insert(conn, sequel)
        await self._store.update(conn, match, match.with_result(sequel_id=sequel.id))
        return sequel.id


def _counted(standing: StandingGame, match: Match) -> StandingGame:
    if not (step := _step(match)):
        return standing
    return standing._replace(
        level=(next_level(match) or _level(match)).number,
        highest=max(standing.highest, _level(match).number * (step > 0)),
        wins=standing.wins + (step > 0),
        losses=standing.losses + (step < 0),
    )


async def _hold(conn: AsyncConnection, club_id: int | None, game: str) -> StandingGame:
    query = select(standing_games).filter_by(club_id=club_id, game=game).with_for_update()
    return StandingGame(*(await conn.execute(query)).one())


async def _save(conn: AsyncConnection, standing: StandingGame) -> None:
    own = update(standing_games).filter_by(club_id=standing.club_id, game=standing.game)
    await conn.execute(own.values(standing._asdict()))
