"""Thinks about one position: an exact solution where one is in reach, else the tree search."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from engine.game import Seat, Setup
from engine.search import memory
from engine.search.attention import FULL_ATTENTION, Attention
from engine.search.budget import NEVER, Budget, Verdict
from engine.search.levels import SearchOptions
from engine.search.native import deadline_after
from engine.search.weights import Mind
from engine.wallgo.ai import endgame
from engine.wallgo.ai.board import MAX_MOVES, SQUARES, Board, board_of, fight_left, list_moves
from engine.wallgo.ai.network import shipped_mind
from engine.wallgo.ai.nodes import branch_of, new_tree, tree_for
from engine.wallgo.ai.tree import grow
from engine.wallgo.moves import GRID, Placement, Turn
from engine.wallgo.rules import WallGoState

_MOST_NODES_A_SECOND = 1_000_000
_PATIENCE = 0.1
"""After this share of its nodes, an obvious move ends a search that is in a hurry."""
_SOLVER_SHARE = 0.3
_SOLVER_NODES_PER_PLAYOUT = 2
_SIDES_PER_DOUBLING = 0.9
"""The solver is tried on this many open sides for each doubling of its node budget."""


@cache
def compile_for(setup: Setup) -> None:
    """Compile the kernels that this set-up needs, so that no search is charged for it."""
    board = board_of(WallGoState.start(setup))
    mind = shipped_mind(setup.players)
    tree = new_tree(1)
    grow(mind, tree, board, 1, deadline_after(0.0))
    tree_for(board, 1, branch_of(tree, 1))
    only_move(WallGoState.start(setup))
    if setup.players == 2:
        fight_left(board)
        endgame.solve(mind, board, 0, NEVER)


def only_move(state: WallGoState) -> int | None:
    moves = np.empty(MAX_MOVES, np.int32)
    return int(moves[0]) if list_moves(board_of(state), moves) == 1 else None


def think(
    state: WallGoState,
    budget: Budget,
    attention: Attention = FULL_ATTENTION,
    *,
    allies: frozenset[Seat] = frozenset(),
    departed: frozenset[Seat] = frozenset(),
    solving: bool = True,
    hurried: bool = False,
    variety: float = 0.0,
    keeper: SearchOptions | None = None,
) -> Verdict:
    """`variety` is the least whim. `keeper` is the player whose tree may outlast the move."""
    compile_for(state.setup)
    deadline = deadline_after(float(budget.seconds))
    board, mind = board_of(state), shipped_mind(state.setup.players)
    playouts, spent = int(min(budget.nodes, budget.seconds * _MOST_NODES_A_SECOND)), 0
    if solving and board.players == 2 and not (attention.whim or attention.overlooked):
        solver_budget = replace(budget, nodes=playouts * _SOLVER_NODES_PER_PLAYOUT)
        share, handicap = solver_budget.share(_SOLVER_SHARE), state.setup.handicap
        solved, spent = _try_solving(mind, board, share, attention.seed, handicap)
        if solved:
            return solved
    playouts = max(playouts - spent // _SOLVER_NODES_PER_PLAYOUT, 1)
    tree = tree_for(board, playouts, memory.recall(state, keeper) if keeper else None)
    search = tree.search
    search["allies"], search["departed"] = _mask(allies - departed), _mask(departed)
    search["seed"], search["whim"] = attention.seed, max(attention.whim, variety)
    search["handicap"] = state.setup.handicap
    search["patience"] = playouts * _PATIENCE if hurried else 0
    if attention.overlooked:
        search["blindness"][:SQUARES] = [attention.miss_chance(far) for far in _distances(state)]
    best = tree.edges[grow(mind, tree, board, playouts, deadline)]
    scores, chances = tree.nodes[best["child"]]["means"][:, : board.players].tolist()
    move, edges = int(best["move"]), tree.root_edges()
    if keeper and memory.keeps(keeper):
        branch = branch_of(tree, int(best["child"]))
        memory.keep(state, keeper, branch, branch.size)
    ranking = edges["move"][(-edges["visits"]).argsort(kind="stable")].tolist()
    return Verdict(
        move,
        spent + 1 + int(search["playouts"]),
        int(search["deepest"]),
        tuple(scores),
        tuple(chances),
        tuple(other for other in ranking if other != move),
    )


def _distances(state: WallGoState) -> list[int]:
    """How far each square is from where the last move ended, which is where a person looks."""
    last = state.last_move
    gaze = SQUARES // 2
    if isinstance(last, Turn | Placement):
        gaze = last.end if isinstance(last, Turn) else last.square
    file, rank = GRID.file(gaze), GRID.rank(gaze)
    return [abs(GRID.file(each) - file) + abs(GRID.rank(each) - rank) for each in range(SQUARES)]


def _try_solving(
    mind: Mind, board: Board, budget: Budget, seed: int, handicap: int
) -> tuple[Verdict | None, int]:
    """The exact verdict if there is one, and the nodes spent."""
    sides = fight_left(board)
    if sides > _SIDES_PER_DOUBLING * math.log2(budget.nodes + 1):
        return None, 0
    deadline = deadline_after(budget.seconds)
    move, value, spent = endgame.solve(mind, board, budget.nodes, deadline, seed, handicap)
    if value is None:
        return None, spent
    if board.seat:
        value = -value
    sign = (value > 0) - (value < 0)
    chance = (1 + sign) / 2
    return Verdict(move, spent, sides, (value - sign, 0), (chance, 1 - chance)), spent


def _mask(seats: frozenset[Seat]) -> int:
    return sum(1 << seat - 1 for seat in seats)
