"""How a match ended."""

from collections.abc import Sequence

from bot.i18n import N_, _
from bot.matches.model import Departure, Match, MatchEnding, Result
from bot.wording.words import Naming, plain_name
from engine.game import Ending
from engine.registry import GAMES

DEPARTURES = {Departure.RESIGNED: N_("resigned"), Departure.OUT_OF_TIME: N_("out of time")}
ENDINGS: dict[Ending | MatchEnding, str] = {
    **{ending: text for game in GAMES.values() for ending, text in game.endings.items()},
    MatchEnding.LAST_SEAT_IN: N_("Everyone else resigned or ran out of time."),
    MatchEnding.ONLY_AI_LEFT: N_("Only AI seats are left."),
    MatchEnding.BEST_REMAINING: N_("The best result among the players still in decides it."),
    MatchEnding.DRAW_AGREED: N_("The players agreed to a draw."),
    MatchEnding.ABORTED: N_("The match was aborted."),
    MatchEnding.NOT_BEGUN: N_("The match ended before everyone had moved."),
    MatchEnding.RESTARTED: N_("The match was restarted."),
    MatchEnding.ENDED_BY_MODERATOR: N_("A moderator ended the match."),
    MatchEnding.UNREACHABLE: N_("The match was closed because its channel could not be reached."),
    MatchEnding.DECLINED: N_("The challenge was declined."),
    MatchEnding.CANCELLED: N_("The invitation was withdrawn."),
    MatchEnding.EXPIRED: N_("The invitation has expired."),
    MatchEnding.PAIRED: N_("An opponent was found."),
}


def ending_text(match: Match, result: Result, name: Naming = plain_name) -> str:
    if result.ending is MatchEnding.LAST_SEAT_IN and len(match.players) == 2:
        left = match.player(min(match.departed))
        resigned = left.departure is Departure.RESIGNED
        words = _("{player} resigned.") if resigned else _("{player} ran out of time.")
        return words.format(player=name(left))
    return _(ENDINGS[result.ending])


def headline(result: Result, winners: Sequence[str]) -> str:
    names = ", ".join(winners)
    if not result.winners:
        return _("No result")
    if result.is_draw:
        return _("Draw between {players}").format(players=names)
    if len(result.winners) > 1:
        return _("{players} share the win!").format(players=names)
    return _("{player} wins!").format(player=names)
