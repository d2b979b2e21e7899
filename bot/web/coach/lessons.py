"""The tutorial. It needs no sign-in, and keeps the progress of whoever has one."""

from bot.coach.lessons import COURSES, Course
from bot.i18n import _
from bot.path import words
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
    game = call.read(Wanted).game
    course = course_of(game)
    climb = await call.services.paths.of(call.visitor.account.id if call.visitor else 0, game)
    level = climb.next_level
    return {
        "level": level and (level.value, words.start_label(level)),
        "lessons": [
            {name: _(getattr(lesson, name)) for name in ("title", "intro", "task", "praise")}
            | {
                "name": lesson.name,
                "done": climb.is_done(lesson),
                "closing": course.closing(lesson) and _(course.closing(lesson)),
                "example": str(lesson.example),
                "corrections": {
                    move: _(text) for moves, text in lesson.slips.items() for move in moves.split()
                },
                "correction": lesson.correction and _(lesson.correction),
                "position": position_view(lesson.state, playable=True),
            }
            for lesson in course.lessons
        ],
    }


@post("lessons/move")
async def move(call: Call) -> Json:
    tried = call.read(Tried)
    course = course_of(tried.game)
    if tried.lesson >= len(course.lessons):
        raise Refused(WebRefusal.UNREADABLE)
    lesson = course.lessons[tried.lesson]
    after = lesson.state.play(lesson.state.parse_move(tried.move))
    passed = lesson.passes(lesson.state, after)
    if passed and call.visitor:
        await call.services.paths.note_passed(call.visitor.account.id, lesson)
    return {"passed": passed, "position": position_view(after)}


def course_of(game: str) -> Course:
    if game not in COURSES:
        raise Refused(WebRefusal.UNREADABLE)
    return COURSES[game]
