"""The four-player search: max^n, where every seat plays for its own side's chance to win."""

import math
from typing import Any

import numpy as np

from engine.korridor.ai.board import (
    CUT_OFF,
    FIRST_STEP,
    MAX_MOVES,
    MAX_SEATS,
    SQUARES,
    Array,
    Board,
    distance,
    fence_room,
    fences_across,
    list_moves,
    play,
    shortest_paths,
    step_targets,
)
from engine.korridor.ai.wide import load, store, widen
from engine.korridor.rules import MOVE_LIMIT
from engine.search.native import clock, inner, kernel, word

MAX_DEPTH = 48
TERMS = 5
STEPS_TRIED = 2
FENCES_TRIED = 3
STEP_MARGIN = 0.6
"""A second step is tried only if it keeps this share of the best step's chance."""
HASTE = 1e-4
"""What each move until the end takes off a win, so that the quickest is chosen."""
PRIDE = 1e-6
"""The most that a loser gets for ending near the goal."""
UNWANTED = -1.0

SEARCH = np.dtype(
    [
        ("start", np.int64),  # The number of moves played before the search.
        ("weights", np.float64, TERMS),
        ("terms", np.float64, (MAX_SEATS, TERMS)),
        ("sides", np.int64, MAX_SEATS),  # For each seat, a mask of the seats that it plays for.
        ("departed", np.int64),
        ("unseen", np.int64, 2),  # A mask of the fences that the search overlooks.
        ("nodes", np.int64),
        ("node_limit", np.int64),
        ("deadline", np.int64),
        ("stopped", np.int64),
        ("layers", np.int64, 2 * SQUARES),
        ("crossing", np.int64, 2 * MAX_SEATS),
        ("before", np.int64, MAX_SEATS),
        ("distances", np.int64, MAX_SEATS),
        ("moves", np.int64, (MAX_DEPTH + 1, MAX_MOVES)),
        ("promise", np.float64, (MAX_DEPTH + 1, MAX_MOVES)),
        ("chances", np.float64, (MAX_DEPTH + 2, MAX_SEATS)),
    ],
    align=True,
)
Search = Any


@kernel
def describe(board: Board, distances: Array, terms: Array) -> None:
    """The terms whose weighted sum is each seat's log-odds. More of each is better."""
    fences = 0
    for seat in range(board.players):
        fences += board.fences[seat]
    for seat in range(board.players):
        rounds = distances[seat] + ((seat - board.turn) & (board.players - 1)) / board.players
        own = board.fences[seat]
        terms[seat, 0] = -rounds
        terms[seat, 1] = -math.sqrt(rounds)
        terms[seat, 2] = -rounds / (1 + fences)
        terms[seat, 3] = own
        terms[seat, 4] = own / (1 + fences)


@inner
def _judge(search: Search, board: Board, chances: Array) -> bool:
    """Fill in the chances from `search.distances`, and say whether the game is over."""
    distances, players = search.distances, board.players
    arrived, nearest = False, SQUARES
    for seat in range(players):
        arrived |= distances[seat] == 0
        if not search.departed >> seat & 1 and distances[seat] < nearest:
            nearest = distances[seat]
    describe(board, distances, search.terms)
    total = 0.0
    for seat in range(players):
        if search.departed >> seat & 1:
            chances[seat] = 0.0
        elif arrived:
            chances[seat] = 1.0 if distances[seat] == nearest else PRIDE / distances[seat]
        elif board.ply >= MOVE_LIMIT:
            chances[seat] = 1.0
        else:
            odds = 0.0
            for term in range(TERMS):
                odds += search.weights[term] * search.terms[seat, term]
            chances[seat] = math.exp(odds)
        total += chances[seat]
    scale = (1 - HASTE * (board.ply - search.start)) / total
    for seat in range(players):
        chances[seat] *= scale
    return bool(arrived or board.ply >= MOVE_LIMIT)


@inner
def _worth(side: int, chances: Array) -> float:
    total = 0.0
    for seat in range(MAX_SEATS):
        if side >> seat & 1:
            total += chances[seat]
    return total


