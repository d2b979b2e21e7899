"""Best-first tree search (PUCT), in which every seat plays for its own side to win."""

import math
from typing import Any

import numpy as np

from engine.search.native import clock, inline, inner, kernel, popcount, word
from engine.wallgo.ai.board import (
    MAX_PLIES,
    SEATS,
    SQUARES,
    TIE_BREAK,
    Board,
    contested,
    play,
    standing,
    whim,
)
from engine.wallgo.ai.network import judge, rate_moves, soft_exp
from engine.wallgo.ai.spares import BEST_SPARE, EVERY_SPARE, list_candidates

SCORE, CHANCE = range(2)
_MAX_BRANCHES = 160
_WIDENING = 3
"""A node starts with this many of its best-rated moves, and multiplies them as they run out."""
_MAX_NODES = 1_200_000
_NODES_PER_PLAYOUT = 4
_CLOCK_INTERVAL = 31
_OBVIOUS = 0.98
"""Past `patience` playouts, a move with this share of them is played at once."""

_CHANCE_WORTH = 0.5
_SQUARE_WORTH = 0.03
"""A lead counts beside the chance to win, so that a decided game is still played well."""
_EXPLORATION, _EXPLORATION_GROWTH = 0.25, 0.04
_SHARPNESS = 0.85
_UNTRIED_PENALTY = 0.03
_ROOT_FLATTENING = 0.15
_OVERLOOKED_PRIOR = 1e-4
_SWEEP_SHARE = 2
"""Up to one playout in this many goes on a first look at each of the root's moves."""
_DOUBT, _DOUBT_PER_SQUARE = 0.5, 0.04
"""The lead that makes a seat e times as likely to win, fitted to self-play, by squares in play."""

_NODE = np.dtype(
    [
        *((name, np.int32) for name in ("move", "visits", "first")),
        *((name, np.int16) for name in ("count", "options")),
        # The mean result: `worth` for the seat that made the move, `hope` for the seat to move.
        *((name, np.float32) for name in ("prior", "worth", "hope")),
    ]
)
_TREE = np.dtype(
    [
        *(
            (name, np.int64)
            for name in ("used", "deepest", "allies", "departed", "seed", "patience")
        ),
        *((name, np.float64) for name in ("whim", "overlooked")),
        ("path", np.int64, (MAX_PLIES, 2)),
        ("result", np.float64, (2, SEATS)),
        ("worths", np.float64, SEATS),
        ("means", np.float64, (_MAX_BRANCHES, 2, SEATS)),
    ]
)


def new_tree(playouts: float) -> tuple[Any, Any]:
    """The search's settings and results, and room for its nodes. Node 0 is the root."""
    room = int(min(playouts * _NODES_PER_PLAYOUT + 4 * _MAX_BRANCHES, _MAX_NODES))
    return np.zeros(1, _TREE)[0], np.zeros(room, _NODE)


@inline
def _assess(mind: Any, tree: Any, board: Board, fought_over: int) -> None:
    """Each seat's expected score and chance to win. Two players get half of the lead each way."""
    scores, chances = tree.result[SCORE], tree.result[CHANCE]
    highest = -np.inf
    # At first `chances` holds what decides the winner: the score, or the standing at the end.
    for seat in range(board.players):
        if not fought_over:
            chances[seat] = final = standing(board, seat)
            scores[seat] = final // TIE_BREAK
        elif board.players == 2:
            lead = scores[0] if seat else judge(mind, board, board.seat, fought_over) / 2
            chances[seat] = scores[seat] = -lead if seat or board.seat else lead
        else:
            chances[seat] = scores[seat] = judge(mind, board, seat, fought_over)
        if tree.departed >> seat & 1:
            chances[seat] = -SQUARES * TIE_BREAK
        highest = max(highest, chances[seat])
    doubt = _DOUBT + _DOUBT_PER_SQUARE * popcount(fought_over)
    mass = 0.0
    for seat in range(board.players):
        behind = chances[seat] - highest
        chances[seat] = soft_exp(behind / doubt) if fought_over else behind == 0
        mass += chances[seat]
    for seat in range(board.players):
        chances[seat] /= mass


@inline
def _weigh(tree: Any, board: Board) -> None:
    """What the result is worth to each seat's side."""
    scores, chances = tree.result[SCORE], tree.result[CHANCE]
    for seat in range(board.players):
        side = tree.allies if tree.allies >> seat & 1 else 1 << seat
        chance, own, rival = 0.0, -1.0 * SQUARES, -1.0 * SQUARES
        for other in range(board.players):
            if side >> other & 1:
                chance += chances[other]
                own = max(own, scores[other])
            elif not tree.departed >> other & 1:
                rival = max(rival, scores[other])
        tree.worths[seat] = _CHANCE_WORTH * chance + _SQUARE_WORTH * (own - rival)


