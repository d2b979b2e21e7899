"""Solving a puzzle: how far someone has got, and what that does to their streak or rating."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Self

from bot.coach.refusals import CoachRefusal
from bot.coach.service import Coach
from bot.puzzles import daily_rows, streaks
from bot.puzzles.choosing import Solver
from bot.puzzles.dealer import Dealer, Trial
from bot.puzzles.streaks import DayStatus, Standing
from bot.refusals import Refused
from bot.storage.database import Database
from bot.times import Now, date_of, day_of
from engine.coach import puzzles
from engine.coach.hints import played_out
from engine.coach.puzzles import Difficulty, Result, Verdict
from engine.coach.reasons import Reason, Theme
from engine.errors import RefusalError
from engine.game import Move, State
from engine.registry import GAMES

PRACTICE = 0
"""The day of a puzzle that is no puzzle of the day."""


@dataclass(frozen=True, slots=True)
class Attempt:
    """Nothing of it is stored: a front end carries it, and `Puzzles.read` checks it."""

    puzzle: puzzles.Puzzle
    day: int
    line: tuple[Move, ...] = ()

    @property
    def state(self) -> State:
        return played_out(self.puzzle.state, self.line)

    @property
    def moves_made(self) -> int:
        """By the solver."""
        return len(self.line[::2])

    def then(self, move: Move) -> Self:
        return replace(self, line=(*self.line, move))

    def taken_back(self) -> Self:
        return replace(self, line=self.line[:-1])


@dataclass(frozen=True, slots=True)
class Stakes:
    """What an attempt counts for. A practice puzzle has neither."""

    standing: Standing | None = None
    trial: Trial | None = None
    are_open: bool = False
    """Whether seeing the solution would cost the day, or rating."""


class Puzzles:
    def __init__(self, db: Database, coach: Coach, now: Now) -> None:
        self._db = db
        self._coach = coach
        self._dealer = Dealer(db)
        self._now = now

    def daily(self, game: str) -> Attempt:
        day = day_of(self._now())
        return Attempt(puzzles.daily(known_game(game), date_of(day)), day)

    async def rated(self, user_id: int, game: str, theme: Theme | None = None) -> Attempt:
        return Attempt(await self._dealer.rated(user_id, known_game(game), theme), PRACTICE)

    async def practice(
        self, user_id: int, game: str, difficulty: Difficulty, last_id: str = ""
    ) -> Attempt:
        # Today's puzzle is left out, or its solution could be had without losing the streak.
        but = self.daily(game).puzzle.id, last_id
        return Attempt(await self._dealer.practice(user_id, game, difficulty, *but), PRACTICE)

    async def skill(self, user_id: int, game: str) -> Solver:
        return await self._dealer.solver(user_id, known_game(game))

    def read(self, puzzle_id: str, day: int, line: Iterable[str] = ()) -> Attempt:
        puzzle, unknown = puzzles.by_id(puzzle_id), Refused(CoachRefusal.NO_SUCH_PUZZLE)
        if puzzle is None or not PRACTICE <= day <= day_of(self._now()):
            raise unknown
        if day != PRACTICE and puzzle != puzzles.daily(puzzle.game, date_of(day)):
            raise unknown
        # Asking for today's puzzle by its id is no way to see its solution and keep a streak.
        if day == PRACTICE and puzzle == (today := self.daily(puzzle.game)).puzzle:
            day = today.day
        try:
            attempt = Attempt(puzzle, day, tuple(map(puzzle.state.parse_move, line)))
            if len(attempt.line) < 2 * puzzle.moves and attempt.state:
                return attempt
        except RefusalError:
            pass
        raise unknown

    async def play(self, user_id: int, attempt: Attempt, move: Move) -> tuple[Attempt, Verdict]:
        """The attempt with the move, and after a right one with the defender's answer too."""
        if attempt.state.turn != attempt.puzzle.solver:
            raise Refused(CoachRefusal.NO_SUCH_PUZZLE)
        attempt.state.play(move)
        attempt = attempt.then(move)
        verdict = await self.verdict(user_id, attempt)
        if verdict.result is Result.RIGHT:
            return attempt.then(verdict.line[0]), verdict
        solved = verdict.result is Result.SOLVED
        await self._note(user_id, attempt, DayStatus.SOLVED if solved else DayStatus.OPEN)
        return attempt, verdict

    async def verdict(self, user_id: int, attempt: Attempt) -> Verdict:
        """On the solver's last move. However it is asked for, it is a try at a rated puzzle."""
        puzzle, line = attempt.puzzle, attempt.line
        await self._check_dealt(user_id, puzzle)
        # The line comes from the player's side, who may not choose the defence.
        for length in range(1, len(line), 2):
            earlier = await self._coach.judge(user_id, puzzle, line[:length])
            if earlier != Verdict(Result.RIGHT, (line[length],)):
                await self._coach.check_may_solve(user_id, puzzle, line)
                await self._dealer.settle(user_id, puzzle, solved=False)
                raise Refused(CoachRefusal.NO_SUCH_PUZZLE)
        verdict = await self._coach.judge(user_id, puzzle, line)
        await self._coach.check_may_solve(user_id, puzzle, (*line, *verdict.line))
        if verdict.result is not Result.RIGHT:
            await self._dealer.settle(user_id, puzzle, solved=verdict.result is Result.SOLVED)
        return verdict

    async def solution(self, user_id: int, attempt: Attempt) -> Reason:
        """Seeing it gives up a daily or rated puzzle that is still open."""
        await self._check_dealt(user_id, attempt.puzzle)
        reason = await self._coach.solution(user_id, attempt.puzzle)
        await self._coach.check_may_solve(user_id, attempt.puzzle, reason.line, reason.otherwise)
        await self._dealer.settle(user_id, attempt.puzzle, solved=False)
        await self._note(user_id, attempt, DayStatus.GIVEN_UP)
        return reason

    async def stakes(self, user_id: int, attempt: Attempt) -> Stakes:
        if standing := await self.standing(user_id, attempt):
            counts = streaks.still_counts(attempt.day, self._now())
            return Stakes(standing, are_open=counts and standing.status is DayStatus.OPEN)
        trial = await self._dealer.trial(user_id, attempt.puzzle)
        return Stakes(trial=trial, are_open=trial is not None and trial.is_open)

    async def standing(self, user_id: int, attempt: Attempt) -> Standing | None:
        if attempt.day == PRACTICE:
            return None
        return await streaks.standing(self._db, user_id, attempt.puzzle.game, attempt.day)

    @asynccontextmanager
    async def sharing(self, user_id: int, attempt: Attempt) -> AsyncIterator[Standing]:
        """A result is posted once. One whose posting fails can be shared again."""
        standing = await self.standing(user_id, attempt)
        if standing is None or standing.status is not DayStatus.SOLVED:
            raise Refused(CoachRefusal.SOLVE_IT_FIRST)
        day = self._db, user_id, attempt.puzzle.game, attempt.day
        if not await daily_rows.mark_shared(*day, shared=True):
            raise Refused(CoachRefusal.SHARED_ALREADY)
        try:
            yield standing
        except Exception:
            await daily_rows.mark_shared(*day, shared=False)
            raise

    async def _check_dealt(self, user_id: int, puzzle: puzzles.Puzzle) -> None:
        if not await self._dealer.may_try(user_id, puzzle):
            raise Refused(CoachRefusal.NO_SUCH_PUZZLE)

    async def _note(self, user_id: int, attempt: Attempt, status: DayStatus) -> None:
        if streaks.still_counts(attempt.day, self._now()):
            await streaks.note(self._db, user_id, attempt.puzzle.game, attempt.day, status)


def known_game(game: str) -> str:
    if game not in GAMES:
        raise Refused(CoachRefusal.NO_SUCH_PUZZLE)
    return game
