"""The puzzle rush: one private message, in which each answer brings the next puzzle."""

from bot.chat.coach import parts
from bot.chat.coach.puzzle_screens import standings
from bot.chat.common import wording
from bot.chat.common.context import Context
from bot.chat.common.layout import Button, Screen, Style, address
from bot.chat.common.routes import route
from bot.chat.matches.games.base import PLAY
from bot.i18n import _
from bot.puzzles import wording as sentences
from bot.puzzles.attempts import PRACTICE, Attempt
from bot.puzzles.rush import MISSES, Rush


@route("rush")
async def open_rush(ctx: Context, game: str) -> None:
    await _show(ctx, await ctx.services.rushes.latest(ctx.user_id, game))


@route("rush-start")
async def start(ctx: Context, game: str) -> None:
    if ctx.club_id:
        await ctx.services.rushes.enter(ctx.club_id, ctx.user_id, ctx.player.name)
    await _show(ctx, await ctx.services.rushes.start(ctx.user_id, game))


@route("rush-pick")
async def pick(ctx: Context, game: str, turn: int, step: str) -> None:
    rushes = ctx.services.rushes
    rush = await rushes.latest(ctx.user_id, game)
    if rush.turn != turn or not rush.runs_at(ctx.services.now()):
        await _show(ctx, rush)
    elif step.startswith(PLAY):
        move = parts.tapped_move(rush.puzzle.state, step.removeprefix(PLAY))
        await _show(ctx, await rushes.answer(ctx.user_id, game, turn, move))
    else:
        await _show(ctx, rush, step)


@route("rush-skip")
async def skip(ctx: Context, game: str, turn: int) -> None:
    await _show(ctx, await ctx.services.rushes.answer(ctx.user_id, game, turn, None))


async def _show(ctx: Context, rush: Rush, step: str = "") -> None:
    is_running = rush.runs_at(ctx.services.now())
    await ctx.show_privately(await (_task(ctx, rush, step) if is_running else _result(ctx, rush)))


async def _task(ctx: Context, rush: Rush, step: str) -> Screen:
    puzzle = rush.puzzle
    title, note = sentences.task(Attempt(puzzle, PRACTICE))
    mark = {None: "🧩", True: "✅", False: "❌"}[rush.was_right]
    lives = "❤️" * (MISSES - len(rush.missed)) + "🖤" * len(rush.missed)
    figures = f"{_('Score')} **{rush.score}** · {lives} · ⏱ {wording.timestamp(rush.deadline)}"
    view = parts.View.of(ctx, puzzle.state.setup, puzzle.solver)
    return parts.page(
        f"{figures}\n### {mark} {title}\n{note}\n{standings(puzzle.state, view)}",
        *await parts.picker(
            puzzle.state, step, view, lambda step: address("rush-pick", rush.game, rush.turn, step)
        ),
        [] if step else [Button(_("Skip (a miss)"), address("rush-skip", rush.game, rush.turn))],
    )


async def _result(ctx: Context, rush: Rush) -> Screen:
    title, note = sentences.rush_result(rush)
    lines = [f"-# {wording.game_title(rush.game)}", f"### ⏱ {title}", note]
    if rush.asked:
        lines.append(f"-# {sentences.rush_rules()}")
    rushes, directory = ctx.services.rushes, ctx.services.directory
    table = await rushes.table(ctx.club_id, rush.game, directory) if ctx.club_id else []
    places = [f"`{it.place:>2}` {wording.name(it.player)} · {it.score}" for it in table]
    missed = [
        Button(_("Miss {number}").format(number=number), address("puzzle", name, PRACTICE, "", ""))
        for number, name in enumerate(rush.missed, 1)
    ]
    ways = [
        Button(_("Start the rush"), address("rush-start", rush.game), Style.success),
        Button(_("Rated puzzles"), address("rated-puzzle", rush.game, "")),
    ]
    best = "\n".join([f"**{_('Best in this server')}**", *places]) if places else ""
    return parts.page("\n".join(filter(None, lines)), best, ways, missed)
