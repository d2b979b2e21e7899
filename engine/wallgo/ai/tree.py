"""Best-first search (PUCT), in which every seat plays for its own side to win."""

import math
from typing import Any

import numpy as np

from engine.search.hashing import luck
from engine.search.native import clock, inline, inner, kernel, popcount, single, unsigned, word
from engine.search.weights import Mind
from engine.wallgo.ai.board import (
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
from engine.wallgo.ai.features import survey_board
from engine.wallgo.ai.network import (
    judge,
    judge_seat,
    rate_moves,
    recall_impression,
    save_impression,
    soft_exp,
)
from engine.wallgo.ai.nodes import CHANCE, IMPRESSIONS, MOVE_SLOTS, SCORE, Tree, clear, slot_for
from engine.wallgo.ai.spares import BEST_SPARE, list_candidates, list_spares

_NODE_AT, _EDGE_AT, _SLOT_AT, _SEAT_AT = range(4)
_MAX_BRANCHES = 160
_WIDENING = 3
"""A node starts with this many of its best-rated moves, and multiplies them as they run out."""
_CLOCK_INTERVAL = 31
_OBVIOUS = 0.98
"""Past `patience` playouts, a move with this share of them is played at once."""
_NUMBER_BITS, _PRIOR_STEPS = 12, 1 << 15
"""A rank is the root of a move's prior in so many steps, and then the move's number."""
_SLOT_MIXER = 0x2545F4914F6CDD1D
_VISITS_A_REPEAT, _MOST_REPEATS = 32, 15
"""Choosing among many edges is slow, so one that has many visits is given several at a time."""

_CHANCE_WORTH = (0.5, 0.8)
"""With two players and with more, like the other pairs in brackets here."""
_SQUARE_WORTH = 0.037
"""A lead counts beside the chance to win, so that a decided game is still played well."""
_FIELD_SHARE = 0.4
"""So much of it is over the rivals' mean, which the network errs less about than their best."""
_SPREAD, _SPREAD_PER_SQUARE = 0.45, 0.036
"""The lead that makes a seat e times as likely to win, by the squares in play."""
_DOUBT_SHARE, _MOST_LOG_DOUBT = 0.35, 1.0
"""So much of that lead is in proportion to how far the network expects to be out."""
_EXPLORATION, _EXPLORATION_GROWTH = (0.23, 0.17), 0.04
_SHARPNESS = (0.75, 1.0)
_UNTRIED_PENALTY = (0.025, 0.011)
_GLANCE_WEIGHT = (0.65, 1.4)
"""What the network's own opinion of a position counts for, beside one playout."""
_FAVOUR = 0.35
"""A move's weight in its position's worth outgrows its visits, as only the best will be played."""
_SURPRISE_TRUST = 0.6
"""A new position is expected to spring this much of the surprise that its move has elsewhere."""
_ROOT_FLATTENING = 0.15
_OVERLOOKED_PRIOR = 1e-4
_SWEEP_SHARE = 2
"""Up to one playout in this many goes on a first look at each of the root's moves."""
_FIRST_REVIEW = 8
"""A node's moves are reviewed at so many visits, and at each doubling."""
_REVIEW_TEMPERATURE, _REVIEW_CAUTION, _MOST_MERIT = 0.02, 0.7, 100
_CONTENDING = 0.2
"""A move needs this share of the most visits to be played for its worth,"""
_PLAYOUT_NOISE = 0.1
"""which is marked down by this over the root of its visits."""


@inner
def _assess(mind: Mind, search: Any, board: Board, fought_over: int) -> None:
    """Each seat's expected score and chance to win. Two players get half of the lead each way."""
    scores, chances = search.result[SCORE], search.result[CHANCE]
    highest = -np.inf
    if fought_over:
        survey_board(mind, board)
    # At first `chances` holds what decides the winner: the score, or the standing at the end.
    for turn in range(board.players):
        seat = board.seat + 1 + turn  # The mover last, to leave its impression.
        seat -= board.players * (seat >= board.players)
        if not fought_over:
            added = (seat == 0) * search.handicap * TIE_BREAK
            chances[seat] = final = standing(board, seat) + added
            scores[seat] = final // TIE_BREAK
        elif board.players > 2:
            chances[seat] = scores[seat] = judge_seat(mind, board, seat, fought_over)
        elif turn:
            chances[seat] = scores[seat] = -scores[1 - seat]
        else:
            # The network expects a lead on the board, which the handicap shifts square for square.
            lead = judge_seat(mind, board, board.seat, fought_over)
            lead += search.handicap if seat else -search.handicap
            chances[seat] = scores[seat] = -lead / 2
        if search.departed >> seat & 1:
            chances[seat] = -SQUARES * TIE_BREAK
        highest = max(highest, chances[seat])
    spread = _SPREAD + _SPREAD_PER_SQUARE * popcount(fought_over)
    spread *= 1 + _DOUBT_SHARE * (soft_exp(min(mind.log_doubt, _MOST_LOG_DOUBT)) - 1)
    mass = 0.0
    for seat in range(board.players):
        behind = chances[seat] - highest
        chances[seat] = soft_exp(behind / spread) if fought_over else behind == 0
        mass += chances[seat]
    for seat in range(board.players):
        chances[seat] /= mass


@inline
def _worth(search: Any, players: int, seat: int) -> float:
    """What the result is worth to the seat's side."""
    scores, chances = search.result[SCORE], search.result[CHANCE]
    side = search.allies if search.allies >> seat & 1 else 1 << seat
    chance, own, rival = 0.0, -1.0 * SQUARES, -1.0 * SQUARES
    field, rivals = 0.0, 0
    for other in range(players):
        if side >> other & 1:
            chance += chances[other]
            own = max(own, scores[other])
        elif not search.departed >> other & 1:
            rival = max(rival, scores[other])
            field, rivals = field + scores[other], rivals + 1
    if rivals > 1:
        rival += _FIELD_SHARE * (field / rivals - rival)
    return _CHANCE_WORTH[word(players > 2)] * chance + _SQUARE_WORTH * (own - rival)


@inline
def _move_slot(move: int, seat: int) -> int:
    return (move * SEATS + seat) * _SLOT_MIXER >> 52 & MOVE_SLOTS - 1


@inner
def _node_for(mind: Mind, tree: Tree, board: Board, move_slot: int) -> int:
    """The position's node. One that is new is judged, which is its first visit."""
    search, key = tree.search, key_of(board)
    slot = slot_for(tree, key)
    if tree.slots[slot]:
        return word(tree.slots[slot])
    tree.slots[slot] = index = search.node_count
    search.node_count += 1
    node, fought_over = tree.nodes[index], contested(board)
    _assess(mind, search, board, fought_over)
    save_impression(mind, tree.impressions[index & IMPRESSIONS - 1])
    node.key, node.over, node.visits = key, not fought_over, 1
    node.weight = _GLANCE_WEIGHT[word(board.players > 2)]
    node.count = node.options = node.first = node.repeats = 0
    for seat in range(SEATS):
        node.worths[seat] = _worth(search, board.players, seat) if seat < board.players else 0
        node.glance[seat] = node.worths[seat]
        if fought_over:
            node.worths[seat] += _SURPRISE_TRUST * tree.experience[move_slot].surprises[seat]
        node.means[SCORE, seat] = search.result[SCORE, seat]
        node.means[CHANCE, seat] = search.result[CHANCE, seat]
    return word(index)


@inline
def _prior(tree: Tree, move: int, seat: int, rating: float) -> float:
    """The network's rating, corrected by how the move has done elsewhere in the tree."""
    search = tree.search
    prior: float = single(rating) * tree.experience[_move_slot(move, seat)].merit
    blindness = search.blindness[squares_in(move)[1]]
    if blindness and luck(~search.seed, move) < blindness:
        prior *= single(_OVERLOOKED_PRIOR)
    return prior


@inline
def _next_three(ranks: Any, count: int, below: int) -> tuple[int, int, int]:
    """The three highest ranks under that one, found without a branch to mispredict."""
    first = second = third = word(-1)
    for number in range(count):
        rank = word(ranks[number])
        rank |= below - 1 - rank >> 63  # -1 unless it is under.
        third = max(third, min(second, rank))
        second = max(second, min(first, rank))
        first = max(first, rank)
    return first, second, third


@inner
def _widen(mind: Mind, tree: Tree, index: int, board: Board) -> None:
    """Give the node more edges, in a new block and sorted by prior."""
    search, edges, fought_over = tree.search, tree.edges, contested(board)
    if index >= max(search.node_count - IMPRESSIONS, search.inherited):
        recall_impression(mind, tree.impressions[index & IMPRESSIONS - 1])
    else:
        judge(mind, board, fought_over)
    # A seat that is sealed in has nothing to think about but how to make its spare moves last.
    if index or board.pawns[board.seat] & fought_over:
        count = list_candidates(board, fought_over, word(BEST_SPARE), mind.moves)
    else:
        count = list_spares(board, mind.moves)
    rate_moves(mind, count, _SHARPNESS[word(board.players > 2)])
    parent, first = tree.nodes[index], search.edge_count
    parent.options = kept = min(count, _MAX_BRANCHES)
    if index:
        kept = min(kept, _WIDENING * max(parent.count, 1))
    else:
        for number in range(count):
            mind.ratings[number] += _ROOT_FLATTENING * (1 / count - mind.ratings[number])
    mass = single(0)
    for number in range(count):
        prior = _prior(tree, word(mind.moves[number]), board.seat, mind.ratings[number])
        mass += prior
        steps = word(math.sqrt(prior) * single(_PRIOR_STEPS))
        search.ranks[number] = steps << _NUMBER_BITS | number
    filled = known = word(parent.count)
    for place in range(known):
        edges[first + place] = edges[parent.first + place]
    three = (word(0), word(0), word(1 << 31))
    while filled < kept and three[-1] >= 0:
        three = _next_three(search.ranks, count, three[-1])
        for rank in three:
            number = rank & (1 << _NUMBER_BITS) - 1
            if filled == kept or rank < 0:
                break
            move, place = word(mind.moves[number]), 0
            while place < known and edges[first + place].move != move:
                place += 1
            if place == known:
                edge, filled = edges[first + filled], filled + 1
                edge.move, edge.rating = move, mind.ratings[number]
                edge.prior = _prior(tree, move, board.seat, edge.rating) / mass
                edge.visits = edge.child = 0
                for seat in range(SEATS):
                    edge.worths[seat] = 0
    parent.first, parent.count = first, filled
    search.edge_count += filled


@inline
def _select(tree: Tree, index: int, board: Board) -> int:
    """The rank of the edge to follow."""
    search, parent, seat = tree.search, tree.nodes[index], board.seat
    if parent.repeats:
        parent.repeats -= 1
        return word(parent.choice)
    root, several = math.sqrt(single(parent.visits)), word(board.players > 2)
    exploration, penalty = single(_EXPLORATION[several]), single(_UNTRIED_PENALTY[several])
    curiosity = root * (exploration + single(_EXPLORATION_GROWTH) * math.sqrt(root))
    whim = _SQUARE_WORTH * search.whim if index == 0 else 0.0
    best, highest, first = 0, single(-np.inf), word(parent.first)
    for rank in range(parent.count):
        edge = tree.edges[unsigned(first + rank)]
        if edge.visits == 0:  # Edges are sorted by prior, so the rest are no better.
            if parent.worths[seat] - penalty + curiosity * edge.prior > highest:
                return rank
            break
        urge = edge.worths[unsigned(seat)] + curiosity * edge.prior / single(edge.visits)
        if whim:
            urge += single(whim * luck(search.seed, word(edge.move)))
        best = rank if urge > highest else best
        highest = urge if urge > highest else highest
    if parent.count:
        parent.choice = best
        parent.repeats = min(tree.edges[first + best].visits // _VISITS_A_REPEAT, _MOST_REPEATS)
    return best


@inline
def _weight(visits: int) -> float:
    return single(visits) * (single(1) + single(_FAVOUR) * math.sqrt(single(visits)))


@inline
def _four(row: Any) -> tuple[float, float, float, float]:
    """Read before anything is written, the seats' numbers are worked on in one register."""
    return row[0], row[1], row[2], row[3]


@inline
def _note_surprise(known: Any, child: Any) -> None:
    known.samples += single(1)
    pull = single(1) / (known.samples + single(1))
    now, first, usual = _four(child.worths), _four(child.glance), _four(known.surprises)
    for seat in range(SEATS):
        known.surprises[seat] = usual[seat] + pull * (now[seat] - first[seat] - usual[seat])


@inner
def _review(tree: Tree, index: int, seat: int) -> None:
    """Credit the node's moves with how they have proved, against how the network rated them."""
    node, edges = tree.nodes[index], tree.edges
    last, highest = word(node.first), single(-np.inf)
    while last < node.first + node.count and edges[last].visits:
        highest, last = max(highest, edges[last].worths[seat]), last + 1
    proved = rated = single(0)
    for number in range(node.first, last):
        proved += _proof(edges[number], seat, highest)
        rated += edges[number].rating
    for number in range(node.first, last):
        edge = edges[number]
        known = tree.experience[_move_slot(word(edge.move), seat)]
        known.proved += _proof(edge, seat, highest) / proved
        known.rated += edge.rating / (rated + single(1e-9))
        caution = single(_REVIEW_CAUTION)
        known.merit = min((known.proved + caution) / (known.rated + caution), single(_MOST_MERIT))


@inline
def _proof(edge: Any, seat: int, highest: float) -> float:
    behind = (edge.worths[seat] - highest) * single(1 / _REVIEW_TEMPERATURE)
    return soft_exp(behind) * math.sqrt(single(edge.visits))


@inline
def _back_up(tree: Tree, leaf: int, plies: int) -> None:
    """A node's worths are the weighted mean of its own first ones and its edges' latest."""
    path, child = tree.search.path, tree.nodes[leaf]
    for ply in range(plies - 1, -1, -1):
        node, edge = tree.nodes[path[ply, _NODE_AT]], tree.edges[path[ply, _EDGE_AT]]
        if child.visits > 1:
            _note_surprise(tree.experience[unsigned(path[ply, _SLOT_AT])], child)
        before, after = _weight(word(edge.visits)), _weight(edge.visits + 1)
        edge.visits += 1
        node.visits += 1
        node.weight += after - before
        share = single(1) / single(node.weight)
        old, new = before * share, after * share
        mean, stale, latest = _four(node.worths), _four(edge.worths), _four(child.worths)
        for seat in range(SEATS):
            change = new * (latest[seat] - mean[seat]) - old * (stale[seat] - mean[seat])
            node.worths[seat] = mean[seat] + change
        for seat in range(SEATS):
            edge.worths[seat] = latest[seat]
        if node.visits >= _FIRST_REVIEW and node.visits & node.visits - 1 == 0:
            _review(tree, path[ply, _NODE_AT], path[ply, _SEAT_AT])
        child = node
    top, found = tree.nodes[path[1, _NODE_AT] if plies > 1 else leaf], tree.nodes[leaf]
    pull = single(1) / single(top.visits)
    for part in range(2):
        for seat in range(SEATS):
            top.means[part, seat] += pull * (found.means[part, seat] - top.means[part, seat])


@inline
def _most_visits(tree: Tree) -> int:
    most, root = 0, tree.nodes[0]
    for number in range(root.first, root.first + root.count):
        most = max(most, tree.edges[number].visits)
    return most


@inner
def _favourite(tree: Tree, seat: int) -> int:
    """Of the root's well-visited edges, the one that is surest to be worth most."""
    search, root = tree.search, tree.nodes[0]
    best, highest, enough = word(root.first), -np.inf, _CONTENDING * _most_visits(tree)
    for number in range(root.first, root.first + root.count):
        edge = tree.edges[number]
        if edge.visits and edge.child and edge.visits >= enough:
            worth = edge.worths[seat] - _PLAYOUT_NOISE / math.sqrt(edge.visits)
            worth += _SQUARE_WORTH * search.whim * luck(search.seed, word(edge.move))
            if worth > highest:
                best, highest = number, worth
    return best


@kernel
def grow(mind: Mind, tree: Tree, root: Board, playouts: int, deadline: int) -> int:
    """Search afresh, or on from what the tree has inherited. Returns the best root edge."""
    search, nodes, edges = tree.search, tree.nodes, tree.edges
    if not search.inherited:
        clear(tree)
        _node_for(mind, tree, root, word(0))
    _widen(mind, tree, word(0), root)
    search.deepest = swept = 0
    for playout in range(1, playouts + 1):
        board, index, ply = root, word(0), word(0)
        while swept < nodes[0].count and edges[nodes[0].first + swept].visits:
            swept += 1
        sweeping = swept < nodes[0].count and playout <= playouts // _SWEEP_SHARE
        while True:
            node = nodes[index]
            rank = swept if sweeping and index == 0 else _select(tree, index, board)
            if node.count == 0 or rank + 1 == node.count < node.options:
                if search.edge_count + _MAX_BRANCHES >= len(edges):
                    return _favourite(tree, root.seat)
                _widen(mind, tree, index, board)
            edge = edges[node.first + rank]
            slot = _move_slot(word(edge.move), board.seat)
            search.path[ply, _NODE_AT], search.path[ply, _EDGE_AT] = index, node.first + rank
            search.path[ply, _SLOT_AT], search.path[ply, _SEAT_AT] = slot, board.seat
            board, ply = play(board, word(edge.move)), ply + 1
            unknown = not edge.child
            if unknown:
                edge.child = _node_for(mind, tree, board, slot)
            index = word(edge.child)
            # A node that is new, or was searched by way of other moves, has news enough.
            if unknown or nodes[index].over or nodes[index].visits > edge.visits:
                break
        search.playouts, search.deepest = playout, max(search.deepest, ply)
        _back_up(tree, index, ply)
        if search.node_count == len(nodes):
            break
        if playout & _CLOCK_INTERVAL == _CLOCK_INTERVAL:
            patient = not 0 < search.patience < playout
            settled = not patient and _most_visits(tree) > _OBVIOUS * nodes[0].visits
            if settled or clock() > deadline:
                break
    return _favourite(tree, root.seat)
