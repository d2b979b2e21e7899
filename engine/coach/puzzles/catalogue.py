"""The shipped puzzles: one text file for each game, one puzzle a line."""

import datetime
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from engine.game import Move, Seat, State
from engine.record import Record, read_record
from engine.registry import GAMES
from engine.text import decode_text

MAX_MOVES = 4
"""The solver never plays more, so that a whole line fits in a button's id."""
DAILY_PUZZLES = 366
"""The first so many take turns as the puzzle of the day: adding more changes no day's puzzle."""
_ANY_LENGTH = "-"


class Difficulty(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


@dataclass(frozen=True)
class Puzzle:
    id: str
    """The game's initial and a number, like "w17"."""
    difficulty: Difficulty
    moves: int
    """The solver has solved it after this many right moves, or once the game is won."""
    within: int | None
    """The task is to win in this many of the solver's own moves. None: in any number."""
    solution_text: str
    record_text: str

    # Replaying a record takes milliseconds, too long to do for a whole file at once.
    @cached_property
    def record(self) -> Record:
        return read_record(self.record_text)

    @cached_property
    def state(self) -> State:
        return self.record.final_state()

    @property
    def game(self) -> str:
        return self.record.setup.game

    @property
    def solver(self) -> Seat:
        assert self.state.turn
        return self.state.turn

    @property
    def solution(self) -> Move:
        """The one first move that wins."""
        return self.state.parse_move(self.solution_text)

    def to_line(self) -> str:
        task = f"{self.difficulty} {self.moves} {self.within or _ANY_LENGTH}"
        return f"{self.id} {task} {self.solution_text} {self.record_text}"

    @classmethod
    def from_line(cls, line: str) -> Self:
        name, difficulty, moves, within, solution, record = line.split(maxsplit=5)
        limit = None if within == _ANY_LENGTH else int(within)
        return cls(name, Difficulty(difficulty), int(moves), limit, solution, record.strip())


def puzzle_id(game: str, number: int) -> str:
    return f"{game[0]}{number}"


def read_puzzles(path: Path) -> tuple[Puzzle, ...]:
    puzzles = []
    for number, line in enumerate(decode_text(path.read_bytes()).splitlines(), 1):
        try:
            puzzles += [Puzzle.from_line(line)] if line.strip() else []
        except ValueError:
            raise ValueError(f"line {number} is not a puzzle") from None
    return tuple(puzzles)


@cache
def shipped(game: str) -> tuple[Puzzle, ...]:
    return read_puzzles(Path(__file__).with_name(f"{game}.txt"))


def daily(game: str, date: datetime.date) -> Puzzle:
    rota = shipped(game)[:DAILY_PUZZLES]
    return rota[date.toordinal() % len(rota)]


def by_difficulty(game: str, difficulty: Difficulty) -> tuple[Puzzle, ...]:
    return tuple(puzzle for puzzle in shipped(game) if puzzle.difficulty == difficulty)


def by_id(wanted: str) -> Puzzle | None:
    return next((puzzle for game in GAMES for puzzle in shipped(game) if puzzle.id == wanted), None)
