"""The names that a match shows."""

from bot.accounts.preferences import Preferences
from bot.matches.model import Match


async def with_display_names(preferences: Preferences, match: Match) -> Match:
    """Strangers keep the names that they met under, or a new name would be free text."""
    if match.origin.among_strangers and not match.seek:
        return match
    chosen = [await preferences.of_player(player.user_id) for player in match.players]
    named = zip(match.players, chosen, strict=True)
    return match.with_players(player.named(own.display_name) for player, own in named)
