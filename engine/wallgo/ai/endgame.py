"""Solves two-player endgames exactly, by principal variation search in the network's order.

A value is the mover's final lead, moved one further from zero for a win or a loss. So a win on the
tie-break is 1, and a win by one square is 2.
"""

from typing import Any, NamedTuple

import numpy as np

from engine.search.hashing import luck
from engine.search.native import clock, inline, inner, kernel, popcount, word
from engine.wallgo.ai.board import MAX_MOVES, TIE_BREAK, Board, contested, key_of, play, standing
from engine.wallgo.ai.network import judge, rate_moves
from engine.wallgo.ai.spares import BEST_SPARE, EVERY_SPARE, FREE_PASS, list_candidates
from engine.wallgo.ai.transpositions import ENTRY, INFINITY, slots_for

_CLOCK_INTERVAL = 63
_STACK = 8 * MAX_MOVES
_MODE_SHIFT = 56
_NO_MOVE = -1

_SOLVER = np.dtype(
    [
        *((name, np.int64) for name in ("nodes", "budget", "deadline", "stopped", "best", "seed")),
        ("handicap", np.int64),
        ("spares", np.int64, 2),
        ("moves", np.int32, _STACK),
        ("ratings", np.float32, _STACK),
    ]
)


class Solution(NamedTuple):
    move: int
    value: int | None
    """None if the nodes or the time ran out, and then the move means nothing."""
    nodes: int


def solve(
    mind: Any, board: Board, nodes: int, deadline: int, seed: int = 0, handicap: int = 0
) -> Solution:
    """Play in sealed regions is what makes the tree wide, so the value is first bracketed without
    it: one player gets endless free passes there, and the other only its best spare move. The
    whole tree is searched only where the two bounds differ. A seed chooses among equal moves.
    """
    solver, table = np.zeros(1, _SOLVER)[0], np.zeros(slots_for(nodes), ENTRY)
    solver["budget"], solver["deadline"], solver["seed"] = nodes, deadline, seed
    solver["handicap"] = handicap

    def search(own: int, rival: int, alpha: int, beta: int) -> int:
        solver["spares"] = (rival, own) if board.seat else (own, rival)
        return _search_root(mind, solver, table, board, alpha, beta)

    value = search(BEST_SPARE, FREE_PASS, -INFINITY, INFINITY)
    move = int(solver["best"])
    if search(FREE_PASS, BEST_SPARE, value, value + 1) > value:
        better = search(EVERY_SPARE, EVERY_SPARE, value, INFINITY)
        if better > value:
            move, value = int(solver["best"]), better
    return Solution(move, None if solver["stopped"] else value, int(solver["nodes"]))


@inline
def _stack_moves(
    mind: Any, solver: Any, board: Board, fought_over: int, hint: int, first: int
) -> int:
    count = list_candidates(board, fought_over, solver.spares[board.seat], mind.moves)
    judge(mind, board, fought_over)
    rate_moves(mind, count, 1.0)
    for index in range(count):
        if solver.seed and not first:
            mind.ratings[index] *= luck(solver.seed, word(mind.moves[index])) ** 2
        solver.moves[first + index] = mind.moves[index]
        solver.ratings[first + index] = mind.ratings[index] + (mind.moves[index] == hint)
    return first + count


@inline
def _take_likeliest(solver: Any, first: int, last: int) -> int:
    top = first
    for index in range(first + 1, last):
        top = index if solver.ratings[index] > solver.ratings[top] else top
    move = word(solver.moves[top])
    solver.moves[top], solver.ratings[top] = solver.moves[first], solver.ratings[first]
    return move


@inner
def _search(
    mind: Any, solver: Any, table: Any, board: Board, alpha: int, beta: int, first: int
) -> int:
    solver.nodes += 1
    late = solver.nodes & _CLOCK_INTERVAL == 0 and clock() > solver.deadline
    if late or solver.nodes > solver.budget or first + MAX_MOVES > _STACK:
        solver.stopped = 1
    fought_over = contested(board)
    own, rival = standing(board, board.seat), standing(board, 1 - board.seat)
    added = word(solver.handicap) * TIE_BREAK
    own, rival = (own, rival + added) if board.seat else (own + added, rival)
    lead = own // TIE_BREAK - rival // TIE_BREAK
    if not fought_over or solver.stopped:
        return lead + (own > rival) - (own < rival)

    key = key_of(board) ^ (solver.spares[0] << 2 | solver.spares[1]) << _MODE_SHIFT
    entry = table[key & len(table) - 1]
    hint, lower, upper = _NO_MOVE, -INFINITY, INFINITY
    if entry.key == key:
        hint, lower, upper = entry.move, entry.lower, entry.upper
    elif not board.breakers:
        # A player with free passes keeps its territory, and can lose only what is contested.
        if solver.spares[board.seat] == FREE_PASS:
            lower = lead - popcount(fought_over) - 1
        elif solver.spares[1 - board.seat] == FREE_PASS:
            upper = lead + popcount(fought_over) + 1
    if first and (lower >= beta or lower == upper):
        return lower
    if first and upper <= alpha:
        return upper

    best = -INFINITY
    last = _stack_moves(mind, solver, board, fought_over, hint, first)
    for index in range(first, last):
        move = _take_likeliest(solver, index, last)
        child, floor = play(board, move), max(alpha, best)
        ceiling = beta if index == first else floor + 1
        value = -_search(mind, solver, table, child, -ceiling, -floor, last)
        if ceiling <= value < beta:
            value = -_search(mind, solver, table, child, -beta, -floor, last)
        if value > best:
            best, hint = value, move
        if best >= beta or solver.stopped:
            break
    solver.best = entry.move = hint
    entry.key = key
    entry.lower = best if best > alpha else lower
    entry.upper = best if best < beta else upper
    return best


@kernel
def _search_root(mind: Any, solver: Any, table: Any, board: Board, alpha: int, beta: int) -> int:
    return _search(mind, solver, table, board, alpha, beta, word(0))
