"""The analysis board: the best moves, the buttons for any other, and the reason for the best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self
from urllib.parse import urlencode

from bot.chat.coach import parts
from bot.chat.coach.steps import stepper
from bot.chat.common import wording
from bot.chat.common.layout import Button, Screen, Style, address
from bot.chat.matches.games.base import PLAY
from bot.chat.matches.screens import common
from bot.coach.saved_lines import key_of
from bot.coach.wording import percent
from bot.i18n import _
from engine.coach.evidence import frames_of
from engine.coach.reasons import Reason
from engine.game import Move, State
from engine.record import Record
from engine.search.levels import Line
from rendering.marks import Marks

_LONGEST_LINK = 512
"""What Discord allows on a button. A longer game is pasted on the touch board instead."""
_REPLIES_SHOWN = 3


@dataclass(frozen=True)
class Place:
    """Where on which line the board stands."""

    home: str
    """The key of the record that the board was opened with."""
    line: Record
    ply: int

    @cached_property
    def record(self) -> Record:
        return self.line.until(self.ply)

    @cached_property
    def state(self) -> State:
        return self.record.final_state()

    def then(self, move: Move) -> Self:
        """The line's own next move keeps the rest of it."""
        follows = self.line.moves[self.ply : self.ply + 1] == (move,)
        line = self.line if follows else self.record.then(move)
        return replace(self, line=line, ply=self.ply + 1)

    def address(self, route: str, *more: object, ply: int | None = None) -> str:
        return address(route, self.home, key_of(self.line), self.ply if ply is None else ply, *more)


async def board_screen(
    place: Place, best: Sequence[Line], view: parts.View, *, branched: bool, site: str | None = None
) -> Screen:
    state, seat = place.state, place.state.turn or 1
    marks = Marks(projected=view.looks.projected, suggested=best[0].moves[0] if best else None)
    picture, words = await parts.board(state, marks, view)
    plays = [
        Button(str(line.moves[0]), place.address("analyse-move", f"{PLAY}{line.moves[0]}"))
        for line in best
    ]
    moving = [
        Button(_("Other move"), place.address("analyse-move", ""), Style.primary),
        *(Button(_("Why?"), place.address("analyse-why", b.moves[0], 0)) for b in best[:1]),
        Button(_("Play the AI"), place.address("analyse-play")),
    ]
    more = [Button(_("Record"), place.address("analyse-record"))]
    if branched:
        more.append(Button(_("Back to the game"), place.address("analyse-home")))
    if (
        site
        and len(link := f"{site}/analysis#{urlencode({'line': place.record})}") <= _LONGEST_LINK
    ):
        more.append(Button(_("Touch board"), link))
    listed = [
        f"**{percent(line.chances[seat - 1])}%** {parts.code(line.moves[0])} "
        + " ".join(map(str, line.moves[1 : _REPLIES_SHOWN + 1]))
        for line in best
    ]
    title = _("Best moves for {player}, with the chance to win:").format(player=parts.side(seat))
    return parts.page(
        _caption(place),
        picture,
        # Above all that changes in height, so that they stay under the thumb.
        parts.move_steps(
            place.ply, len(place.line.moves), lambda n: place.address("analyse", ply=n)
        ),
        "\n".join([title, *listed]) if best else parts.outlook(state),
        plays,
        moving if best else [],
        more,
        words,
    )


async def picker_screen(place: Place, step: str, view: parts.View) -> Screen:
    picker = await parts.picker(place.state, step, view, lambda s: place.address("analyse-move", s))
    back = Button(_("Best moves"), place.address("analyse"))
    return parts.page(_caption(place), *picker, [back])


async def reason_screen(place: Place, reason: Reason, index: int, view: parts.View) -> Screen:
    move = reason.line[0]
    steps = await stepper(
        frames_of(place.state, reason),
        index,
        view,
        lambda index: place.address("analyse-why", move, index),
        [
            Button(_("Play it"), place.address("analyse-move", f"{PLAY}{move}"), Style.success),
            Button(_("Best moves"), place.address("analyse")),
        ],
    )
    text = f"💡 {parts.move_words(place.state, move)}\n{parts.because(reason)}"
    return parts.page(text, *steps)


def _caption(place: Place) -> str:
    state = place.state
    where = _("Move {number} of {count}").format(number=place.ply, count=len(place.line.moves))
    words = [wording.game_title(state.setup.game), _("Analysis"), where]
    return f"-# {' · '.join(words)}\n{common.last_move(state) or _('The starting position.')}"
