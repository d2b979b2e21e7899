"""Lessons as the lists of rows that the network adds up, for `learning.py`."""

from typing import Any, NamedTuple

import numpy as np

from engine.search.native import ctz, inline, inner, kernel, popcount, word
from engine.search.weights import Mind
from engine.training.course import Lessons
from engine.wallgo.ai import network as net
from engine.wallgo.ai.board import MAX_MOVES, SQUARES, Board, contested, squares_in
from engine.wallgo.ai.features import (
    CONTEXT_SIZES,
    RIVALRY,
    ZONE_NUMBER,
    ZONES,
    survey,
    survey_board,
)
from engine.wallgo.ai.selfplay import MOVES_KEPT, board_in
from engine.wallgo.ai.spares import BEST_SPARE, list_candidates

_NONE = -1
_SIDES = 4
_MOVE_SQUARES = 5
_MULTIPLAYER_INPUTS = 2


class Batch(NamedTuple):
    """A view is a position from one seat's side. Rows are numbered from the last matrix on."""

    # For each view:
    contexts: Any
    counted: Any
    values: Any
    duels: Any
    # For each of their active squares:
    views: Any
    zones: Any
    inputs: Any
    links: Any
    role_rows: Any
    owners: Any
    # For each of their moves:
    movers: Any
    kinds: Any
    parts: Any
    """The move's squares. Each square has a number for each of its roles."""
    shares: Any


def batch_of(mind: Mind, lessons: Lessons, turn: int) -> Batch:
    """Each lesson as its mover sees it, and with more than two players as another seat does."""
    views = len(lessons) + int((lessons["players"] > 2).sum())
    squares, moves = views * SQUARES, len(lessons) * MAX_MOVES
    room = Batch(
        np.empty((views, len(CONTEXT_SIZES)), np.int32),
        np.empty(views, np.float32),
        np.empty(views, np.float32),
        np.empty(views, np.float32),
        np.empty(squares, np.int32),
        np.empty(squares, np.int32),
        np.empty((squares, net.INPUTS + _MULTIPLAYER_INPUTS), np.int32),
        np.empty((squares, _SIDES), np.int32),
        np.empty((squares, net.ROLES), np.int32),
        np.empty(squares, np.float32),
        np.empty(moves, np.int64),
        np.empty((moves, 1), np.int32),
        np.empty((moves, _MOVE_SQUARES), np.int32),
        np.empty(moves, np.float32),
    )
    squares, moves = _fill(mind, lessons, turn, room)
    used = [views] * 4 + [squares] * 6 + [moves] * 4
    return Batch(*(array[:count] for array, count in zip(room, used, strict=True)))


@inline
def _place(mind: Mind, square: int) -> int:
    """How many active squares come before this one."""
    return popcount(mind.active & (1 << square) - 1)


@inner
def _add_view(mind: Mind, lesson: Any, seat: int, batch: Batch, view: int, first: int) -> None:
    board = board_in(lesson)
    survey(mind, board, seat, contested(board))
    wanted, owned, lost = lesson.scores[seat], lesson.owned[seat], word(0)
    for other in range(board.players):
        if other != seat:
            lost |= lesson.owned[other]
            wanted -= lesson.scores[other] if board.players == 2 else 0
    batch.values[view], batch.counted[view] = wanted, net.counted(mind, board)
    batch.duels[view] = board.players == 2
    for index in range(len(CONTEXT_SIZES)):
        batch.contexts[view, index] = mind.context[index]
    squares = mind.active
    while squares:
        square = ctz(squares)
        squares &= squares - 1
        place = first + _place(mind, square)
        batch.views[place] = view
        batch.zones[place] = view * ZONES + mind.codes[ZONE_NUMBER, square]
        for column, row in enumerate(net.input_rows(mind, square)):
            batch.inputs[place, column] = row - net.MATRIX_ROWS
        more = net.RIVALRY_ROWS + mind.codes[RIVALRY, square], net.LEAD_ROWS + mind.lead
        for column, row in enumerate(more):
            shifted = row - net.MATRIX_ROWS if board.players > 2 else _NONE
            batch.inputs[place, net.INPUTS + column] = shifted
        for role in range(net.ROLES):
            batch.role_rows[place, role] = net.role_row(mind, role, square) - net.MATRIX_ROWS
        for side in range(_SIDES):
            beside = word(net.links_of(mind, square)[side])
            batch.links[place, side] = first + _place(mind, beside) if beside < SQUARES else _NONE
        nearer = (mind.ours >> square & 1) - (mind.theirs >> square & 1)
        batch.owners[place] = (owned >> square & 1) - (lost >> square & 1) - nearer


@inner
def _add_moves(
    mind: Mind, lesson: Any, board: Board, batch: Batch, view: int, first_square: int, first: int
) -> int:
    count = list_candidates(board, contested(board), word(BEST_SPARE), mind.moves)
    mass = 0.0
    for index in range(count):
        move, place, share = word(mind.moves[index]), first + index, 0.0
        for slot in range(MOVES_KEPT):
            share += lesson.shares[slot] if lesson.moves[slot] == move else 0
        batch.movers[place], batch.shares[place] = view, share
        mass += share
        batch.kinds[place, 0] = net.kind_row(mind, move) - net.MATRIX_ROWS
        for part, square in enumerate(squares_in(move)):
            role = min(part, net.BROKEN)
            plays = mind.active >> square & 1 and (role < net.BROKEN or squares_in(move)[-1])
            cell = (first_square + _place(mind, square)) * net.ROLES + role
            batch.parts[place, part] = cell if plays else _NONE
    if count == 1 or mass == 0:
        return first
    for place in range(first, first + count):
        batch.shares[place] /= mass
    return first + count


@kernel
def _fill(mind: Mind, lessons: Lessons, turn: int, batch: Batch) -> tuple[int, int]:
    view = squares = moves = word(0)
    for index in range(len(lessons)):
        lesson = lessons[index]
        board = board_in(lesson)
        survey_board(mind, board)
        for other in range(1 + (board.players > 2)):
            seat = (board.seat + other * (1 + (index + turn) % (board.players - 1))) % board.players
            _add_view(mind, lesson, seat, batch, view, squares)
            if not other:
                moves = _add_moves(mind, lesson, board, batch, view, squares, moves)
            view, squares = view + 1, squares + popcount(mind.active)
    return squares, moves
