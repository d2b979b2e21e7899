"""The four-player search: a tree that the network guides, where each side plays for itself.

A trusted seat looks for its best move. Any other plays as the network expects of it, with a leaning
towards the moves that turn out well. A node keeps the mean of the chances below it.
"""

import math
from typing import Any

import numpy as np

from engine.korridor.ai.board import (
    MAX_MOVES,
    MAX_SEATS,
    PASS_MOVE,
    SQUARES,
    Array,
    Board,
    distance,
    goal_of,
    list_moves,
    play,
    step_targets,
    steps_to,
)
from engine.korridor.ai.multiplayer.features import SIGHT_FIELDS, hindering_fences, see, weigh_steps
from engine.korridor.ai.multiplayer.network import evaluate, move_logit, prepare_policy
from engine.korridor.ai.wide import load, lowest, widen, without_lowest
from engine.korridor.rules import MOVE_LIMIT
from engine.search.native import clock, inline, inner, kernel, word
from engine.search.weights import Mind

BARRED = -math.inf
"""The bonus of a move that the root must leave out."""
WIDEST = 16
"""The most moves of a node."""
SHARPNESS, RIVAL_SHARPNESS = 0.55, 1.05
"""They multiply the network's logits. A trusted seat's second thoughts get a trial too."""
FAINTEST = 0.02
"""Below the root, a move needs this share of the likeliest one's prior."""
CURIOSITY = 2.5
DOUBT = 0.3
"""How much worse than its parent an untried move is taken to be. Both are in units of `spread`."""
TEMPER, LEAST_TEMPER = 0.28, 0.03
"""A seat that is not trusted is e times as likely to play a move whose chance is better by the
first times `spread`, plus the second."""
HASTE = 1e-5
"""What each move until the end takes off a win, so that the quickest is chosen."""
_CLOCK_EVERY = 16

NODE = np.dtype(
    [
        ("chances", np.float32, MAX_SEATS),  # The mean of its playouts.
        ("prior", np.float32),
        ("visits", np.int32),
        ("first", np.int32),  # Its moves are the nodes from here on.
        ("count", np.int16),
        ("move", np.int16),
    ],
    align=True,
)
SEARCH_FIELDS = [
    *SIGHT_FIELDS,
    ("sides", np.int64, MAX_SEATS),  # For each seat, a mask of the seats that it plays for.
    ("unseen", np.int64, 2),  # A mask of the fences that the search overlooks.
    ("bonus", np.float64, PASS_MOVE + 1),  # Added to the logits at the root.
    ("used", np.int64),
    ("depth", np.int64),
    ("moves", np.int64, MAX_MOVES),
    ("logits", np.float64, MAX_MOVES),
    ("path", np.int64, MOVE_LIMIT + 2),
]
Search = Any


@inline
def worth(side: int, chances: Array) -> float:
    total = 0.0
    for seat in range(MAX_SEATS):
        total += chances[seat] * (side >> seat & 1)
    return total


@inline
def spread(chance: float) -> float:
    """How much a move tends to change this chance. A long shot minds small differences."""
    return math.sqrt(abs(chance * (1 - chance))) + 0.01


@inner
def onward_steps(board: Board, shuns_goal: bool) -> int:
    """The steps that end nearest to the goal, or to just short of it."""
    steps, goal = step_targets(board), goal_of(board, word(board.turn))
    if shuns_goal and steps & ~goal:
        steps &= ~goal
    best, nearest = widen(0), SQUARES
    while steps:
        square = lowest(steps)
        steps, left = without_lowest(steps), steps_to(board, square, goal)
        if left <= nearest:
            best, nearest = widen(1) << square | (best if left == nearest else widen(0)), left
    return best


@inner
def _is_over(search: Search, board: Board, depth: int) -> bool:
    """Whether the game has ended, or the mover can end it. If so, fills in the chances."""
    mover, arrived = word(board.turn), False
    for seat in range(MAX_SEATS):
        arrived |= bool(goal_of(board, seat) & widen(1) << board.pawns[seat])
    drawn = not arrived and board.ply >= MOVE_LIMIT
    wins = not (arrived or drawn or search.departed >> mover & 1)
    wins &= bool(step_targets(board) & goal_of(board, mover))
    if not (arrived or drawn or wins):
        return False
    # The nearest of those who are left wins, which matters if a departed pawn had to arrive.
    nearest, winners = SQUARES, 0
    for seat in range(MAX_SEATS):
        steps = 0 if drawn or (wins and seat == mover) else distance(board, seat)
        search.distances[seat] = SQUARES if search.departed >> seat & 1 else steps
        nearest = min(nearest, search.distances[seat])
    for seat in range(MAX_SEATS):
        winners += search.distances[seat] == nearest
    for seat in range(MAX_SEATS):
        search.chances[seat] = (search.distances[seat] == nearest) * (1 - HASTE * depth) / winners
    return True


