"""Options that several commands share."""

from discord import app_commands

from engine.record import MAX_RECORD_LENGTH
from engine.registry import GAMES

GAME_CHOICES = [app_commands.Choice(name=game.title, value=game.name) for game in GAMES.values()]
RecordText = app_commands.Range[str, 1, MAX_RECORD_LENGTH]
