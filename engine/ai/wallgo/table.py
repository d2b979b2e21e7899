"""The transposition table, and the scale of the values in it."""

import numpy as np

from engine.ai.wallgo.board import SQUARES, TIE_BREAK

WIN = 2 * SQUARES * TIE_BREAK
INFINITY = 2 * WIN
MAX_SLOTS = 1 << 20
_MIN_SLOTS = 1 << 10
_NODES_PER_SLOT = 2

ENTRY = np.dtype(
    [
        ("key", np.int64),
        ("move", np.int32),
        *((name, np.int16) for name in ("depth", "lower", "upper", "guess")),
    ],
    align=True,
)


def slots_for(nodes: float) -> int:
    """A power of two. A short search gets a small table, which is quicker to clear."""
    wanted = int(min(max(nodes / _NODES_PER_SLOT, _MIN_SLOTS), MAX_SLOTS))
    return 1 << (wanted - 1).bit_length()
