"""Why the coach refuses a request."""

from enum import Enum

from bot.i18n import N_


class CoachRefusal(Enum):
    NO_HINTS_BETWEEN_PEOPLE = N_(
        "There are no hints in a match between people. Try `/review` once it is over."
    )
    NO_HINTS_ON_A_LADDER = N_(
        "There are no hints on a ladder. Try `/review` once the game is over."
    )
    POSITION_IN_PLAY = N_(
        "That position belongs to your match #{number} with {player}, "
        "so there is no help with it until that match is over."
    )
    POSITION_IN_RATED_PLAY = N_(
        "That position is on the board of a rated match just now, "
        "so there is no help with it until that match has moved on."
    )
    NO_HINTS_WITH_A_CROWD = N_(
        "There are no hints in a crowd's match. Try its Review button once it is over."
    )
    POSITION_IN_A_VOTE = N_(
        "A channel is voting on that position, so there is no help with it until the vote closes."
    )
    MOVE_INTO_A_VOTE = N_(
        "That move leads to a position that a channel is voting on, which the AI may not answer. "
        "Choose another, or wait until the vote closes."
    )
    MOVE_INTO_RATED_PLAY = N_(
        "That move leads to the present board of a rated match, which the AI may not answer. "
        "Choose another, or wait until that match has moved on."
    )
    NO_SUCH_PUZZLE = N_("That puzzle is not on offer any more. `/puzzle` opens today's.")
    SOLVE_IT_FIRST = N_("Solve the daily puzzle first, and then you can share your result.")
    SHARED_ALREADY = N_("You have shared this result already.")
    LINE_EXPIRED = N_("An analysis is kept for {days} days. `/analyse` opens a new one.")
    TOO_MANY_LINES = N_("You can analyse {limit} positions a day. Try again in a few minutes.")
    NOTHING_TO_REVIEW = N_("There are no moves to review yet.")
    NO_SUCH_MISTAKE = N_("The review marks no mistake at that move.")
    TOO_MANY_REVIEWS = N_("You can have {limit} games reviewed a day. Try again in a few minutes.")
    RESTARTING = N_("The bot is restarting. Please ask again in a moment.")
