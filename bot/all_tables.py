"""Every feature's tables, for what has to go through them all, such as forgetting a player."""

from bot.accounts import tables as accounts
from bot.boards import tables as boards
from bot.clocks import tables as clocks
from bot.club import tables as club
from bot.coach import tables as coach
from bot.coach.improving import tables as improving
from bot.crowds import tables as crowds
from bot.matches import tables as matches
from bot.path import tables as path
from bot.puzzles import tables as puzzles
from bot.scheduler import tables as scheduler
from bot.seeks import tables as seeks
from bot.sharing import tables as sharing
from bot.storage import bookkeeping
from bot.storage.schema import metadata
from bot.tournaments import tables as tournaments
from bot.upkeep import tables as upkeep

__all__ = [
    "accounts",
    "boards",
    "bookkeeping",
    "clocks",
    "club",
    "coach",
    "crowds",
    "improving",
    "matches",
    "metadata",
    "path",
    "puzzles",
    "scheduler",
    "seeks",
    "sharing",
    "tournaments",
    "upkeep",
]
