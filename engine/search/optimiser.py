"""What both networks learn with: back-propagation through a matrix, and AdamW's steps."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.search.native import ctz, inline, inner, kernel, single
from engine.search.vectors import MATRIX_ONE, Vector, load, scaled, store, zeros
from engine.search.weights import LARGEST_MATRIX_WEIGHT, Layout, Mind, Weights, aligned_record

Lessons = NDArray[Any]
Notes = Any
"""One record of what back-propagation works on. `Student` lists its fields."""

VALUE_LOSS, MOVE_LOSS = range(2)
_MOMENTUM, _SMOOTHING = 0.9, 0.995
_FLOOR = 1e-3
"""Added to each squared slope, so that a row seldom used takes no huge step."""
_TINY = 1e-20
"""Keeps unused rows from decaying into subnormal numbers, which are slow."""


@dataclass(frozen=True, slots=True)
class Method:
    """How one network is taught."""

    layout: Layout
    activations: int
    first_weights: Callable[[np.random.Generator], Weights]
    find_slopes: Callable[[Mind, Notes, Lessons], None]
    batch: int
    decay: float
    matrix_pace: float
    """The matrices' share of the rate, since a change to one of them reaches every square."""
    passes: int = 3
    """How often a lesson is studied in each round that keeps it."""


class Student:
    """Keeps the weights as floats, and the network's fixed-point copy in step with them."""

    def __init__(self, method: Method, weights: Weights) -> None:
        self.weights = weights.copy()
        self.mind = method.layout.new_mind(weights)
        self._method, width = method, method.layout.width
        self._notes = aligned_record(
            [
                ("slopes", np.float32, weights.shape),
                ("transposed", np.float32, (method.layout.matrix_rows, width)),
                ("inputs", np.float32, (method.activations, width)),
                ("blame", np.float32, (method.activations, width)),
                ("losses", np.float64, 2),
            ]
        )
        self._moments = np.zeros((2, weights.size), np.float32)
        self._steps = 0

    def learn(
        self,
        lessons: Lessons,
        order: NDArray[np.intp],
        rates: tuple[float, float],
        settling: bool = False,
    ) -> tuple[float, float]:
        """Study the lessons in this order, at a rate that falls from the first to the last.

        Returns the mean errors on values and on moves. For `settling`, the matrices are rounded to
        their bytes and stay so, while the other rows make up for it.
        """
        method, notes, width = self._method, self._notes, self._method.layout.width
        matrices = self.weights[: method.layout.matrix_rows].reshape(-1, width, width)
        tables = self.weights.ravel(), notes["slopes"].ravel(), *self._moments
        matrix_pace = 0.0 if settling else method.matrix_pace
        if settling:
            matrices[:] = np.rint(matrices * MATRIX_ONE) / MATRIX_ONE
            method.layout.set_weights(self.mind, self.weights)
        notes["losses"] = 0
        for first in range(0, len(order), method.batch):
            notes["transposed"] = matrices.swapaxes(1, 2).reshape(-1, width)
            method.find_slopes(self.mind, notes, lessons.take(order[first : first + method.batch]))
            self._steps += 1
            # The first steps are small, while the running mean of the squares is still filling.
            warmth = 1 - _SMOOTHING**self._steps
            rate = warmth * (rates[0] + (rates[1] - rates[0]) * first / len(order))
            for part, pace in (slice(matrices.size), matrix_pace), (slice(matrices.size, None), 1):
                weights, slopes, mean, square = (table[part] for table in tables)
                _descend(weights, slopes, mean, square, rate * pace, method.decay)
            np.clip(matrices, -LARGEST_MATRIX_WEIGHT, LARGEST_MATRIX_WEIGHT, out=matrices)
            method.layout.set_weights(self.mind, self.weights)
        value, move = notes["losses"] / len(order)
        return float(value), float(move)


@kernel
def _descend(weights: Any, slopes: Any, mean: Any, square: Any, rate: float, decay: float) -> None:
    pace, shrink, tiny = single(rate), single(decay), single(_TINY)
    for index in range(len(weights)):
        slope = slopes[index]
        mean[index] += single(1 - _MOMENTUM) * (slope - mean[index]) + tiny
        square[index] += single(1 - _SMOOTHING) * (slope * slope + single(_FLOOR) - square[index])
        step = mean[index] / math.sqrt(square[index])
        weights[index] -= pace * (step + shrink * weights[index]) - tiny
        slopes[index] = 0


@inline
def add_to(rows: Any, row: int, change: Vector) -> None:
    store(rows, row, load(rows, row) + change)


@inner
def unmix(notes: Notes, matrix: int, source: int, target: int, offsets: int) -> None:
    """The reverse of `mix`, for each row that is so many rows on as a bit of `offsets` says.

    Passes the blame of the `target` rows to the matrix and to the `source` rows, whose values must
    be in `notes.inputs`. Two sums run at once, so that neither waits for its last product.
    """
    width, blank = notes.blame.shape[1], zeros(notes.blame)
    for lane in range(0, width, 2):
        even = odd = blank
        left = offsets
        while left:
            offset = ctz(left)
            left &= left - 1
            blame, inputs = load(notes.blame, target + offset), notes.inputs[source + offset]
            even += scaled(blame, inputs[lane])
            odd += scaled(blame, inputs[lane + 1])
        add_to(notes.slopes, matrix + lane, even)
        add_to(notes.slopes, matrix + lane + 1, odd)
    while offsets:
        offset = ctz(offsets)
        offsets &= offsets - 1
        even, odd, blame = blank, blank, notes.blame[target + offset]
        for lane in range(0, width, 2):
            even += scaled(load(notes.transposed, matrix + lane), blame[lane])
            odd += scaled(load(notes.transposed, matrix + lane + 1), blame[lane + 1])
        add_to(notes.blame, source + offset, even + odd)