@inner
def rate_moves(search: Search, mind: Mind, board: Board, unseen: int, thorough: bool) -> int:
    """List the moves of a board that the network has just judged, with their logits.

    Unless it is `thorough`, it leaves out the fences that delay no rival.
    """
    steps, fences = step_targets(board), widen(0)
    if search.departed >> board.turn & 1:
        steps = onward_steps(board, bool(steps))
    elif board.fences[board.turn]:
        fences = load(search.legal, 0)
        if steps:
            fences = (fences if thorough else hindering_fences(board, search)) & ~unseen
    count = list_moves(steps, fences, search.moves)
    search.logits[0] = 0
    if count > 1:
        weigh_steps(board, search, steps)
        prepare_policy(mind, search)
        for index in range(count):
            search.logits[index] = move_logit(mind, board, search, search.moves[index])
    return count


@inner
def _branch(search: Search, nodes: Array, parent: int, count: int, trusted: int) -> None:
    """Give the node the likeliest of the rated moves."""
    logits, first, top, total = search.logits, search.used, BARRED, 0.0
    sharpness, faintest = SHARPNESS if trusted else RIVAL_SHARPNESS, FAINTEST if parent else 0.0
    while search.used - first < WIDEST:
        best = 0
        for index in range(1, count):
            best = index if logits[index] > logits[best] else best
        top = max(top, logits[best])
        prior = math.exp((logits[best] - top) * sharpness)
        if not prior > faintest:
            break
        child = nodes[search.used]
        child.prior, child.visits, child.count, child.move = prior, 0, 0, search.moves[best]
        for seat in range(MAX_SEATS):
            child.chances[seat] = 0
        logits[best], total = BARRED, total + prior
        search.used += 1
    for index in range(first, search.used):
        nodes[index].prior /= total
    nodes[parent].first, nodes[parent].count = first, search.used - first


@inline
def _most_promising(nodes: Array, parent: int, side: int) -> int:
    node = nodes[parent]
    expected = worth(side, node.chances)
    pull = CURIOSITY * spread(expected) * math.sqrt(node.visits)
    untried, chosen, most = expected - DOUBT * spread(expected), word(node.first), BARRED
    for index in range(node.first, node.first + node.count):
        child = nodes[index]
        promise = worth(side, child.chances) if child.visits else untried
        promise += pull * child.prior / (1 + child.visits)
        if promise > most:
            chosen, most = index, promise
    return chosen


@inline
def _most_overdue(nodes: Array, parent: int, side: int) -> int:
    node = nodes[parent]
    expected, chosen, most = worth(side, node.chances), word(node.first), 0.0
    keenness = 1 / (TEMPER * spread(expected) + LEAST_TEMPER)
    for index in range(node.first, node.first + node.count):
        child = nodes[index]
        gain = worth(side, child.chances) - expected if child.visits else 0.0
        due = child.prior * math.exp(gain * keenness) / (child.visits + 0.5)
        if due > most:
            chosen, most = index, due
    return chosen


@inner
def _play_out(search: Search, mind: Mind, nodes: Array, boards: Array) -> None:
    """Walk from `boards[2]` to a new position, judge it, and tell every node on the way."""
    boards[0] = boards[2]
    board, leaf, depth = boards[0], 0, 0
    while nodes[leaf].count:
        if search.trusted >> board.turn & 1:
            leaf = _most_promising(nodes, leaf, search.sides[board.turn])
        else:
            leaf = _most_overdue(nodes, leaf, search.sides[board.turn])
        depth += 1
        search.path[depth] = leaf
        play(board, word(nodes[leaf].move))
    if not (depth and _is_over(search, board, depth)):
        see(board, search)
        evaluate(mind, board, search)
        unseen = load(search.unseen, 0) if depth else widen(0)
        count = rate_moves(search, mind, board, unseen, not depth)
        if not depth:
            for index in range(count):
                search.logits[index] += search.bonus[search.moves[index]]
        _branch(search, nodes, leaf, count, search.trusted >> board.turn & 1)
    search.depth = max(search.depth, depth)
    for level in range(depth + 1):
        node = nodes[search.path[level]]
        node.visits += 1
        for seat in range(MAX_SEATS):
            node.chances[seat] += (search.chances[seat] - node.chances[seat]) / node.visits


@kernel
def grow(
    searches: Array, mind: Mind, nodes: Array, boards: Array, playouts: int, deadline: int
) -> None:
    """Search `boards[2]` anew, with node 0 as its root. It always tries at least one move."""
    search, root = searches[0], nodes[0]
    search.used, search.depth, root.visits, root.count = 1, 0, 0, 0
    for seat in range(MAX_SEATS):
        root.chances[seat] = 0
    while root.visits <= max(playouts, 1) and search.used + WIDEST <= len(nodes):
        _play_out(search, mind, nodes, boards)
        if root.visits % _CLOCK_EVERY == 0 and clock() >= deadline:
            break


@kernel
def list_onward_steps(boards: Array, shuns_goal: bool, moves: Array) -> int:
    """The pass, if the pawn of the first board is shut in."""
    return list_moves(onward_steps(boards[0], shuns_goal), widen(0), moves)
