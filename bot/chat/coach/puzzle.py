"""`/puzzle`: one a day for everyone, rated ones, and more by difficulty."""

from bot.chat.coach import parts, puzzle_screens, rush
from bot.chat.coach.drills import drills_button
from bot.chat.coach.waiting import thinking
from bot.chat.common.choices import GAME
from bot.chat.common.commands import Option, command
from bot.chat.common.context import Context, Denied, outdated_button
from bot.chat.common.names import shown_name
from bot.chat.common.routes import route
from bot.chat.common.sharing import share
from bot.chat.matches.games.base import PLAY
from bot.club.honours import Sharer
from bot.coach.service import Errand
from bot.i18n import N_, _
from bot.puzzles.attempts import Attempt
from bot.puzzles.wording import DIFFICULTY_NAMES
from engine.coach.puzzles import Difficulty, Result, Verdict
from engine.coach.reasons import Theme
from engine.registry import DEFAULT_GAME


@command(
    "puzzle",
    N_("Solve today's puzzle: find the one winning move"),
    game=GAME,
    difficulty=Option(
        N_("A practice puzzle of this difficulty, instead of today's"),
        {difficulty.value: name for difficulty, name in DIFFICULTY_NAMES.items()},
    ),
    mode=Option(
        N_("Rated puzzles that suit you, or a three-minute rush, instead of today's"),
        {"rated": N_("Rated puzzles"), "rush": N_("Puzzle rush")},
    ),
)
async def puzzle_command(
    ctx: Context, game: str = DEFAULT_GAME, difficulty: str | None = None, mode: str | None = None
) -> None:
    if mode and difficulty:
        raise Denied(_("Choose a mode or a difficulty. Both modes pick the difficulty for you."))
    if mode == "rush":
        await rush.open_rush(ctx, game)
    elif mode:
        await deal_rated(ctx, game, "")
    elif difficulty:
        await practise(ctx, game, Difficulty(difficulty), "")
    else:
        await open_daily(ctx, game)


@route("rated-puzzle")
async def deal_rated(ctx: Context, game: str, theme: str) -> None:
    """Of any theme, unless the button or the choice in a menu names one."""
    chosen = {each.value: each for each in Theme}.get(next(iter(ctx.chosen), theme))
    await _show_task(ctx, await ctx.services.puzzles.rated(ctx.user_id, game, chosen))


@route("daily")
async def open_daily(ctx: Context, game: str) -> None:
    await _show_task(ctx, ctx.services.puzzles.daily(game))


@route("practice")
async def practise(ctx: Context, game: str, difficulty: Difficulty, last_id: str) -> None:
    attempt = await ctx.services.puzzles.practice(ctx.user_id, game, difficulty, last_id)
    await _show_task(ctx, attempt)


@route("puzzle")
async def pick(ctx: Context, puzzle_id: str, day: int, line: str, step: str) -> None:
    attempt = _read(ctx, puzzle_id, day, line)
    if attempt.state.turn != attempt.puzzle.solver:
        raise outdated_button()
    if not step.startswith(PLAY):
        await _show_task(ctx, attempt, step)
        return
    move = parts.tapped_move(attempt.state, step.removeprefix(PLAY))
    async with thinking(ctx, Errand.PUZZLE):
        attempt, verdict = await ctx.services.puzzles.play(ctx.user_id, attempt, move)
    if verdict.result is Result.RIGHT:
        await _show_task(ctx, attempt)
    else:
        await _show_verdict(ctx, attempt, verdict, animated=False)


@route("sequel")
async def watch_sequel(ctx: Context, puzzle_id: str, day: int, line: str) -> None:
    attempt = _read(ctx, puzzle_id, day, line)
    if not attempt.line or attempt.state.last_mover != attempt.puzzle.solver:
        raise outdated_button()
    async with thinking(ctx, Errand.PUZZLE):
        verdict = await ctx.services.puzzles.verdict(ctx.user_id, attempt)
    if verdict.result is Result.RIGHT:
        raise outdated_button()
    await _show_verdict(ctx, attempt, verdict, animated=True)


@route("solution")
async def ask_for_solution(ctx: Context, puzzle_id: str, day: int) -> None:
    await give_up(ctx, puzzle_id, day, "")


@route("give-up")
async def give_up(ctx: Context, puzzle_id: str, day: int, line: str) -> None:
    attempt = _read(ctx, puzzle_id, day, line)
    stakes = await ctx.services.puzzles.stakes(ctx.user_id, attempt)
    if stakes.are_open:
        await ctx.show_privately(puzzle_screens.confirmation_screen(attempt, stakes))
    else:
        await show_solution(ctx, puzzle_id, day, 0)


@route("solution-step")
async def show_solution(ctx: Context, puzzle_id: str, day: int, index: int) -> None:
    attempt = _read(ctx, puzzle_id, day)
    async with thinking(ctx, Errand.PUZZLE):
        reason = await ctx.services.puzzles.solution(ctx.user_id, attempt)
    stakes = await ctx.services.puzzles.stakes(ctx.user_id, attempt)
    view = _view(ctx, attempt)
    screen = await puzzle_screens.solution_screen(attempt, reason, stakes, index, view)
    await ctx.show_privately(screen)


@route("share-puzzle")
async def share_result(ctx: Context, puzzle_id: str, day: int) -> None:
    attempt, name = _read(ctx, puzzle_id, day), await shown_name(ctx, ctx.player)
    async with ctx.services.puzzles.sharing(ctx.user_id, attempt) as standing:
        await share(ctx, lambda: puzzle_screens.shared_screen(attempt, name, standing))
    if ctx.club_id:
        sharer = Sharer(ctx.user_id, ctx.player.name, standing.misses)
        game, now = attempt.puzzle.game, ctx.services.now()
        await ctx.services.honours.note_sharer(ctx.club_id, attempt.day, game, sharer, now)


def _read(ctx: Context, puzzle_id: str, day: int, line: str = "") -> Attempt:
    return ctx.services.puzzles.read(puzzle_id, day, filter(None, line.split(",")))


def _view(ctx: Context, attempt: Attempt) -> parts.View:
    return parts.View.of(ctx, attempt.state.setup, attempt.puzzle.solver)


async def _show_task(ctx: Context, attempt: Attempt, step: str = "") -> None:
    stakes = await ctx.services.puzzles.stakes(ctx.user_id, attempt)
    ways = [] if step or attempt.line else [await drills_button(ctx)]
    screen = await puzzle_screens.task_screen(attempt, step, _view(ctx, attempt), stakes, *ways)
    await ctx.show_privately(screen)


async def _show_verdict(ctx: Context, attempt: Attempt, verdict: Verdict, animated: bool) -> None:
    stakes = await ctx.services.puzzles.stakes(ctx.user_id, attempt)
    screen = await puzzle_screens.verdict_screen(
        attempt, verdict, stakes, _view(ctx, attempt), animated=animated
    )
    await ctx.show_privately(screen)
