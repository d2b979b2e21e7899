"""The transposition table of the alpha-beta searches."""

import numpy as np

INFINITY = 30_000
_MAX_SLOTS = 1 << 20
_MIN_SLOTS = 1 << 10
_NODES_PER_SLOT = 2

ENTRY = np.dtype(
    [
        ("key", np.int64),
        ("move", np.int32),
        *((name, np.int16) for name in ("depth", "lower", "upper")),
    ],
    align=True,
)


def slots_for(nodes: float) -> int:
    """A power of two. A short search gets a small table, which is quicker to clear."""
    wanted = int(min(max(nodes / _NODES_PER_SLOT, _MIN_SLOTS), _MAX_SLOTS))
    return 1 << (wanted - 1).bit_length()
