"""Games of the tree search against itself, written down as lessons for the network."""

from typing import Any

import numpy as np

from engine.search.native import inline, kernel, word
from engine.wallgo.ai.board import (
    SEATS,
    TIE_BREAK,
    Board,
    contested,
    flood,
    occupied,
    play,
    scramble,
    standing,
    whim,
)
from engine.wallgo.ai.effort import NEVER
from engine.wallgo.ai.network import soft_exp
from engine.wallgo.ai.tree import SCORE, grow

MOVES_KEPT = 24
_TEMPERATURE = 0.025
_TRUST = 0.4
_HINDSIGHT = 0.75
"""How much of a position's target comes from the next one's, rather than from its own search."""
_SAMPLED_TURNS = 0.15
_STRAY_TURNS, _STRAY_PLACEMENTS = 0.02, 0.2

LESSON = np.dtype(
    [
        *((name, np.int64) for name in ("north", "east", "queue")),
        ("pawns", np.int64, SEATS),
        ("owned", np.int64, SEATS),
        ("scores", np.float32, SEATS),
        ("moves", np.int32, MOVES_KEPT),
        ("shares", np.float32, MOVES_KEPT),
        *((name, np.int8) for name in ("breakers", "seat", "players", "free", "strayed")),
    ],
    align=True,
)


@inline
def board_in(lesson: Any) -> Board:
    pawns = lesson.pawns
    return Board(
        lesson.north,
        lesson.east,
        (pawns[0], pawns[1], pawns[2], pawns[3]),
        word(lesson.breakers),
        word(lesson.seat),
        lesson.queue,
        word(lesson.players),
        word(lesson.free),
    )


@inline
def _write(lesson: Any, board: Board, tree: Any, nodes: Any, best: int) -> None:
    lesson.north, lesson.east, lesson.queue = board.north, board.east, board.queue
    lesson.breakers, lesson.seat = board.breakers, board.seat
    lesson.players, lesson.free = board.players, board.free
    for seat in range(SEATS):
        lesson.pawns[seat] = board.pawns[seat]
        lesson.scores[seat] = tree.means[best - 1, SCORE, seat]
    # Shares follow the moves' values. Following visits would only echo the network's own ratings.
    highest = nodes[best].worth
    for place in range(1, 1 + nodes[0].count):
        child = nodes[place]
        behind = min(child.worth - highest, 0) if child.visits else -np.inf
        child.prior = soft_exp(behind / _TEMPERATURE) * child.visits**_TRUST
    for slot in range(MOVES_KEPT):
        top = 1
        for place in range(2, 1 + nodes[0].count):
            top = place if nodes[place].prior > nodes[top].prior else top
        lesson.moves[slot], lesson.shares[slot] = nodes[top].move, nodes[top].prior
        nodes[top].prior = 0


@inline
def _sample(lesson: Any, luck: float) -> int:
    mass = 0.0
    for share in lesson.shares:
        mass += share
    mass *= luck
    for slot in range(MOVES_KEPT):
        mass -= lesson.shares[slot]
        if mass < 0:
            return word(lesson.moves[slot])
    return word(lesson.moves[0])


@kernel
def play_game(
    mind: Any, tree: Any, nodes: Any, board: Board, playouts: int, seed: int, lessons: Any
) -> int:
    """Write one lesson for each move, and return how many."""
    count = 0
    while contested(board):
        seed = scramble(seed + 1)
        lesson = lessons[count]
        count += 1
        best = grow(mind, tree, nodes, board, playouts, word(NEVER))
        move = favourite = word(nodes[best].move)
        _write(lesson, board, tree, nodes, best)
        dice, luck = whim(seed, word(0)), whim(seed, word(1))
        if dice < (_STRAY_PLACEMENTS if board.queue else _STRAY_TURNS):
            move = word(nodes[1 + int(luck * nodes[0].count)].move)
        elif board.queue or dice < _SAMPLED_TURNS:
            move = _sample(lesson, luck)
        lesson.strayed = move != favourite
        board = play(board, move)
    for seat in range(board.players):
        rivals = flood(occupied(board) ^ board.pawns[seat], board.north, board.east)
        owned = flood(board.pawns[seat] & ~rivals, board.north, board.east)
        later = 1.0 * (standing(board, seat) // TIE_BREAK)
        for index in range(count - 1, -1, -1):
            lesson = lessons[index]
            if not lesson.strayed:
                lesson.scores[seat] += _HINDSIGHT * (later - lesson.scores[seat])
            later = lesson.scores[seat]
            lesson.owned[seat] = owned
    return count
