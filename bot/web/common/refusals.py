"""Why the server refuses a request, and the words for any error on the page."""

from enum import Enum

from pydantic import ValidationError

from bot.coach.refusals import CoachRefusal
from bot.i18n import N_
from bot.matches.reasons import Reason
from bot.refusals import Refused
from bot.seeks.reasons import SeekReason
from bot.sharing.service import ShareRefusal
from bot.storage.documents import NewerDocument
from bot.storage.errors import StorageError
from bot.wording import refusals
from bot.workers.ai_worker import WorkerError
from engine.errors import RefusalError


class WebRefusal(Enum):
    UNREADABLE = N_("The server could not read that request. Reload the page and try again.")
    TOO_LARGE = N_("That is too long. A request has at most {limit} bytes.")
    TOO_FAST = N_("That is too fast. Wait a few seconds, then try again.")
    OTHER_SITE = N_("This page works only at its own address.")
    SIGNED_OUT = N_("This browser is not signed in.")
    NO_GUESTS = N_("To play here, press Touch board under one of the bot's boards in Discord.")
    LINK_SPENT = N_(
        "That link was used already, or has expired. Get a new one from Touch board in Discord, "
        "or from Devices on a page that is signed in."
    )
    NO_ACCESS = N_("There is no such match, or you need its link to see it.")
    NOT_OVER = N_("That match is not over yet.")
    NO_TOURNAMENT = N_("To see a tournament, press Touch board under its message in Discord.")
    NOT_A_MEMBER = N_("Discord did not confirm that you are in that server.")
    JOIN_IN_DISCORD = N_("This match belongs to a Discord server, so its seats are taken there.")
    TOO_MANY_PAGES = N_("Too many boards are open. Close one, and this one will connect.")
    TOO_MANY_GUESTS = N_("Too many guests have come from your network. Try again in a few minutes.")
    TOO_MANY_GUEST_MATCHES = N_("Guests have started too many games. Try again in a few minutes.")
    TOO_MANY_KEYS = N_("You have made {limit} links to this match. Use one of those.")
    TOO_MANY_SHARES = N_("You have made many links just now. Try again in a few minutes.")
    TOO_MANY_GIFS = N_("Many GIFs were made just now. Try again in a few minutes.")
    NO_DEMO = N_("The simulated Discord did not start. The terminal says why.")
    ACTIVITY_REFUSED = N_("Discord did not confirm who you are. Close this and open it again.")
    SIGN_IN_REFUSED = N_("Discord did not confirm who you are. Start the sign-in again from here.")
    DISCORD_BUSY = N_("Discord is busy. Try again in a few minutes.")


_WITHOUT_COMMANDS: dict[Enum, str] = {
    Reason.TOO_MANY_MATCHES: N_(
        "{player} has {limit} open matches, which is the limit. Finish or leave one first."
    ),
    Reason.INVITATION_EXPIRED: N_("The invitation has expired."),
    Reason.PLAYER_GONE: N_("A player of this match is gone."),
    Reason.TAKEN_BACK_ALREADY: N_("A move was taken back already."),
    SeekReason.TAKEN: N_("That game is not on offer any more."),
    SeekReason.CLOSED: N_("That game is not on offer any more."),
    SeekReason.PLAYING: N_("You are playing match #{id} on a live clock. Finish it first."),
    SeekReason.LEFT_WAITING: N_("Your opponent in match #{id} waits for your move."),
    CoachRefusal.NO_SUCH_PUZZLE: N_("That puzzle is not on offer any more."),
    CoachRefusal.NO_HINTS_BETWEEN_PEOPLE: N_("There are no hints in a match between people."),
}
"""For the reasons whose own words point to something in Discord."""

_STATUSES: dict[Enum, int] = {
    WebRefusal.UNREADABLE: 400,
    WebRefusal.SIGNED_OUT: 401,
    WebRefusal.LINK_SPENT: 401,
    WebRefusal.ACTIVITY_REFUSED: 401,
    WebRefusal.SIGN_IN_REFUSED: 401,
    WebRefusal.OTHER_SITE: 403,
    WebRefusal.NO_GUESTS: 403,
    WebRefusal.NO_ACCESS: 404,
    ShareRefusal.GONE: 404,
    WebRefusal.NOT_A_MEMBER: 404,
    WebRefusal.TOO_LARGE: 413,
    WebRefusal.TOO_FAST: 429,
    WebRefusal.DISCORD_BUSY: 429,
    WebRefusal.TOO_MANY_PAGES: 429,
    WebRefusal.TOO_MANY_GUESTS: 429,
    WebRefusal.TOO_MANY_GUEST_MATCHES: 429,
    WebRefusal.TOO_MANY_SHARES: 429,
    WebRefusal.TOO_MANY_GIFS: 429,
}
_CONFLICT = 409


def explain(error: Exception) -> tuple[int, str]:
    """The HTTP status and the words for an error. One that is our fault is logged."""
    if isinstance(error, ValidationError):
        error = Refused(WebRefusal.UNREADABLE)
    if isinstance(error, Refused):
        words = refusals.refused(error, template=_WITHOUT_COMMANDS.get(error.reason))
        return _STATUSES.get(error.reason, _CONFLICT), words.replace("`", "")
    if isinstance(error, RefusalError):
        return _CONFLICT, refusals.refusal(error)
    status = 503 if isinstance(error, StorageError | NewerDocument | WorkerError) else 500
    return status, refusals.failure(error, "a request from the touch board")
