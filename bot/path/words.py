"""What both front ends say of a path."""

from bot.coach.lessons import Lesson
from bot.i18n import _
from bot.path.climb import Climb, Step
from bot.wording.scale import practice_rating
from bot.wording.words import level_name
from engine.search.levels import LEVELS, NAMED_LEVELS


def step_name(climb: Climb, step: Step) -> str:
    """With its number, since that is what the map shows."""
    if isinstance(step, Lesson):
        return f"{climb.number(step)} · {_(step.title)}"
    numbered = _("Level {number}").format(number=step.number)
    return f"{numbered} · {level_name(step)}" if step in NAMED_LEVELS else numbered


def start_label(step: Step) -> str:
    if isinstance(step, Lesson):
        return _("Next lesson: {lesson}").format(lesson=_(step.title))
    return _("Play level {number}").format(number=step.number)


def tallies(climb: Climb) -> tuple[str, str]:
    passed, beaten = sum(map(climb.is_done, climb.lessons)), len(climb.practice.beaten)
    return (
        _("Lessons {done}/{count}").format(done=passed, count=len(climb.lessons)),
        _("Levels {done}/{count}").format(done=beaten, count=len(LEVELS)),
    )


def strength(climb: Climb) -> str:
    """Nothing before the first game against the AI."""
    return practice_rating(climb.game, climb.practice.rating) if climb.practice.games else ""


def note(climb: Climb) -> str:
    if climb.next is None:
        return _("You have climbed the whole path!")
    return _("To finish a level, beat it with no hint and no takeback.")
