"""The two-player search: principal variation search, steered by the network's move logits.

Depth is counted in sixteenths of a move. A move costs more of it the less likely it looks, and
is searched again at full depth if it surprises.
"""

import math
from typing import Any

import numpy as np

from engine.korridor.ai.board import (
    MAX_MOVES,
    PASS_MOVE,
    Array,
    Board,
    goal_of,
    key_of,
    list_moves,
    play,
    step_targets,
)
from engine.korridor.ai.features import CUTS_PATH, FITTING, ON_PATH, TOUCHING, Sight, see
from engine.korridor.ai.network import evaluate, move_logit, prepare_policy
from engine.korridor.ai.wide import load, widen
from engine.korridor.rules import MOVE_LIMIT
from engine.search.native import clock, inline, inner, kernel, word
from engine.search.weights import Mind

SCALE = 200
"""Score points for one unit of log-odds."""
WIN = 30_000
DECIDED = 20_000
"""Beyond this, a score is WIN less the number of moves to the end."""
INFINITE = 31_000
ILLEGAL = 32_000
BARRED = -INFINITE
"""The bonus of a root move that is not to be played."""
MAX_PLY = 96
MAX_DEPTH = 60
NO_MOVE = PASS_MOVE
UPPER, LOWER, EXACT = 1, 2, 3
CLOCK_MASK = 0xFF
SAFE_LEAD = 2
"""Spare steps that make a race safe from a jump."""
RACE_PLY = 6
"""Races are called only this far from the root or at a leaf, so that a block is seen in time."""
CERTAIN_DEPTH = 24
HOPE_DEPTH = 3
"""A loss seen sooner than this is too plain for a rival to miss."""

MOVE = 16
"""The depth that the likeliest move costs."""
LATE_COST = 3
LOGIT_COST, LOGIT_COST_SLOPE = 12, 0.09
"""What any later move costs more: a fixed part, and a part for each unit of logit that it lacks."""
DEEP = 12 * MOVE
"""Terms that grow with depth stop here."""
OVERDRAFT = 20
"""A move that costs this much more than the depth left is not tried, unless all others lose."""
NEAR_LEAVES = 3 * MOVE
"""Within this depth, a fence is tried only if it crosses the rival's path or touches another."""
MARGIN, MARGIN_SLOPE = 60, 3.5
"""A static score this far above beta is trusted."""
HISTORY_PRAISE, HISTORY_BLAME, HISTORY_RATE = 1.6, -1.0, 0.002
"""A move's logit drifts towards these as it cuts off, or fails to."""

ENTRY = np.dtype(
    [
        ("key", np.int64),
        ("score", np.int16),
        ("static", np.int16),
        ("depth", np.int16),
        ("move", np.uint8),
        ("bound", np.uint8),
    ]
)
SEARCH = np.dtype(
    [
        ("nodes", np.int64),
        ("node_limit", np.int64),
        ("deadline", np.int64),
        ("stopped", np.int64),
        ("finished", np.int64),  # The last depth searched to its end. The first always is.
        ("move", np.int64),  # The best root move so far,
        ("score", np.int64),  # its score,
        ("hope", np.int64),  # and the last that was best without being seen to lose.
        ("bonus", np.int64, PASS_MOVE),  # Added to each root move's score.
        ("unseen", np.int64, 2),  # A mask of the fences that the search overlooks.
        ("history", np.float32, (2, PASS_MOVE)),
        ("moves", np.int16, (MAX_PLY, MAX_MOVES)),
        ("logits", np.float32, (MAX_PLY, MAX_MOVES)),
    ],
    align=True,
)
Search = Any


@inline
def _shifted(score: int, plies: int) -> int:
    """A decided score, counted from that many moves later."""
    return score + plies if score > DECIDED else score - plies if score < -DECIDED else score


@inline
def _slot(table: Array, key: int) -> int:
    """Of a pair of entries, the one with this key, or else the shallower."""
    slot = key & len(table) - 1
    if table[slot].key == key:
        return slot
    other = table[slot ^ 1]
    return slot ^ 1 if other.key == key or other.depth < table[slot].depth else slot


@inline
def _remember(
    entry: Any, key: int, static: int, score: int, depth: int, move: int, bound: int
) -> None:
    entry.key, entry.static, entry.score = key, static, score
    entry.depth, entry.move, entry.bound = depth, move, bound


@inner
def _static_score(mind: Mind, board: Board, sight: Sight) -> int:
    """ILLEGAL, the result of a race that no fence can change, or the network's opinion."""
    if not see(board, sight, word(0)):
        return ILLEGAL
    score = int(evaluate(mind, board, sight) * SCALE)
    own, other = sight.distances[0], sight.distances[1]
    lead = SAFE_LEAD if load(sight.masks, ON_PATH) & load(sight.masks, ON_PATH + 1) else 0
    if not board.fences[board.turn ^ 1] and own + lead <= other:
        return int(WIN - 2 * own + 1)
    if not board.fences[board.turn] and other + lead < own:
        return int(2 * other - WIN)
    return score


@inner
def _weigh_moves(
    search: Search, mind: Mind, board: Board, sight: Sight, ply: int, depth: int
) -> int:
    """List the moves with their logits, the best being 0. Some fences may cut a pawn off."""
    fences = load(sight.masks, FITTING) if board.fences[board.turn] else widen(0)
    fences &= ~load(search.unseen, 0)
    prepare_policy(mind, sight)
    if depth <= NEAR_LEAVES and ply:
        fences &= load(sight.masks, CUTS_PATH + 1) | load(sight.masks, TOUCHING)
    moves, logits = search.moves[ply], search.logits[ply]
    count = list_moves(step_targets(board), fences, moves)
    top = -math.inf
    for index in range(count):
        move = word(moves[index])
        logits[index] = move_logit(mind, sight, move) + search.history[board.turn, move]
        top = logits[index] if logits[index] > top else top
    for index in range(count):
        logits[index] -= top
    return count


