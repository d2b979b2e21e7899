"""Why a match counts for no rating."""

from collections.abc import Callable

from bot.i18n import N_, _
from bot.matches.limits import RATED_A_DAY
from bot.matches.model import Match, Status
from bot.matches.parts.result import Result, Unrated
from bot.wording.words import level_name
from engine.game import Seat
from engine.search.levels import Level

_THINKS_LESS = N_("The AI is busy just now, and has to think less.")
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
    if result.practice and not result.ranks:
        notes.append(_("It counts as a loss for the practice rating."))
    elif result.ranks and match.setup.handicap:
        notes.append(_("A match with a handicap is not rated."))
    elif result.ranks and match.seats.engines:
        notes.append(_("A match with an engine counts for no rating."))
    elif result.ranks and match.seats.alone_against_ai:
        notes.append(_practice_note(match, result))
    if result.sequel_unrated and match.sequel_id is None and not match.stakes.unrated:
        text = _("A rematch now will not be rated: {reason}.")
        notes.append(text.format(reason=_why(result.sequel_unrated)))
    return list(filter(None, notes))


def thinking_less(match: Match) -> str:
    """For a running match against the AI."""
    levels = _lowered(match, match.level_played)
    if match.spoils_a_win or match.is_apart or not levels:
        return _(_THINKS_LESS) if match.stakes.hurried else ""
    text = _("The AI has had to think less, so a win would now count against {level}.")
    return text.format(level=levels)


def _practice_note(match: Match, result: Result) -> str:
    if match.options.is_practice:
        return _("From a record or a set position, it counts for no practice rating.")
    if match.stakes.as_guest:
        return _("It was begun as a guest, so it cannot count as a win for this account.")
    if match.stakes.repeated:
        return _("It went as another of your games against the AI did, so the win does not count.")
    if match.is_helped:
        return _("A hint, a takeback or analysis spoils a win, and never a loss.")
    if result.practice and (levels := _lowered(match, match.level_counted)):
        return _("The AI had to think less, so this counts against {level}.").format(level=levels)
    return ""


def _lowered(match: Match, level_of: Callable[[Seat], Level | None]) -> str:
    """The names of the levels that the AIs fell to."""
    levels = ((level_of(seat), match.player(seat).own_level) for seat in match.stakes.budgets)
    return ", ".join(sorted({level_name(got) for got, asked in levels if got and got != asked}))


def _why(unrated: Unrated) -> str:
    return _(_WHY[unrated]).format(limit=RATED_A_DAY)
