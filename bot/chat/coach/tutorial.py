"""`/tutorial`: a private lesson, played with the buttons of a real match."""

from dataclasses import replace

from bot.chat.coach import parts
from bot.chat.common import wording
from bot.chat.common.choices import GAME
from bot.chat.common.commands import command
from bot.chat.common.context import Context, outdated_button
from bot.chat.common.layout import Button, Part, Screen, Style, address
from bot.chat.common.routes import route
from bot.chat.matches.games.base import PLAY, Looks
from bot.chat.matches.new_match import Command, open_match
from bot.coach.lessons import COURSES, Lesson
from bot.i18n import N_, _
from bot.matches.parts.options import First
from engine.game import State
from engine.registry import DEFAULT_GAME, GAMES
from engine.search.levels import Level
from engine.wallgo.moves import GRID, Turn
from rendering.marks import Marks

# Shading would only puzzle a beginner, who needs the labels on the squares all the more.
_LOOKS = Looks(marks=True, projected=False)


@command("tutorial", N_("Learn a game by playing, in two minutes"), game=GAME)
async def tutorial_command(ctx: Context, game: str = DEFAULT_GAME) -> None:
    await teach(ctx, game, COURSES[game].lessons[0].name, "")


@route("lesson")
async def teach(ctx: Context, game: str, name: str, step: str) -> None:
    lessons = COURSES[game].lessons if game in COURSES else ()
    lesson = next((lesson for lesson in lessons if lesson.name == name), None)
    if lesson is None:
        raise outdated_button()
    view = parts.View(_LOOKS, ctx.preferences.text_board)
    if not step.startswith(PLAY):
        task = f"{_(lesson.intro)}\n**{_(lesson.task)}**"
        await ctx.show_privately(await _task(lesson, view, task, step))
        return
    after = lesson.state.play(parts.tapped_move(lesson.state, step.removeprefix(PLAY)))
    passed = lesson.passes(lesson.state, after)
    await ctx.show_privately(
        await (_praise(lesson, view, after) if passed else _correction(lesson, view))
    )


@route("easy")
async def play_easy(ctx: Context, game: str) -> None:
    if game not in GAMES:
        raise outdated_button()
    await open_match(ctx, Command(game, ai=Level.EASY, first=First.ME))


async def _task(
    lesson: Lesson, view: parts.View, text: str, step: str, marks: Marks | None = None
) -> Screen:
    game = lesson.state.setup.game
    if not step and isinstance(lesson.example, Turn):
        step = GRID.name(lesson.example.start)  # The pawn that the lesson speaks of.
    picker = await parts.picker(
        lesson.state, step, view, lambda step: address("lesson", game, lesson.name, step), marks
    )
    return _page(lesson, text, *picker)


async def _correction(lesson: Lesson, view: parts.View) -> Screen:
    advice = _("The picture shows one way. Have another go!")
    if view.as_text:
        advice = _("Try {move}.").format(move=parts.move_words(lesson.state, lesson.example))
    return await _task(
        lesson,
        view,
        f"💡 {_(lesson.correction)}\n**{advice}**",
        "",
        Marks(suggested=lesson.example),
    )


async def _praise(lesson: Lesson, view: parts.View, after: State) -> Screen:
    game = after.setup.game
    course = COURSES[game]
    board = await parts.board(replace(after, turn=None), _LOOKS.plain, view)
    praise = f"✅ {_(lesson.praise)}"
    if later := course.lessons[course.lessons.index(lesson) + 1 :]:
        label = _("Next: {lesson}").format(lesson=_(later[0].title))
        return _page(lesson, praise, *board, [_opens(later[0], label, Style.primary)])
    others = [
        _opens(other.lessons[0], _("Learn {game}").format(game=wording.game_title(name)))
        for name, other in COURSES.items()
        if name != game
    ]
    offer = _("Ready for a real game? The Hint button is there if you get stuck.")
    play = Button(_("Play Easy"), address("easy", game), Style.success)
    return _page(lesson, praise, *board, f"🎓 {_(course.summary)}\n{offer}", [play, *others])


def _opens(lesson: Lesson, label: str, style: Style = Style.secondary) -> Button:
    return Button(label, address("lesson", lesson.state.setup.game, lesson.name, ""), style)


def _page(lesson: Lesson, text: str, *rest: Part) -> Screen:
    game = lesson.state.setup.game
    lessons = COURSES[game].lessons
    caption = _("{game} tutorial · lesson {number} of {count}").format(
        game=wording.game_title(game), number=lessons.index(lesson) + 1, count=len(lessons)
    )
    return parts.page(f"-# {caption}\n### {_(lesson.title)}\n{text}", *rest)
