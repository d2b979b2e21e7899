"""The shipped puzzles: one text file for each game, one puzzle a line."""

import datetime
import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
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
OPEN_PUZZLES = 400
"""Anyone may ask for the first so many by id, as old buttons do, so they are never rated."""
_ANY_LENGTH = "-"
_REPLAYS_KEPT = 100


class Difficulty(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


@dataclass(frozen=True, slots=True)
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

    @property
    def record(self) -> Record:
        return _replayed(self.record_text)[0]

    @property
    def state(self) -> State:
        return _replayed(self.record_text)[1]

    @property
    def game(self) -> str:
        name = self.record_text.partition(" ")[0]
        return name if name in GAMES else self.record.setup.game

    @property
    def is_open_to_all(self) -> bool:
        return int(self.id[1:]) <= OPEN_PUZZLES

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


@lru_cache(_REPLAYS_KEPT)
def _replayed(text: str) -> tuple[Record, State]:
    """It takes milliseconds, and kilobytes to keep: too much of both for thousands of puzzles."""
    record = read_record(text)
    return record, record.final_state()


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


def by_id(wanted: str) -> Puzzle | None:
    """A shipped puzzle's number is that of its line."""
    for game in GAMES:
        if found := re.fullmatch(f"{game[0]}([1-9][0-9]{{0,5}})", wanted):
            number = int(found[1])
            return next(iter(shipped(game)[number - 1 : number]), None)
    return None
