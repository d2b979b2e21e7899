"""Thinks about one position: an exact solution where one is in reach, else the tree search."""

import math
from functools import cache
from typing import Any

from engine.game import Seat, Setup
from engine.search.native import deadline_after
from engine.wallgo.ai import endgame
from engine.wallgo.ai.board import Board, board_of, fight_left
from engine.wallgo.ai.effort import NEVER, Effort, Verdict
from engine.wallgo.ai.network import new_mind, shipped_weights
from engine.wallgo.ai.tree import grow, new_tree
from engine.wallgo.rules import WallGoState

_MOST_NODES_A_SECOND = 1_000_000
_SOLVER_SHARE = 0.3
_SOLVER_NODES_PER_PLAYOUT = 2
_SIDES_PER_DOUBLING = 0.9
"""The solver is tried on this many open sides for each doubling of its node budget."""


@cache
def compile_for(setup: Setup) -> None:
    """Compile the kernels that this set-up needs, so that no search is charged for it."""
    board, mind = board_of(WallGoState.start(setup)), new_mind(shipped_weights(setup.players))
    grow(mind, *new_tree(1), board, 1, deadline_after(0.0))
    if setup.players == 2:
        fight_left(board)
        endgame.solve(mind, board, 0, NEVER)


def think(
    state: WallGoState,
    effort: Effort,
    allies: frozenset[Seat] = frozenset(),
    departed: frozenset[Seat] = frozenset(),
    solving: bool = True,
) -> Verdict:
    compile_for(state.setup)
    seconds = float(effort.seconds)
    deadline = deadline_after(seconds)
    board, mind = board_of(state), new_mind(shipped_weights(state.setup.players))
    playouts = max(int(min(effort.nodes, seconds * _MOST_NODES_A_SECOND)), 1)
    spent = 0
    if solving and board.players == 2 and not effort.whim:
        solved, spent = _try_solving(mind, board, playouts * _SOLVER_SHARE, seconds * _SOLVER_SHARE)
        if solved:
            return solved
    playouts = max(playouts - spent // _SOLVER_NODES_PER_PLAYOUT, 1)
    tree, nodes = new_tree(playouts)
    tree["allies"], tree["departed"] = _mask(allies - departed), _mask(departed)
    for setting in ("seed", "whim", "overlooked", "patience"):
        tree[setting] = getattr(effort, setting)
    best = grow(mind, tree, nodes, board, playouts, deadline)
    scores, chances = tree["means"][best - 1, :, : board.players].tolist()
    move, spent = int(nodes[best]["move"]), spent + int(nodes[0]["visits"])
    children = nodes[1 : 1 + nodes[0]["count"]]
    ranking = tuple(children["move"][(-children["visits"]).argsort(kind="stable")].tolist())
    return Verdict(move, spent, int(tree["deepest"]), tuple(scores), tuple(chances), ranking)


def _try_solving(
    mind: Any, board: Board, playouts: float, seconds: float
) -> tuple[Verdict | None, int]:
    """The exact verdict if there is one, and the nodes spent."""
    budget, sides = int(playouts * _SOLVER_NODES_PER_PLAYOUT), fight_left(board)
    if sides > _SIDES_PER_DOUBLING * math.log2(budget + 1):
        return None, 0
    move, value, spent = endgame.solve(mind, board, budget, deadline_after(seconds))
    if value is None:
        return None, spent
    if board.seat:
        value = -value
    sign = (value > 0) - (value < 0)
    chance = (1 + sign) / 2
    return Verdict(move, spent, sides, (value - sign, 0), (chance, 1 - chance)), spent


def _mask(seats: frozenset[Seat]) -> int:
    return sum(1 << seat - 1 for seat in seats)
