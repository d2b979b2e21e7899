"""Solving a puzzle: how far someone has got, and what that does to their streak."""

import random
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Self

from bot.coach import coach_rows, streaks
from bot.coach.refusals import CoachRefusal
from bot.coach.service import Coach
from bot.coach.streaks import DayStatus, Standing
from bot.refusals import Refused
from bot.storage.database import Database
from bot.times import Now
from engine.coach import puzzles
from engine.coach.hints import played_out
from engine.coach.puzzles import Difficulty, Result, Verdict
from engine.coach.reasons import Reason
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


class Puzzles:
    def __init__(self, db: Database, coach: Coach, now: Now) -> None:
        self._db = db
        self._coach = coach
        self._now = now

    def daily(self, game: str) -> Attempt:
        if game not in GAMES:
            raise Refused(CoachRefusal.NO_SUCH_PUZZLE)
        day = streaks.day_of(self._now())
        return Attempt(puzzles.daily(game, streaks.date_of(day)), day)

    def practice(self, game: str, difficulty: Difficulty, last_id: str = "") -> Attempt:
        # Today's puzzle is left out, or its solution could be had without losing the streak.
        left_out = (self.daily(game).puzzle.id, last_id)
        choices = [p for p in puzzles.by_difficulty(game, difficulty) if p.id not in left_out]
        if not choices:
            raise Refused(CoachRefusal.NO_OTHER_PUZZLE)
        return Attempt(random.choice(choices), PRACTICE)

    def read(self, puzzle_id: str, day: int, line: Iterable[str] = ()) -> Attempt:
        puzzle, unknown = puzzles.by_id(puzzle_id), Refused(CoachRefusal.NO_SUCH_PUZZLE)
        if puzzle is None or not PRACTICE <= day <= streaks.day_of(self._now()):
            raise unknown
        if day != PRACTICE and puzzle != puzzles.daily(puzzle.game, streaks.date_of(day)):
            raise unknown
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
        # The line comes from the player's side, who may not choose the defence.
        for length in range(1, len(attempt.line), 2):
            earlier = await self._coach.judge(user_id, attempt.puzzle, attempt.line[:length])
            if earlier != Verdict(Result.RIGHT, (attempt.line[length],)):
                raise Refused(CoachRefusal.NO_SUCH_PUZZLE)
        attempt = attempt.then(move)
        verdict = await self._coach.judge(user_id, attempt.puzzle, attempt.line)
        if verdict.result is Result.RIGHT:
            return attempt.then(verdict.line[0]), verdict
        solved = verdict.result is Result.SOLVED
        await self._note(user_id, attempt, DayStatus.SOLVED if solved else DayStatus.OPEN)
        return attempt, verdict

    async def solution(self, user_id: int, attempt: Attempt) -> Reason:
        """Seeing it gives up a daily puzzle that is still open."""
        reason = await self._coach.solution(user_id, attempt.puzzle)
        await self._note(user_id, attempt, DayStatus.GIVEN_UP)
        return reason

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
        if not await coach_rows.mark_shared(*day, shared=True):
            raise Refused(CoachRefusal.SHARED_ALREADY)
        try:
            yield standing
        except Exception:
            await coach_rows.mark_shared(*day, shared=False)
            raise

    def is_at_stake(self, attempt: Attempt, standing: Standing | None) -> bool:
        """Whether seeing the solution would cost the day."""
        is_open = standing is not None and standing.status is DayStatus.OPEN
        return is_open and streaks.still_counts(attempt.day, self._now())

    async def _note(self, user_id: int, attempt: Attempt, status: DayStatus) -> None:
        if streaks.still_counts(attempt.day, self._now()):
            await streaks.note(self._db, user_id, attempt.puzzle.game, attempt.day, status)
