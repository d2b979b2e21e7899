"""Why the coach refuses a request."""

from enum import Enum

from bot.i18n import N_


class CoachRefusal(Enum):
    NO_HINTS_BETWEEN_PEOPLE = N_(
        "There are no hints in a match between people. Try `/review` once it is over."
    )
    POSITION_IN_PLAY = N_(
        "That position belongs to a match that you are playing with other people, "
        "so there is no help with it until the match is over."
    )
    RESTARTING = N_("The bot is restarting. Please ask again in a moment.")
