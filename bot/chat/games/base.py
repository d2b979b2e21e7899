"""What the interface needs from each game: a way to pick a move, and words for its positions."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bot.chat.layout import Button, Style
from bot.i18n import _
from bot.wording.games import GameWords
from engine.game import Move, State
from rendering.marks import Marks

S = TypeVar("S", bound=State)

PLAY = "="
"""A step that starts with this is a whole move, in notation."""


class UnknownStep(ValueError):
    """No button of this position carries that step."""


@dataclass(frozen=True, slots=True)
class Prompt:
    """One step of choosing a move. Each button's target is the step that it leads to."""

    text: str
    rows: Sequence[Sequence[Button]]
    marks: Marks

    def buttons(self, target: Callable[[str], str]) -> list[list[Button]]:
        return [
            [Button(b.label, target(b.target), b.style, b.emoji, b.disabled) for b in row]
            for row in self.rows
        ]


@dataclass(frozen=True, slots=True)
class RulesPage:
    title: str
    text: str
    picture: str
    """A key of `rendering.rule_pictures.rule_pictures`."""


def plays(label: str, move: Move, emoji: str | None = None, style: Style = Style.success) -> Button:
    return Button(label, f"{PLAY}{move}", style, emoji)


def back_to(step: str) -> Button:
    return Button(_("Back"), step, emoji="↩️")


class GameInterface(GameWords[S]):
    @abstractmethod
    def prompt(self, state: S, step: str) -> Prompt:
        """The choices after `step`, which is empty at first. Raises UnknownStep."""

    @abstractmethod
    def rules_pages(self) -> list[RulesPage]: ...
