"""The memory of a compiled proof search: a table of results, and the nodes that it may spend."""

import numpy as np
from numpy.typing import NDArray

from engine.coach.games import UndecidedError
from engine.search.native import inline

Words = NDArray[np.int64]

NO, YES, UNKNOWN = 0, 1, 2
_SLOTS = 1 << 18
_NODES_LEFT = _SLOTS


class ProofSearch:
    def __init__(self) -> None:
        self.memory: Words = np.zeros(_SLOTS + 1, np.int64)

    def allow(self, nodes: int) -> None:
        self.memory[_NODES_LEFT] = nodes

    @staticmethod
    def settled(answer: int) -> bool:
        if answer == UNKNOWN:
            raise UndecidedError("the proof is too large")
        return answer == YES


@inline
def spend(memory: Words) -> bool:
    """Count one node, and say whether the budget allowed it."""
    memory[_NODES_LEFT] -= 1
    return bool(memory[_NODES_LEFT] >= 0)


@inline
def recall(memory: Words, key: int) -> int:
    """A slot holds the key with the answer in its lowest bit."""
    entry = memory[key >> 1 & _SLOTS - 1]
    return int(entry & 1) if entry >> 1 == key >> 1 else UNKNOWN


@inline
def remember(memory: Words, key: int, answer: int) -> int:
    if answer != UNKNOWN:
        memory[key >> 1 & _SLOTS - 1] = key & ~1 | answer
    return answer
