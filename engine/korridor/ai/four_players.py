"""The four-player AI: deepens the max^n search and picks a move from its verdicts."""

import math
from dataclasses import dataclass

import numpy as np

from engine.korridor.ai import learned, maxn
from engine.korridor.ai.board import MAX_SEATS, Array, encode_board
from engine.korridor.ai.budget import Budget
from engine.korridor.ai.options import Option, best_steps, retraces
from engine.korridor.rules import KorridorState
from engine.search.levels import Analysis, Choice, Level, SearchOptions
from engine.search.native import deadline_after

ROOT_WIDTHS = {1: 40, 2: 24, 3: 16, 4: 12}
"""How many fences stay in the running after each depth."""
LEAST_WIDTH = 8
HOPELESS = 0.01
FENCE_EDGE = 1.02
"""Any other move must beat a step towards the goal by this factor."""
SUREST = 0.995


@dataclass(frozen=True, slots=True)
class Verdict:
    option: Option
    chances: Array
    worth: float
    """The chance of the mover's side."""


def choose(
    state: KorridorState, options: list[Option], budget: Budget, asked: SearchOptions
) -> Choice:
    options = [option for option in options if not retraces(state, option)] or options
    verdicts, nodes, depth = deepen(state, options, budget, asked, learned.weights(MAX_SEATS))
    return Choice(pick(verdicts).option.move, nodes, depth)


def analyse(
    state: KorridorState,
    options: list[Option],
    budget: Budget,
    played: Option | None,
) -> Analysis:
    verdicts, _, _ = deepen(
        state,
        options,
        budget,
        SearchOptions(Level.CHALLENGER),
        learned.weights(MAX_SEATS),
        kept=played,
    )
    best = pick(verdicts)
    chances = best.chances[: state.setup.players]
    shares = tuple((chances / chances.sum()).tolist())
    if played is None:
        return Analysis(best.option.move, shares, None, None)
    other = next(verdict for verdict in verdicts if verdict.option == played)
    chance = min(other.worth / other.chances.sum(), shares[(state.turn or 1) - 1])
    loss = max(_log_odds(best.worth) - _log_odds(other.worth), 0) / _log_odds_per_step(state)
    return Analysis(best.option.move, shares, float(chance), loss)


def deepen(
    state: KorridorState,
    options: list[Option],
    budget: Budget,
    asked: SearchOptions,
    weights: Array,
    kept: Option | None = None,
) -> tuple[list[Verdict], int, int]:
    """The verdicts of the deepest search that finished, best first; its nodes and its depth."""
    searches = _prepare(state, budget, asked, weights)
    boards = encode_board(state).repeat(maxn.MAX_DEPTH + 2)
    side = int(searches[0]["sides"][(state.turn or 1) - 1])
    members = np.array([side >> seat & 1 for seat in range(MAX_SEATS)])
    options = [
        each for each in options if each.delay or not each.is_fence or each == kept
    ] or options
    verdicts: list[Verdict] = []
    finished = 0
    for depth in range(1, min(budget.depth, maxn.MAX_DEPTH) + 1):
        moves = np.array([option.code for option in options], np.int64)
        chances = np.zeros((len(options), MAX_SEATS))
        if not maxn.rate_moves(searches, boards, moves, depth, chances):
            break
        verdicts = list(map(Verdict, options, chances, (chances @ members).tolist()))
        verdicts.sort(key=lambda verdict: -verdict.worth)
        width, finished = ROOT_WIDTHS.get(depth, LEAST_WIDTH), depth
        options = [
            verdict.option
            for rank, verdict in enumerate(verdicts)
            if rank < width or verdict.option.gain > 0 or verdict.option == kept
        ]
    return verdicts, int(searches[0]["nodes"]), finished


def pick(verdicts: list[Verdict]) -> Verdict:
    """The best move, but a step towards the goal when that is as good or all is lost."""
    best = verdicts[0]
    steps = best_steps([verdict.option for verdict in verdicts])
    onward = next((verdict for verdict in verdicts if verdict.option in steps), best)
    return onward if best.worth < max(HOPELESS, onward.worth * FENCE_EDGE) else best


def _prepare(state: KorridorState, budget: Budget, asked: SearchOptions, weights: Array) -> Array:
    searches = np.zeros(1, maxn.SEARCH)
    search = searches[0]
    # A departed mover plays as if it could win, or it would have nothing to go by.
    departed = asked.departed - {state.turn}
    allies = sum(1 << seat - 1 for seat in asked.allies - asked.departed)
    search["sides"] = [allies if allies >> seat & 1 else 1 << seat for seat in range(MAX_SEATS)]
    search["departed"] = sum(1 << seat - 1 for seat in departed)
    search["weights"], search["start"] = weights, state.ply
    search["node_limit"], search["deadline"] = budget.nodes, deadline_after(budget.seconds)
    return searches


def _log_odds_per_step(state: KorridorState) -> float:
    """A step counts for more as the fences run out."""
    board, distances = encode_board(state)[0], np.array(state.scores())
    now, further = np.zeros((2, MAX_SEATS, maxn.TERMS))
    maxn.describe(board, distances, now)
    maxn.describe(board, distances + 1, further)
    return float((now - further)[(state.turn or 1) - 1] @ learned.weights(MAX_SEATS))


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - SUREST), SUREST)
    return math.log(chance / (1 - chance))
