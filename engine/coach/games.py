"""Finds a game's part of the coach, in the package that bears the game's name."""

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from random import Random
from typing import Protocol, cast

from engine.coach.reasons import Fact, Phase, ReasonKind, Theme
from engine.game import Move, Seat, State


class UndecidedError(Exception):
    """The search could prove neither a win nor its absence."""


class Explainer(Protocol):
    """What `engine.<game>.coach.hints` provides."""

    KINDS: type[ReasonKind]
    """The game's own sentences. One is named LINE_GAINS, and one BETTER_ANSWERED."""
    BY_COUNT: frozenset[ReasonKind]
    """Those that only tell of a better `lead`, and so say nothing against a move with as good."""
    THEMES: Mapping[Theme, Sequence[ReasonKind]]
    BLUNDER_SIZE: int
    """The lead that the review's benchmark throws away."""
    MUCH_GROUND: int
    """The squares or steps whose loss, by the search, would about decide an even game."""

    def facts(self, before: State, move: Move, after: State) -> Iterator[Fact]:
        """Everything that speaks for the move, and nothing that speaks against it."""

    def lead(self, state: State, seat: Seat) -> float:
        """By counting alone, in squares or steps."""

    def phase(self, state: State) -> Phase: ...


class Prover(Protocol):
    """What `engine.<game>.coach.prover.Prover()` provides, for two players.

    `within` is how many more moves the solver may make, or None for any number. Once the proofs
    have used up the nodes allowed, they raise UndecidedError.
    """

    grades: tuple[float, float]
    """The `hardness` from which a puzzle is medium, and from which it is hard."""

    def allow(self, nodes: int) -> None:
        """Start on a new budget."""

    def wins(self, state: State, solver: Seat, within: int | None) -> bool:
        """Whether the solver wins against every defence."""

    def resistance(self, state: State, solver: Seat, within: int | None) -> int:
        """How well the defender stands in a position that the solver wins."""

    def lead(self, state: State, seat: Seat) -> float:
        """How good the position looks for the seat, with no search."""

    def greedy_moves(self, state: State) -> list[Move]:
        """The obvious moves, which solve only puzzles for beginners."""

    def suits(self, state: State) -> bool:
        """Whether this is a kind of position that makes a puzzle."""

    def horizons(self, state: State) -> Sequence[int | None]:
        """The values of `within` that a puzzle here may have, shortest first."""

    def finishes(self, start: State, rng: Random) -> Iterator[tuple[State, Move]]:
        """Close finishes of one game that costs no search: each a position and the last move."""

    def lone_win(self, state: State, within: int | None) -> Move | None:
        """A quick sieve for mining: the only move that is seen to win, if there is one."""

    def is_trivial(self, state: State, within: int | None, solution: Move) -> bool:
        """Whether not even a beginner would have anything to find."""

    def hardness(self, state: State, within: int | None) -> float:
        """What the size of the fight adds to a puzzle's difficulty."""


def explainer(game: str) -> Explainer:
    return cast(Explainer, import_module(f"engine.{game}.coach.hints"))


def new_prover(game: str) -> Prover:
    return cast(Prover, import_module(f"engine.{game}.coach.prover").Prover())
