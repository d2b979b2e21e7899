"""The moves open to the mover, with what each does to the race."""

from dataclasses import dataclass
from random import Random

import numpy as np

from engine.game import Move
from engine.korridor.ai.board import (
    FIRST_STEP,
    MAX_MOVES,
    PASS_MOVE,
    SLOTS,
    decode_move,
    encode_board,
    survey,
)
from engine.korridor.moves import FENCE_LINES, GRID
from engine.korridor.rules import KorridorState
from engine.search.attention import Attention


@dataclass(frozen=True, slots=True)
class Option:
    code: int
    distances: tuple[int, ...]
    """Each seat's steps to go after the move."""
    left: int
    """The mover's steps to go after the move."""
    gain: int
    """The steps that the move saves the mover."""
    delay: int
    """The most steps that it costs another seat."""

    @property
    def move(self) -> Move:
        return decode_move(self.code)

    @property
    def is_step(self) -> bool:
        return FIRST_STEP <= self.code < PASS_MOVE

    @property
    def is_fence(self) -> bool:
        return self.code < FIRST_STEP

    @property
    def hinders(self) -> bool:
        """Whether it costs another seat more than it costs the mover."""
        return self.is_fence and self.delay + self.gain > 0


def legal_options(state: KorridorState) -> list[Option]:
    mover, before = (state.turn or 1) - 1, state.scores()
    moves = np.zeros(MAX_MOVES, np.int64)
    distances = np.zeros((MAX_MOVES, state.setup.players), np.int64)
    count = survey(encode_board(state).repeat(2), moves, distances)
    delays = np.delete(distances - before, mover, axis=1).max(axis=1).tolist()
    return [
        Option(code, tuple(after), after[mover], before[mover] - after[mover], delay)
        for code, after, delay in zip(
            moves[:count].tolist(), distances.tolist(), delays, strict=False
        )
    ]


def sensible_options(state: KorridorState, departed: bool) -> list[Option]:
    """The win if there is one; otherwise the moves that do not bring back an earlier position.

    A departed seat leaves out its goal instead. Each rule gives way if it would leave no move.
    """
    options = legal_options(state)
    options = [option for option in options if (option.left == 0) != departed] or options
    return [option for option in options if not _repeats(state, option)] or options


def best_steps(options: list[Option]) -> list[Option]:
    """The steps that end nearest to the goal."""
    steps = [option for option in options if option.is_step]
    return [step for step in steps if step.left == min(other.left for other in steps)]


def unseen_fences(state: KorridorState, attention: Attention) -> int:
    """A mask of the fence moves that it overlooks. It never misses one that touches a pawn."""
    if not attention.overlooked:
        return 0
    rng, unseen = Random(attention.seed), 0
    pawns = [(GRID.rank(pawn) - 0.5, GRID.file(pawn) - 0.5) for pawn in state.pawns]
    for slot in range(SLOTS):
        rank, file = divmod(slot, FENCE_LINES)
        nearest = min(abs(rank - row) + abs(file - column) for row, column in pawns)
        chance = attention.miss_chance(2 * (nearest - 1))
        unseen |= (rng.random() < chance) << slot | (rng.random() < chance) << SLOTS + slot
    return unseen


def noticed(options: list[Option], unseen: int) -> list[Option]:
    return [option for option in options if not unseen >> option.code & 1] or options


def retraces(state: KorridorState, option: Option) -> bool:
    """Whether it steps back, for no gain, to where the pawn has stood since the last fence."""
    mover, square = (state.turn or 1) - 1, option.code - FIRST_STEP
    return option.gain <= 0 and any(pawns[mover] == square for pawns, _ in state.earlier)


def _repeats(state: KorridorState, option: Option) -> bool:
    if not option.is_step:
        return False
    after = state.play(option.move)
    return (after.pawns, (after.last_mover or 1) % state.setup.players + 1) in state.earlier
