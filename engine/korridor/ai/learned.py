"""The weights that self-play taught, as shipped."""

from functools import cache
from pathlib import Path

import numpy as np

from engine.korridor.ai.board import Array

FOLDER = Path(__file__).parent
FILE_NAMES = {2: "two.npy", 4: "four.npy"}
CACHE_LINE = 64


@cache
def weights(players: int) -> Array:
    return aligned(np.load(FOLDER / FILE_NAMES[players]))


def aligned(values: Array) -> Array:
    """A float32 copy that starts on a cache line."""
    spare = np.zeros(values.size + CACHE_LINE, np.float32)
    start = -spare.ctypes.data % CACHE_LINE // spare.itemsize
    copy = spare[start : start + values.size].reshape(values.shape)
    copy[:] = values
    return copy