@inline
def _take_likeliest(search: Search, ply: int, count: int) -> tuple[int, float]:
    moves, logits = search.moves[ply], search.logits[ply]
    chosen, top = 0, logits[0]
    for index in range(1, count):
        if logits[index] > top:
            chosen, top = index, logits[index]
    move = word(moves[chosen])
    moves[chosen], logits[chosen] = moves[count - 1], logits[count - 1]
    return move, top


@inline
def _learn(search: Search, seat: int, move: int, target: float, depth: int) -> None:
    rate = HISTORY_RATE * (depth if depth < DEEP else DEEP)
    search.history[seat, move] += (target - search.history[seat, move]) * rate


@inner
def _visit(
    search: Search,
    mind: Mind,
    table: Array,
    boards: Array,
    sights: Array,
    ply: int,
    depth: int,
    alpha: int,
    beta: int,
) -> int:
    board, sight = boards[ply], sights[ply]
    search.nodes += 1
    if search.nodes >= search.node_limit or (
        not search.nodes & CLOCK_MASK and clock() >= search.deadline
    ):
        search.stopped = search.finished > 0
    if goal_of(board, board.turn ^ 1) & widen(1) << board.pawns[board.turn ^ 1]:
        return ply - WIN
    key, narrow = key_of(board), beta - alpha == 1
    entry = table[_slot(table, key)]
    known, move = entry.key == key, word(NO_MOVE)
    if known:
        static, move = word(entry.static), word(entry.move)
        score = _shifted(word(entry.score), -ply)
        if narrow and entry.depth >= depth and entry.bound & (LOWER if score >= beta else UPPER):
            return score
    else:
        static = _static_score(mind, board, sight)
        if static == ILLEGAL:
            return ILLEGAL
        _remember(entry, key, static, static, word(0), move, word(EXACT))
    if board.ply >= MOVE_LIMIT:
        return 0
    if depth <= 0 or ply == MAX_PLY - 1 or (ply >= RACE_PLY and abs(static) > DECIDED):
        return _shifted(static, -ply)
    if narrow and -DECIDED < beta <= static - MARGIN - MARGIN_SLOPE * depth and static < DECIDED:
        return static

    best, best_move, bound, tried = -INFINITE, move, word(UPPER), 0
    remembered, count, logit, full = move, -1, 0.0, depth - MOVE
    logit_cost = LOGIT_COST + LOGIT_COST_SLOPE * (depth if depth < DEEP else DEEP)
    while True:
        if move == NO_MOVE:
            if count < 0:
                if known:  # The table saved the network's work, which the logits need after all.
                    _static_score(mind, board, sight)
                count = _weigh_moves(search, mind, board, sight, ply, depth)
            if not count:
                break
            move, logit = _take_likeliest(search, ply, count)
            count -= 1
            if move == remembered:
                move = word(NO_MOVE)
                continue
        reduced = full - int(LATE_COST - logit * logit_cost) if tried else full
        if ply and reduced < -OVERDRAFT and best > -DECIDED:
            break
        bonus = 0 if ply else search.bonus[move]
        score = -ILLEGAL
        if bonus != BARRED:
            boards[ply + 1] = board
            play(boards[ply + 1], move)
            floor = alpha if abs(alpha) > DECIDED else alpha - bonus
            # A later move must beat `floor` reduced, then in full, before its window opens.
            ceiling = floor + 1 if tried else beta
            while True:
                score = -_visit(
                    search, mind, table, boards, sights, ply + 1, reduced, -ceiling, -floor
                )
                if search.stopped:
                    return 0
                if score <= floor:
                    break
                if reduced < full and full > 0:
                    reduced = full
                elif ceiling < beta and score < beta:
                    ceiling = beta
                else:
                    break
        if score != -ILLEGAL:
            tried += 1
            score += bonus if abs(score) < DECIDED else 0
            best = score if score > best else best
            if score > alpha:
                alpha, best_move, bound = score, move, word(EXACT)
                if not ply:
                    search.move, search.score = move, score - (bonus if abs(score) < DECIDED else 0)
            if score >= beta:
                bound = word(LOWER)
                _learn(search, word(board.turn), move, HISTORY_PRAISE, depth)
                break
            _learn(search, word(board.turn), move, HISTORY_BLAME, depth)
        move = word(NO_MOVE)
    _remember(table[_slot(table, key)], key, static, _shifted(best, ply), depth, best_move, bound)
    return best


@kernel
def deepen(
    searches: Array, mind: Mind, table: Array, boards: Array, sights: Array, max_depth: int
) -> None:
    """Search the first board ever deeper, until the budget ends or the result is certain."""
    search, window = searches[0], word(INFINITE)
    search.nodes, search.stopped, search.finished, search.hope = 0, 0, 0, NO_MOVE
    for depth in range(1, max_depth + 1):
        _visit(search, mind, table, boards, sights, word(0), depth * MOVE, -window, window)
        if search.stopped:
            return
        search.finished = depth
        if search.score > -DECIDED and depth >= HOPE_DEPTH:
            search.hope = search.move
        if abs(search.score) > DECIDED and depth >= min(WIN - abs(search.score), CERTAIN_DEPTH):
            return
