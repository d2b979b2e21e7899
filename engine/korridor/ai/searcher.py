"""The memory of a two-player search, and the call that runs it."""

import math
from dataclasses import dataclass

import numpy as np

from engine.korridor.ai import alphabeta
from engine.korridor.ai.board import BOARD, Array
from engine.korridor.ai.budget import Budget
from engine.korridor.ai.features import SIGHT
from engine.search.native import deadline_after

MAX_TABLE_BITS = 20
"""16 MB."""


@dataclass(frozen=True, slots=True)
class Finding:
    move: int
    score: int
    hope: int
    """The last move that looked best before a loss was seen, or NO_MOVE."""
    nodes: int
    depth: int


class Searcher:
    """Its table lasts from one search to the next, so a repeatable answer needs a new one."""

    def __init__(self, weights: Array, nodes: int) -> None:
        self._weights = weights
        self._searches = np.zeros(1, alphabeta.SEARCH)
        self._table = np.zeros(2 << min(nodes.bit_length(), MAX_TABLE_BITS - 1), alphabeta.ENTRY)
        self._boards = np.zeros(alphabeta.MAX_PLY, BOARD)
        self._sights = np.zeros(alphabeta.MAX_PLY, SIGHT)

    def search(self, boards: Array, bonus: Array, budget: Budget) -> Finding:
        """The best move on the first of `boards`, once each move's bonus is added to its score."""
        search = self._searches[0]
        self._boards[0] = boards[0]
        search["bonus"] = bonus
        search["node_limit"], search["deadline"] = budget.nodes, deadline_after(budget.seconds)
        alphabeta.deepen(
            self._searches,
            self._weights,
            self._table,
            self._boards,
            self._sights,
            min(budget.depth, alphabeta.MAX_DEPTH),
        )
        fields = ("move", "score", "hope", "nodes", "finished")
        return Finding(*(int(search[field]) for field in fields))


def chance_of(score: float) -> float:
    return 1 / (1 + math.exp(-score / alphabeta.SCALE))
