"""What the interface needs from each game: a way to pick a move, and words for its positions."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from bot.chat.common.layout import Button, Style
from bot.i18n import _
from bot.wording.games import GameWords
from engine.game import Move, Seat, State
from engine.grid import Side
from rendering.marks import Marks

S = TypeVar("S", bound=State)

PLAY = "="
"""A step that starts with this is a whole move, in notation."""
GAP = Button("····", "", disabled=True)
"""Holds a place in a row, and is about as wide as a square's name."""


class UnknownStep(ValueError):
    """No button of this position carries that step."""


@dataclass(frozen=True, slots=True)
class Looks:
    """How a player likes the board drawn, and from where they see it."""

    marks: bool = True
    projected: bool = True
    top: Side = Side.NORTH

    @property
    def plain(self) -> Marks:
        return Marks(projected=self.projected, top=self.top)


_USUAL = Looks()


@dataclass(frozen=True, slots=True)
class Prompt:
    """One step of choosing a move. Each button's target is the step that it leads to."""

    text: str
    rows: Sequence[Sequence[Button]]
    marks: Marks
    needs_marks: bool = False
    """The buttons alone are not enough, so it is drawn even with legal-move marks off."""

    def buttons(self, target: Callable[[str], str]) -> list[list[Button]]:
        return [
            [Button(b.label, target(b.target), b.style, b.emoji, b.disabled) for b in row]
            for row in self.rows
        ]


def plays(label: str, move: Move, emoji: str | None = None, style: Style = Style.success) -> Button:
    return Button(label, f"{PLAY}{move}", style, emoji)


def back_to(step: str) -> Button:
    return Button(_("Back"), step)


def keypad(cells: Mapping[tuple[int, int], Button], rows: int) -> list[list[Button]]:
    """Buttons by row and column. Gaps keep them in their places, and every row in being."""
    widths = [max((x + 1 for y, x in cells if y == row), default=1) for row in range(rows)]
    return [[cells.get((y, x), GAP) for x in range(width)] for y, width in enumerate(widths)]


class GameInterface(GameWords[S]):
    def prompt(self, state: S, step: str, looks: Looks = _USUAL) -> Prompt:
        """The choices after `step`, which is empty at first. Raises UnknownStep."""
        prompt = self._choices(state, step, looks)
        if not (looks.marks or prompt.needs_marks):
            return replace(prompt, marks=looks.plain)
        marks = prompt.marks
        if (marks.projected, marks.top) == (looks.projected, looks.top):
            return prompt
        return replace(prompt, marks=replace(marks, projected=looks.projected, top=looks.top))

    @abstractmethod
    def _choices(self, state: S, step: str, looks: Looks) -> Prompt: ...

    @abstractmethod
    def unpictured(self, state: S, seat: Seat, *, projected: bool) -> list[str]:
        """What the picture does not say about how the seat stands."""
