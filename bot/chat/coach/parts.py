"""What the coach's screens share."""

from collections.abc import Callable
from dataclasses import replace

from bot.accounts.preferences import PlayerPreferences
from bot.chat import wording
from bot.chat.context import Context, outdated_button
from bot.chat.features.new_match import Command, open_match
from bot.chat.games import INTERFACES
from bot.chat.games.base import Looks, UnknownStep
from bot.chat.layout import Button, Part, Screen, Style
from bot.chat.screens.pictures import board_picture
from bot.coach import wording as sentences
from bot.i18n import _
from bot.matches.model import First
from engine.coach.reasons import Reason
from engine.errors import RefusalError
from engine.game import Move, Seat, State
from engine.record import Record
from engine.search.levels import Level
from rendering.marks import Marks
from rendering.seats import SEAT_STYLES


def code(move: object) -> str:
    return f"`{move}`"


def because(reason: Reason) -> str:
    return f"**{sentences.because(reason, code)}**"


def move_words(state: State, move: Move) -> str:
    return f"`{move}` ({INTERFACES[state.setup.game].describe_move(move)})"


def outlook(state: State) -> str:
    """The result, or how each side stands."""
    if state.outcome is None:
        standing = INTERFACES[state.setup.game].standing
        return "  ".join(f"{wording.emoji(s)} {standing(state, s)}" for s in state.setup.seats)
    if len(state.outcome.winners) > 1:
        return _("The game is drawn.")
    return _("{player} wins!").format(player=side(min(state.outcome.winners)))


def side(seat: Seat) -> str:
    return f"{wording.emoji(seat)} **{wording.colour(seat)}**"


def in_colour_of(seat: Seat | None, *parts: Part) -> Screen:
    return Screen(parts, accent=SEAT_STYLES[(seat or 1) - 1].colour)


def tapped_move(state: State, text: str) -> Move:
    """The legal move that a button carries."""
    try:
        move = state.parse_move(text)
        state.play(move)
    except RefusalError:
        raise outdated_button() from None
    return move


async def picture(state: State, marks: Marks, looks: PlayerPreferences) -> Part:
    return await board_picture(state, marks)


async def picker(
    state: State,
    step: str,
    looks: PlayerPreferences,
    target: Callable[[str], str],
    marks: Marks | None = None,
) -> list[Part]:
    """The board and the buttons of a real match, with each step sent to `target`."""
    try:
        prompt = INTERFACES[state.setup.game].prompt(state, step, Looks(looks.marks))
    except UnknownStep:
        raise outdated_button() from None
    marks = replace(marks or prompt.marks, projected=looks.projected)
    return [await picture(state, marks, looks), prompt.text, *prompt.buttons(target)]


def move_steps(ply: int, last: int, target: Callable[[int], str]) -> list[Button]:
    def step(label: str, to: int, style: Style = Style.secondary) -> Button:
        return Button(label, target(to), style, disabled=to == ply)

    # Only one word, so that a phone keeps them in one row.
    return [
        step("«", 0),
        step("‹", max(ply - 1, 0)),
        step(_("Next"), min(ply + 1, last), Style.primary),
        step("»", last),
    ]


async def play_on(ctx: Context, record: Record) -> None:
    """A practice match against Hard, with the caller in the seat to move."""
    command = Command(record.setup.game, ai=Level.HARD, first=First.ME, record=str(record))
    await open_match(ctx, command)
