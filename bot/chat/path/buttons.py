"""Opening the map, and starting a level from it. Its lessons are the tutorial's."""

from bot.chat.common.context import Context, outdated_button
from bot.chat.common.routes import route
from bot.chat.matches.new_match import Command, open_match
from bot.chat.path.screen import map_screen
from bot.matches.parts.options import First
from engine.registry import GAMES
from engine.search.levels import LEVELS, Level


@route("path")
async def show_map(ctx: Context, game: str) -> None:
    if game not in GAMES:
        raise outdated_button()
    await ctx.show_privately(await map_screen(await ctx.services.paths.of(ctx.user_id, game)))


@route("level")
async def play_level(ctx: Context, game: str, level: Level) -> None:
    if game not in GAMES:
        raise outdated_button()
    await open_match(ctx, Command(game, ai=level, first=First.ME))


@route("any-level")
async def play_chosen_level(ctx: Context, game: str) -> None:
    await play_level(ctx, game, ctx.choice_from({level.value: level for level in LEVELS}))


@route("easy")
async def play_easy(ctx: Context, game: str) -> None:
    await play_level(ctx, game, Level.EASY)
