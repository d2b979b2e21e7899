"""Best-first search (PUCT), in which every seat plays for its own side to win.

A node is a position and an edge is a move. Orders of moves that reach the same position share its
node, so the tree is really a graph. It has no cycles, since no position can come back.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from engine.search.hashing import luck, scramble
from engine.search.native import clock, inline, inner, kernel, popcount, single, unsigned, word
from engine.search.weights import Mind
from engine.wallgo.ai.board import (
    MAX_PLIES,
    SEATS,
    SQUARES,
    TIE_BREAK,
    Board,
    contested,
    key_of,
    play,
    squares_in,
    standing,
)
from engine.wallgo.ai.network import (
    IMPRESSION,
    judge,
    rate_moves,
    recall_impression,
    save_impression,
    soft_exp,
)
from engine.wallgo.ai.spares import BEST_SPARE, EVERY_SPARE, list_candidates

SCORE, CHANCE = range(2)
_NODE_AT, _EDGE_AT, _SLOT_AT = range(3)
_MAX_BRANCHES = 160
_WIDENING = 3
"""A node starts with this many of its best-rated moves, and multiplies them as they run out."""
_MAX_NODES = 200_000
_EDGES_PER_NODE = 3
_SPARE_EDGES = 4000
_IMPRESSIONS = 4096
"""So many of the newest nodes can rate their moves without being judged again."""
_MOVE_SLOTS = 4096
_CLOCK_INTERVAL = 31
_OBVIOUS = 0.98
"""Past `patience` playouts, a move with this share of them is played at once."""

_CHANCE_WORTH = 0.5
_SQUARE_WORTH = 0.03
"""A lead counts beside the chance to win, so that a decided game is still played well."""
_EXPLORATION, _EXPLORATION_GROWTH = 0.3, 0.04
_SHARPNESS = 0.85
_UNTRIED_PENALTY = 0.03
_FAVOUR = 0.2
"""A move's weight in its position's worth outgrows its visits, as only the best will be played."""
_SURPRISE_TRUST = 0.6
"""A new position is expected to spring this much of the surprise that its move has elsewhere."""
_DOUBT, _DOUBT_PER_SQUARE = 0.5, 0.04
"""The lead that makes a seat e times as likely to win, fitted to self-play, by squares in play."""
_ROOT_FLATTENING = 0.15
_OVERLOOKED_PRIOR = 1e-4
_SWEEP_SHARE = 2
"""Up to one playout in this many goes on a first look at each of the root's moves."""

_NODE = np.dtype(
    [
        ("key", np.int64),
        ("weight", np.float64),  # Of all that `worths` is the mean of.
        ("worths", np.float32, SEATS),
        ("glance", np.float32, SEATS),  # The worths by the network alone.
        ("means", np.float32, (2, SEATS)),  # Scores and chances, kept up near the root.
        *((name, np.int32) for name in ("visits", "first")),
        *((name, np.int16) for name in ("count", "options", "over")),
    ],
    align=True,
)
_EDGE = np.dtype(
    [
        ("worths", np.float32, SEATS),  # The child's, when it was last reached by this edge.
        ("prior", np.float32),
        *((name, np.int32) for name in ("move", "visits", "child")),
    ]
)
_SEARCH = np.dtype(
    [
        *((name, np.int64) for name in ("allies", "departed", "seed", "patience")),
        *((name, np.int64) for name in ("node_count", "edge_count", "deepest")),
        ("whim", np.float64),  # Each root move gets a seeded bonus of up to this many squares.
        ("blindness", np.float64, SQUARES + 1),  # The chance to miss a move, by where it ends.
        ("path", np.int64, (MAX_PLIES, 3)),
        ("result", np.float32, (2, SEATS)),
        # By a hash of a move: how far searching after it has changed the network's first opinion.
        ("surprises", np.float32, (_MOVE_SLOTS, SEATS)),
        ("samples", np.float32, _MOVE_SLOTS),
    ]
)


class Tree(NamedTuple):
    """Node 0 is the root, and its moves are the first edges."""

    search: Any
    nodes: Any
    edges: Any
    slots: Any
    """A hash table of the nodes' numbers."""
    impressions: Any


def new_tree(playouts: int) -> Tree:
    room = min(playouts + 2, _MAX_NODES)
    return Tree(
        np.zeros(1, _SEARCH)[0],
        np.empty(room, _NODE),
        np.empty(room * _EDGES_PER_NODE + _SPARE_EDGES, _EDGE),
        np.empty(2 << room.bit_length(), np.int32),
        np.empty(min(room, _IMPRESSIONS), IMPRESSION),
    )


