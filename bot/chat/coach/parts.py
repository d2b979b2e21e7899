"""What the coach's screens share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from bot.chat.common import wording
from bot.chat.common.context import Context, outdated_button
from bot.chat.common.layout import Part, Screen
from bot.chat.common.pictures import board_picture
from bot.chat.matches.games import INTERFACES
from bot.chat.matches.games.base import Looks, UnknownStep
from bot.chat.matches.new_match import Command, open_match
from bot.coach import wording as sentences
from bot.i18n import _
from bot.matches.parts.options import First
from bot.wording.position import text_board
from engine.coach.reasons import Reason
from engine.errors import RefusalError
from engine.game import Move, Seat, Setup, State
from engine.record import Record
from engine.search.levels import Level
from rendering.marks import Marks
from rendering.view import top_for


@dataclass(frozen=True, slots=True)
class View:
    """How one player is shown the coach's boards."""

    looks: Looks
    as_text: bool

    @classmethod
    def of(cls, ctx: Context, setup: Setup, seat: Seat | None = None) -> Self:
        """From that seat's side of the board."""
        chosen = ctx.preferences
        return cls(Looks(chosen.marks, chosen.projected, top_for(setup, seat)), chosen.text_board)

    def in_words(self, state: State) -> str:
        return text_board(state) if self.as_text else ""


def code(move: object) -> str:
    return f"`{move}`"


def because(reason: Reason) -> str:
    return f"**{sentences.because(reason, code)}**"


def move_words(state: State, move: Move) -> str:
    return f"`{move}` ({INTERFACES[state.setup.game].describe_move(move)})"


def outlook(state: State) -> str:
    """The result, or how each side stands."""
    if state.outcome is None:
        unpictured = INTERFACES[state.setup.game].unpictured
        facts = {seat: unpictured(state, seat, projected=True) for seat in state.setup.seats}
        return "  ".join(f"{wording.emoji(s)} {' · '.join(own)}" for s, own in facts.items() if own)
    if len(state.outcome.winners) > 1:
        return _("The game is drawn.")
    return _("{player} wins!").format(player=side(min(state.outcome.winners)))


def side(seat: Seat) -> str:
    return f"{wording.emoji(seat)} **{wording.colour(seat)}**"


def page(*parts: Part) -> Screen:
    """With no frame, which leaves a phone's whole width to the picture."""
    return Screen(parts, framed=False)


def tapped_move(state: State, text: str) -> Move:
    """The legal move that a button carries."""
    try:
        move = state.parse_move(text)
        state.play(move)
    except RefusalError:
        raise outdated_button() from None
    return move


async def board(state: State, marks: Marks, view: View) -> list[Part]:
    return [await board_picture(state, replace(marks, top=view.looks.top)), view.in_words(state)]


async def picker(
    state: State, step: str, view: View, target: Callable[[str], str], marks: Marks | None = None
) -> list[Part]:
    """The board and the buttons of a real match, with each step sent to `target`."""
    try:
        prompt = INTERFACES[state.setup.game].prompt(state, step, view.looks)
    except UnknownStep:
        raise outdated_button() from None
    picture, words = await board(state, marks or prompt.marks, view)
    text = "\n".join(filter(None, [str(words), prompt.text]))
    return [picture, text, *prompt.buttons(target)]


async def play_on(ctx: Context, record: Record) -> None:
    """A practice match against Hard, with the caller in the seat to move."""
    command = Command(record.setup.game, ai=Level.HARD, first=First.ME, record=str(record))
    await open_match(ctx, command)
