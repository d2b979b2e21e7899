"""The map: a picture of what is done, and buttons that start any step."""

from functools import lru_cache

from bot.chat.common import wording
from bot.chat.common.layout import Button, Menu, Picture, Screen, Style, address
from bot.chat.common.pictures import draw_slowly
from bot.coach.lessons import Lesson
from bot.i18n import _
from bot.path import words
from bot.path.climb import Climb, Step
from engine.registry import GAMES
from engine.search.levels import LEVELS
from rendering.mountain import Standing, Stop, render_mountain

_SIGNS = {Standing.DONE: "✅", Standing.NEXT: "▶️", Standing.AHEAD: "▫️"}
_drawn = lru_cache(32)(render_mountain)
"""Most players stand at one of a few places."""


def path_button(game: str) -> Button:
    return Button(_("Path"), address("path", game), emoji="🏔️")


def starter(game: str, step: Step, style: Style = Style.secondary) -> Button:
    if isinstance(step, Lesson):
        return Button(words.start_label(step), address("lesson", game, step.name, ""), style)
    return Button(words.start_label(step), address("level", game, step), style)


async def map_screen(climb: Climb) -> Screen:
    game, ahead = climb.game, climb.next
    stops = tuple(
        Stop(climb.number(step), isinstance(step, Lesson), _standing(climb, step))
        for step in climb.steps
    )
    title = _("Your path in {game}").format(game=wording.game_title(game))
    passed, beaten = words.tallies(climb)
    picture = Picture(await draw_slowly(_drawn, stops), f"{title}: {passed}, {beaten}")
    lessons = {lesson.name: _label(climb, lesson) for lesson in climb.lessons}
    levels = {level.value: _label(climb, level) for level in LEVELS}
    starters = [starter(game, ahead, Style.success)] if ahead else []
    if isinstance(ahead, Lesson) and climb.next_level:
        starters.append(starter(game, climb.next_level))
    others = [Button(wording.game_title(g), address("path", g)) for g in GAMES if g != game]
    notes = [f"-# {line}" for line in (words.strength(climb), words.note(climb)) if line]
    return Screen(
        [
            f"### {title}\n🟨 {passed}  🟡 {beaten}",  # The shapes are the picture's key.
            picture,
            starters,
            Menu(address("any-lesson", game), _("Choose a lesson"), lessons),
            Menu(address("any-level", game), _("Choose a level"), levels),
            "\n".join(notes),
            others,
        ],
        framed=False,
    )


def _label(climb: Climb, step: Step) -> str:
    return f"{_SIGNS[_standing(climb, step)]} {words.step_name(climb, step)}"


def _standing(climb: Climb, step: Step) -> Standing:
    if climb.is_done(step):
        return Standing.DONE
    return Standing.NEXT if step is climb.next else Standing.AHEAD
