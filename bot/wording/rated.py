"""Why a match counts for no rating."""

from bot.i18n import N_, _
from bot.matches.limits import RATED_A_DAY
from bot.matches.model import Match, Status
from bot.matches.parts.result import Result, Unrated

_WHY = {
    Unrated.PLAYED_ENOUGH: N_("these players have had their {limit} rated matches in 24 hours"),
    Unrated.CALLS_OFF: N_("a player has called off too many matches in 24 hours"),
    Unrated.BARRED: N_("a player is barred from rated play in this server"),
    Unrated.GUEST: N_("a guest is playing"),
    Unrated.VOIDED: N_("a manager voided the result"),
}


def unrated_note(match: Match) -> str:
    if match.stakes.unrated is None:
        return ""
    is_ahead = match.status is Status.LOBBY
    text = _("This match will not be rated: {reason}.") if is_ahead else _("Not rated: {reason}.")
    return text.format(reason=_why(match.stakes.unrated))


def result_notes(match: Match, result: Result) -> list[str]:
    """What a scorecard says of this match, and of a rematch that it still offers."""
    notes = [unrated_note(match)]
    if result.practice and match.is_helped:
        notes.append(_("Help came when the game was already being lost, so the loss counts."))
    elif result.practice and not result.ranks:
        notes.append(_("It counts as a loss for the practice rating."))
    elif result.ranks and match.seats.alone_against_ai and match.is_helped:
        notes.append(
            _("With a hint, a takeback or a set position, it counts for no practice rating.")
        )
    if result.sequel_unrated and match.sequel_id is None and not match.stakes.unrated:
        text = _("A rematch now will not be rated: {reason}.")
        notes.append(text.format(reason=_why(result.sequel_unrated)))
    return list(filter(None, notes))


def practice_change(before: int, after: int) -> str:
    text = _("practice rating {rating} ({change})")
    return text.format(rating=after, change=f"{after - before:+}")


def _why(unrated: Unrated) -> str:
    return _(_WHY[unrated]).format(limit=RATED_A_DAY)
