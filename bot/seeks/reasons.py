"""Why a seek is refused."""

from enum import Enum

from bot.i18n import N_


class SeekReason(Enum):
    GUEST = N_("Sign in from Discord to look for an opponent.")
    TOO_MANY = N_("You can look for an opponent {limit} times in an hour. Try again in a minute.")
    SERVER_KEEPS_OUT = N_(
        "This server keeps out of play across servers. You can ask in a direct message to me."
    )
    LIVE_ONLY = N_(
        "Here I can reach you for only 15 minutes, which is too short for a slow game. "
        "Choose a live clock, or ask in a direct message to me."
    )
    LEFT_WAITING = N_(
        "Your opponent in match #{id} waits for your move. "
        "Type `/board` to go on with that match first."
    )
    PLAYING = N_("You are playing match #{id} on a live clock. Finish it first: `/board` finds it.")
    YOUR_OWN = N_("That is your own seek. Someone else has to take it.")
    NOT_YOURS = N_("Only the person who is looking for a game can do that.")
    TAKEN = N_("That seek cannot be taken any more. `/play` finds you another opponent.")
    CLOSED = N_("That seek is closed. `/play` opens a new one.")