@inner
def _assess(mind: Mind, search: Any, board: Board, fought_over: int) -> None:
    """Each seat's expected score and chance to win. Two players get half of the lead each way."""
    scores, chances = search.result[SCORE], search.result[CHANCE]
    highest = -np.inf
    # At first `chances` holds what decides the winner: the score, or the standing at the end.
    for turn in range(board.players):
        seat = board.seat + 1 + turn  # The mover last, to leave its impression.
        seat -= board.players * (seat >= board.players)
        if not fought_over:
            chances[seat] = final = standing(board, seat)
            scores[seat] = final // TIE_BREAK
        elif board.players > 2:
            chances[seat] = scores[seat] = judge(mind, board, seat, fought_over)
        elif turn:
            chances[seat] = scores[seat] = -scores[1 - seat]
        else:
            chances[seat] = scores[seat] = -judge(mind, board, board.seat, fought_over) / 2
        if search.departed >> seat & 1:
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
def _worth(search: Any, players: int, seat: int) -> float:
    """What the result is worth to the seat's side."""
    scores, chances = search.result[SCORE], search.result[CHANCE]
    side = search.allies if search.allies >> seat & 1 else 1 << seat
    chance, own, rival = 0.0, -1.0 * SQUARES, -1.0 * SQUARES
    for other in range(players):
        if side >> other & 1:
            chance += chances[other]
            own = max(own, scores[other])
        elif not search.departed >> other & 1:
            rival = max(rival, scores[other])
    return _CHANCE_WORTH * chance + _SQUARE_WORTH * (own - rival)


@inner
def _node_for(mind: Mind, tree: Tree, board: Board, move_slot: int) -> int:
    """The position's node. One that is new is judged, which is its first visit."""
    search, key, last = tree.search, key_of(board), len(tree.slots) - 1
    slot = key & last
    while tree.slots[slot]:
        if tree.nodes[tree.slots[slot]].key == key:
            return word(tree.slots[slot])
        slot = slot + 1 & last
    tree.slots[slot] = index = search.node_count
    search.node_count += 1
    node, fought_over = tree.nodes[index], contested(board)
    _assess(mind, search, board, fought_over)
    save_impression(mind, tree.impressions[index & _IMPRESSIONS - 1])
    node.key, node.over = key, not fought_over
    node.weight = node.visits = 1
    node.count = node.options = node.first = 0
    for seat in range(SEATS):
        node.worths[seat] = _worth(search, board.players, seat) if seat < board.players else 0
        node.glance[seat] = node.worths[seat]
        if fought_over:
            node.worths[seat] += _SURPRISE_TRUST * search.surprises[move_slot, seat]
        node.means[SCORE, seat] = search.result[SCORE, seat]
        node.means[CHANCE, seat] = search.result[CHANCE, seat]
    return word(index)


@inner
def _widen(mind: Mind, tree: Tree, index: int, board: Board) -> None:
    """Give the node more edges, in a new block and sorted by prior."""
    search, edges, fought_over = tree.search, tree.edges, contested(board)
    if search.node_count - index <= _IMPRESSIONS:
        recall_impression(mind, tree.impressions[index & _IMPRESSIONS - 1])
    else:
        judge(mind, board, board.seat, fought_over)
    # A seat that is sealed in has nothing to think about but how to make its spare moves last.
    spares = BEST_SPARE if index or board.pawns[board.seat] & fought_over else EVERY_SPARE
    count = list_candidates(board, fought_over, spares, mind.moves)
    rate_moves(mind, count, _SHARPNESS)
    parent, first = tree.nodes[index], search.edge_count
    parent.options = kept = min(count, _MAX_BRANCHES)
    if index:
        kept = min(kept, _WIDENING * max(parent.count, 1))
    filled = known = word(parent.count)
    for rank in range(known):
        edges[first + rank] = edges[parent.first + rank]
    for number in range(count):
        move, prior = word(mind.moves[number]), mind.ratings[number]
        if index == 0:
            prior += _ROOT_FLATTENING * (1 / count - prior)
        blindness = search.blindness[squares_in(move)[1]]
        if blindness and luck(~search.seed, move) < blindness:
            prior *= _OVERLOOKED_PRIOR
        if filled == kept and edges[unsigned(first + kept - 1)].prior >= prior:
            continue
        rank = 0
        while rank < known and edges[first + rank].move != move:
            rank += 1
        if rank < known:
            continue
        place, filled = first + min(filled, kept - 1), min(filled + 1, kept)
        while place > first + known and edges[place - 1].prior < prior:
            edges[place].move, edges[place].prior = edges[place - 1].move, edges[place - 1].prior
            place -= 1
        edges[place].move, edges[place].prior = move, prior
    for rank in range(known, kept):
        edge = edges[first + rank]
        edge.visits = edge.child = 0
        for seat in range(SEATS):
            edge.worths[seat] = 0
    parent.first, parent.count = first, kept
    search.edge_count += kept


@inline
def _select(tree: Tree, index: int, seat: int) -> int:
    """The rank of the edge to follow."""
    search, parent = tree.search, tree.nodes[index]
    root = math.sqrt(single(parent.visits))
    curiosity = root * (single(_EXPLORATION) + single(_EXPLORATION_GROWTH) * math.sqrt(root))
    whim = _SQUARE_WORTH * search.whim if index == 0 else 0.0
    best, highest, first = 0, single(-np.inf), word(parent.first)
    for rank in range(parent.count):
        edge = tree.edges[unsigned(first + rank)]
        if edge.visits == 0:  # Edges are sorted by prior, so the rest are no better.
            urge = parent.worths[seat] - single(_UNTRIED_PENALTY) + curiosity * edge.prior
            return rank if urge > highest else best
        urge = edge.worths[unsigned(seat)] + curiosity * edge.prior / single(edge.visits)
        if whim:
            urge += single(whim * luck(search.seed, word(edge.move)))
        best = rank if urge > highest else best
        highest = urge if urge > highest else highest
    return best


