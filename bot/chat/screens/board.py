"""A running match."""

from dataclasses import replace

from bot.accounts.preferences import PlayerPreferences
from bot.chat import wording
from bot.chat.games import INTERFACES
from bot.chat.games.base import Prompt
from bot.chat.layout import Button, Screen, address
from bot.chat.screens import common
from bot.chat.screens.pictures import board_picture
from bot.coach.fair_play import is_between_people
from bot.i18n import _
from bot.matches import clocks
from bot.matches.model import Match
from rendering.marks import Marks
from rendering.seats import SEAT_STYLES


async def board_screen(match: Match, mover: PlayerPreferences, step: str = "") -> Screen:
    """The board after `step` of choosing a move, drawn as the player to move likes it."""
    state, interface = match.state, INTERFACES[match.setup.game]
    prompt = Prompt("", [], Marks()) if match.ai_to_move else interface.prompt(state, step)
    marks = replace(prompt.marks, projected=mover.projected)
    if not mover.marks:
        marks = replace(marks, targets=())
    standings = [
        common.seat_lines(common.seat_label(match, seat), interface.standing(state, seat))
        for seat in state.setup.seats
    ]
    tools = [Button(_("Zoom"), address("zoom", match.id), emoji="🔍")]
    if not is_between_people(match):
        tools.append(Button(_("Hint"), address("hint", match.id), emoji="💡"))
    tools.append(Button(_("More"), address("more", match.id)))
    return Screen(
        [
            "\n".join([common.caption(match), *standings, *_last_moves(match)]),
            await board_picture(common.pictured_state(match), marks),
            f"{_whose_turn(match)}\n{prompt.text}".strip(),
            *prompt.buttons(lambda step: address("pick", match.id, match.position, step)),
            tools,
            *common.offer_parts(match),
        ],
        accent=SEAT_STYLES[(state.turn or 1) - 1].colour,
    )


def _whose_turn(match: Match) -> str:
    player = wording.seated_name(match, match.turn or 1)
    if match.ai_to_move:
        if not match.player(match.turn or 1).own_level:
            return _("The AI is thinking for {player}…").format(player=player)
        return _("{player} is thinking…").format(player=player)
    if match.options.clock and match.stopped_at is not None:
        return _("{player} to move. The clock is stopped.").format(player=player)
    deadline = clocks.deadline(match)
    if match.options.clock and deadline:
        return _("{player} to move. Time runs out {when}.").format(
            player=player, when=wording.timestamp(deadline)
        )
    return _("{player} to move.").format(player=player)


def _last_moves(match: Match) -> list[str]:
    state, earlier = match.state, common.before_passes(match)
    move = common.last_move(earlier)
    if move is None:
        return []
    lines = [_("Last move: {move}").format(move=move)]
    for back in range(state.ply - earlier.ply, 0, -1):
        seat = ((state.turn or 1) - 1 - back) % len(match.players) + 1
        lines.append(
            _("{player} had no move and passed.").format(player=wording.seated_name(match, seat))
        )
    return [f"-# {line}" for line in lines]