@inner
def _widen(mind: Any, tree: Any, nodes: Any, index: int, board: Board) -> None:
    """Give the node more children, in a new block and sorted by prior."""
    fought_over = contested(board)
    judge(mind, board, board.seat, fought_over)
    # A seat that is sealed in has nothing to think about but how to make its spare moves last.
    spares = BEST_SPARE if index or board.pawns[board.seat] & fought_over else EVERY_SPARE
    count = list_candidates(board, fought_over, spares, mind.moves)
    rate_moves(mind, count, _SHARPNESS)
    parent, first = nodes[index], tree.used
    parent.options = kept = min(count, _MAX_BRANCHES)
    if index:
        kept = min(kept, _WIDENING * max(parent.count, 1))
    for move in range(count):
        prior = mind.ratings[move]
        if index == 0:
            prior += _ROOT_FLATTENING * (1 / count - prior)
            if whim(~tree.seed, word(mind.moves[move])) < tree.overlooked:
                prior *= _OVERLOOKED_PRIOR
        place = first + min(move, kept)
        while place > first and nodes[place - 1].prior < prior:
            nodes[place].move, nodes[place].prior = nodes[place - 1].move, nodes[place - 1].prior
            place -= 1
        nodes[place].move, nodes[place].prior = mind.moves[move], prior
    for rank in range(kept):
        child = nodes[first + rank]
        child.visits = child.count = child.worth = child.hope = 0
        if rank < parent.count:
            nodes[first + rank] = nodes[parent.first + rank]
    parent.first, parent.count = first, kept
    tree.used += kept


@inline
def _select(tree: Any, nodes: Any, index: int) -> int:
    """The rank of the child to visit."""
    parent = nodes[index]
    root = math.sqrt(parent.visits)
    curiosity = root * (_EXPLORATION + _EXPLORATION_GROWTH * math.sqrt(root))
    best, highest = 0, -np.inf
    for rank in range(parent.count):
        child = nodes[parent.first + rank]
        if child.visits == 0:  # Children are sorted by prior, so the rest are no better.
            urge = parent.hope - _UNTRIED_PENALTY + curiosity * child.prior
            return rank if urge > highest else best
        urge = child.worth + curiosity * child.prior / child.visits
        if index == 0 and tree.whim:
            urge += _SQUARE_WORTH * tree.whim * whim(tree.seed, word(child.move))
        if urge > highest:
            best, highest = rank, urge
    return best


@inline
def _back_up(tree: Any, nodes: Any, leaf: int) -> None:
    for ply in range(leaf + 1):
        index = tree.path[ply, 0]
        node = nodes[index]
        node.visits += 1
        pull = 1 / node.visits
        node.hope += pull * (tree.worths[tree.path[ply, 1]] - node.hope)
        if ply:
            node.worth += pull * (tree.worths[tree.path[ply - 1, 1]] - node.worth)
        if ply == 1:
            means = tree.means[index - 1]
            for part in range(2):
                for seat in range(SEATS):
                    means[part, seat] += pull * (tree.result[part, seat] - means[part, seat])


@inner
def _favourite(nodes: Any) -> int:
    best = 1
    for place in range(2, 1 + nodes[0].count):
        lead = nodes[place].visits - nodes[best].visits
        if lead > 0 or (lead == 0 and nodes[place].worth > nodes[best].worth):
            best = place
    return best


@kernel
def grow(mind: Any, tree: Any, nodes: Any, root: Board, playouts: int, deadline: int) -> int:
    """Search afresh, and return the most visited of the root's children."""
    nodes[0].visits = nodes[0].count = 0
    tree.used, tree.deepest = 1, 0
    for playout in range(playouts + 1):
        board, index, ply = root, word(0), word(0)
        fought_over = contested(board)
        while nodes[index].visits and fought_over:
            rank = _select(tree, nodes, index)
            if index == 0 and playout <= min(nodes[0].count, playouts // _SWEEP_SHARE):
                rank = playout - 1
            count = nodes[index].count
            if count == 0 or rank + 1 == count < nodes[index].options:
                _widen(mind, tree, nodes, index, board)
            index = nodes[index].first + rank
            tree.path[ply, 1], tree.path[ply + 1, 0] = board.seat, index
            board = play(board, word(nodes[index].move))
            ply += 1
            if nodes[index].count == 0:
                fought_over = contested(board)
        _assess(mind, tree, board, fought_over)
        _weigh(tree, board)
        tree.deepest = max(tree.deepest, ply)
        tree.path[ply, 1] = board.seat
        _back_up(tree, nodes, ply)
        if tree.used + _MAX_BRANCHES >= len(nodes):
            break
        if playout & _CLOCK_INTERVAL == _CLOCK_INTERVAL:
            settled = (
                0 < tree.patience < playout and nodes[_favourite(nodes)].visits > _OBVIOUS * playout
            )
            if settled or clock() > deadline:
                break
    return _favourite(nodes)
