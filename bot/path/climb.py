"""How far one player has come in one game, and what is next."""

from dataclasses import dataclass

from bot.club.practice import Progress
from bot.coach.lessons import COURSES, Lesson
from engine.search.levels import LEVELS, Level

Step = Lesson | Level
_NEEDS_NO_LESSONS = Level.NORMAL


@dataclass(frozen=True, slots=True)
class Climb:
    passed: frozenset[str]
    """The names of lessons."""
    practice: Progress

    @property
    def game(self) -> str:
        return self.practice.game

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        return COURSES[self.game].lessons

    @property
    def steps(self) -> tuple[Step, ...]:
        return (*self.lessons, *LEVELS)

    @property
    def has_begun(self) -> bool:
        return any(map(self.is_done, self.steps))

    def number(self, step: Step) -> int:
        return self.lessons.index(step) + 1 if isinstance(step, Lesson) else step.number

    def is_done(self, step: Step) -> bool:
        if isinstance(step, Lesson):
            return step.name in self.passed
        return step in self.practice.beaten

    @property
    def next(self) -> Step | None:
        """What a player has outgrown comes last. None once everything is done."""
        best = self.practice.best_level
        lessons = COURSES[self.game].strategy if best else self.lessons
        if best and best.number >= _NEEDS_NO_LESSONS.number:
            lessons = ()
        order = (*lessons, self.next_level, *self.steps)
        return next((step for step in order if step and not self.is_done(step)), None)

    @property
    def next_level(self) -> Level | None:
        best = self.practice.best_level
        return best.above if best else LEVELS[0]
