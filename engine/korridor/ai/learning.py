"""The two-player network in PyTorch, and what the four-player one shares with it."""

import numpy as np
from torch import Tensor
from torch.nn import functional

from engine.korridor.ai import batches
from engine.korridor.ai import features as rows
from engine.korridor.ai.board import MAX_MOVES
from engine.korridor.ai.features import PARTS, WIDTH
from engine.korridor.ai.selfplay import LESSON
from engine.search.weights import Layout, Weights
from engine.training.course import Lessons
from engine.training.learner import Model, as_bytes
from engine.training.sums import gather_sum

_POLICY_WEIGHT = 0.1
_NO_MOVE = -60.0
_FEATURE_SPREAD, _MATRIX_SPREAD = 0.05, 0.1


class SeatedModel(Model):
    """A network that sums each seat's features, and compares each move's rows with a layer."""

    batch, decay, matrix_pace = batches.LARGEST_BATCH, 0.2, 0.5

    def __init__(self, layout: Layout, weights: Weights, seats: int, rows_a_move: int) -> None:
        super().__init__(layout, weights)
        self.mind, self.room = layout.new_mind(weights), batches.new_batch(seats, rows_a_move)

    def listed(self, field: str, count: int) -> Tensor:
        return self.tensor(self.room[field][:count])

    def seat_sums(self, features: Tensor, seats: int) -> Tensor:
        """`seats` counts those of all lessons."""
        chosen = self.listed("features", seats)[:, : self.room["most_features"]]
        return gather_sum(features.view(-1, PARTS * WIDTH), chosen)

    def move_ratings(self, table: Tensor, policy: Tensor) -> Tensor:
        """The log of each move's chance. `policy` has a row for each seat that judges the moves."""
        count, (lessons, judges, _) = self.room["move_count"], policy.shape
        moves, places = self.listed("moves", count), self.listed("places", count)
        vectors = gather_sum(table, moves.view(count * judges, moves.shape[1] // judges))
        against = gather_sum(policy.flatten(1), (places // MAX_MOVES).int()[:, None])
        logits = (vectors.view_as(against) * against).sum(1) + self.listed("lifts", count)
        spread = logits.new_full((lessons * MAX_MOVES,), _NO_MOVE).scatter(0, places, logits)
        return spread.view(lessons, -1).log_softmax(1).flatten().gather(0, places)

    def move_loss(self, table: Tensor, policy: Tensor) -> Tensor:
        shares = self.listed("shares", self.room["move_count"])
        return -(self.move_ratings(table, policy) @ shares) / len(policy)


class Network(SeatedModel):
    passes = 1

    def __init__(self, layout: Layout, weights: Weights) -> None:
        super().__init__(layout, weights, seats=2, rows_a_move=4)
        self._sight = batches.new_sight()

    @staticmethod
    def first_weights(random: np.random.Generator) -> Weights:
        weights = random.normal(0, _FEATURE_SPREAD, (rows.ROWS, WIDTH)).astype(np.float32)
        weights[: rows.BOTH_STOCKS] *= _MATRIX_SPREAD / _FEATURE_SPREAD
        return weights

    def forward(self, lessons: Lessons, seed: int) -> tuple[Tensor, Tensor, Tensor]:
        """Each mover's log-odds, the rows that are not features, and the layer for the moves."""
        batches.fill(self.room, self.mind, self._sight, lessons.view(LESSON), seed)
        count, matrices = len(lessons), self.matrices
        table, features = self.table().tensor_split([rows.FIRST_SIDE_ROW])
        sides, wholes = (
            as_bytes(self.seat_sums(features, 2 * count)).view(count, -1),
            self.listed("wholes", count),
        )
        value_matrix, policy_matrix, deep_matrix = matrices.tensor_split(
            [rows.POLICY_MATRIX, rows.DEEP_MATRIX]
        )
        hidden = gather_sum(table, wholes[:, :2]).addmm(sides, value_matrix).relu()
        deep = hidden.addmm(as_bytes(hidden), deep_matrix).relu()
        odds = (deep * gather_sum(table, wholes[:, 2:])).sum(1) + self.listed("fixed", count)[:, 0]
        return odds, table, deep.addmm(sides, policy_matrix).relu()[:, None]

    def losses(self, lessons: Lessons, random: np.random.Generator) -> dict[str, Tensor]:
        odds, table, policy = self.forward(lessons, int(random.integers(1 << 62)))
        chances = self.tensor(lessons["chance"])
        return {
            "chances": functional.binary_cross_entropy_with_logits(odds, chances),
            "moves": _POLICY_WEIGHT * self.move_loss(table, policy),
        }