@inline
def _weight(visits: int) -> float:
    return visits * (1 + _FAVOUR * math.sqrt(visits))


@inline
def _four(row: Any) -> tuple[float, float, float, float]:
    """Read before anything is written, the seats' numbers are worked on in one register."""
    return row[0], row[1], row[2], row[3]


@inline
def _note_surprise(search: Any, slot: int, child: Any) -> None:
    search.samples[slot] += single(1)
    pull = single(1) / (search.samples[slot] + single(1))
    now, first, usual = _four(child.worths), _four(child.glance), _four(search.surprises[slot])
    for seat in range(SEATS):
        search.surprises[slot, seat] = usual[seat] + pull * (now[seat] - first[seat] - usual[seat])


@inline
def _back_up(tree: Tree, leaf: int, plies: int) -> None:
    """A node's worths are the weighted mean of its own first ones and its edges' latest."""
    path, child = tree.search.path, tree.nodes[leaf]
    for ply in range(plies - 1, -1, -1):
        node, edge = tree.nodes[path[ply, _NODE_AT]], tree.edges[path[ply, _EDGE_AT]]
        if child.visits > 1:
            _note_surprise(tree.search, path[ply, _SLOT_AT], child)
        before, after = _weight(word(edge.visits)), _weight(edge.visits + 1)
        edge.visits += 1
        node.visits += 1
        node.weight += after - before
        share = 1 / node.weight
        old, new = single(before * share), single(after * share)
        mean, stale, latest = _four(node.worths), _four(edge.worths), _four(child.worths)
        for seat in range(SEATS):
            change = new * (latest[seat] - mean[seat]) - old * (stale[seat] - mean[seat])
            node.worths[seat] = mean[seat] + change
        for seat in range(SEATS):
            edge.worths[seat] = latest[seat]
        child = node
    top, found = tree.nodes[path[1, _NODE_AT] if plies > 1 else leaf], tree.nodes[leaf]
    pull = single(1) / single(top.visits)
    for part in range(2):
        for seat in range(SEATS):
            top.means[part, seat] += pull * (found.means[part, seat] - top.means[part, seat])


@inner
def _favourite(tree: Tree, seat: int) -> int:
    best, edges = 0, tree.edges
    for rank in range(1, tree.nodes[0].count):
        lead = edges[rank].visits - edges[best].visits
        if lead > 0 or (lead == 0 and edges[rank].worths[seat] > edges[best].worths[seat]):
            best = rank
    return best


@kernel
def grow(mind: Mind, tree: Tree, root: Board, playouts: int, deadline: int) -> int:
    """Search afresh, and return the most visited of the root's edges."""
    search, nodes, edges = tree.search, tree.nodes, tree.edges
    search.node_count = search.edge_count = search.deepest = 0
    for slot in range(len(tree.slots)):
        tree.slots[slot] = 0
    for slot in range(_MOVE_SLOTS):
        search.samples[slot] = 0
        for seat in range(SEATS):
            search.surprises[slot, seat] = 0
    _node_for(mind, tree, root, word(0))
    for playout in range(1, playouts + 1):
        board, index, ply = root, word(0), word(0)
        while True:
            node, rank = nodes[index], _select(tree, index, board.seat)
            if index == 0 and playout <= min(node.count, playouts // _SWEEP_SHARE):
                rank = playout - 1
            narrow = node.count == 0 or rank + 1 == node.count < node.options
            if narrow and search.edge_count + _MAX_BRANCHES >= len(edges):
                return _favourite(tree, root.seat)
            if narrow:
                _widen(mind, tree, index, board)
            edge = edges[node.first + rank]
            slot = scramble(edge.move * SEATS + board.seat) & _MOVE_SLOTS - 1
            search.path[ply, _NODE_AT], search.path[ply, _EDGE_AT] = index, node.first + rank
            search.path[ply, _SLOT_AT] = slot
            board, ply = play(board, word(edge.move)), ply + 1
            if not edge.child:
                edge.child = _node_for(mind, tree, board, slot)
            index = word(edge.child)
            # A node that is new, or was searched by way of other moves, has news enough.
            if nodes[index].over or nodes[index].visits > edge.visits:
                break
        search.deepest = max(search.deepest, ply)
        _back_up(tree, index, ply)
        if search.node_count == len(nodes):
            break
        if playout & _CLOCK_INTERVAL == _CLOCK_INTERVAL:
            patient = not 0 < search.patience < playout
            settled = not patient and edges[_favourite(tree, root.seat)].visits > _OBVIOUS * playout
            if settled or clock() > deadline:
                break
    return _favourite(tree, root.seat)
