"""What every game offers: turn, legal moves, play, outcome and notation."""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

Seat = int
"""Seats count from 1, so tuples by seat are indexed with `seat - 1`."""
NOBODY: Seat = 0
"""The builder of a wall or fence that a position gives to no seat."""


@dataclass(frozen=True, slots=True)
class Setup:
    game: str
    players: int = 2
    rules: str | None = None
    switches: tuple[str, ...] = ()
    """Those of the game's own options that are on, by the words that a record gives them."""
    position: str | None = None
    """Where the game starts, if not at the usual start: "pawns e4 / e6 turn 2"."""
    handicap: int = 0
    """The help that seat 1 gets, in the game's own unit."""

    @property
    def seats(self) -> range:
        return range(1, self.players + 1)

    @property
    def usual(self) -> Self:
        """The same set-up from the usual start, and with no handicap."""
        return replace(self, position=None, handicap=0)

    def __str__(self) -> str:
        handicap = f"handicap {self.handicap}" if self.handicap else None
        words = (self.game, self.rules, str(self.players), *self.switches, handicap, self.position)
        return " ".join(word for word in words if word)


class Move(ABC):
    """An immutable, hashable move. `str(move)` is its notation."""

    __slots__ = ()

    @abstractmethod
    def __str__(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Pass(Move):
    def __str__(self) -> str:
        return "pass"


PASS = Pass()


class Ending(StrEnum):
    """How the rules ended a game. Each game has its own, which are stored by their values."""


@dataclass(frozen=True, slots=True)
class Outcome:
    winners: frozenset[Seat]
    """The seat that won, or the seats that share the draw."""
    ending: Ending


@dataclass(frozen=True, slots=True, kw_only=True)
class State(ABC):
    """An immutable, hashable position."""

    setup: Setup
    turn: Seat | None = 1
    """None once the game is over."""
    ply: int = 0
    """The number of moves played."""
    last_move: Move | None = None
    last_mover: Seat | None = None
    outcome: Outcome | None = None

    @abstractmethod
    def legal_moves(self) -> list[Move]: ...

    @abstractmethod
    def play(self, move: Move) -> Self:
        """The position after the move. Raises IllegalMoveError."""

    @abstractmethod
    def must_pass(self) -> bool:
        """Whether `pass` is the only legal move."""

    @abstractmethod
    def parse_move(self, text: str) -> Move:
        """Read one move as people type it, legal or not. Raises InvalidMoveError."""

    @abstractmethod
    def move_pattern(self) -> re.Pattern[str]:
        """Finds where the next move of a record ends, since people put spaces inside moves."""

    @abstractmethod
    def position_key(self) -> Hashable:
        """Equal for the same board and player to move, whatever moves led there."""

    @abstractmethod
    def standings(self) -> tuple[tuple[int, ...], ...]:
        """A sort key for each seat as things stand: higher is better, equal is tied."""

    @abstractmethod
    def scores(self) -> tuple[int, ...]:
        """The figure shown for each seat: squares in Wall Go, steps to go in Korridor."""
