"""What the board and the scorecard share."""

from dataclasses import replace

from bot.chat.common import wording
from bot.chat.common.layout import Button, Style, address
from bot.chat.matches.games import INTERFACES
from bot.i18n import _
from bot.matches import roll_call
from bot.matches.model import Match
from bot.wording.endings import seat_notes
from bot.wording.words import side_words
from engine.game import PASS, Seat, State
from engine.grid import Side
from rendering.view import top_for


def caption(match: Match) -> str:
    words = [wording.title(match)]
    words += [*side_words(match), *wording.setup_words(match.setup)]
    if match.options.clock:
        words.append(wording.clock(match.options.clock))
    words.append(_("Rated") if match.rated else _("Unrated"))
    return "-# " + " · ".join(words)


def here_button(match: Match) -> list[Button]:
    if not roll_call.may_answer(match):
        return []
    return [Button(_("I am here"), address("here", match.id), Style.success)]


def seat_label(match: Match, seat: Seat) -> str:
    notes = [wording.colour(seat), *seat_notes(match.player(seat))]
    return f"{wording.seated_name(match, seat)} ({', '.join(notes)})"


def seat_lines(label: str, standing: str) -> str:
    """The first fact beside the name and the rest in small print, so that a phone wraps neither."""
    first, _dot, rest = standing.partition(" · ")
    return f"{label}: {first}\n-# {rest}" if rest else f"{label}: {first}"


def _viewer(match: Match, user_id: int | None) -> Seat | None:
    """Whose side to draw from: that user's, or else that of the only person in the match."""
    if user_id is not None and (seat := match.seat_of(user_id)):
        return seat
    people = [seat for seat, player in enumerate(match.players, 1) if not player.is_machine]
    return people[0] if len(people) == 1 else None


def top_side(match: Match, user_id: int | None) -> Side:
    """For a picture that only this user sees, or with None for one that the players share."""
    return top_for(match.setup, _viewer(match, user_id))


def last_move(state: State) -> str | None:
    if state.last_move is None or state.last_mover is None:
        return None
    described = INTERFACES[state.setup.game].describe_move(state.last_move)
    return f"{wording.emoji(state.last_mover)} `{state.last_move}` {described}"


def before_passes(match: Match) -> State:
    """The position after the last move that was not a pass."""
    moves = match.moves
    while moves and moves[-1] == str(PASS):
        moves = moves[:-1]
    return match.state if moves is match.moves else replace(match, moves=moves).state


def pictured_state(match: Match) -> State:
    """The position, with the last move that changed the board as the one to mark."""
    earlier = before_passes(match)
    if earlier is match.state and earlier.turn == match.turn:
        return earlier
    return replace(
        match.state, turn=match.turn, last_move=earlier.last_move, last_mover=earlier.last_mover
    )
