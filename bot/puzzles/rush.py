"""The rush: three minutes of ever harder first moves, judged with no search to wait for.

A front end gets one position at a time, without its id, and sends back a move and the `turn`.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from random import Random
from typing import Any, NamedTuple, Self

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.preferences import Preferences
from bot.clocks.clock import Clock
from bot.clocks.heartbeat import Heartbeat
from bot.club.directory import Directory
from bot.coach.service import Coach
from bot.matches.parts.seats import Player
from bot.puzzles import choosing, rush_rows, solver_rows
from bot.puzzles.attempts import known_game
from bot.puzzles.dealer import shipped_puzzle
from bot.puzzles.solver_rows import Dealt
from bot.storage.database import Database
from bot.times import MINUTE, Now
from engine.coach.puzzles import Puzzle
from engine.game import Move

SECONDS = 3 * MINUTE
MISSES = 3
"""End a rush, so that guessing does not pay."""
ON_A_TABLE = 10
_CLUBS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Rush:
    """A player's latest. Before their first, it is one that is over and asked nothing."""

    game: str
    turn: int = 0
    """Counts their puzzles over all rushes, so that no answer is taken for another one's."""
    ends_at: float = 0.0
    """Were the bot never down. 0 once the misses have ended it."""
    asked: tuple[str, ...] = ()
    missed: tuple[str, ...] = ()
    score: int = 0
    earlier_best: int = 0
    best: int = 0
    best_at: float = 0.0
    paused: float = 0.0
    """For how long the bot was down in it. That is looked up, and not stored here."""

    @classmethod
    def of(cls, row: Mapping[Any, Any]) -> Self:
        values = {name: row[name] for name in row if name != "user_id"}
        values.update(asked=tuple(row["asked"].split()), missed=tuple(row["missed"].split()))
        return cls(**values)

    def values(self) -> dict[str, object]:
        values = asdict(self) | {"asked": " ".join(self.asked), "missed": " ".join(self.missed)}
        del values["paused"]
        return values

    @property
    def deadline(self) -> float:
        return self.ends_at and self.ends_at + self.paused

    @property
    def puzzle(self) -> Puzzle:
        return shipped_puzzle(self.asked[-1])

    @property
    def was_right(self) -> bool | None:
        """The answer before the present puzzle, if there was one."""
        return self.asked[-2] not in self.missed if self.asked[1:] else None

    @property
    def is_new_best(self) -> bool:
        return self.score > self.earlier_best

    def runs_at(self, now: float) -> bool:
        return now < self.deadline

    def answered(self, move: Move | None, now: float) -> Self:
        if move != self.puzzle.solution:
            missed = (*self.missed, self.asked[-1])
            return replace(self, missed=missed, ends_at=self.ends_at if len(missed) < MISSES else 0)
        if (score := self.score + 1) > self.best:
            return replace(self, score=score, best=score, best_at=now)
        return replace(self, score=score)


class Place(NamedTuple):
    place: int
    player: Player
    score: int


class Rushes:
    def __init__(
        self, db: Database, coach: Coach, preferences: Preferences, heartbeat: Heartbeat, now: Now
    ) -> None:
        self._heartbeat = heartbeat
        self._db = db
        self._coach = coach
        self._preferences = preferences
        self._now = now
        self._rng = Random()

    async def latest(self, user_id: int, game: str) -> Rush:
        async with self._db.read() as conn:
            return await self._latest(conn, user_id, known_game(game))

    async def start(self, user_id: int, game: str) -> Rush:
        """One that is running goes on."""
        async with self._db.write(durable=False) as conn:
            rush = await self._hold(conn, user_id, game)
            if rush.runs_at(now := self._now()):
                return rush
            best = rush.best
            new = Rush(game, rush.turn, now + SECONDS, (), (), 0, best, best, rush.best_at)
            return await self._go_on(conn, user_id, new)

    async def answer(self, user_id: int, game: str, turn: int, move: Move | None) -> Rush:
        """No move skips the puzzle, as a miss. An answer that is late or repeated does nothing."""
        rush, now = await self.latest(user_id, game), self._now()
        if rush.turn != turn or not rush.runs_at(now):
            return rush
        if move:
            rush.puzzle.state.play(move)
            await self._coach.check_may_solve(user_id, rush.puzzle, (move,))
        async with self._db.write() as conn:
            rush = await self._hold(conn, user_id, game)
            if rush.turn != turn or not rush.runs_at(now):
                return rush
            return await self._go_on(conn, user_id, rush.answered(move, now))

    async def enter(self, club_id: int, user_id: int, name: str) -> None:
        """From now on their best is on that club's table, wherever they reach it."""
        async with self._db.write(durable=False) as conn:
            await rush_rows.enter(self._db, conn, club_id, user_id, name)

    async def clubs_of(self, user_id: int) -> list[int]:
        async with self._db.read() as conn:
            return list(await rush_rows.clubs_of(conn, user_id, _CLUBS_SHOWN))

    async def table(self, club_id: int, game: str, directory: Directory) -> list[Place]:
        """Without those who have left the club, or are barred from its rated play."""
        async with self._db.read() as conn:
            rows = await rush_rows.best(conn, club_id, game, 2 * ON_A_TABLE)
        if gone := await directory.who_left(club_id, [row["user_id"] for row in rows]):
            async with self._db.write() as conn:
                await rush_rows.leave(conn, club_id, gone)
        rows = [row for row in rows if row["user_id"] not in gone][:ON_A_TABLE]
        scores, places = [row["best"] for row in rows], []
        for row in rows:
            chosen = await self._preferences.of_player(row["user_id"])
            player = Player.person(row["user_id"], row["name"]).named(chosen.display_name)
            places.append(Place(scores.index(row["best"]) + 1, player, row["best"]))
        return places

    async def _hold(self, conn: AsyncConnection, user_id: int, game: str) -> Rush:
        await solver_rows.hold_solver(self._db, conn, user_id, known_game(game))
        return await self._latest(conn, user_id, game)

    async def _go_on(self, conn: AsyncConnection, user_id: int, rush: Rush) -> Rush:
        """Store it, with its next puzzle unless it has been ended."""
        if rush.ends_at:
            # A rated puzzle that is waiting could otherwise be tried out here.
            waiting = await solver_rows.dealt(conn, user_id, rush.game, Dealt.OPEN)
            left_out = {*rush.asked, *waiting}
            name = choosing.next_in_rush(rush.game, len(rush.asked), left_out, self._rng)
            await solver_rows.deal(self._db, conn, user_id, rush.game, name, Dealt.SEEN)
            rush = replace(rush, turn=rush.turn + 1, asked=(*rush.asked, name))
        await rush_rows.save(self._db, conn, user_id, rush.values())
        return rush

    async def _latest(self, conn: AsyncConnection, user_id: int, game: str) -> Rush:
        row = await rush_rows.latest(conn, user_id, game)
        rush = Rush.of(row) if row else Rush(game)
        if not rush.ends_at:
            return rush
        began = rush.ends_at - SECONDS
        outages = self._heartbeat.pauses(None, None, began)
        clock = Clock(began, began, outages=outages, as_of=self._now())
        return replace(rush, paused=clock.reaches(SECONDS) - rush.ends_at)
