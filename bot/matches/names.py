"""The names that a match shows."""

from bot.accounts.preferences import Preferences
from bot.matches.model import Match


async def with_display_names(preferences: Preferences, match: Match) -> Match:
    """Strangers keep the names that they met under, or a new name would be free text."""
    if match.origin.among_strangers and not match.seek:
        return match
    users = match.seats.user_ids
    return match.with_names({it: (await preferences.of_player(it)).display_name for it in users})
