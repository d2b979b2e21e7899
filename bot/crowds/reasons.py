"""Why a vote, or another request about a crowd, is refused."""

from enum import Enum

from bot.i18n import N_


class CrowdReason(Enum):
    NO_VOTE_NOW = N_("There is no vote just now: it is the other side's turn.")
    VOTE_CLOSED = N_("That vote has closed, so yours was not counted.")
    HOLDS_A_SEAT = N_("You have a seat of your own in this match, and so no vote.")
    OTHER_SIDE = N_("You keep to the side that you first voted for, and it is not its turn.")
    NOT_IN_THE_CHANNEL = N_("To vote here, open this page with the Touch board button in Discord.")
    TIMED_OUT = N_("You are timed out in that server, and have no vote until that ends.")
    ONLY_VOTERS = N_("Only someone who voted or played in this match can do that.")
    SAME_SERVER = N_("That code is for another server. Here, the lobby offers two teams instead.")
    CHANNEL_IS_FULL = N_(
        "A channel can have {limit} crowd games at once. Finish one first, or use another channel."
    )
    STANDS_ALREADY = N_("That standing game is under way already.")
