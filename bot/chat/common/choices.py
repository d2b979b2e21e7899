"""Options that several commands share."""

from collections.abc import Mapping

from discord import app_commands

from bot.chat.common.commands import Option
from bot.chat.common.context import Context
from bot.chat.common.layout import Menu
from bot.club.practice import EVEN
from bot.i18n import LANGUAGES, N_, _
from bot.matches.parts.seats import Machine, read_machine
from engine.record import MAX_RECORD_LENGTH
from engine.registry import GAMES

GAME = Option(N_("Which game"), {game.name: game.title for game in GAMES.values()})
GAME_OF_A_RECORD = Option(N_("Which game, if the record does not say"), GAME.choices)
RecordText = app_commands.Range[str, 1, MAX_RECORD_LENGTH]

CLOCK_NAMES = {
    "off": N_("No clock, but three days at most for a move"),
    "30s": N_("Live: 30 seconds"),
    "90s": N_("Live: 90 seconds"),
    "tv": N_("Live: as on TV, 90 seconds and then a random move"),
    "5m": N_("Live: 5 minutes"),
    "3+2": N_("Whole game: 3 minutes, plus 2 seconds a move"),
    "5+3": N_("Whole game: 5 minutes, plus 3 seconds a move"),
    "10+5": N_("Whole game: 10 minutes, plus 5 seconds a move"),
    "1h": N_("Slow: 1 hour"),
    "1d": N_("Slow: 1 day"),
    "2d": N_("Slow: 2 days"),
}
CLOCK = Option(N_("The time for each move, or for the whole game"), CLOCK_NAMES)


async def chosen_level(ctx: Context, choice: str, game: str) -> Machine:
    if choice == EVEN:
        return await ctx.services.stats.even_level(ctx.user_id, game)
    return read_machine(choice)


Choices = Mapping[str, tuple[object, str]]
"""By the value that a menu sends: what is stored, and its label. The first is the default."""


def languages() -> Choices:
    named = {code: (code, name) for code, name in LANGUAGES.items()}
    return {"auto": (None, _("As set in Discord")), **named}


def key_of(choices: Choices, stored: object) -> str:
    return next((key for key in choices if choices[key][0] == stored), next(iter(choices)))


def menu_of(target: str, title: str, choices: Choices, stored: object) -> Menu:
    labels = {key: label for key, (_stored, label) in choices.items()}
    return Menu(target, title, labels, (key_of(choices, stored),))
