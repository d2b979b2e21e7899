"""A running match, laid out for a phone.

The picture and the move's buttons come last, with nothing between them. A client keeps the end of a
channel still, so whatever comes and goes above them moves no button under the player's thumb.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.chat.common import wording
from bot.chat.common.layout import (
    MOST_COMPONENTS,
    Button,
    Part,
    Screen,
    Style,
    address,
    components_in,
)
from bot.chat.common.pictures import board_picture
from bot.chat.matches.games import INTERFACES
from bot.chat.matches.games.base import Looks, Prompt
from bot.chat.matches.screens import common
from bot.chat.matches.screens.offers import with_offers
from bot.coach.fair_play import forbids_help
from bot.i18n import _
from bot.matches import timing
from bot.matches.deadlines import LATE_TURNS_TO_LOSE
from bot.matches.model import Match
from bot.matches.parts.seats import Chair
from bot.wording.endings import forfeit_note, partner_notes
from bot.wording.position import text_board
from engine.game import Seat

_MOST_TOOLS = 3
"""More would wrap on a phone."""


@dataclass(frozen=True, slots=True)
class Viewing:
    """What a board shows beyond the match itself."""

    chair: Chair
    """Whose buttons it has."""
    looks: Looks = field(default_factory=Looks)
    as_text: bool = False
    touch_board: bool = False
    note: str = ""
    vote: Sequence[Part] = ()
    """In place of the turn, the picture and the buttons, where a crowd plays."""


async def board_screen(match: Match, viewing: Viewing, step: str = "") -> Screen:
    """The board after `step` of choosing a move."""
    below = [_tools(match, viewing), *(viewing.vote or await _move(match, viewing, step))]
    heading = [viewing.note, _caption(match), *_seats(match, viewing), *_passes(match)]
    if forfeits := forfeit_note(match, wording.name):
        heading.append(f"-# {forfeits}")
    heading += [f"-# 👥 {note}" for note in partner_notes(match, wording.name)]
    if viewing.as_text:
        heading.append(position_text(match))
    room = MOST_COMPONENTS - components_in(below)
    return Screen(
        [*with_offers("\n".join(filter(None, heading)), match, room), *below], framed=False
    )


async def _move(match: Match, viewing: Viewing, step: str) -> list[Part]:
    prompt = _prompt(match, viewing, step)
    return [
        "\n".join(filter(None, (_whose_turn(match), prompt.text))),
        await board_picture(common.pictured_state(match), prompt.marks),
        *prompt.buttons(lambda step: address("pick", match.id, match.position, step)),
    ]


def position_text(match: Match) -> str:
    names = [wording.as_text(wording.plain_name(player)) for player in match.players]
    return text_board(common.pictured_state(match), names)


def _prompt(match: Match, viewing: Viewing, step: str) -> Prompt:
    interface = INTERFACES[match.setup.game]
    if match.chair_to_move == viewing.chair and not match.ai_to_move:
        return interface.prompt(match.state, step, viewing.looks)
    # Greyed out, the buttons keep the message at its height until they are needed again.
    seat = match.seats.seat_at(viewing.chair)
    rows = interface.prompt(replace(match.state, turn=seat), "", viewing.looks).rows
    greyed = [[replace(button, disabled=True) for button in row] for row in rows]
    return Prompt("", greyed, viewing.looks.plain)


def _tools(match: Match, viewing: Viewing) -> list[Button]:
    """Zoom is under More too, so it is the one to give way."""
    tools = [Button(_("Zoom"), address("zoom", match.id))]
    if viewing.touch_board:
        tools.append(Button(_("Touch board"), address("touch", match.id), emoji="👆"))
    if not forbids_help(match):
        tools.append(Button(_("Hint"), address("hint", match.id)))
    tools += common.here_button(match)
    if (stop := match.clock.stop) and stop.is_overdue:
        win = Button(_("Claim the win"), address("claim", match.id, 1), Style.success)
        tools = [win] * bool(stop.claimants) + [
            Button(_("No result"), address("claim", match.id, 0))
        ]
    return [*tools, Button(_("More"), address("more", match.id))][-_MOST_TOOLS:]


def _caption(match: Match) -> str:
    """The terms give way to the last move once play begins. More still shows them."""
    state = common.before_passes(match)
    if state.last_move is None or state.last_mover is None:
        return common.caption(match)
    move = f"{wording.emoji(state.last_mover)} `{state.last_move}`"
    last_move = _("Last move: {move}").format(move=move)
    if len(match.moves) == len(match.options.opening):
        return f"{common.caption(match)} · {last_move}"
    return (
        f"-# {wording.title(match)} · {_('Rated') if match.rated else _('Unrated')} · {last_move}"
    )


def _seats(match: Match, viewing: Viewing) -> list[str]:
    interface, lines = INTERFACES[match.setup.game], []
    for seat in match.setup.seats:
        facts = [
            common.seat_label(match, seat),
            _time_of(match, seat),
            *interface.handicap_of(match.state, seat),
            *interface.unpictured(match.state, seat, projected=viewing.looks.projected),
        ]
        lines.append("-# " + " · ".join(filter(None, facts)))
    return lines


def _time_of(match: Match, seat: Seat) -> str:
    """A whole-game clock as it stood when this turn began, or the `tv` clock's count."""
    clock, player = match.options.clock, match.player(seat)
    if clock is None or not player.is_person_playing:
        return ""
    if clock.is_whole_game:
        banks = match.clock.banks
        return f"⏱ **{wording.time_left(banks[seat - 1] if banks else clock.seconds)}**"
    if player.late_turns:
        late = _("late {count} of {limit}").format(
            count=player.late_turns, limit=LATE_TURNS_TO_LOSE
        )
        return f"⏰ {late}"
    return ""


def _whose_turn(match: Match) -> str:
    seat, clock = match.turn or 1, match.options.clock
    actor = match.player(seat).acting
    player = f"{wording.emoji(seat)} {wording.name(actor)}"
    if match.ai_to_move:
        if actor.departure or not actor.is_machine:
            return _("The AI is thinking for {player}…").format(player=player)
        return _("{player} is thinking…").format(player=player)
    if match.clock.stop and (clock or match.clock.stop.is_lost):
        return _("{player} to move. The clock is stopped.").format(player=player)
    deadline = timing.deadline(match)
    if not (clock and deadline):
        return _("{player} to move.").format(player=player)
    words = _("{player} to move.") + " ⏱ {when}"
    if clock.plays_on and match.player(seat).late_turns + 1 < LATE_TURNS_TO_LOSE:
        words = _("{player} to move. A random move follows {when}.")
    return words.format(player=player, when=wording.timestamp(deadline))


def _passes(match: Match) -> list[str]:
    state, lines = match.state, []
    for back in range(state.ply - common.before_passes(match).ply, 0, -1):
        seat = ((state.turn or 1) - 1 - back) % len(match.players) + 1
        player = wording.seated_name(match, seat)
        lines.append("-# " + _("{player} had no move and passed.").format(player=player))
    return lines
