"""Options that several commands share."""

from discord import app_commands
from discord.app_commands import Choice

from bot.chat.common import wording
from bot.chat.common.context import Context
from bot.clocks.controls import clocks_for
from bot.club.practice import EVEN
from bot.i18n import N_
from engine.record import MAX_RECORD_LENGTH
from engine.registry import GAMES
from engine.search.levels import LEVELS, Level

GAME_CHOICES = [app_commands.Choice(name=game.title, value=game.name) for game in GAMES.values()]
RecordText = app_commands.Range[str, 1, MAX_RECORD_LENGTH]

AI_CHOICES = [
    Choice(name=N_("An even game, at my level"), value=EVEN),
    *(Choice(name=name, value=level.value) for level, name in wording.LEVEL_NAMES.items()),
    *(Choice(name=str(level.number), value=str(level.number)) for level in LEVELS),
]

CLOCK_CHOICES = [
    Choice(name=N_("No clock, but three days at most for a move"), value="off"),
    Choice(name=N_("Live: 30 seconds"), value="30s"),
    Choice(name=N_("Live: 90 seconds"), value="90s"),
    Choice(name=N_("Live: as on TV, 90 seconds and then a random move"), value="tv"),
    Choice(name=N_("Live: 5 minutes"), value="5m"),
    Choice(name=N_("Whole game: 3 minutes, plus 2 seconds a move"), value="3+2"),
    Choice(name=N_("Whole game: 5 minutes, plus 3 seconds a move"), value="5+3"),
    Choice(name=N_("Whole game: 10 minutes, plus 5 seconds a move"), value="10+5"),
    Choice(name=N_("Slow: 1 day"), value="1d"),
    Choice(name=N_("Slow: 2 days"), value="2d"),
]


def clock_choices(game: str) -> list[Choice[str]]:
    return [choice for choice in CLOCK_CHOICES if choice.value in clocks_for(game)]


async def chosen_level(ctx: Context, choice: str, game: str) -> Level:
    if choice == EVEN:
        return await ctx.services.stats.even_level(ctx.user_id, game)
    return Level(choice)
