"""How a match ended."""

from collections.abc import Sequence

from bot.i18n import N_, _
from bot.matches import partners, timing, turns
from bot.matches.model import Match
from bot.matches.parts.result import MatchEnding, Result
from bot.matches.parts.seats import Chair, Departure, Player, RollCall
from bot.wording.words import Naming, plain_name
from engine.game import Ending, Setup
from engine.registry import GAMES
from engine.wallgo.endings import WallGoEnding

_DEPARTURES = {Departure.RESIGNED: N_("resigned"), Departure.OUT_OF_TIME: N_("out of time")}
_FORFEITS = {
    Departure.ENGINE_SILENT: N_("{player} did not answer in time, and forfeits."),
    Departure.ENGINE_STOPPED: N_("{player} stopped running, and forfeits."),
    Departure.ENGINE_FLOODED: N_("{player} wrote far too much, and forfeits."),
    Departure.ENGINE_ILLEGAL: N_("{player} gave no legal move, and forfeits."),
    Departure.ENGINE_REMOVED: N_("{player} is no longer offered, and forfeits."),
}
_ROLL_CALLS = {
    RollCall.ASKED: N_("{player} scores in the tournament only by tapping “I am here” in time."),
    RollCall.MISSED: N_("{player} was not there either, and scores nothing in the tournament."),
}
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
    MatchEnding.ABANDONED: N_("The match was closed after three days without a move."),
    MatchEnding.DECLINED: N_("The challenge was declined."),
    MatchEnding.CANCELLED: N_("The invitation was withdrawn."),
    MatchEnding.EXPIRED: N_("The invitation has expired."),
    MatchEnding.PAIRED: N_("An opponent was found."),
}


def ending_text(match: Match, result: Result, name: Naming = plain_name) -> str:
    forfeits, text = forfeit_note(match, name), ending_words(match.setup, result.ending)
    if result.ending is MatchEnding.LAST_SEAT_IN:
        left = _last_to_leave(match)
        if left.departure in _FORFEITS:
            return forfeits
        if forfeits or len(match.players) == 2:
            resigned = left.departure is Departure.RESIGNED
            words = _("{player} resigned.") if resigned else _("{player} ran out of time.")
            text = words.format(player=name(left))
    return f"{forfeits} {text}".lstrip()


def _last_to_leave(match: Match) -> Player:
    return max(match.players, key=lambda player: (bool(player.departure), player.departure_order))


def ending_words(setup: Setup, ending: Ending | MatchEnding) -> str:
    if setup.handicap and ending is WallGoEnding.MOST_TERRITORY:
        return _("The highest total, with the handicap, decides it.")
    return _(ENDINGS[ending])


def forfeit_note(match: Match, name: Naming = plain_name) -> str:
    """Why engines are out of the match."""
    out = ((player, player.departure) for player in match.seats.members if player.departure)
    notes = (
        _(_FORFEITS[why]).format(player=name(player)) for player, why in out if why in _FORFEITS
    )
    return " ".join(dict.fromkeys(notes))


def departure_note(match: Match, name: Naming = plain_name) -> str:
    """Who last left a match that goes on."""
    left = _last_to_leave(match)
    if left.departure is Departure.RESIGNED:
        words = _("{player} resigned.")
    elif left.departure is Departure.OUT_OF_TIME:
        words = _("{player} ran out of time.")
    else:
        return ""
    return f"{words.format(player=name(left))} {_('The AI moves in their place.')}"


def partner_notes(match: Match, name: Naming = plain_name) -> list[str]:
    """Who plays on without their partner."""
    pairs = (player for player in match.players if player.pair and match.turn)
    return [
        _("{player} plays on alone.").format(player=name(player.acting))
        for player in pairs
        if any(partner.departure for partner in player.members)
    ]


def resignation_question(match: Match, chair: Chair | None = None) -> str:
    if chair and partners.partner_of(match, chair):
        return _("Resign this match? Your partner has to agree.")
    if turns.leaving_calls_off(match):
        return _("Resign this match? Not everyone has moved, so it ends with no result.")
    return _("Resign this match? It counts as a loss.")


def lost_board_note(match: Match, name: Naming = plain_name) -> str:
    """For those who wait for a player who has no board."""
    stop = match.clock.stop
    if not (match.mover and stop and stop.is_lost):
        return ""
    if partners.partner_of(match, match.chair_to_move or 1):
        words = _("{player} has lost their board. Their partner may go on alone.")
    elif stop.is_overdue:
        words = _("{player} has been without a board for too long, so you may end the match.")
    elif timing.is_live(match):
        words = _("{player} has lost their board. After ten minutes in all, you may end the match.")
    else:
        words = _("{player} has lost their board. After three days in all, you may end the match.")
    return words.format(player=name(match.mover))


def roll_call_note(match: Match, name: Naming = plain_name) -> str:
    """For a forfeit at a tournament's table whose winner had not moved."""
    for player in match.players:
        if player.roll_call in _ROLL_CALLS:
            return _(_ROLL_CALLS[player.roll_call]).format(player=name(player))
    return ""


def headline(match: Match, result: Result, winners: Sequence[str]) -> str:
    names = ", ".join(winners)
    if not result.winners:
        return _("No result")
    if result.is_draw:
        return _("Draw between {players}").format(players=names)
    if len(result.winners) > 1:
        return _("{players} share the win!").format(players=names)
    if match.player(min(result.winners)).pair:
        return _("{players} win!").format(players=names)
    return _("{player} wins!").format(player=names)


def seat_notes(player: Player) -> list[str]:
    notes = []
    if player.departure:
        notes.append(_(_DEPARTURES.get(player.departure, N_("forfeited"))))
    elif player.handed_over:
        notes.append(_("played by the AI"))
    if player.allied:
        notes.append(_("allied"))
    return notes
