"""What a search tree is made of, and how a part of one lives on in the next.

A node is a position and an edge is a move. Orders of moves that reach the same position share its
node, so the tree is really a graph. It has no cycles, since no position can come back.
"""

from typing import Any, NamedTuple

import numpy as np

from engine.search.native import inline, kernel, single, word
from engine.wallgo.ai.board import MAX_MOVES, MAX_PLIES, SEATS, SQUARES, Board, key_of
from engine.wallgo.ai.network import IMPRESSION

SCORE, CHANCE = range(2)
IMPRESSIONS = 4096
"""So many of the newest nodes can rate their moves without being judged again."""
MOVE_SLOTS = 4096
_MAX_NODES = 200_000
_MOST_KEPT = 60_000
"""So many nodes take 13 MB."""
_EDGES_PER_NODE = 3
_SPARE_EDGES = 4000
_FADING, _MOST_SAMPLES = 0.25, 8
"""How much the last search's experience of a move counts in the next."""

_NODE = np.dtype(
    [
        ("key", np.int64),
        ("worths", np.float32, SEATS),
        ("glance", np.float32, SEATS),  # The worths by the network alone.
        ("weight", np.float64),  # Of all that `worths` is the mean of.
        *((name, np.int32) for name in ("visits", "first")),
        *((name, np.int16) for name in ("count", "options", "over")),
        *((name, np.int16) for name in ("choice", "repeats")),  # An edge that it keeps to for now.
        ("means", np.float32, (2, SEATS)),  # Scores and chances, kept up near the root.
    ],
    align=True,
)
_EDGE = np.dtype(
    [
        ("worths", np.float32, SEATS),  # The child's, when it was last reached by this edge.
        *((name, np.float32) for name in ("rating", "prior")),  # Before and after experience.
        *((name, np.int32) for name in ("move", "visits", "child")),
    ]
)
_EXPERIENCE = np.dtype(
    [
        # How far searching after the move has changed the network's first opinion.
        ("surprises", np.float32, SEATS),
        ("samples", np.float32),
        # How often it has proved the best move, how often the network said so, and the ratio.
        *((name, np.float32) for name in ("proved", "rated", "merit")),
    ]
)
_SEARCH = np.dtype(
    [
        *((name, np.int64) for name in ("allies", "departed", "seed", "patience")),
        *((name, np.int64) for name in ("node_count", "edge_count", "inherited")),
        *((name, np.int64) for name in ("playouts", "deepest")),
        ("handicap", np.int64),
        ("whim", np.float64),  # Each root move gets a seeded bonus of up to this many squares.
        ("blindness", np.float64, SQUARES + 1),  # The chance to miss a move, by where it ends.
        ("path", np.int64, (MAX_PLIES, 4)),
        ("result", np.float32, (2, SEATS)),
        ("ranks", np.int32, MAX_MOVES),
    ]
)


class Tree(NamedTuple):
    """Node 0 is the root."""

    search: Any
    nodes: Any
    edges: Any
    slots: Any
    """A hash table of the nodes' numbers."""
    experience: Any
    """By a hash of a move and its seat."""
    impressions: Any

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(part.nbytes for part in self)

    def root_edges(self) -> Any:
        return self.edges[self.nodes[0]["first"] :][: self.nodes[0]["count"]]


def new_tree(playouts: int, *, growing: bool = True) -> Tree:
    room = min(playouts + 2, _MAX_NODES)
    return Tree(
        np.zeros(1, _SEARCH)[0],
        np.empty(room, _NODE),
        np.empty(room * _EDGES_PER_NODE + _SPARE_EDGES, _EDGE),
        np.empty(2 << room.bit_length(), np.int32),
        np.empty(MOVE_SLOTS, _EXPERIENCE),
        np.empty(min(room, IMPRESSIONS) if growing else 0, IMPRESSION),
    )


def branch_of(tree: Tree, node: int) -> Tree:
    """What is worth keeping once the move to that node is played."""
    room = min(int(tree.nodes[node]["visits"]), _MOST_KEPT)
    branch = new_tree(room, growing=False)
    _transplant(tree, node, branch, room)
    return branch


def tree_for(board: Board, playouts: int, kept: Tree | None) -> Tree:
    """A tree to grow, which starts with what the kept one knows of the position."""
    if kept is None or not (node := _node_of(kept, board)):
        return new_tree(playouts)
    room = min(int(kept.nodes[node]["visits"]), _MOST_KEPT)
    tree = new_tree(playouts + room)
    _transplant(kept, node, tree, room)
    return tree


@inline
def slot_for(tree: Tree, key: int) -> int:
    """The slot of the hash table that holds this position's node, or else the one for it."""
    last = len(tree.slots) - 1
    slot = key & last
    while tree.slots[slot] and tree.nodes[tree.slots[slot]].key != key:
        slot = slot + 1 & last
    return slot


@inline
def clear(tree: Tree) -> None:
    tree.search.node_count = tree.search.edge_count = tree.search.inherited = 0
    for slot in range(len(tree.slots)):
        tree.slots[slot] = 0
    for slot in range(MOVE_SLOTS):
        known = tree.experience[slot]
        known.samples = known.proved = known.rated = 0
        known.merit = 1
        for seat in range(SEATS):
            known.surprises[seat] = 0


@kernel
def _node_of(tree: Tree, board: Board) -> int:
    """The position's node, or 0 if it has none below the root."""
    return word(tree.slots[slot_for(tree, key_of(board))])


@kernel
def _transplant(source: Tree, root: int, tree: Tree, room: int) -> None:
    """Make that node the root of an unused tree, with the nearest `room` of those below it."""
    clear(tree)
    nodes, edges, count, used, index = tree.nodes, tree.edges, 1, 0, 0
    nodes[0] = source.nodes[root]
    while index < count:
        node = nodes[index]
        if used + node.count > len(edges) - _SPARE_EDGES // 2:
            node.count = node.repeats = 0
        for rank in range(node.count):
            edges[used + rank] = source.edges[node.first + rank]
            edge = edges[used + rank]
            if edge.child:
                slot = slot_for(tree, source.nodes[edge.child].key)
                if not tree.slots[slot] and count < room:
                    nodes[count], tree.slots[slot] = source.nodes[edge.child], count
                    count += 1
                edge.child = tree.slots[slot]
        node.first, used, index = used, used + node.count, index + 1
    tree.search.node_count = tree.search.inherited = count
    tree.search.edge_count = used
    for slot in range(MOVE_SLOTS):
        tree.experience[slot] = source.experience[slot]
        known = tree.experience[slot]
        known.samples = min(known.samples * single(_FADING), single(_MOST_SAMPLES))
        known.proved *= single(_FADING)
        known.rated *= single(_FADING)
