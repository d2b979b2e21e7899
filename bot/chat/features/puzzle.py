"""`/puzzle`: one a day for everyone, and more by difficulty."""

import random
from typing import Any

import discord
from discord import app_commands

from bot.chat.choices import GAME_CHOICES
from bot.chat.coach import parts, puzzle_screens
from bot.chat.coach.attempt import PRACTICE, Attempt
from bot.chat.coach.waiting import at_work
from bot.chat.context import Context, outdated_button, serve
from bot.chat.errors import Denied
from bot.chat.games.base import PLAY
from bot.chat.names import shown_name
from bot.chat.routes import route
from bot.chat.sharing import share
from bot.coach import streaks
from bot.coach.service import Errand
from bot.coach.streaks import DayStatus, Standing
from bot.i18n import N_, _
from engine.coach import puzzles
from engine.coach.puzzles import Difficulty, Result, Verdict
from engine.registry import GAMES, WALLGO


@app_commands.command(
    name="puzzle", description=N_("Solve today's puzzle: find the one winning move")
)
@app_commands.describe(
    game=N_("Which game"), difficulty=N_("A practice puzzle of this difficulty, instead of today's")
)
@app_commands.choices(
    game=GAME_CHOICES,
    difficulty=[
        app_commands.Choice(name=name, value=difficulty.value)
        for difficulty, name in puzzle_screens.DIFFICULTY_NAMES.items()
    ],
)
async def puzzle_command(
    interaction: discord.Interaction[Any], game: str = WALLGO.name, difficulty: str | None = None
) -> None:
    async with serve(interaction) as ctx:
        if difficulty:
            await practise(ctx, game, Difficulty(difficulty), "")
        else:
            await open_daily(ctx, game)


@route("daily")
async def open_daily(ctx: Context, game: str) -> None:
    await _show_task(ctx, _todays(ctx, game))


@route("practice")
async def practise(ctx: Context, game: str, difficulty: Difficulty, last_id: str) -> None:
    # Today's puzzle is left out, or its solution could be had without losing the streak.
    left_out = (_todays(ctx, game).puzzle.id, last_id)
    choices = [each for each in puzzles.by_difficulty(game, difficulty) if each.id not in left_out]
    if not choices:
        raise Denied(_("There is no other puzzle of that difficulty."))
    await _show_task(ctx, Attempt(random.choice(choices), PRACTICE))


@route("puzzle")
async def pick(ctx: Context, puzzle_id: str, day: int, line: str, step: str) -> None:
    attempt = _read(ctx, puzzle_id, day, line)
    if attempt.state.turn != attempt.puzzle.solver:
        raise outdated_button()
    if not step.startswith(PLAY):
        await _show_task(ctx, attempt, step)
        return
    attempt = attempt.then(parts.tapped_move(attempt.state, step.removeprefix(PLAY)))
    async with at_work(ctx, Errand.PUZZLE):
        verdict = await ctx.services.coach.judge(ctx.user_id, attempt.puzzle, attempt.line)
        if verdict.result is Result.RIGHT:
            await _show_task(ctx, attempt.then(verdict.line[0]))
            return
        solved = verdict.result is Result.SOLVED
        await _note(ctx, attempt, DayStatus.SOLVED if solved else DayStatus.OPEN)
        await _show_verdict(ctx, attempt, verdict, animated=False)


@route("sequel")
async def watch_sequel(ctx: Context, puzzle_id: str, day: int, line: str) -> None:
    attempt = _read(ctx, puzzle_id, day, line)
    if not attempt.line or attempt.state.last_mover != attempt.puzzle.solver:
        raise outdated_button()
    async with at_work(ctx, Errand.PUZZLE):
        verdict = await ctx.services.coach.judge(ctx.user_id, attempt.puzzle, attempt.line)
        if verdict.result is Result.RIGHT:
            raise outdated_button()
        await _show_verdict(ctx, attempt, verdict, animated=True)


@route("solution")
async def show_solution(ctx: Context, puzzle_id: str, day: int) -> None:
    attempt = _read(ctx, puzzle_id, day)
    puzzle = attempt.puzzle
    async with at_work(ctx, Errand.PUZZLE):
        reason = await ctx.services.coach.reason(ctx.user_id, puzzle.state, puzzle.solution)
        await _note(ctx, attempt, DayStatus.GIVEN_UP)
        standing = await _standing(ctx, attempt)
        await ctx.show_privately(await puzzle_screens.solution_screen(attempt, reason, standing))


@route("share-puzzle")
async def share_result(ctx: Context, puzzle_id: str, day: int) -> None:
    attempt = _read(ctx, puzzle_id, day)
    standing = await _standing(ctx, attempt)
    if standing is None or standing.status is not DayStatus.SOLVED:
        raise Denied(_("Solve the daily puzzle first, and then you can share your result."))
    name = await shown_name(ctx, ctx.player)
    await share(ctx, lambda: puzzle_screens.shared_screen(attempt, name, standing))


def _todays(ctx: Context, game: str) -> Attempt:
    if game not in GAMES:
        raise outdated_button()
    day = streaks.day_of(ctx.services.store.now())
    return Attempt(puzzles.daily(game, streaks.date_of(day)), day)


def _read(ctx: Context, puzzle_id: str, day: int, line: str = "") -> Attempt:
    attempt = Attempt.read(puzzle_id, day, line)
    if day != PRACTICE and (
        day > streaks.day_of(ctx.services.store.now())
        or attempt.puzzle != puzzles.daily(attempt.puzzle.game, streaks.date_of(day))
    ):
        raise outdated_button()
    return attempt


async def _note(ctx: Context, attempt: Attempt, status: DayStatus) -> None:
    if streaks.still_counts(attempt.day, ctx.services.store.now()):
        await streaks.note(ctx.services.db, ctx.user_id, attempt.puzzle.game, attempt.day, status)


async def _standing(ctx: Context, attempt: Attempt) -> Standing | None:
    if attempt.day == PRACTICE:
        return None
    return await streaks.standing(ctx.services.db, ctx.user_id, attempt.puzzle.game, attempt.day)


async def _show_task(ctx: Context, attempt: Attempt, step: str = "") -> None:
    standing = await _standing(ctx, attempt)
    screen = await puzzle_screens.task_screen(attempt, step, ctx.preferences, standing)
    await ctx.show_privately(screen)


async def _show_verdict(ctx: Context, attempt: Attempt, verdict: Verdict, animated: bool) -> None:
    standing = await _standing(ctx, attempt)
    screen = await puzzle_screens.verdict_screen(attempt, verdict, standing, animated=animated)
    await ctx.show_privately(screen)
