"""`/path/GAME`: the map, with the visitor's progress on it."""

from bot.coach.lessons import Lesson
from bot.i18n import _
from bot.path import words
from bot.path.climb import Climb, Step
from bot.web.coach.lessons import Wanted, course_of
from bot.web.common.calls import Call, post
from bot.web.common.positions import Json
from bot.wording.words import game_title, level_name
from engine.search.levels import NAMED_LEVELS
from rendering import mountain
from rendering.outlines import Outline


@post("path")
async def path(call: Call) -> Json:
    game = call.read(Wanted).game
    course_of(game)
    climb = await call.services.paths.of(call.visitor.account.id if call.visitor else 0, game)
    return {
        "title": _("Your path in {game}").format(game=game_title(game)),
        "tally": " · ".join(words.tallies(climb)),
        "strength": words.strength(climb),
        "note": words.note(climb),
        "size": mountain.SIZE,
        "scenery": [(name, _points(outline)) for name, outline in mountain.SCENERY.items()],
        "trail": [_points(way) for way in mountain.trail()],
        "steps": [
            _step(climb, step) | {"at": at}
            for step, at in zip(climb.steps, mountain.PLACES, strict=True)
        ],
    }


def summary(climb: Climb) -> Json:
    """For the home page."""
    return {
        "share": sum(map(climb.is_done, climb.steps)) / len(climb.steps),
        "words": words.start_label(climb.next) if climb.next else words.note(climb),
    }


def _step(climb: Climb, step: Step) -> Json:
    view: Json = {
        "name": words.step_name(climb, step),
        "number": climb.number(step),
        "start": words.start_label(step),
        "done": climb.is_done(step),
        "next": step is climb.next,
    }
    if isinstance(step, Lesson):
        return view | {"lesson": step.name, "label": _(step.title)}
    label = level_name(step) if step in NAMED_LEVELS else ""
    return view | {"level": step.value, "label": label}


def _points(outline: Outline) -> str:
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in outline)
