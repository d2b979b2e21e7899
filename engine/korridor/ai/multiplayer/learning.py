"""The four-player network in PyTorch."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from engine.korridor.ai.board import MAX_SEATS
from engine.korridor.ai.features import PARTS, WIDTH
from engine.korridor.ai.learning import SeatedModel
from engine.korridor.ai.multiplayer import batches
from engine.korridor.ai.multiplayer import features as rows
from engine.korridor.ai.multiplayer.selfplay import LESSON
from engine.search.weights import Layout, Weights
from engine.training.course import Lessons
from engine.training.learner import as_bytes

_POLICY_WEIGHT = 0.3
_SPREAD = 0.05
_SAFE_SUM = 12.0
"""A sum beyond this is penalised, since the kernel's 16 bits would wrap round at 64."""
_EXCESS_WEIGHT = 1e-3


class Opinion(NamedTuple):
    odds: Tensor
    """Each seat's log-odds."""
    table: Tensor
    """The rows that are not features."""
    policy: Tensor
    """The layer for the moves."""
    sums: tuple[Tensor, ...]
    """Every layer, before it is cut off at zero."""


class Network(SeatedModel):
    passes = 1
    """With more it learns each game's winner by heart."""

    def __init__(self, layout: Layout, weights: Weights) -> None:
        super().__init__(layout, weights, MAX_SEATS, MAX_SEATS * batches.ROWS_A_SEAT)
        self._sight = batches.new_sight()

    @staticmethod
    def first_weights(random: np.random.Generator) -> Weights:
        return random.normal(0, _SPREAD, (rows.ROWS, WIDTH)).astype(np.float32)

    def forward(self, lessons: Lessons, seed: int) -> Opinion:
        batches.fill(self.room, self.mind, self._sight, lessons.view(LESSON), seed)
        count = len(lessons)
        table, features = self.table().tensor_split([rows.FIRST_SEAT_ROW])
        sums = self.seat_sums(features, MAX_SEATS * count).view(count, MAX_SEATS, PARTS * WIDTH)
        seats = as_bytes(sums)
        first, second, third = self.matrices.tensor_split([rows.DEEP_MATRIX, rows.POLICY_MATRIX])
        hidden = _mixed_round(seats, first.view(PARTS, MAX_SEATS, WIDTH, WIDTH).transpose(0, 1))
        deep = hidden.relu() + _mixed_round(as_bytes(hidden), second)
        policy = deep.relu() + seats @ third
        odds = deep.relu() @ table[rows.VALUE] + self.listed("fixed", count)
        return Opinion(odds, table, policy.relu(), (sums, hidden, deep, policy))

    def losses(self, lessons: Lessons, random: np.random.Generator) -> dict[str, Tensor]:
        said = self.forward(lessons, int(random.integers(1 << 62)))
        excess = functional.softshrink(torch.cat(said.sums, 2), _SAFE_SUM).abs().sum()
        return {
            "chances": functional.cross_entropy(said.odds, self.tensor(lessons["chances"])),
            "moves": _POLICY_WEIGHT * self.move_loss(said.table, said.policy),
            "excess": _EXCESS_WEIGHT * excess / len(lessons),
        }


def _mixed_round(layer: Tensor, matrices: Tensor) -> Tensor:
    """Each seat's row and those of the three after it, each through its own matrix."""
    blocks = matrices.reshape(MAX_SEATS, -1, WIDTH)
    whole = torch.cat([blocks.roll(seat, 0) for seat in range(MAX_SEATS)], 2)
    return (layer.flatten(1) @ whole.flatten(0, 1)).view(-1, MAX_SEATS, WIDTH)
