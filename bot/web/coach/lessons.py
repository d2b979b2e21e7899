"""The tutorial. Nothing of it is stored, so it needs no sign-in."""

from bot.coach.lessons import COURSES, Course
from bot.i18n import _
from bot.refusals import Refused
from bot.web.common import messages
from bot.web.common.calls import Call, post
from bot.web.common.positions import Json, position_view
from bot.web.common.refusals import WebRefusal


class Wanted(messages.Message, frozen=True):
    game: messages.Word


class Tried(Wanted, frozen=True):
    lesson: messages.Number
    move: messages.Word


@post("lessons")
async def lessons(call: Call) -> Json:
    course = _course(call.read(Wanted).game)
    texts = ("title", "intro", "task", "correction", "praise")
    return {
        "summary": _(course.summary),
        "lessons": [
            {name: _(getattr(lesson, name)) for name in texts}
            | {
                "example": str(lesson.example),
                "position": position_view(lesson.state, playable=True),
            }
            for lesson in course.lessons
        ],
    }


@post("lessons/move")
async def move(call: Call) -> Json:
    tried = call.read(Tried)
    course = _course(tried.game)
    if tried.lesson >= len(course.lessons):
        raise Refused(WebRefusal.UNREADABLE)
    lesson = course.lessons[tried.lesson]
    after = lesson.state.play(lesson.state.parse_move(tried.move))
    return {"passed": lesson.passes(lesson.state, after), "position": position_view(after)}


def _course(game: str) -> Course:
    if game not in COURSES:
        raise Refused(WebRefusal.UNREADABLE)
    return COURSES[game]
