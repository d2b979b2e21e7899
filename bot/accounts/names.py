"""The names that players choose."""

from dataclasses import replace
from enum import Enum

from bot.accounts.clean_names import LONGEST_NAME, cleaned
from bot.accounts.preferences import Preferences
from bot.i18n import N_
from bot.matches.model import Match
from bot.refusals import Refused


class NameRefusal(Enum):
    TOO_LONG = N_("A name can have at most {limit} characters.")


def clean_name(text: str) -> str | None:
    """A name as it is stored, or None if nothing of it shows."""
    name = cleaned(text)
    if len(name) > LONGEST_NAME:
        raise Refused(NameRefusal.TOO_LONG, limit=LONGEST_NAME)
    return name or None


async def with_display_names(preferences: Preferences, match: Match) -> Match:
    """Strangers keep the names that they met under, or a new name would be free text."""
    if match.among_strangers and not match.seek:
        return match
    players = []
    for player in match.players:
        chosen = (await preferences.of_player(player.user_id)).display_name
        players.append(replace(player, name=chosen) if chosen else player)
    return match if tuple(players) == match.players else replace(match, players=tuple(players))
