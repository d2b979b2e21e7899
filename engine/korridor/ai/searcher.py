"""The memory of a two-player search, and the call that runs it."""

import math

import numpy as np

from engine.korridor.ai import alphabeta
from engine.korridor.ai.board import BOARD, Array
from engine.korridor.ai.features import SIGHT_FIELDS
from engine.korridor.ai.wide import to_words
from engine.search.budget import Budget, Verdict
from engine.search.native import deadline_after
from engine.search.weights import Mind, aligned_records

MAX_TABLE_BITS = 20
"""16 MB."""
_MOST_NODES_A_SECOND = 3_000_000


class Searcher:
    """Its table lasts from one search to the next, so a repeatable answer needs a new one."""

    def __init__(self, mind: Mind, budget: Budget, unseen: int = 0) -> None:
        """`unseen` is a mask of the fences that it overlooks, for both players."""
        nodes = int(min(budget.nodes, budget.seconds * _MOST_NODES_A_SECOND))
        self._mind = mind
        self._searches = np.zeros(1, alphabeta.SEARCH)
        self._searches[0]["unseen"] = to_words(unseen)
        self._table = np.zeros(2 << min(nodes.bit_length(), MAX_TABLE_BITS - 1), alphabeta.ENTRY)
        self._boards = np.zeros(alphabeta.MAX_PLY, BOARD)
        self._sights = aligned_records(SIGHT_FIELDS, alphabeta.MAX_PLY)

    def search(self, boards: Array, bonus: Array, budget: Budget) -> Verdict:
        """The best move on the first of `boards`, once each move's bonus is added to its score.

        The mover's score comes first, whichever seat it has. The fallback is the last move that
        looked best before a loss was seen.
        """
        search = self._searches[0]
        self._boards[0] = boards[0]
        search["bonus"] = bonus
        search["node_limit"], search["deadline"] = budget.nodes, deadline_after(budget.seconds)
        depth = min(budget.depth, alphabeta.MAX_DEPTH)
        alphabeta.deepen(self._searches, self._mind, self._table, self._boards, self._sights, depth)
        move, nodes, depth = int(search["move"]), int(search["nodes"]), int(search["finished"])
        score = int(search["score"])
        chance = chance_of(score)
        return Verdict(move, nodes, depth, (score, 0), (chance, 1 - chance), (int(search["hope"]),))


def chance_of(score: float) -> float:
    return 1 / (1 + math.exp(-score / alphabeta.SCALE))
