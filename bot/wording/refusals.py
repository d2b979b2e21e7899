"""Why a request or a move was refused, or failed."""

import logging
from collections.abc import Callable

from bot.i18n import _
from bot.matches.errors import UnreadableMatch
from bot.matches.parts.seats import Player
from bot.refusals import Refused
from bot.storage.documents import NewerDocument, UnreadableDocument
from bot.storage.errors import StorageError
from bot.wording.words import Naming, colour, one_line, plain_name
from engine.errors import InvalidMoveError, RecordMoveError, RefusalError, SetupError

Quoting = Callable[[str], str]
"""Makes users' text safe for the place where it will stand."""

log = logging.getLogger(__name__)


def failure(error: Exception, of: str) -> str:
    """For an error that is not the player's doing, which it also logs."""
    if isinstance(error, NewerDocument):
        log.warning("%s", error)
        return _("The bot is being updated, so nothing was changed. Try again in a moment.")
    if not isinstance(error, StorageError | UnreadableDocument):
        log.error("%s failed", of, exc_info=error)
        return _("Something went wrong on our side. Please try again.")
    log.error("%s", error)
    if isinstance(error, StorageError):
        return _("The database did not answer, so that was not saved. Please try again.")
    if isinstance(error, UnreadableMatch):
        return _("This match cannot be read. It is kept as it is: please tell the bot's host.")
    return _("Something stored cannot be read. It is kept as it is: please tell the bot's host.")


def refused(
    error: Refused,
    name: Naming = plain_name,
    as_text: Quoting = one_line,
    template: str | None = None,
) -> str:
    """`template` stands in for the reason's own wording."""
    details = {
        key: name(value) if isinstance(value, Player) else as_text(str(value))
        for key, value in error.details.items()
    }
    return _(template or error.reason.value).format(**details)


def reason(error: RefusalError, as_text: Quoting = one_line) -> str:
    details = {key: as_text(str(value)) for key, value in error.details.items()}
    if isinstance(seat := error.details.get("seat"), int):
        details["seat"] = f"{seat} ({colour(seat)})"
    return _(error.reason.value).format(**details)


def refusal(error: RefusalError, as_text: Quoting = one_line) -> str:
    if isinstance(error, RecordMoveError):
        return _("That record stops at move {number}, {move}: {reason}.").format(
            number=error.number, move=as_text(error.text), reason=reason(error, as_text)
        )
    if isinstance(error, SetupError):
        return _("That set-up does not work: {reason}.").format(reason=reason(error, as_text))
    if isinstance(error, InvalidMoveError):
        return _("That is not a move: {reason}.").format(reason=reason(error, as_text))
    return _("That move is not allowed: {reason}.").format(reason=reason(error, as_text))
