"""What a search may spend, and what it reports."""

from dataclasses import dataclass
from typing import NamedTuple

UNLIMITED = 1 << 60
NEVER = 1 << 62
"""A deadline that the clock does not reach."""


@dataclass(frozen=True, slots=True)
class Effort:
    nodes: float
    seconds: float
    whim: float = 0.0
    """Each move at the root gets a seeded bonus of up to this many squares."""
    seed: int = 0
    overlooked: float = 0.0
    """This share of the root's moves, picked by the seed, is looked at last if at all."""
    patience: float = 0
    """After this many nodes an obvious move ends the search. With 0, none does."""


class Verdict(NamedTuple):
    move: int
    nodes: int
    depth: int
    scores: tuple[float, ...]
    """Each seat's expected final score. Only the differences mean anything."""
    chances: tuple[float, ...]
    ranking: tuple[int, ...] = ()
    """The moves that the tree search weighed, the most visited first."""
