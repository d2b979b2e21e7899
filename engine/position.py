"""Positions in writing: parts like `pawns e4 / e6` and `turn 2`, whose lists go by seat."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from engine.errors import Refusal, SetupError
from engine.game import NOBODY, Seat, Setup, State
from engine.grid import Grid, Square
from engine.text import QUOTED_LENGTH, SQUARE

S = TypeVar("S", bound=State)

Lists = list[list[str]]
Parts = dict[str, Lists]
"""Each part's lists of items, in our own spelling."""

_GAP = re.compile(r"[\s,;.=()]*")
_WORD = re.compile(r"[^\s,;/]+")


class Item(NamedTuple):
    """What a part lists."""

    pattern: re.Pattern[str]
    spell: Callable[[str], str] = str


SQUARES = Item(re.compile(rf"{SQUARE}(?![a-z])"), lambda text: f"{text[0]}{int(text[1:])}")
NUMBERS = Item(re.compile("[0-9]{1,3}(?![0-9a-z])"), lambda text: str(int(text)))


@dataclass(frozen=True, slots=True)
class PositionFormat(Generic[S]):
    items: Mapping[str, Item]
    """By the name of the part, in the order in which we write them."""
    example: str
    build: Callable[[Setup, Parts], S]
    """Raises SetupError for a position that is not sound."""
    describe: Callable[[S], Parts | None]
    """None for a state that no position can stand for."""

    def read(self, text: str) -> Parts:
        """From text that is normalised already. Raises RefusalError."""
        names = re.compile(rf"(?:{'|'.join(self.items)})(?![a-z])")
        parts: Parts = {}
        part, at = None, 0
        while (at := _skip_gap(text, at)) < len(text):
            if found := names.match(text, at):
                part = found[0]
                if part in parts:
                    raise SetupError(Refusal.PART_TWICE, part=part)
                parts[part], at = [[]], found.end()
            elif part and text[at] == "/":
                parts[part].append([])
                at += 1
            elif part and (found := self.items[part].pattern.match(text, at)):
                parts[part][-1].append(self.items[part].spell(found[0]))
                at = found.end()
            else:
                word = found[0][:QUOTED_LENGTH] if (found := _WORD.match(text, at)) else text[at]
                raise SetupError(Refusal.NOT_IN_A_POSITION, word=word, example=self.example)
        if "pawns" not in parts:
            raise SetupError(Refusal.NO_PAWNS, example=self.example)
        return parts

    def write(self, parts: Parts) -> str:
        """A part that says nothing is left out."""
        words = []
        for name in self.items:
            lists = parts.get(name, [])
            if any(lists) and (name, lists) != ("turn", [["1"]]):
                words += [name, *" / ".join(map(" ".join, lists)).split()]
        return " ".join(words)


def _skip_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def by_seat(setup: Setup, parts: Parts, part: str) -> Lists:
    if len(parts[part]) != setup.players:
        raise SetupError(Refusal.LISTS_BY_SEAT, part=part, count=setup.players)
    return parts[part]


def pawns_of(setup: Setup, parts: Parts, grid: Grid, each: int) -> list[list[Square]]:
    pawns = [[grid.parse(name) for name in own] for own in by_seat(setup, parts, "pawns")]
    taken: set[Square] = set()
    for seat, own in enumerate(pawns, 1):
        if len(own) != each:
            raise SetupError(Refusal.PAWN_COUNT, seat=seat, count=each, found=len(own))
        for square in own:
            if square in taken:
                raise SetupError(Refusal.PAWNS_SHARE, square=grid.name(square))
            taken.add(square)
    return pawns


def built(setup: Setup, parts: Parts, part: str) -> list[tuple[str, Seat]]:
    """The walls or fences with their builders. Without a `/` they belong to nobody."""
    lists = parts.get(part, [[]])
    if len(lists) == 1:
        return [(name, NOBODY) for name in lists[0]]
    return [(name, seat) for seat, own in enumerate(by_seat(setup, parts, part), 1) for name in own]


def by_builder(setup: Setup, pieces: Iterable[tuple[object, Seat]]) -> Lists:
    """The reverse of `built`. If one piece has no builder, the notation can name none."""
    pieces = list(pieces)
    if any(builder == NOBODY for _, builder in pieces):
        return [[str(piece) for piece, _ in pieces]]
    return [[str(piece) for piece, builder in pieces if builder == seat] for seat in setup.seats]


def seats_of(setup: Setup, parts: Parts, part: str) -> list[Seat]:
    seats = [int(number) for numbers in parts.get(part, []) for number in numbers]
    if not set(seats) <= set(setup.seats):
        raise SetupError(Refusal.NO_SUCH_SEAT, part=part, count=setup.players)
    return seats


def turn_of(setup: Setup, parts: Parts) -> Seat:
    seats = seats_of(setup, parts, "turn") if "turn" in parts else [1]
    if len(seats) != 1:
        raise SetupError(Refusal.NO_SUCH_SEAT, part="turn", count=setup.players)
    return seats[0]