@inner
def _weigh_moves(search: Search, boards: Array, ply: int, fences_allowed: bool) -> int:
    """List the steps and the fences across a rival's path, each with its promise at a glance.

    Leaves the chances after the most promising one in `search.chances[ply]`.
    """
    board, after = boards[ply], boards[ply + 1]
    mover, moves = board.turn, search.moves[ply]
    side, fences = search.sides[mover], widen(0)
    for seat in range(board.players):
        search.before[seat] = search.distances[seat]
        if fences_allowed and board.fences[mover]:
            first, second = fences_across(board, shortest_paths(board, seat, search.layers)[1])
            store(search.crossing, seat, first | second)
            if not (side | search.departed) >> seat & 1:
                fences |= first | second
    fences &= fence_room(board)[0] & ~load(search.unseen, 0)
    count = list_moves(step_targets(board), fences, moves)
    best = UNWANTED - 1
    for index in range(count):
        move = moves[index]
        boards[ply + 1] = board
        play(after, move)
        legal, useful = True, move >= FIRST_STEP
        for seat in range(board.players):
            steps = search.before[seat]
            if move >= FIRST_STEP:
                steps = distance(after, seat) if seat == mover else steps
            elif load(search.crossing, seat) & widen(1) << move:
                steps = distance(after, seat)
                legal &= steps != CUT_OFF
                useful |= steps > search.before[seat] and seat != mover
            search.distances[seat] = steps
        promise = UNWANTED
        if legal and useful:
            _judge(search, after, search.chances[ply + 1])
            promise = _worth(side, search.chances[ply + 1])
            if search.departed >> mover & 1 and search.distances[mover]:
                promise = 1 / search.distances[mover]
            if promise > best:
                best = promise
                for seat in range(MAX_SEATS):
                    search.chances[ply, seat] = search.chances[ply + 1, seat]
        search.promise[ply, index] = promise
    search.nodes += count
    return count


@inner
def _visit(search: Search, boards: Array, ply: int, depth: int) -> None:
    """Leave in `search.chances[ply]` what best play by everyone gives."""
    board, chances = boards[ply], search.chances[ply]
    for seat in range(board.players):
        search.distances[seat] = distance(board, seat)
    if _judge(search, board, chances) or depth == 0:
        return
    if search.nodes >= search.node_limit or clock() >= search.deadline:
        search.stopped = 1
        return
    present = not search.departed >> board.turn & 1
    count = _weigh_moves(search, boards, ply, present)
    if depth == 1:
        return
    moves, promise = search.moves[ply], search.promise[ply]
    steps, fences = STEPS_TRIED if present else 1, FENCES_TRIED
    best, least_step = UNWANTED, 0.0
    while steps + fences and not search.stopped:
        chosen, most = -1, UNWANTED
        for index in range(count):
            is_fence = moves[index] < FIRST_STEP
            wanted = fences > 0 if is_fence else steps > 0 and promise[index] >= least_step
            if wanted and promise[index] > most:
                chosen, most = index, promise[index]
        if chosen < 0:
            break
        promise[chosen] = UNWANTED
        if moves[chosen] < FIRST_STEP:
            fences -= 1
        else:
            steps, least_step = steps - 1, most * STEP_MARGIN
        boards[ply + 1] = board
        play(boards[ply + 1], moves[chosen])
        _visit(search, boards, ply + 1, depth - 1)
        worth = _worth(search.sides[board.turn], search.chances[ply + 1])
        if worth > best:
            best = worth
            for seat in range(MAX_SEATS):
                chances[seat] = search.chances[ply + 1, seat]


@kernel
def rate_moves(searches: Array, boards: Array, moves: Array, depth: int, chances: Array) -> bool:
    """Search each move of the first board to `depth`. False if the budget ran out first."""
    search = searches[0]
    for index in range(len(moves)):
        boards[1] = boards[0]
        play(boards[1], moves[index])
        search.nodes += 1
        _visit(search, boards, word(1), depth - 1)
        for seat in range(MAX_SEATS):
            chances[index, seat] = search.chances[1, seat]
    return not search.stopped
