"""The names that a match shows."""

from dataclasses import replace

from bot.accounts.preferences import Preferences
from bot.matches.model import Match


async def with_display_names(preferences: Preferences, match: Match) -> Match:
    """Strangers keep the names that they met under, or a new name would be free text."""
    if match.among_strangers and not match.seek:
        return match
    players = []
    for player in match.players:
        chosen = (await preferences.of_player(player.user_id)).display_name
        players.append(replace(player, name=chosen) if chosen else player)
    return match if tuple(players) == match.players else replace(match, players=tuple(players))
