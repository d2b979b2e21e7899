"""What the coach's screens share."""

from collections.abc import Callable
from dataclasses import replace

from bot.accounts.preferences import PlayerPreferences
from bot.chat import wording
from bot.chat.context import outdated_button
from bot.chat.games import INTERFACES
from bot.chat.games.base import Prompt, UnknownStep
from bot.chat.layout import Part, Screen
from bot.chat.screens.pictures import board_picture
from bot.i18n import _
from engine.coach.hints import Reason
from engine.errors import RefusalError
from engine.game import Move, Seat, State
from rendering.marks import Marks
from rendering.seats import SEAT_STYLES


def because(reason: Reason) -> str:
    details = dict(reason.details)
    if "seat" in details:
        details["seat"] = wording.colour(int(details["seat"]))
    return _(reason.kind.value).format(**details)


def move_words(state: State, move: Move) -> str:
    return f"`{move}` ({INTERFACES[state.setup.game].describe_move(move)})"


def side(seat: Seat) -> str:
    return f"{wording.emoji(seat)} **{wording.colour(seat)}**"


def in_colour_of(seat: Seat | None, *parts: Part) -> Screen:
    return Screen(parts, accent=SEAT_STYLES[(seat or 1) - 1].colour)


def prompt_for(state: State, step: str) -> Prompt:
    try:
        return INTERFACES[state.setup.game].prompt(state, step)
    except UnknownStep:
        raise outdated_button() from None


def tapped_move(state: State, text: str) -> Move:
    """The legal move that a button carries."""
    try:
        move = state.parse_move(text)
        state.play(move)
    except RefusalError:
        raise outdated_button() from None
    return move


async def picker(
    state: State, prompt: Prompt, looks: PlayerPreferences, target: Callable[[str], str]
) -> list[Part]:
    """The board and the buttons of a real match, with each step sent to `target`."""
    marks: Marks = replace(prompt.marks, projected=looks.projected)
    if not looks.marks:
        marks = replace(marks, targets=())
    return [await board_picture(state, marks), prompt.text, *prompt.buttons(target)]
