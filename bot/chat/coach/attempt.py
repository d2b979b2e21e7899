"""How far someone has got in a puzzle. Its buttons carry all of it."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

from bot.chat.coach import parts
from bot.chat.context import outdated_button
from bot.chat.layout import address
from engine.coach import puzzles
from engine.game import Move, State

PRACTICE = 0
"""The day of a puzzle that is no puzzle of the day."""


@dataclass(frozen=True, slots=True)
class Attempt:
    puzzle: puzzles.Puzzle
    day: int
    line: tuple[Move, ...] = ()

    @classmethod
    def read(cls, puzzle_id: str, day: int, line: str) -> Self:
        """The inverse of `address`."""
        puzzle = puzzles.by_id(puzzle_id)
        if puzzle is None:
            raise outdated_button()
        attempt = cls(puzzle, day)
        for text in filter(None, line.split(",")):
            attempt = attempt.then(parts.tapped_move(attempt.state, text))
        if len(attempt.line) >= 2 * puzzle.moves:
            raise outdated_button()
        return attempt

    @property
    def state(self) -> State:
        return reduce(lambda state, move: state.play(move), self.line, self.puzzle.state)

    @property
    def moves_made(self) -> int:
        """By the solver."""
        return len(self.line[::2])

    def then(self, move: Move) -> Self:
        return replace(self, line=(*self.line, move))

    def taken_back(self) -> Self:
        return replace(self, line=self.line[:-1])

    def address(self, route: str, *more: object) -> str:
        return address(route, self.puzzle.id, self.day, ",".join(map(str, self.line)), *more)
