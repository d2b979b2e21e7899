"""Dealing puzzles, and rating first tries. The rows decide what is rated, and never a front end."""

from dataclasses import dataclass
from random import Random

from bot.accounts.id_ranges import is_guest
from bot.puzzles import choosing, rush_rows, solver_rows
from bot.puzzles.choosing import Solver
from bot.puzzles.solver_rows import Dealt
from bot.storage.database import Database
from engine.coach import puzzles
from engine.coach.puzzles import Difficulty, Puzzle
from engine.coach.puzzles.ratings import ratings
from engine.coach.reasons import Theme


@dataclass(frozen=True, slots=True)
class Trial:
    """A puzzle that was dealt as a rated one."""

    status: Dealt
    theme: Theme | None
    """What the solver asked for. The puzzle's own is another once those have run out."""
    solver: Solver
    """As they stand now."""
    before: int | None
    after: int | None
    puzzle_rating: int | None

    @property
    def is_open(self) -> bool:
        return self.status is Dealt.OPEN


class Dealer:
    def __init__(self, db: Database, rng: Random | None = None) -> None:
        self._db = db
        self._rng = rng or Random()

    async def solver(self, user_id: int, game: str) -> Solver:
        async with self._db.read() as conn:
            return await solver_rows.solver(conn, user_id, game)

    async def rated(self, user_id: int, game: str, theme: Theme | None = None) -> Puzzle:
        """One that they walked away from comes again. With none left, it is for practice."""
        db, tags, ids = self._db, ratings(game).tags, choosing.by_rating(game)
        async with db.write(durable=False) as conn:
            solver = await solver_rows.hold_solver(db, conn, user_id, game)
            seen = await solver_rows.dealt(conn, user_id, game)
            waiting = await solver_rows.dealt(conn, user_id, game, Dealt.OPEN) & tags.keys()
            free = [name for name in ids if name in waiting or name not in seen]
            fitting = [name for name in free if tags[name].theme is theme] or free
            name = next((name for name in fitting if name in waiting), None)
            if name is None:
                shifts = await solver_rows.shifts(conn, game)
                offered = {it: tags[it].rating + shifts.get(it, 0) for it in fitting or ids}
                name = choosing.next_rated(solver, offered, self._rng)
                await solver_rows.deal(db, conn, user_id, game, name, Dealt.OPEN)
            await solver_rows.change_dealt(conn, user_id, game, name, theme=theme)
        return shipped_puzzle(name)

    async def practice(self, user_id: int, game: str, difficulty: Difficulty, *but: str) -> Puzzle:
        db = self._db
        async with db.write(durable=False) as conn:
            await solver_rows.hold_solver(db, conn, user_id, game)
            seen = await solver_rows.dealt(conn, user_id, game)
            left_out = {*but, *await solver_rows.dealt(conn, user_id, game, Dealt.OPEN)}
            left_out |= await rush_rows.unanswered(conn, user_id, game)
            alike = puzzles.by_difficulty(game, difficulty)
            fitting = [it for it in alike if it.id not in left_out]
            puzzle = self._rng.choice([it for it in fitting if it.id not in seen] or fitting)
            await solver_rows.deal(db, conn, user_id, game, puzzle.id, Dealt.SEEN)
        return puzzle

    async def may_try(self, user_id: int, puzzle: Puzzle) -> bool:
        """Or another tab could try out a rated puzzle as a guest, or a rush's as practice."""
        if puzzle.is_open_to_all:
            return True
        async with self._db.read() as conn:
            if puzzle.id in await rush_rows.unanswered(conn, user_id, puzzle.game):
                return False
            return await solver_rows.one_dealt(conn, user_id, puzzle.game, puzzle.id) is not None

    async def trial(self, user_id: int, puzzle: Puzzle) -> Trial | None:
        if puzzle.is_open_to_all:
            return None
        async with self._db.read() as conn:
            row = await solver_rows.one_dealt(conn, user_id, puzzle.game, puzzle.id)
            if row is None or row["status"] == Dealt.SEEN:
                return None
            solver = await solver_rows.solver(conn, user_id, puzzle.game)
        theme = row["theme"] and Theme(row["theme"])
        figures = row["rating_before"], row["rating_after"], row["puzzle_rating"]
        return Trial(Dealt(row["status"]), theme, solver, *figures)

    async def settle(self, user_id: int, puzzle: Puzzle, *, solved: bool) -> None:
        """Only the first time for a puzzle that is open does anything."""
        if not ((trial := await self.trial(user_id, puzzle)) and trial.is_open):
            return
        db, game, first = self._db, puzzle.game, ratings(puzzle.game).tags[puzzle.id].rating
        async with db.write() as conn:
            solver = await solver_rows.hold_solver(db, conn, user_id, game)
            row = await solver_rows.one_dealt(conn, user_id, game, puzzle.id)
            if row is None or row["status"] != Dealt.OPEN:
                return
            shift = await solver_rows.shift(conn, game, puzzle.id)
            after = solver.after(round(first + shift), solved)
            await solver_rows.save_solver(conn, user_id, after)
            await solver_rows.change_dealt(
                conn,
                user_id,
                game,
                puzzle.id,
                status=Dealt.SOLVED if solved else Dealt.FAILED,
                rating_before=solver.rating,
                rating_after=after.rating,
                puzzle_rating=round(first + shift),
            )
            # Guests cost nothing to make, so they have no say.
            if solver.tried >= choosing.SETTLED_AFTER and not is_guest(user_id):
                shift = choosing.shift_after(first, shift, solver, solved)
                await solver_rows.save_shift(db, conn, game, puzzle.id, shift)


def shipped_puzzle(puzzle_id: str) -> Puzzle:
    puzzle = puzzles.by_id(puzzle_id)
    assert puzzle
    return puzzle
