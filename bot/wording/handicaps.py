"""Who has a handicap, and what it gives them."""

from bot.i18n import _
from bot.matches import handicaps
from bot.matches.model import Match, Status
from bot.matches.parts.options import SideKind
from bot.matches.parts.seats import Crowd, Player
from bot.wording import refusals
from bot.wording.games import GAME_WORDS
from bot.wording.words import Naming, handicap_name, plain_name
from engine.registry import GAMES


def choices(game: str) -> dict[str, str]:
    """By the value that `handicaps.read` takes."""
    sizes = {str(size): handicap_name(size) for size in range(1, GAMES[game].most_handicap + 1)}
    return {"0": _("No handicap"), handicaps.AUTO: _("Handicap for an even game"), **sizes}


def lobby_note(match: Match, name: Naming = plain_name) -> str:
    """Empty for a lobby that asks for none."""
    asked = match.options.handicap
    if asked is None or match.status is not Status.LOBBY:
        return ""
    if refusal := handicaps.objection(match):
        return refusals.refused(refusal, name)
    own, other = handicaps.sides(match)
    if asked.auto and not other:
        return _("The practice ratings will set the handicap. With one, the match is not rated.")
    if not asked.size:
        return _("By the practice ratings, no handicap would make this game more even.")
    if match.options.side is SideKind.CROWD:
        own = [Player(Crowd(match.club_id))]
    helped = _("the lower-rated player")
    if asked.for_host is not None:
        helped = " + ".join(map(name, own if asked.for_host else other)) or _("the opponent")
    return f"{_terms(match, asked.size, helped)} {_('A match with a handicap is not rated.')}"


def evening_label(match: Match) -> str:
    """For the button beside Play again. Empty where there is none."""
    offered = match.result and match.result.evening
    if not offered or match.sequel_id is not None:
        return ""
    if not offered.size:
        return _("Play again with no handicap")
    return _("Play again with handicap {count}").format(count=offered.size)


def evening_note(match: Match, name: Naming = plain_name) -> str:
    is_asked_for = match.result and match.result.evens and match.offers.open
    if not evening_label(match) or match.dismissed or is_asked_for:
        return ""
    return f"{_('The last three games all went one way.')} {_offered(match, name)}"


def rematch_terms(match: Match, name: Naming = plain_name) -> str:
    """What an open offer to play again would change."""
    return _offered(match, name) if match.result and match.result.evens else ""


def _offered(match: Match, name: Naming) -> str:
    offered = match.result and match.result.evening
    if not (offered and offered.size):
        return _("This time there would be no handicap.")
    terms = _terms(match, offered.size, name(match.player(offered.seat)))
    return f"{terms} {_('A match with a handicap is not rated.')}"


def _terms(match: Match, size: int, helped: str) -> str:
    return GAME_WORDS[match.setup.game].handicap_terms().format(count=size, player=helped)
