"""The four-player AI: deepens the max^n search and picks a move from what it finds."""

import math
from dataclasses import dataclass, replace
from functools import cache
from random import Random

import numpy as np

from engine.korridor.ai import maxn
from engine.korridor.ai.board import MAX_SEATS, Array, encode_board
from engine.korridor.ai.options import Option, best_steps, noticed, retraces, unseen_fences
from engine.korridor.ai.wide import to_words
from engine.korridor.rules import KorridorState
from engine.search.budget import Budget
from engine.search.ladder import attention_for
from engine.search.levels import Analysis, Choice, Level, SearchOptions
from engine.search.native import deadline_after
from engine.search.weights import shipped_file

ROOT_WIDTHS = {1: 40, 2: 24, 3: 16, 4: 12}
"""How many fences stay in the running after each depth."""
LEAST_WIDTH = 8
HOPELESS = 0.01
FAR_AHEAD = 0.6
"""With this chance to win, a weak level has no fancies, and just goes home."""
FENCE_EDGE = 1.02
"""Any other move must beat a step towards the goal by this factor."""
SUREST = 0.995


@dataclass(frozen=True, slots=True)
class Candidate:
    option: Option
    chances: Array
    worth: float
    """The chance of the mover's side."""


@cache
def shipped_weights() -> Array:
    weights: Array = np.load(shipped_file("korridor", MAX_SEATS))
    return weights


def choose(
    state: KorridorState, options: list[Option], budget: Budget, asked: SearchOptions
) -> Choice:
    options = [option for option in options if not retraces(state, option)] or options
    candidates, nodes, depth = deepen(state, options, budget, asked, shipped_weights())
    attention = attention_for(state, asked)
    if attention.whim and candidates[0].worth < FAR_AHEAD:
        rng, odds = Random(~attention.seed), attention.whim * _log_odds_per_step(state)
        candidates = sorted(
            (_fancied(candidate, odds * rng.random()) for candidate in candidates),
            key=lambda candidate: -candidate.worth,
        )
    return Choice(pick(candidates).option.move, nodes, depth)


def analyse(
    state: KorridorState,
    options: list[Option],
    budget: Budget,
    played: Option | None,
) -> Analysis:
    candidates, _, _ = deepen(
        state,
        options,
        budget,
        SearchOptions(Level.CHALLENGER),
        shipped_weights(),
        kept=played,
    )
    best = pick(candidates)
    chances = best.chances[: state.setup.players]
    shares = tuple((chances / chances.sum()).tolist())
    if played is None:
        return Analysis(best.option.move, shares, None, None)
    other = next(candidate for candidate in candidates if candidate.option == played)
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
) -> tuple[list[Candidate], int, int]:
    """The candidates of the deepest search that finished, best first; its nodes and its depth."""
    unseen = unseen_fences(state, attention_for(state, asked))
    searches = _prepare(state, budget, asked, weights)
    searches[0]["unseen"], options = to_words(unseen), noticed(options, unseen)
    boards = encode_board(state).repeat(maxn.MAX_DEPTH + 2)
    side = int(searches[0]["sides"][(state.turn or 1) - 1])
    members = np.array([side >> seat & 1 for seat in range(MAX_SEATS)])
    options = [
        each for each in options if each.delay or not each.is_fence or each == kept
    ] or options
    candidates: list[Candidate] = []
    finished = 0
    for depth in range(1, min(budget.depth, maxn.MAX_DEPTH) + 1):
        moves = np.array([option.code for option in options], np.int64)
        chances = np.zeros((len(options), MAX_SEATS))
        if not maxn.rate_moves(searches, boards, moves, depth, chances):
            break
        candidates = list(map(Candidate, options, chances, (chances @ members).tolist()))
        candidates.sort(key=lambda candidate: -candidate.worth)
        width, finished = ROOT_WIDTHS.get(depth, LEAST_WIDTH), depth
        options = [
            candidate.option
            for rank, candidate in enumerate(candidates)
            if rank < width or candidate.option.gain > 0 or candidate.option == kept
        ]
    return candidates, int(searches[0]["nodes"]), finished


def pick(candidates: list[Candidate]) -> Candidate:
    """The best move, but a step towards the goal when that is as good or all is lost."""
    best = candidates[0]
    steps = best_steps([candidate.option for candidate in candidates])
    onward = next((candidate for candidate in candidates if candidate.option in steps), best)
    return onward if best.worth < max(HOPELESS, onward.worth * FENCE_EDGE) else best


def _fancied(candidate: Candidate, log_odds: float) -> Candidate:
    """A fancy is only ever for a move that has a purpose."""
    purposeful = candidate.option.gain > 0 or candidate.option.hinders
    return replace(candidate, worth=candidate.worth * math.exp(log_odds * purposeful))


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
    return float((now - further)[(state.turn or 1) - 1] @ shipped_weights())


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - SUREST), SUREST)
    return math.log(chance / (1 - chance))
