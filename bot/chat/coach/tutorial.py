"""`/tutorial`: private lessons with the buttons of a real match, or the map once one is passed."""

from dataclasses import replace

from bot.chat.coach import parts
from bot.chat.common import wording
from bot.chat.common.choices import GAME
from bot.chat.common.commands import command
from bot.chat.common.context import Context, outdated_button
from bot.chat.common.layout import Button, Card, Part, Screen, Style, address
from bot.chat.common.routes import route
from bot.chat.matches.games.base import PLAY, Looks
from bot.chat.path.screen import map_screen, path_button, starter
from bot.coach.lessons import COURSES, Lesson
from bot.i18n import N_, _
from bot.path.climb import Climb
from engine.game import Move, State
from engine.registry import DEFAULT_GAME
from engine.wallgo.moves import GRID, Turn
from rendering.marks import Marks

# Shading would only puzzle a beginner, who needs the labels on the squares all the more.
_LOOKS = Looks(marks=True, projected=False)


@command("tutorial", N_("Learn a game by playing, in two minutes"), game=GAME)
@route("learn")
async def tutorial_command(ctx: Context, game: str = DEFAULT_GAME) -> None:
    if game not in COURSES:
        raise outdated_button()
    climb = await ctx.services.paths.of(ctx.user_id, game)
    if climb.has_begun:
        await ctx.show_privately(await map_screen(climb))
    else:
        await teach(ctx, game, climb.lessons[0].name, "")


@route("lesson")
async def teach(ctx: Context, game: str, name: str, step: str) -> None:
    lesson = COURSES[game].named(name) if game in COURSES else None
    if lesson is None:
        raise outdated_button()
    view = parts.View(_LOOKS, ctx.preferences.text_board)
    if not step.startswith(PLAY):
        task = f"{_(lesson.intro)}\n**{_(lesson.task)}**"
        await ctx.show_privately(await _task(lesson, view, task, step))
        return
    move = parts.tapped_move(lesson.state, step.removeprefix(PLAY))
    after = lesson.state.play(move)
    if not lesson.passes(lesson.state, after):
        await ctx.show_privately(await _correction(lesson, view, move))
        return
    await ctx.services.paths.note_passed(ctx.user_id, lesson)
    climb = await ctx.services.paths.of(ctx.user_id, game)
    await ctx.show_privately(await _praise(lesson, view, after, climb))


@route("any-lesson")
async def teach_chosen(ctx: Context, game: str) -> None:
    await teach(ctx, game, "".join(ctx.chosen), "")


async def _task(
    lesson: Lesson, view: parts.View, text: str, step: str, marks: Marks | None = None
) -> Screen:
    game = lesson.state.setup.game
    # The pawn that the lesson speaks of, which must not give the answer away.
    move = lesson.example if marks else lesson.obvious
    if not step and isinstance(move, Turn):
        step = GRID.name(move.start)
    picker = await parts.picker(
        lesson.state, step, view, lambda step: address("lesson", game, lesson.name, step), marks
    )
    return _page(lesson, text, *picker)


async def _correction(lesson: Lesson, view: parts.View, move: Move) -> Screen:
    advice = _("The picture shows one way. Have another go!")
    if view.as_text:
        advice = _("Try {move}.").format(move=parts.move_words(lesson.state, lesson.example))
    return await _task(
        lesson,
        view,
        f"💡 {_(lesson.correction_of(move))}\n**{advice}**",
        "",
        Marks(suggested=lesson.example),
    )


async def _praise(lesson: Lesson, view: parts.View, after: State, climb: Climb) -> Screen:
    game, course = climb.game, COURSES[climb.game]
    board = await parts.board(replace(after, turn=None), _LOOKS.plain, view)
    praise, later = f"✅ {_(lesson.praise)}", course.after(lesson)
    onwards = [starter(game, later, Style.primary)] if later else []
    if not (closing := course.closing(lesson)):
        return _page(lesson, praise, *board, onwards)
    play = [starter(game, climb.next_level, Style.success)] if climb.next_level else []
    others = [
        Button(_("Learn {game}").format(game=wording.game_title(name)), address("learn", name))
        for name in COURSES
        if name != game
    ]
    return _page(lesson, praise, *board, f"🎓 {_(closing)}", [*play, *onwards], others)


def _page(lesson: Lesson, text: str, *rest: Part) -> Screen:
    game = lesson.state.setup.game
    lessons = COURSES[game].lessons
    caption = _("{game} tutorial · lesson {number} of {count}").format(
        game=wording.game_title(game), number=lessons.index(lesson) + 1, count=len(lessons)
    )
    heading = Card(f"-# {caption}\n### {_(lesson.title)}", path_button(game))
    return parts.page(heading, text, *rest)
