"""What a lesson is, and how it judges a move."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.i18n import N_
from engine.game import Move, State
from engine.grid import Grid, Square
from engine.record import read_record

RED, BLUE = 0, 1
Judge = Callable[[State, State], bool]
"""Of the positions before and after the pupil's move."""

_ALL_TAUGHT = N_("That was the last lesson. From here on, the path leads through the levels.")


@dataclass(frozen=True)
class Lesson:
    name: str
    """Buttons and players' progress carry it, so it never changes."""
    title: str
    record: str
    intro: str
    task: str
    passes: Judge
    example_text: str
    correction: str
    praise: str
    slips: Mapping[str, str] = field(default_factory=dict)
    """Corrections of their own for tempting moves, which the keys list. The likeliest is first."""

    @cached_property
    def state(self) -> State:
        """With no trace of the last move, which is not what the lesson is about."""
        return replace(read_record(self.record).final_state(), last_move=None)

    @property
    def example(self) -> Move:
        return self.state.parse_move(self.example_text)

    @property
    def obvious(self) -> Move:
        """The move that a pupil thinks of first."""
        return self.state.parse_move(next(iter(self.slips), self.example_text).split()[0])

    def correction_of(self, move: Move) -> str:
        own = (words for moves, words in self.slips.items() if str(move) in moves.split())
        return next(own, self.correction)


@dataclass(frozen=True, slots=True)
class Course:
    rules: tuple[Lesson, ...]
    summary: str
    """Of the rules."""
    strategy: tuple[Lesson, ...]
    """Each accepts exactly the moves that win, which tests/bot/test_lessons.py proves."""

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        return self.rules + self.strategy

    def named(self, name: str) -> Lesson | None:
        return next((lesson for lesson in self.lessons if lesson.name == name), None)

    def after(self, lesson: Lesson) -> Lesson | None:
        return next(iter(self.lessons[self.lessons.index(lesson) + 1 :]), None)

    def closing(self, lesson: Lesson) -> str:
        """For the two lessons after which a pupil is offered a game."""
        if lesson is self.rules[-1]:
            return self.summary
        return _ALL_TAUGHT if lesson is self.strategy[-1] else ""


def one_of(moves: str) -> Judge:
    return lambda _before, after: str(after.last_move) in moves.split()


def change(before: State, after: State, player: int) -> int:
    return after.scores()[player] - before.scores()[player]


def apart(grid: Grid, first: Square, second: Square) -> tuple[int, int]:
    return abs(grid.file(first) - grid.file(second)), abs(grid.rank(first) - grid.rank(second))
