"""Why the club refuses a request."""

from enum import Enum

from bot.i18n import N_


class ClubRefusal(Enum):
    TOO_MANY_ABORTS = N_(
        "You have called off {limit} rated matches in 24 hours, which is the limit. "
        "Please play this one."
    )
