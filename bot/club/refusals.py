"""Why the club refuses a request."""

from enum import Enum

from bot.i18n import N_


class ClubRefusal(Enum):
    TOO_MANY_ABORTS = N_(
        "You have called off {limit} rated matches in 24 hours, which is the limit. "
        "Please play this one."
    )
    SEASON_HAS_BEGUN = N_("That season has begun already.")
    EMPTY_SEASON = N_("No match has been rated in this season yet, so there is nothing to close.")
    VOID_ALREADY = N_("That match is void already.")
    NO_RESULT_TO_VOID = N_("That match has no result, so there is nothing to void.")
    NOTHING_TO_RESET = N_("That player has no rating in this season.")
