"""The memory of a four-player search, and the call that runs it."""

import numpy as np

from engine.korridor.ai.board import BOARD, MAX_SEATS, Array
from engine.korridor.ai.multiplayer import tree
from engine.korridor.ai.wide import to_words
from engine.search.budget import Budget
from engine.search.native import deadline_after
from engine.search.weights import Mind, aligned_records

MOST_NODES = 1 << 19
"""16 MB. A search ends when they are used up."""


class Searcher:
    def __init__(self, mind: Mind, budget: Budget, unseen: int = 0, allies: int = 0) -> None:
        """`unseen` is a mask of the fences that it overlooks, and `allies` one of seats."""
        self._mind = mind
        self._searches = aligned_records(tree.SEARCH_FIELDS, 1)
        self._search = self._searches[0]
        self._search["unseen"] = to_words(unseen)
        self.sides = [allies if allies >> seat & 1 else 1 << seat for seat in range(MAX_SEATS)]
        self._search["sides"] = self.sides
        self._nodes = np.empty(min((budget.nodes + 3) * tree.WIDEST, MOST_NODES), tree.NODE)
        self._boards = np.zeros(3, BOARD)

    @property
    def depth(self) -> int:
        """The length of the last search's longest line."""
        return int(self._search["depth"])

    def search(
        self, boards: Array, bonus: Array, budget: Budget, trusted: int, departed: int = 0
    ) -> Array:
        """The nodes of the moves on the first of `boards`, the likeliest first.

        They last until the next search. Each move's bonus is added to its logit. `trusted` is a
        mask of the seats that are known to play with care, and must include the mover.
        """
        self._boards[2] = boards[0]
        self._search["departed"], self._search["bonus"] = departed, bonus
        self._search["trusted"] = trusted
        deadline = deadline_after(budget.seconds)
        tree.grow(self._searches, self._mind, self._nodes, self._boards, budget.nodes, deadline)
        return self._nodes[1 : 1 + self._nodes[0]["count"]]
