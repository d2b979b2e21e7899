"""A network's weights: one table of rows, on disk and in the form that compiled code reads."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.search.vectors import MATRIX_ONE, ONE

Weights = NDArray[np.float32]
Mind = Any
"""One record that holds a network's weights in fixed point, and its scratch space."""

LARGEST_MATRIX_WEIGHT = 127 / MATRIX_ONE
_CACHE_LINE = 64


class RowBlocks:
    """Hands out a table's rows: each call takes so many, and gives the number of the first."""

    def __init__(self) -> None:
        self.total = 0

    def __call__(self, rows: int) -> int:
        self.total += rows
        return self.total - rows


@dataclass(frozen=True, slots=True)
class Layout:
    rows: int
    width: int
    matrix_rows: int
    """The table starts with this many rows of square matrices."""
    scratch: tuple[Any, ...] = ()
    """The further fields of a mind."""
    earlier_rows: int = 0
    """A file may end after so many, if it does not know the last features. Theirs are zero."""

    def new_mind(self, weights: Weights) -> Mind:
        mind = aligned_record(
            [
                ("weights", np.int16, (self.rows, self.width)),
                ("matrices", np.int8, (self.matrix_rows, self.width)),
                *self.scratch,
            ]
        )
        self.set_weights(mind, weights)
        return mind

    def set_weights(self, mind: Mind, weights: Weights) -> None:
        mind["weights"] = np.rint(weights * ONE)
        interleaved = weights[: self.matrix_rows].reshape(-1, 2, self.width).swapaxes(1, 2)
        mind["matrices"] = np.rint(interleaved.reshape(-1, self.width) * MATRIX_ONE)

    def read(self, path: Path) -> Weights:
        stored: Weights = np.load(path)
        shapes = [(rows, self.width) for rows in (self.rows, self.earlier_rows) if rows]
        if getattr(stored, "shape", None) not in shapes:
            raise ValueError(f"{path} does not hold the weights of this network")
        return np.pad(stored.astype(np.float32), ((0, self.rows - len(stored)), (0, 0)))


def as_stored(weights: Weights) -> NDArray[np.float16]:
    return weights.astype(np.float16)


def shipped_file(game: str, players: int) -> Path:
    name = "duel.npy" if players == 2 else "multiplayer.npy"
    return Path(__file__).parents[1] / game / "ai" / "weights" / name


def aligned_records(fields: list[Any], count: int) -> NDArray[Any]:
    """Records of zeros that each start on a cache line, for vector loads."""
    used = np.dtype([*fields, ("end", np.int64)], align=True).itemsize
    padded = [*fields, ("padding", np.int64, (1 + -used % _CACHE_LINE // 8,))]
    kind = np.dtype(padded, align=True)
    memory = np.zeros(kind.itemsize * count + _CACHE_LINE, np.uint8)
    first = -memory.ctypes.data % _CACHE_LINE
    return memory[first : first + kind.itemsize * count].view(kind)


def aligned_record(fields: list[Any]) -> Any:
    return aligned_records(fields, 1)[0]
